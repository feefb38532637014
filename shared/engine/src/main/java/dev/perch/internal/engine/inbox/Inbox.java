package dev.perch.internal.engine.inbox;

import static dev.perch.internal.engine.inbox.RowFormat.DUE_AT;
import static dev.perch.internal.engine.inbox.RowFormat.ID;
import static dev.perch.internal.engine.inbox.RowFormat.LANE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toMap;

import dev.perch.internal.core.Keys;
import dev.perch.internal.core.event.Ids;
import dev.perch.internal.core.event.Payload;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.core.provider.Namesake;
import dev.perch.internal.core.provider.Provider;
import dev.perch.internal.core.provider.Providers;
import dev.perch.internal.core.state.Head;
import dev.perch.internal.engine.table.CompareAndSwap;
import dev.perch.internal.engine.table.Table;
import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import dev.perch.internal.ports.Query;
import dev.perch.internal.ports.ServiceException;
import dev.perch.internal.ports.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every authentic delivery, under its provider's id for it. A row is also its own outbox. */
public final class Inbox {
  public static final int LONGEST_ID = 256;

  /** The most that Lambda hands to a function. */
  public static final int LARGEST_BODY = 6 * 1024 * 1024;

  /** Leaves room in DynamoDB's 409,600-byte item for all that the worker adds. */
  static final int ROOM_FOR_BODY = 400_000;

  /**
   * A row that arrives this near to its subject's start is found through the ledger once it is
   * done, which spares the index a write.
   */
  public static final Duration NEAR = Duration.ofMinutes(10);

  public static final Instant WHENEVER = Instant.ofEpochMilli(Long.MAX_VALUE);

  private static final String INDEX = "by-lane";
  private static final int LARGEST_PAGE = 1000;

  /** A row as the index has it, which may be a moment behind. */
  public record Listed(String id, Instant dueAt) {}

  private final Table table;
  private final RowFormat format;

  /** Takes what gives a payload the ids that the ledger knows it by. */
  public Inbox(Table table, Duration retention, Providers providers, UnaryOperator<Payload> keyed) {
    this(table, new RowFormat(retention, providers, keyed));
  }

  private Inbox(Table table, RowFormat format) {
    this.table = table;
    this.format = format;
  }

  /** The same inbox as a copy of its table has it. */
  public Inbox in(Table copy) {
    return new Inbox(copy, format);
  }

  /** A row that has just arrived, as it will be read once it is stored. */
  public Row asStored(Row row) {
    return row.readThrough(format.keyed());
  }

  /** Whether a row can hold this body, if need be compressed. */
  public static boolean fits(byte[] body) {
    return BodyFormat.fits(body);
  }

  /** A delivery as the inbox has it, and whether it has only just come there. */
  public record Taken(Row row, boolean isNew) {}

  /** Adds a delivery. One under the id of another event is kept aside; see {@link Namesake}. */
  public Taken take(Provider provider, Row row) {
    if (add(row)) {
      return new Taken(row, true);
    }
    if (!hasAnother(provider, row)) {
      return new Taken(row, false);
    }
    Row aside = Namesake.of(provider, row);
    return new Taken(aside, add(aside));
  }

  /** Whether the id of a delivery that {@link #add} has turned away is that of another event. */
  public boolean hasAnother(Provider provider, Row row) {
    try {
      return table
          .get(new Item().text(ID, row.id()))
          .filter(stored -> format.differs(stored, provider, row))
          .isPresent();
    } catch (ServiceException e) {
      throw e;
    } catch (RuntimeException damaged) {
      // Then this may be the only good copy.
      return true;
    }
  }

  /** False if the id is already here: the first body stands. */
  public boolean add(Row row) {
    return table.put(format.write(row), new Expression().whereAbsent(ID));
  }

  /**
   * For a row of Perch's own, whose body changes. Takes null if there is none yet, and is empty if
   * another writer came first.
   */
  public Optional<Row> replace(@Nullable Row before, Row after) {
    long version = before == null ? 0 : before.version();
    Row next = after.atVersion(version + 1);
    Expression change = format.replacing(before, next).whereVersion(RowFormat.VERSION, version);
    return table.update(new Item().text(ID, next.id()), change)
        ? Optional.of(next)
        : Optional.empty();
  }

  /**
   * For a row whose own id must be erased. Any other keeps a tombstone, to turn duplicates away.
   */
  public void delete(String id) {
    table.delete(new Item().text(ID, id));
  }

  public Optional<Row> find(String id) {
    return canBeAnId(id) ? table.get(new Item().text(ID, id)).map(format::read) : Optional.empty();
  }

  /**
   * Reads some rows in one call, and finds each as it was then. A damaged one fails only for
   * itself.
   */
  public Function<String, Optional<Row>> fetch(Collection<String> ids) {
    Map<String, Item> items =
        stored(ids.stream().distinct().toList())
            .collect(toMap(item -> item.text(ID), item -> item));
    return id -> Optional.ofNullable(items.get(id)).map(table::readable).map(format::read);
  }

  private static boolean canBeAnId(String id) {
    return !id.isEmpty() && Ids.bare(id).getBytes(UTF_8).length <= LONGEST_ID;
  }

  /** The rows that exist, in no order. They are fetched as the stream is read. */
  public Stream<Row> findAll(List<String> ids) {

    return stored(ids).map(table::readable).map(format::read);
  }

  /**
   * The same without the rows that are damaged, for work that must go on whatever one row holds.
   * The worker cannot record such a row either, which raises the alarm.
   */
  public Stream<Row> findReadable(List<String> ids) {
    return stored(ids)
        .flatMap(
            item -> {
              try {
                return Stream.of(format.read(table.readable(item)));
              } catch (RuntimeException damaged) {
                return Stream.empty();
              }
            });
  }

  private Stream<Item> stored(List<String> ids) {
    return IntStream.iterate(0, from -> from < ids.size(), from -> from + Store.MOST_KEYS)
        .mapToObj(from -> ids.subList(from, Math.min(from + Store.MOST_KEYS, ids.size())))
        .map(
            some ->
                some.stream().filter(Inbox::canBeAnId).map(id -> new Item().text(ID, id)).toList())
        .flatMap(keys -> table.getAllAsStored(keys).stream());
  }

  /**
   * Stores a change, unless the row has changed since it was read. Returns it as it then stands.
   */
  public Optional<Row> save(Row before, Row after) {
    return trySave(before, after, true).or(() -> find(before.id()));
  }

  /** The same for a row that its subject's stored head has taken in. */
  public Optional<Row> save(Row before, Row after, Head head) {
    boolean isNear =
        head.version() > 0
            && head.listedAt()
                .filter(at -> Duration.between(at, after.receivedAt()).abs().compareTo(NEAR) <= 0)
                .isPresent();
    return trySave(before, after, after.status() != Status.DONE || !isNear)
        .or(() -> find(before.id()));
  }

  /**
   * Applies a change, again whenever another writer came first, so it must be repeatable. Returns
   * the result, or nothing if the row has expired.
   */
  public Optional<Row> update(Row known, UnaryOperator<Row> change) {
    return CompareAndSwap.untilStored(
        Optional.of(known),
        () -> find(known.id()),
        current -> {
          Optional<Row> changed = current.flatMap(row -> tryChange(row, change));
          return current.isEmpty() || changed.isPresent() ? Optional.of(changed) : Optional.empty();
        });
  }

  private Optional<Row> tryChange(Row row, UnaryOperator<Row> change) {
    Row changed = change.apply(row);
    return changed.equals(row) ? Optional.of(row) : trySave(row, changed, true);
  }

  private Optional<Row> trySave(Row before, Row after, boolean listed) {
    Row next = after.nextVersion();
    Expression change =
        format
            .change(before, next, listed)
            .whereVersion(RowFormat.VERSION, before.version())
            // This also keeps an update from creating a row that has expired.
            .whereEqual(new Item().word(RowFormat.STATUS, before.status()));
    return table.update(new Item().text(ID, before.id()), change)
        ? Optional.of(next)
        : Optional.empty();
  }

  /** The rows of these statuses that were due by a time, oldest first. */
  public List<Listed> oldest(List<Status> statuses, Instant dueBy, int limit) {
    return inLanes(statuses, lane -> list(lane, Instant.EPOCH, dueBy, limit).limit(limit))
        .sorted(comparing(Listed::dueAt))
        .limit(limit)
        .toList();
  }

  /** Every row of a status other than {@code DONE}, in no order. */
  public Stream<Listed> all(Status status) {

    return lanes(status).flatMap(lane -> list(lane, Instant.EPOCH, WHENEVER, LARGEST_PAGE));
  }

  /** The unseen rows of the shard that has a subject's, oldest first. */
  public Stream<Listed> unseenBeside(Subject subject) {
    int shard = Keys.shard(RowFormat.shardedBy(subject), Status.NEW.shards());
    return list(RowFormat.lane(Status.NEW, shard), Instant.EPOCH, WHENEVER, LARGEST_PAGE);
  }

  /** The rows of these statuses that are due from one time to another, in no order. */
  public List<Listed> due(List<Status> statuses, Instant from, Instant to) {
    return inLanes(statuses, lane -> list(lane, from, to, LARGEST_PAGE)).toList();
  }

  /**
   * Visits, from several threads, the done rows that ended at or after a time and that the ledger
   * does not lead to.
   */
  public void forEachListedDone(Instant endedFrom, Consumer<String> visitor) {
    Consumer<String> visitLane =
        lane -> {
          Expression keys =
              new Expression()
                  .whereEqual(LANE, lane)
                  .whereAtLeast(DUE_AT, endedFrom.toEpochMilli());
          table.query(Query.of(keys).in(INDEX)).forEach(item -> visitor.accept(item.text(ID)));
        };
    table.machine().forEach(lanes(Status.DONE).toList(), visitLane);
  }

  /** How many rows have a status other than {@code DONE}, counting no further than a limit. */
  public int count(Status status, int limit) {
    return count(List.of(status), limit);
  }

  public int count(List<Status> statuses, int limit) {
    return oldest(statuses, WHENEVER, limit).size();
  }

  /** Reads the whole table. */
  public Stream<Row> scan() {
    return table.scan().map(format::read);
  }

  /** The same in parts, side by side. The visitor is called from several threads. */
  public void scan(Consumer<Row> visitor) {
    scan(
        visitor,
        (id, failure) -> {
          throw failure;
        });
  }

  /** The same, going on past each row that cannot be read or visited, unless told otherwise. */
  public void scan(Consumer<Row> visitor, BiConsumer<String, RuntimeException> failed) {
    table.scan(
        item -> visitor.accept(format.read(item)),
        (item, failure) -> failed.accept(item.text(ID), failure));
  }

  private Stream<Listed> inLanes(List<Status> statuses, Function<String, Stream<Listed>> read) {
    List<String> lanes = statuses.stream().flatMap(Inbox::lanes).toList();
    return table.machine().map(lanes, lane -> read.apply(lane).toList()).stream()
        .flatMap(List::stream);
  }

  private static Stream<String> lanes(Status status) {
    return IntStream.range(0, status.shards()).mapToObj(shard -> RowFormat.lane(status, shard));
  }

  private Stream<Listed> list(String lane, Instant from, Instant dueBy, int pageSize) {
    Expression keys =
        new Expression()
            .whereEqual(LANE, lane)
            .whereBetween(DUE_AT, from.toEpochMilli(), dueBy.toEpochMilli());
    return table
        .query(Query.of(keys).in(INDEX).inPagesOf(Math.min(pageSize, LARGEST_PAGE)))
        .map(item -> new Listed(item.text(ID), item.time(DUE_AT)));
  }
}
