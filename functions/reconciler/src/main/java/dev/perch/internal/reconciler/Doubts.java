package dev.perch.internal.reconciler;

import static java.util.Comparator.comparing;

import dev.perch.internal.aws.ledger.LedgerKeys;
import dev.perch.internal.aws.table.Table;
import dev.perch.internal.core.event.Ids;
import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The subjects of one provider that differed from its records when last seen, each of which gets
 * another look. One whose events were only on their way never becomes drift, and drift that has
 * gone is closed. Only the holder of the run lease changes them.
 */
final class Doubts {
  /** As long as providers keep a message or an event. */
  private static final Duration KEPT = Duration.ofDays(30);

  private static final int MOST_READ_AHEAD = 10_000;

  /** Each costs a call, so more than this take turns. */
  private static final int MOST_DRIFT_A_RUN = 100;

  private static final String ID = "id";
  private static final String WHERE = "where";
  private static final String RECORD = "record";
  private static final String SEEN_AT = "seenAt";
  private static final String LOOKED_AT = "lookedAt";
  private static final String DRIFT = "drift";

  /**
   * How to find a record at its provider.
   *
   * @param where a channel of Bird's, or a Stripe account; empty for the key's own, or if unknown
   */
  record Place(String where, String id) {}

  /**
   * A subject that differed.
   *
   * @param place null if only a walk of the provider's lists can find it again
   * @param record a hash of the record, which has been the same since {@code seenAt}
   * @param drift the keys of its open entries in the {@link DriftLog}
   */
  record Doubt(
      String subject,
      @Nullable Place place,
      String record,
      Instant seenAt,
      Instant lookedAt,
      List<String> drift) {
    boolean isDrift() {
      return !drift.isEmpty();
    }

    boolean has(List<String> differences) {
      return drift.stream().anyMatch(key -> key.endsWith(DriftLog.hashOf(subject, differences)));
    }
  }

  private final Run run;
  private final String provider;
  private final Table table;
  private final DriftLog driftLog;
  private final Clock clock;
  private final Map<String, Doubt> known = new HashMap<>();
  private boolean isRead;
  private boolean hasMore;

  Doubts(Run run, String provider, Table table, DriftLog driftLog, Clock clock) {
    this.run = run;
    this.provider = provider;
    this.table = table;
    this.driftLog = driftLog;
    this.clock = clock;
  }

  /** Those to look at again: all that are not drift yet, and then the drift whose turn it is. */
  List<Doubt> due(Predicate<Place> among) {
    List<Doubt> placed =
        known().values().stream()
            .filter(doubt -> doubt.place() != null && among.test(doubt.place()))
            .sorted(comparing(Doubt::lookedAt).thenComparing(Doubt::subject))
            .toList();
    return Stream.concat(
            placed.stream().filter(doubt -> !doubt.isDrift()),
            placed.stream().filter(Doubt::isDrift).limit(MOST_DRIFT_A_RUN))
        .toList();
  }

  /** The subject differs from a record with this hash. */
  void raise(String subject, Place place, String record) {
    Instant now = clock.instant();
    Optional<Doubt> old = find(subject);
    store(
        new Doubt(
            subject,
            place,
            record,
            old.filter(same -> same.record().equals(record)).map(Doubt::seenAt).orElse(now),
            now,
            old.map(Doubt::drift).orElse(List.of())));
  }

  /** Keeps an entry of the log open until its subject agrees. */
  void keepOpen(DriftLog.Drift drift) {
    Doubt old =
        find(drift.messageId())
            .orElse(
                new Doubt(
                    drift.messageId(), null, "", drift.foundAt(), drift.foundAt(), List.of()));
    store(
        new Doubt(
            old.subject(),
            old.place(),
            old.record(),
            old.seenAt(),
            old.lookedAt(),
            Stream.concat(old.drift().stream(), Stream.of(drift.key())).distinct().toList()));
  }

  /** The subject agrees with its provider. */
  void settle(String subject) {
    Doubt doubt = find(subject).orElse(null);
    known.remove(subject);
    if (doubt == null || run.scope().dryRun()) {
      return;
    }
    doubt.drift().forEach(key -> driftLog.close(key, subject));
    // The reconciler may delete nothing, so that is left to the table.
    table.put(keyOf(subject).expiresAt(clock.instant().minusSeconds(1)), new Expression());
  }

  /** Says how many are neither settled nor drift. */
  void report() {
    long open = known().values().stream().filter(doubt -> !doubt.isDrift()).count();
    if (open > 0) {
      run.report()
          .notes
          .add(
              "%s: The ledger differs from %s of its records, perhaps only because events are on their way. The next check looks again."
                  .formatted(provider, open));
    }
  }

  Optional<Doubt> find(String subject) {
    return Optional.ofNullable(known().get(subject))
        .or(
            () ->
                hasMore
                    ? table.get(keyOf(subject)).filter(this::isLive).map(Doubts::read)
                    : Optional.empty());
  }

  private Map<String, Doubt> known() {
    if (!isRead) {
      isRead = true;
      table
          .query(new Expression().whereEqual(LedgerKeys.ownPartition(partition())))
          .filter(this::isLive)
          .limit(MOST_READ_AHEAD)
          .map(Doubts::read)
          .forEach(doubt -> known.put(doubt.subject(), doubt));
      hasMore = known.size() == MOST_READ_AHEAD;
      if (!run.progress().hasDoubtItems) {
        adoptFormer();
      }
    }
    return known;
  }

  /** Version 1.1 kept doubts in the progress, and had no list of the drift that was open. */
  private void adoptFormer() {
    for (Place place : run.progress().formerDoubts) {
      raise(Ids.of(provider, place.id()), place, "");
    }
    driftLog
        .since(clock.instant().minus(KEPT))
        .filter(drift -> !drift.repairable() && Ids.providerOf(drift.messageId()).equals(provider))
        .forEach(
            drift -> {
              run.pace().checkpoint();
              if (find(drift.messageId()).isEmpty()) {
                raise(drift.messageId(), new Place("", Ids.bare(drift.messageId())), "");
              }
              keepOpen(drift);
            });
    run.progress().formerDoubts.clear();
    run.progress().hasDoubtItems = true;
  }

  private void store(Doubt doubt) {
    known.put(doubt.subject(), doubt);
    if (!run.scope().dryRun()) {
      Optional<Place> place = Optional.ofNullable(doubt.place());
      table.put(
          keyOf(doubt.subject())
              .text(WHERE, place.map(Place::where).orElse(null))
              .text(ID, place.map(Place::id).orElse(null))
              .text(RECORD, doubt.record())
              .millis(SEEN_AT, doubt.seenAt())
              .millis(LOOKED_AT, doubt.lookedAt())
              .texts(DRIFT, doubt.drift())
              .expiresAt(doubt.seenAt().plus(KEPT)),
          new Expression());
    }
  }

  private static Doubt read(Item item) {
    return new Doubt(
        item.text(LedgerKeys.SORT),
        item.flag(ID) ? new Place(item.text(WHERE), item.text(ID)) : null,
        item.text(RECORD),
        item.time(SEEN_AT),
        item.time(LOOKED_AT),
        item.texts(DRIFT));
  }

  private boolean isLive(Item item) {
    return item.number(Item.EXPIRES_AT) > clock.instant().getEpochSecond();
  }

  private Item keyOf(String subject) {
    return LedgerKeys.own(partition(), subject);
  }

  private String partition() {
    return "doubts#" + provider;
  }
}
