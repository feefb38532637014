package dev.perch.internal.aws.inbox;

import dev.perch.internal.aws.table.Item;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import software.amazon.awssdk.core.SdkBytes;

/**
 * How a row keeps its body: as binary, so that bytes that are not UTF-8 stay as they came, and
 * compressed if it would not fit otherwise.
 */
final class BodyFormat {
  private static final String PLAIN = "body";
  private static final String GZIPPED = "gzippedBody";

  static final List<String> ATTRIBUTES = List.of(PLAIN, GZIPPED);

  private BodyFormat() {}

  static boolean isCompressed(byte[] body) {
    return body.length > Inbox.ROOM_FOR_BODY;
  }

  static boolean fits(byte[] body) {
    return body.length <= Inbox.LARGEST_BODY && stored(body).length <= Inbox.ROOM_FOR_BODY;
  }

  static void write(byte[] body, Item item) {
    item.bytes(isCompressed(body) ? GZIPPED : PLAIN, SdkBytes.fromByteArrayUnsafe(stored(body)));
  }

  /** Empty once erased. */
  static Optional<Supplier<byte[]>> read(Item item) {
    SdkBytes gzipped = item.bytesOrNull(GZIPPED);
    return gzipped != null
        ? Optional.of(() -> expanded(gzipped))
        : Optional.ofNullable(item.bytesOrNull(PLAIN)).map(plain -> plain::asByteArrayUnsafe);
  }

  private static byte[] stored(byte[] body) {
    if (!isCompressed(body)) {
      return body;
    }
    ByteArrayOutputStream gzipped = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(gzipped)) {
      out.write(body);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return gzipped.toByteArray();
  }

  private static byte[] expanded(SdkBytes gzipped) {
    try (InputStream in = new GZIPInputStream(gzipped.asInputStream())) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
