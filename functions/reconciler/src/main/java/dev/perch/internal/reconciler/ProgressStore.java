package dev.perch.internal.reconciler;

import dev.perch.internal.aws.ledger.LedgerKeys;
import dev.perch.internal.aws.table.Table;
import dev.perch.internal.bird.Bookmark;
import dev.perch.internal.core.event.Ids;
import dev.perch.internal.core.replay.ReplayWindow;
import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps {@link Progress} in one item of the ledger table, which is also the run lease. */
public final class ProgressStore {
  private static final Duration LEASE = Duration.ofMinutes(3);
  private static final Duration RENEW_AFTER = Duration.ofSeconds(30);

  /** A first message is about this much older than its webhook, and that than the first sweep. */
  private static final Duration AT_THE_START = Duration.ofMinutes(5);

  private static final String INSTALLED_AT = "installedAt";
  private static final String TOKEN = "token";
  private static final String UNTIL = "until";
  private static final String ATTEMPTS_READ_TO = "attemptsReadTo";
  private static final String ATTEMPTS_SLICE = "attemptsSlice";
  private static final String QUOTA_SPENT_AT = "quotaSpentAt";
  private static final String COMPLETE_AT = "completeAt";
  private static final String WITHOUT_KEY_AT = "withoutKeyAt";
  private static final String PROBED_AT = "probedAt";
  private static final String FOUND_DRIFT = "foundDrift";
  private static final String FAILURES_OPEN = "failuresOpen";
  private static final String PAUSED = "paused";
  private static final String RESUMED_AT = "resumedAt";
  private static final String CURSORS = "cursors";
  private static final String DOUBTS = "doubts";
  private static final String ACCOUNT = "account";
  private static final String HAS_DOUBT_ITEMS = "hasDoubtItems";
  private static final String OTHER_VERSION = "otherVersion";
  private static final String ENDPOINT = "endpoint";
  private static final String LISTED = "listed";
  private static final String NAME = "name";
  private static final String PAGE = "page";
  private static final String PAGES = "pages";
  private static final String EARLIER_PAGE = "earlierPage";
  private static final String EARLIER_ROWS = "earlierRows";
  private static final String REPLAYS = "replays";
  private static final String SINCE = "since";
  private static final String AT = "at";

  private final Table table;
  private final String provider;
  private final Clock clock;

  public ProgressStore(Table table, String provider, Clock clock) {
    this.provider = provider;
    this.table = table;
    this.clock = clock;
  }

  /** The progress so far, which is empty before the first run. It writes nothing. */
  public Progress peek() {
    return table.get(key()).map(ProgressStore::read).orElseGet(() -> new Progress(clock.instant()));
  }

  /** As {@link #peek}; the first call ever marks the installation. */
  Progress load() {
    Optional<Item> stored = table.get(key());
    if (stored.isEmpty()) {
      table.put(write(new Progress(clock.instant())), new Expression().whereAbsent(TOKEN));
    }
    return stored.map(ProgressStore::read).orElseGet(this::peek);
  }

  /**
   * Starts over from an earlier installation, if a lost ledger has taken the real one with it. A
   * run that is under way loses its lease.
   */
  public void noteFirstWebhook(Instant time) {
    if (peek().installedAt.isAfter(time.plus(AT_THE_START))) {
      table.put(write(new Progress(time.minus(AT_THE_START))), new Expression());
    }
  }

  /** Takes the run lease; empty while another run has it. */
  Optional<Progress> acquire() {
    Progress progress = load();
    if (clock.instant().isBefore(progress.leaseUntil)) {
      return Optional.empty();
    }
    Expression unchanged =
        heldBy(progress).whereEqual(new Item().millis(UNTIL, progress.leaseUntil));
    progress.leaseToken = Long.toHexString(table.machine().dice().nextLong());
    progress.leaseUntil = clock.instant().plus(LEASE);
    boolean ours =
        table.put(write(progress), unchanged) || peek().leaseToken.equals(progress.leaseToken);
    return ours ? Optional.of(progress) : Optional.empty();
  }

  /** Stores the progress and renews the lease. */
  void save(Progress progress) {
    store(progress, clock.instant().plus(LEASE));
  }

  void keepAlive(Progress progress) {
    if (clock.instant().isAfter(progress.leaseUntil.minus(LEASE).plus(RENEW_AFTER))) {
      save(progress);
    }
  }

  void release(Progress progress) {
    store(progress, Instant.EPOCH);
  }

  private void store(Progress progress, Instant leaseUntil) {
    progress.leaseUntil = leaseUntil;
    if (!table.put(write(progress), heldBy(progress))) {
      throw new IllegalStateException("another run of the reconciler has taken over from this one");
    }
  }

  private static Expression heldBy(Progress progress) {
    return new Expression().whereEqual(new Item().text(TOKEN, progress.leaseToken));
  }

  private Item key() {
    return LedgerKeys.own("reconciler", Ids.of(provider, "progress"));
  }

  private Item write(Progress progress) {
    List<Item> cursors = new ArrayList<>();
    progress.cursors.forEach(
        (name, cursor) ->
            cursors.add(
                write(cursor.page(), new Item())
                    .text(NAME, name)
                    .millis(AT, cursor.checkedTo())
                    .millis(UNTIL, cursor.windowEnd())));
    return key()
        .millis(INSTALLED_AT, progress.installedAt)
        .text(TOKEN, progress.leaseToken)
        .millis(UNTIL, progress.leaseUntil)
        .millis(ATTEMPTS_READ_TO, progress.attemptsReadTo)
        .number(ATTEMPTS_SLICE, progress.attemptsSlice.toSeconds())
        .millis(QUOTA_SPENT_AT, progress.quotaSpentAt)
        .millis(COMPLETE_AT, progress.lastCompleteAt)
        .millis(WITHOUT_KEY_AT, progress.lastWithoutKeyAt)
        .millis(PROBED_AT, progress.probedAt)
        .flag(PAUSED, progress.paused)
        .millis(RESUMED_AT, progress.resumedAt)
        .flag(FOUND_DRIFT, progress.foundDrift)
        .flag(FAILURES_OPEN, progress.failuresOpen)
        .children(CURSORS, cursors)
        .child(OTHER_VERSION, progress.otherVersion().map(ProgressStore::write).orElse(null))
        .flag(HAS_DOUBT_ITEMS, progress.hasDoubtItems)
        .children(
            DOUBTS,
            progress.formerDoubts.stream()
                .map(place -> new Item().text(ACCOUNT, place.where()).text(NAME, place.id()))
                .toList())
        .children(
            REPLAYS,
            progress.replays.stream()
                .map(
                    window ->
                        new Item()
                            .time(SINCE, window.since())
                            .time(UNTIL, window.until())
                            .millis(AT, window.requestedAt()))
                .toList());
  }

  private static Item write(Progress.OtherVersion other) {
    return new Item()
        .text(ENDPOINT, other.versions().endpoint())
        .text(LISTED, other.versions().listed())
        .millis(AT, other.recoveredAt());
  }

  static Item write(@Nullable Bookmark page, Item into) {
    return page == null
        ? into
        : into.text(PAGE, page.cursor())
            .number(PAGES, page.pages())
            .text(EARLIER_PAGE, page.earlierCursor())
            .text(EARLIER_ROWS, page.earlierRows());
  }

  static @Nullable Bookmark bookmark(Item cursor) {
    String page = cursor.textOrNull(PAGE);
    return page == null
        ? null
        : new Bookmark(
            page,
            cursor.number(PAGES),
            cursor.textOrNull(EARLIER_PAGE),
            cursor.textOrNull(EARLIER_ROWS));
  }

  private static Progress read(Item item) {
    Progress progress = new Progress(item.time(INSTALLED_AT));
    progress.leaseToken = item.text(TOKEN);
    progress.leaseUntil = item.time(UNTIL);
    progress.attemptsReadTo = item.time(ATTEMPTS_READ_TO);
    progress.attemptsSlice = Duration.ofSeconds(item.number(ATTEMPTS_SLICE));
    progress.quotaSpentAt = item.timeOrNull(QUOTA_SPENT_AT);
    progress.lastCompleteAt = item.timeOrNull(COMPLETE_AT);
    progress.lastWithoutKeyAt = item.timeOrNull(WITHOUT_KEY_AT);
    progress.probedAt = item.timeOrNull(PROBED_AT);
    progress.paused = item.flag(PAUSED);
    progress.resumedAt = item.timeOrNull(RESUMED_AT);
    progress.foundDrift = item.flag(FOUND_DRIFT);
    progress.failuresOpen = item.flag(FAILURES_OPEN);
    item.children(CURSORS)
        .forEach(
            c ->
                progress.cursors.put(
                    c.text(NAME),
                    new Progress.Cursor(c.time(AT), c.timeOrNull(UNTIL), bookmark(c))));
    progress.otherVersion =
        item.child(OTHER_VERSION)
            .map(
                v ->
                    new Progress.OtherVersion(
                        new ApiVersions(v.text(ENDPOINT), v.text(LISTED)), v.time(AT)))
            .orElse(null);
    progress.hasDoubtItems = item.flag(HAS_DOUBT_ITEMS);
    item.children(DOUBTS)
        .forEach(d -> progress.formerDoubts.add(new Doubts.Place(d.text(ACCOUNT), d.text(NAME))));
    item.children(REPLAYS)
        .forEach(
            r -> progress.replays.add(new ReplayWindow(r.time(SINCE), r.time(UNTIL), r.time(AT))));
    return progress;
  }
}
