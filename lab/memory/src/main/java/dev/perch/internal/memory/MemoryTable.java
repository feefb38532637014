package dev.perch.internal.memory;

import static dev.perch.internal.memory.Schema.require;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.perch.internal.memory.Quirks.Quirk;
import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import dev.perch.internal.ports.Page;
import dev.perch.internal.ports.Query;
import dev.perch.internal.ports.Store;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A DynamoDB table in memory. Each call is atomic, and takes no time. */
public final class MemoryTable implements Store {
  private static final int LARGEST_PAGE = 1024 * 1024;
  private static final int LARGEST_BATCH = 16 * 1024 * 1024;
  private static final int SHORT_PAGE = 8;
  private static final Duration BETWEEN_EXPIRIES = Duration.ofHours(1);

  private final String name;
  private final Schema schema;
  private final Clock clock;
  private final Quirks quirks;
  private final Rows rows;
  private final Map<String, Index> indexes = new TreeMap<>();

  /**
   * The second at which each expired item that is still there will go, by its key and its expiry.
   */
  private Map<List<Object>, Long> overdue = new HashMap<>();

  private Instant expiredAt = Instant.MIN;

  MemoryTable(String name, Schema schema, Clock clock, Quirks quirks) {
    this.name = name;
    this.schema = schema;
    this.clock = clock;
    this.quirks = quirks;
    rows = new Rows(schema.key(), schema.key());
    schema
        .indexes()
        .forEach(
            (index, key) -> indexes.put(index, new Index(new Rows(key, schema.key()), quirks)));
  }

  @Override
  public String name() {
    return name;
  }

  public Schema schema() {
    return schema;
  }

  @Override
  public synchronized Optional<Item> get(Item key) {
    begin();
    return find(key).map(Values::copy);
  }

  @Override
  public synchronized Batch getAll(List<Item> keys) {
    begin();
    require(!keys.isEmpty() && keys.size() <= MOST_KEYS, "Too many or too few keys");
    require(
        new HashSet<>(keys).size() == keys.size(),
        "Provided list of item keys contains duplicates");
    keys.forEach(schema::checkKey);
    int most = quirks.share(Quirk.UNPROCESSED_KEYS, keys.size());
    List<Item> found = new ArrayList<>();
    int done = 0;
    for (int bytes = 0; done < most; done++) {
      Item item = rows.get(keys.get(done));
      if (item != null) {
        bytes += Values.size(item);
        if (bytes > LARGEST_BATCH) {
          break;
        }
        // Backwards, so that no one comes to rely on their order.
        found.add(0, Values.copy(item));
      }
    }
    return new Batch(found, List.copyOf(keys.subList(done, keys.size())));
  }

  @Override
  public synchronized boolean put(Item item, Expression condition) {
    begin();
    schema.checkItem(item);
    Item before = rows.get(item);
    boolean holds = Values.holds(Values.conditionsOf(condition), before);
    if (holds) {
      replace(before, Values.copy(item));
    }
    return holds;
  }

  @Override
  public synchronized boolean update(Item key, Expression change) {
    return change(key, change).isPresent();
  }

  @Override
  public synchronized Optional<Item> updateAndGet(Item key, Expression change) {
    return change(key, change).map(Values::copy);
  }

  @Override
  public synchronized void delete(Item key) {
    begin();
    find(key).ifPresent(item -> replace(item, null));
  }

  @Override
  public synchronized Page<Item> query(Query query, @Nullable Item after) {
    begin();
    require(
        query.index() == null || indexes.containsKey(query.index()),
        "The table does not have the specified index");
    require(query.pageSize() >= 0, "A limit is at least 1");
    Schema.Key key =
        query.index() == null ? schema.key() : requireNonNull(schema.indexes().get(query.index()));
    schema.checkCompared(key, Values.conditionsOf(query.keys()));
    schema.checkStart(key, after);
    Rows source =
        query.index() == null
            ? rows
            : requireNonNull(indexes.get(query.index())).at(clock.instant());
    return page(source, source.matching(query, after), query.pageSize(), List.of());
  }

  @Override
  public synchronized Page<Item> scan(
      Expression filter, int segment, int segments, @Nullable Item after) {
    begin();
    schema.checkStart(schema.key(), after);
    return page(rows, rows.segment(segment, segments, after), 0, Values.conditionsOf(filter));
  }

  /** Every item, past all quirks. */
  public synchronized List<Item> items() {
    expire();
    return rows.all().stream().map(Values::copy).toList();
  }

  /** Puts these in place of all that it holds, past all quirks. */
  public synchronized void reset(List<Item> items) {
    List.copyOf(rows.all()).forEach(item -> replace(item, null));
    items.forEach(item -> replace(null, Values.copy(item)));
  }

  private Optional<Item> find(Item key) {
    schema.checkKey(key);
    return Optional.ofNullable(rows.get(key));
  }

  private Optional<Item> change(Item key, Expression change) {
    begin();
    Item before = find(key).orElse(null);
    Values.check(change.conditions());
    Set<String> named = new HashSet<>(key.names());
    for (Set<String> names :
        List.of(change.sets().keySet(), change.setsIfAbsent().keySet(), change.removes())) {
      names.forEach(
          each -> require(named.add(each), "Two paths overlap, or one is part of the key"));
    }
    if (!Values.holds(change.conditions(), before)) {
      return Optional.empty();
    }
    Map<String, Object> after = new HashMap<>(requireNonNullElse(before, key).attributes());
    change.sets().forEach((attribute, value) -> after.put(attribute, Values.copyOf(value)));
    change
        .setsIfAbsent()
        .forEach((attribute, value) -> after.putIfAbsent(attribute, Values.copyOf(value)));
    after.keySet().removeAll(change.removes());
    Item item = new Item(after);
    schema.checkItem(item);
    replace(before, item);
    return Optional.of(item);
  }

  /** A page that stops at a limit has a key to go on from, even if nothing follows. */
  private Page<Item> page(
      Rows source, Iterator<Item> rest, int limit, List<Expression.Condition> filter) {
    int most = limit == 0 ? Integer.MAX_VALUE : limit;
    int shortened = rest.hasNext() ? quirks.share(Quirk.SHORT_PAGES, SHORT_PAGE) : SHORT_PAGE;
    most = shortened < SHORT_PAGE ? Math.min(most, shortened) : most;
    List<Item> items = new ArrayList<>();
    int bytes = 0;
    for (int read = 1; rest.hasNext(); read++) {
      Item item = rest.next();
      bytes += Values.size(item);
      if (Values.holds(filter, item)) {
        items.add(Values.copy(item));
      }
      if (read == most || bytes >= LARGEST_PAGE) {
        return new Page<>(items, source.keysOf(item));
      }
    }
    return new Page<>(items, null);
  }

  private void replace(@Nullable Item before, @Nullable Item after) {
    Item key = requireNonNull(rows.keysOf(after == null ? before : after));
    if (after == null) {
      rows.remove(key);
    } else {
      rows.put(after);
    }
    indexes.values().forEach(index -> index.note(key, before, after, clock.instant()));
  }

  private void begin() {
    quirks.mayThrottle();
    expire();
  }

  private void expire() {
    Instant now = clock.instant();
    if (!schema.expires() || now.isBefore(expiredAt.plus(BETWEEN_EXPIRIES))) {
      return;
    }
    expiredAt = now;
    Map<List<Object>, Long> before = overdue;
    overdue = new HashMap<>();
    List<Item> going = new ArrayList<>();
    for (Item item : rows.all()) {
      if (item.attributes().get(Item.EXPIRES_AT) instanceof Long second
          && second < now.getEpochSecond()) {
        List<Object> which = List.of(requireNonNull(rows.keysOf(item)), second);
        long goesAt =
            before.computeIfAbsent(
                which, first -> second + quirks.lateness(Quirk.LATE_EXPIRY).toSeconds());
        if (goesAt < now.getEpochSecond()) {
          going.add(item);
        } else {
          overdue.put(which, goesAt);
        }
      }
    }
    going.forEach(item -> replace(item, null));
  }
}
