package dev.perch.internal.people;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.perch.internal.aws.Settings;
import dev.perch.internal.aws.ledger.LedgerKeys;
import dev.perch.internal.aws.table.Table;
import dev.perch.internal.core.Times;
import dev.perch.internal.core.consent.ConsentList;
import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How far the consent ledger has been checked against Bird. Only the reconciler changes it.
 *
 * @param startedAt when this stack began to keep consent; null until its first sweep
 * @param takenIn whether the events that an earlier release stored have all been taken in
 * @param takenInTo the key that the scan for them has reached
 */
public record ConsentChecks(
    @Nullable Instant startedAt,
    boolean takenIn,
    @Nullable Item takenInTo,
    Map<ConsentList, Checked> lists) {
  private static final String PARTITION = "consent";
  private static final String INTAKE = "intake";
  private static final String STARTED_AT = "startedAt";
  private static final String DONE = "done";
  private static final String REACHED = "reached";
  private static final String OFF = "off";
  private static final String COMPLETE_AT = "completeAt";
  private static final String PROBLEM = "problem";

  /**
   * One list.
   *
   * @param off whether {@code ConsentLists} leaves it out
   * @param firstAt when its first walk began
   * @param completeAt when its last complete walk began
   * @param problem why the last try at it failed
   */
  public record Checked(
      boolean off,
      @Nullable Instant firstAt,
      @Nullable Instant completeAt,
      @Nullable String problem) {
    public static final Checked NEVER = new Checked(false, null, null, null);

    public void write(Table ledger, ConsentList list) {
      ledger.put(
          LedgerKeys.own(PARTITION, list.word())
              .flag(OFF, off)
              .millis(STARTED_AT, firstAt)
              .millis(COMPLETE_AT, completeAt)
              .text(PROBLEM, problem),
          new Expression());
    }
  }

  public static ConsentChecks read(Table ledger) {
    Map<String, Item> items =
        ledger
            .query(new Expression().whereEqual(LedgerKeys.ownPartition(PARTITION)))
            .collect(toMap(item -> item.text(LedgerKeys.SORT), item -> item));
    Map<ConsentList, Checked> lists = new EnumMap<>(ConsentList.class);
    for (ConsentList list : ConsentList.values()) {
      Item item = items.getOrDefault(list.word(), new Item());
      lists.put(
          list,
          new Checked(
              item.flag(OFF),
              item.timeOrNull(STARTED_AT),
              item.timeOrNull(COMPLETE_AT),
              item.textOrNull(PROBLEM)));
    }
    Item intake = items.getOrDefault(INTAKE, new Item());
    return new ConsentChecks(
        intake.timeOrNull(STARTED_AT),
        intake.flag(DONE),
        intake.child(REACHED).orElse(null),
        lists);
  }

  /** Takes null once the scan is over. */
  static void noteIntake(Table ledger, Instant startedAt, @Nullable Item reached) {
    ledger.put(
        LedgerKeys.own(PARTITION, INTAKE)
            .millis(STARTED_AT, startedAt)
            .flag(DONE, reached == null)
            .child(REACHED, reached),
        new Expression().whereAbsent(DONE));
  }

  public Checked of(ConsentList list) {
    return lists.getOrDefault(list, Checked.NEVER);
  }

  /** When the oldest of some lists' last complete walks began. Empty while one has had none. */
  public Optional<Instant> checkedAt(List<ConsentList> some) {
    return some.stream()
        .map(this::of)
        .filter(list -> !list.off())
        .map(list -> requireNonNullElse(list.completeAt(), Instant.MIN))
        .reduce(Times::min)
        .filter(Instant.MIN::isBefore);
  }

  /**
   * For each list that is to be walked, how long its next complete walk has been owed.
   *
   * @param keyedSince from when there has been an API key to walk it with
   */
  public Map<ConsentList, Duration> overdue(Settings settings, Instant keyedSince, Instant now) {
    Map<ConsentList, Duration> overdue = new EnumMap<>(ConsentList.class);
    for (ConsentList list : ConsentList.parse(settings.textOr("ConsentLists", "none"))) {
      Instant completeAt = of(list).completeAt();
      Instant due =
          Stream.of(
                  requireNonNullElse(startedAt, now),
                  completeAt == null
                      ? Instant.MIN
                      : completeAt.plus(settings.duration("ConsentEvery")))
              .reduce(keyedSince, Times::max);
      overdue.put(list, Times.max(Duration.ZERO, Duration.between(due, now)));
    }
    return overdue;
  }
}
