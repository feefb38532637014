package dev.perch.internal.console;

import dev.perch.internal.console.view.EventNews;
import dev.perch.internal.console.view.EventTab;
import dev.perch.internal.console.view.Links;
import dev.perch.internal.console.view.Paged;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.engine.reader.Cursor;
import dev.perch.internal.operations.Act;
import dev.perch.internal.operations.Deployment;
import dev.perch.internal.operations.EventFilter;
import dev.perch.internal.operations.EventView;
import dev.perch.internal.operations.Events;
import dev.perch.internal.operations.Redrive;
import dev.perch.internal.operations.Refusal;
import dev.perch.internal.operations.WorkerSwitch;
import dev.perch.internal.ports.Machine;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Listing, showing, redriving and dismissing events. */
record EventPages(Deployment deployment, Selections selections, Events events, Html html) {
  private static final int LOOKS = 12;
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(200);
  private static final Duration DOUBLE_CLICK = Duration.ofSeconds(2);

  Response list(Request request) {
    EventTab tab =
        EventTab.named(request.text("status"))
            .of(selections.provider(request).orElse(null))
            .forHandler(request.text("handler"));
    EventFilter filter = filterOf(tab);
    Paged<EventView> found =
        request.page(
            after ->
                Paged.of(
                    events.list(filter, Cursor.parse(after).orElse(null), Paged.SIZE + 1),
                    tab.link(),
                    after.isEmpty(),
                    EventView::place));
    return html.page(
        "events",
        Map.of("tab", tab, "providers", List.copyOf(deployment.providersEver()), "events", found));
  }

  private EventFilter filterOf(EventTab tab) {
    Instant now = deployment.now();
    EventFilter filter =
        tab.name().equals("backlog")
            ? tab.filter().where(row -> !row.dueAt().isAfter(now))
            : tab.filter();
    return tab.handler().isEmpty()
        ? filter
        : filter.where(
            events.countedFor(tab.handler(), tab.filter().statuses().contains(Status.DEAD)));
  }

  Response show(Request request) {
    EventView event = event(storedId(request));
    String news =
        EventNews.of(
            event,
            request.query().values().containsKey("changed"),
            deployment.now(),
            () -> new WorkerSwitch(deployment).isPaused());
    return html.page("event", Map.of("event", event, "news", news));
  }

  Response json(Request request) {
    return Response.json(200, event(storedId(request)));
  }

  Response dismiss(Request request) {
    return press(storedId(request), Act.Verb.DISMISSED, events::dismiss);
  }

  /** Waits a moment for the worker, so that the page can usually say how it ended. */
  Response redrive(Request request) {
    Redrive redrive = new Redrive(deployment, false, null);
    String id = storedId(request);
    Response response =
        press(
            id, Act.Verb.REDROVE, any -> redrive.run(redrive.select(List.of(id)), 1, count -> {}));
    for (int i = 0; i < LOOKS && isNew(id); i++) {
      Machine.REAL.pause(BETWEEN_LOOKS);
    }
    return response;
  }

  /** One press at a time, so that the second of a double click finds the first one's record. */
  private synchronized Response press(String id, Act.Verb verb, Consumer<String> action) {
    EventView event = event(id);
    String link = Links.event(event.provider(), event.id());
    Optional<Act> same = event.lastAct().filter(act -> act.is(verb) && act.finished());
    if (!event.needsAPerson()) {
      return Response.seeOther(same.isPresent() ? link : Links.with(link, "changed", 1));
    }
    // A handler can fail again between two clicks.
    if (verb == Act.Verb.DISMISSED
        || same.filter(act -> act.at().plus(DOUBLE_CLICK).isAfter(deployment.now())).isEmpty()) {
      action.accept(id);
    }
    return Response.seeOther(link);
  }

  private EventView event(String id) {
    try {
      return events.show(id);
    } catch (Refusal unknown) {
      throw Problem.notFound(String.valueOf(unknown.getMessage()));
    }
  }

  private String storedId(Request request) {
    return events.locate(selections.provider(request).orElse(null), request.id());
  }

  private boolean isNew(String id) {
    return deployment.inbox().find(id).filter(row -> row.status() == Status.NEW).isPresent();
  }
}
