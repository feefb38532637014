package dev.perch.internal.audit;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.perch.internal.simulator.Fact;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What happened around Perch, noted from outside it: deliveries, handler runs and the workers'
 * troubles. The simulated clock often stands still, so everything also gets a serial number.
 */
public final class Diary {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** When something happened. */
  public record Moment(long serial, Instant time) {
    boolean isBefore(Moment other) {
      return serial < other.serial;
    }
  }

  /** What a webhook, its rebuilt twin and a handler's event all say about one event. */
  public record Name(String subject, String type, long second) {
    public static Name of(String subject, String type, Instant time) {
      return new Name(subject, type, time.getEpochSecond());
    }

    static Name of(Fact fact) {
      return of(subjectOf(fact.messageId(), fact.recipientId()), fact.type(), fact.time());
    }

    @Override
    public String toString() {
      return type + " of " + subject;
    }
  }

  /** One invocation of a worker. */
  public static final class Invocation {
    private final Moment start;
    private final Queue<String> failedCalls = new ConcurrentLinkedQueue<>();
    private volatile boolean killed;

    private Invocation(Moment start) {
      this.start = start;
    }

    public void kill() {
      killed = true;
    }

    public boolean wasKilled() {
      return killed;
    }

    /** Notes the text of a call to AWS that failed, retries and all. */
    public void failed(String request) {
      failedCalls.add(request);
    }

    public boolean hadTrouble() {
      return killed || !failedCalls.isEmpty();
    }

    /** To help explain a finding. Empty if no call failed. */
    String otherFailures() {
      return failedCalls.stream().map(call -> "; only this failed: " + call).collect(joining());
    }

    /** Whether something kept it from recording what it did with one of these ids. */
    boolean mayHaveForgotten(String... ids) {
      return killed
          || failedCalls.stream().anyMatch(call -> Stream.of(ids).anyMatch(call::contains));
    }
  }

  /**
   * One call of a handler, with all that Perch claimed about it.
   *
   * @param body a hash of the event's JSON
   */
  public record Run(
      String handler,
      Name event,
      String key,
      String source,
      int attempt,
      boolean late,
      List<String> missing,
      int body,
      Moment start,
      Moment end,
      boolean succeeded,
      Invocation invocation) {}

  /** All that is known of one message. */
  static final class Page {
    final Map<Name, Moment> firstSent = new ConcurrentHashMap<>();
    final Map<Name, Moment> acknowledged = new ConcurrentHashMap<>();
    final Map<Name, Moment> rebuilt = new ConcurrentHashMap<>();
    final Queue<Run> runs = new ConcurrentLinkedQueue<>();
    final Queue<Moment> troubles = new ConcurrentLinkedQueue<>();

    /** The earliest at which Perch can have had the event. */
    Optional<Moment> mayHaveArrived(Name event) {
      return first(firstSent.get(event), rebuilt.get(event));
    }

    /** From when Perch surely had the event. */
    Optional<Moment> arrived(Name event) {
      return first(acknowledged.get(event), rebuilt.get(event));
    }

    long troublesBefore(Moment moment) {
      return troubles.stream().filter(trouble -> trouble.isBefore(moment)).count();
    }

    private static Optional<Moment> first(@Nullable Moment one, @Nullable Moment other) {
      return Stream.of(one, other).filter(Objects::nonNull).min(comparingLong(Moment::serial));
    }
  }

  private final Map<String, Page> pages = new ConcurrentHashMap<>();
  private final AtomicLong serials = new AtomicLong();
  private final Clock clock;

  public Diary(Clock clock) {
    this.clock = clock;
  }

  public Moment now() {
    return new Moment(serials.incrementAndGet(), clock.instant());
  }

  public Invocation begin() {
    return new Invocation(now());
  }

  /** A request reached the receiver. */
  public void delivered(Fact fact, boolean acknowledged) {
    Page page = page(fact.messageId());
    page.firstSent.putIfAbsent(Name.of(fact), now());
    if (acknowledged) {
      page.acknowledged.putIfAbsent(Name.of(fact), now());
    }
  }

  /** The reconciler put an envelope into the inbox. Cost snapshots are not events. */
  public void rebuilt(String envelope) {
    JsonNode event = parse(envelope);
    String type = event.path("type").asText();
    if (event.has("created")) {
      String object = event.at("/data/object/id").asText();
      page(object)
          .rebuilt
          .putIfAbsent(new Name(object, type, event.path("created").asLong()), now());
      return;
    }
    String id = event.at("/data/" + type.substring(0, type.indexOf('.')) + "_id").textValue();
    if (id != null) {
      String subject = subjectOf(id, event.at("/data/recipient_id").textValue());
      Instant time = OffsetDateTime.parse(event.path("timestamp").asText()).toInstant();
      page(id).rebuilt.putIfAbsent(Name.of(subject, type, time), now());
    }
  }

  public void ran(String messageId, Run run) {
    page(messageId).runs.add(run);
  }

  /** An invocation that was killed, or that lost a call, had been working on a message. */
  public void troubled(String messageId, Invocation invocation) {
    page(messageId).troubles.add(invocation.start);
  }

  /** One handler's runs for a message, in the order in which they began. */
  public List<Run> runs(String messageId, String handler) {
    return page(messageId).runs.stream()
        .filter(run -> run.handler().equals(handler))
        .sorted(comparingLong(run -> run.start().serial()))
        .toList();
  }

  Page page(String messageId) {
    return pages.computeIfAbsent(messageId, id -> new Page());
  }

  static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String subjectOf(String messageId, @Nullable String recipientId) {
    return recipientId == null ? messageId : messageId + "/" + recipientId;
  }
}
