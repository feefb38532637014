package dev.perch.internal.aws.inbox;

import static java.util.Objects.requireNonNullElse;

import dev.perch.internal.aws.table.Item;
import dev.perch.internal.core.Keys;
import dev.perch.internal.core.event.Source;
import dev.perch.internal.core.event.Subject;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** How a {@link Row} is stored. */
final class RowFormat {
  static final String ID = "id";
  static final String STATUS = "status";
  static final String ATTEMPTS = "attempts";
  static final String LANE = "lane";
  static final String DUE_AT = "dueAt";

  private static final String SOURCE = "source";
  private static final String RECEIVED_AT = "receivedAt";
  private static final String BODY = "body";
  private static final String TYPE = "type";
  private static final String MESSAGE = "message";
  private static final String PART = "part";
  private static final String KEY = "key";
  private static final String SEEN_AT = "seenAt";
  private static final String HELD = "held";
  private static final String WAITED = "waited";
  private static final String RETRY_AT = "retryAt";
  private static final String SILENT = "silent";
  private static final String ONLY = "only";
  private static final String FINISHED = "finished";
  private static final String FAILED = "failed";
  private static final String ERROR = "error";
  private static final String CRASHED = "crashed";

  private RowFormat() {}

  static String lane(Status status, int shard) {
    return status.stored() + "#" + shard;
  }

  static Item write(Row row, Duration retention) {
    Attempts attempts = row.attempts();
    Item item =
        new Item()
            .text(ID, row.id())
            .text(SOURCE, row.source().word())
            .millis(RECEIVED_AT, row.receivedAt())
            // Binary, so that bytes that are not UTF-8 are kept as they came.
            .bytes(BODY, row.body())
            .text(TYPE, row.type())
            .text(STATUS, row.status().stored())
            .millis(DUE_AT, row.dueAt())
            .number(ATTEMPTS, attempts.count())
            .millis(RETRY_AT, attempts.retryAt())
            .flag(SILENT, attempts.isSilent())
            .texts(ONLY, requireNonNullElse(attempts.only(), Set.of()))
            .texts(FINISHED, attempts.finished())
            .texts(FAILED, attempts.failed())
            .text(ERROR, attempts.lastError())
            .flag(CRASHED, attempts.crashed());
    if (!attempts.waited().isZero()) {
      item.number(WAITED, attempts.waited().toMillis());
    }
    if (row.status().shards > 0) {
      item.text(LANE, lane(row.status(), Keys.shard(row.id(), row.status().shards)));
    }
    if (row.status().isFinished()) {
      item.expiresAt(row.dueAt().plus(retention));
    }
    Row.Place place = row.place();
    if (place != null) {
      item.text(MESSAGE, place.subject().messageId())
          .text(PART, place.subject().part().isEmpty() ? null : place.subject().part())
          .text(KEY, place.key())
          .millis(SEEN_AT, place.seenAt())
          .flag(HELD, place.held());
    }
    return item;
  }

  static Row read(Item item) {
    String message = item.textOrNull(MESSAGE);
    List<String> only = item.texts(ONLY);
    return new Row(
        item.text(ID),
        Source.of(item.text(SOURCE)),
        item.time(RECEIVED_AT),
        item.bytesOrNull(BODY),
        item.textOrNull(TYPE),
        Status.valueOf(item.text(STATUS).toUpperCase(Locale.ROOT)),
        item.time(DUE_AT),
        message == null
            ? null
            : new Row.Place(
                new Subject(message, requireNonNullElse(item.textOrNull(PART), "")),
                item.textOrNull(KEY),
                item.time(SEEN_AT),
                item.flag(HELD)),
        new Attempts(
            (int) item.number(ATTEMPTS),
            Duration.ofMillis(item.number(WAITED)),
            item.timeOrNull(RETRY_AT),
            only.isEmpty() && !item.flag(SILENT) ? null : new TreeSet<>(only),
            new TreeSet<>(item.texts(FINISHED)),
            new TreeSet<>(item.texts(FAILED)),
            item.textOrNull(ERROR),
            item.flag(CRASHED)));
  }
}
