package dev.perch.internal.engine.worker;

import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.handover.Line;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.core.state.Head;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What one invocation knows of a subject: its head, and the rows that go with it. */
final class SubjectRows {
  private final Tools tools;
  private final Set<String> woken;
  private final Map<String, Row> rows = new HashMap<>();
  private Head head;
  private List<Head> objects = List.of();

  /** Takes the rows that the invocation was woken for, as the {@link Counter} left them. */
  SubjectRows(Tools tools, Subject subject, List<Row> counted) {
    this.tools = tools;
    counted.forEach(this::put);
    woken = Set.copyOf(rows.keySet());
    head = Head.empty(subject);
  }

  Head head() {
    return head;
  }

  /** By id. */
  Map<String, Row> rows() {
    return rows;
  }

  Set<String> woken() {
    return woken;
  }

  void put(Row row) {
    rows.put(row.id(), row);
  }

  boolean areAllFinished() {
    return rows.values().stream().noneMatch(row -> row.status().isOpen());
  }

  /** Grows with every change to the head or a row. */
  long versions() {
    return head.version() + rows.values().stream().mapToLong(Row::version).sum();
  }

  Head storedHead() {
    return asOfItsRows(tools.ledger().head(head.subject()));
  }

  private Head asOfItsRows(Head stored) {
    return tools
        .heads()
        .of(
            stored,
            rows.values().stream()
                .filter(row -> row.event().isPresent() && row.subject().equals(head.subject()))
                .toList());
  }

  /**
   * The heads of a payment's objects. They are read once for each lease, which a new version means.
   */
  List<Head> objectsOf(Head lead) {
    if (objects.isEmpty() || objects.get(0).version() != lead.version()) {
      objects = tools.ledger().payments().objectsOf(lead);
    }
    return objects;
  }

  /** That of a row's own subject, or an empty one if it has not been read. */
  Head headOf(Row row) {
    Subject own = row.place() == null ? head.subject() : row.subject();
    return Stream.concat(Stream.of(head), objects.stream())
        .filter(each -> each.subject().equals(own))
        .findFirst()
        .orElse(Head.empty(own));
  }

  void readFirst(FirstLook look) {
    Head first = asOfItsRows(look.head(head.subject()));
    read(first, first.listed().keySet().stream().filter(id -> !woken.contains(id)), look::rows);
  }

  /**
   * Takes the head that this worker has just stored over the one that it knew. Rows are read again
   * unless no other worker can have had any that is open: one that had would have listed it in that
   * head, or left it in a line.
   */
  void stored(Head saved) {
    Predicate<Row> isOursAlone =
        row ->
            row.status() == Status.NEW
                && row.version() == 0
                && woken.contains(row.id())
                && !head.listed().containsKey(row.id())
                && head.lines().values().noneMatch(line -> line.mayHaveGiven(row.type()));
    if (rows.keySet().containsAll(saved.listed().keySet())
        && rows.values().stream().filter(row -> row.status().isOpen()).allMatch(isOursAlone)) {
      head = saved;
    } else {
      readAll(saved);
    }
  }

  void readAll() {
    readAll(storedHead());
  }

  /** Takes a head, and reads every row that can have changed since the last one. */
  void readAll(Head current) {
    Stream<String> open = rows.values().stream().filter(row -> row.status().isOpen()).map(Row::id);
    read(current, Stream.concat(current.listed().keySet().stream(), open), tools.inbox()::findAll);
  }

  /** All or nothing, since a listed row that is not here counts as finished and expired. */
  private void read(Head current, Stream<String> ids, Function<List<String>, Stream<Row>> source) {
    List<String> wanted = ids.distinct().toList();
    List<Row> found =
        source
            .apply(wanted)
            .map(row -> placed(row.rereading(rows.get(row.id())), current))
            .toList();
    wanted.forEach(rows::remove);
    // One that waits in another handler's overflow is no more of this invocation's concern.
    found.stream()
        .filter(
            row ->
                woken.contains(row.id())
                    || current.listed().containsKey(row.id())
                    || row.status() == Status.NEW
                    || !row.status().isOpen())
        .forEach(row -> rows.put(row.id(), row));
    head = current;
  }

  /** A row's place is stored with its first change, so another worker's may not have one yet. */
  private Row placed(Row row, Head current) {
    Row known = rows.get(row.id());
    if (row.place() != null || !row.status().isOpen()) {
      return row;
    }
    if (known != null && known.place() != null) {
      return row.readAs(row.read().orElseThrow(), tools.clock().instant()).placed(known.place());
    }
    Instant now = tools.clock().instant();
    boolean running =
        current
            .lines()
            .values()
            .map(Line::lease)
            .allMatch(lease -> lease != null && lease.isLive(now) && lease.covers(row.id()));
    return running ? row : tools.counter().count(row);
  }
}
