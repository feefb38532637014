package dev.perch.internal.engine.inbox;

import dev.perch.internal.engine.table.Gzip;
import dev.perch.internal.ports.Item;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * How a row keeps its body: as binary, so that bytes that are not UTF-8 stay as they came, and
 * compressed once that may save a write unit.
 */
final class BodyFormat {
  private static final String PLAIN = "body";
  private static final String GZIPPED = "gzippedBody";

  /** With all else that a row holds, such a body still fits the first kilobyte. */
  private static final int LONGEST_PLAIN = 600;

  static final List<String> ATTRIBUTES = List.of(PLAIN, GZIPPED);

  private BodyFormat() {}

  static boolean fits(byte[] body) {
    return body.length <= Inbox.LARGEST_BODY
        && (body.length <= Inbox.ROOM_FOR_BODY
            || Gzip.compress(body).length <= Inbox.ROOM_FOR_BODY);
  }

  /** Each write to a row pays for all of it, so a body is paid for twice at least. */
  static void write(byte[] body, Item item) {
    byte[] gzipped = body.length > LONGEST_PLAIN ? Gzip.compress(body) : body;
    boolean isSmaller = gzipped.length < body.length;
    item.bytes(isSmaller ? GZIPPED : PLAIN, isSmaller ? gzipped : body);
  }

  /** Empty once erased. */
  static Optional<Supplier<byte[]>> read(Item item) {
    return item.bytes(GZIPPED)
        .<Supplier<byte[]>>map(gzipped -> () -> Gzip.expand(gzipped))
        .or(() -> item.bytes(PLAIN).map(plain -> () -> plain));
  }
}
