package dev.perch.internal.audit;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Reads the functions' logs as CloudWatch would, and knows which alarms have had a cause. */
public final class Alarms {
  static final int PROMISE = 11;

  /** Only drift is about one message, and only that of books is about a handler. */
  record Raised(Alarm alarm, Instant at, String messageId, String handler) {}

  private record Cause(Alarm alarm, Spell spell, boolean isSure) {
    boolean explains(Raised raised) {
      return raised.alarm() == alarm && spell.covers(raised.at());
    }
  }

  private final Queue<Raised> raised = new ConcurrentLinkedQueue<>();
  private final List<Cause> causes = new CopyOnWriteArrayList<>();
  private final Clock clock;

  Alarms(Clock clock) {
    this.clock = clock;
  }

  /** A value counts only if the line declares it as a metric. */
  public void logged(String line) {
    for (Alarm alarm : Alarm.values()) {
      if (line.contains(alarm.metric) && !line.contains(alarm.metric + "\":0")) {
        JsonNode json = Envelope.parse(line);
        if (json.path(alarm.metric).asLong() > alarm.threshold
            && json.path("_aws").findValuesAsText("Name").contains(alarm.metric)) {
          String messageId = json.path("messageId").asText().replaceFirst(".*::", "");
          raised.add(new Raised(alarm, clock.instant(), messageId, json.path("handler").asText()));
        }
      }
    }
  }

  /** These may rise until the spell is ended. */
  public Spell allow(Alarm... alarms) {
    return cause(List.of(alarms), false);
  }

  /** Each of these must rise before the spell is ended. */
  public Spell expect(Alarm... alarms) {
    return cause(List.of(alarms), true);
  }

  Stream<Raised> raised(Alarm alarm) {
    return raised.stream().filter(each -> each.alarm() == alarm);
  }

  /** Takes a test for the causes that no one has announced. */
  List<Finding> findings(Predicate<Raised> hadCause) {
    List<Finding> findings = new ArrayList<>();
    for (Cause cause : causes) {
      if (cause.isSure() && raised.stream().noneMatch(cause::explains)) {
        String text = " raised no alarm, though it had cause from " + cause.spell().from;
        findings.add(Finding.wrong(PROMISE, cause.alarm().metric + text));
      }
    }
    Map<String, Finding> needless = new TreeMap<>();
    for (Raised each : raised) {
      if (causes.stream().noneMatch(cause -> cause.explains(each)) && !hadCause.test(each)) {
        String text =
            each.alarm().metric
                + " raised an alarm without cause"
                + (each.handler().isEmpty() ? "" : " for " + each.handler())
                + " at "
                + each.at();
        needless.putIfAbsent(
            each.alarm() + each.messageId(), Finding.wrong(PROMISE, text).about(each.messageId()));
      }
    }
    findings.addAll(needless.values());
    return findings;
  }

  private Spell cause(List<Alarm> alarms, boolean isSure) {
    Spell spell = new Spell(alarms.toString(), clock);
    alarms.forEach(alarm -> causes.add(new Cause(alarm, spell, isSure)));
    return spell;
  }
}
