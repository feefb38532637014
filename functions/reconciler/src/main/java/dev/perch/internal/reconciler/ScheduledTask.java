package dev.perch.internal.reconciler;

import com.amazonaws.services.lambda.runtime.events.ScheduledEvent;
import java.util.Collections;
import org.joda.time.DateTime;

/**
 * A scheduled event that names a task. A schedule's {@code Input} takes the place of the whole
 * event, so {@code {"task": "sweep"}} means the same as an event with that as its {@code detail}.
 */
public final class ScheduledTask extends ScheduledEvent {
  private static final long serialVersionUID = 1;
  private static final String TASK = "task";

  /** The task's name; empty if the event has none. */
  public String task() {
    return getDetail() != null && getDetail().get(TASK) instanceof String name ? name : "";
  }

  public void setTask(String name) {
    setDetail(Collections.singletonMap(TASK, name));
  }

  /** Lambda's runtime reads Joda's times only for the library's own classes, not for a subclass. */
  public void setTime(String time) {
    setTime(DateTime.parse(time));
  }

  public static ScheduledTask named(String task) {
    ScheduledTask event = new ScheduledTask();
    event.setTask(task);
    return event;
  }
}
