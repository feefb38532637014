package dev.perch.internal.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.perch.internal.core.Json;
import dev.perch.internal.template.Home;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Base64;
import java.util.Random;

/** Bird's samples, about the message that a test names. */
public final class Payloads {
  private Payloads() {}

  public static String sample(String type) {
    try {
      return Json.write(
          Json.parse(Files.readString(Home.resolve("events/bird/" + type + ".json")))
              .orElseThrow());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String about(String messageId, String type) {
    return sample(type).replaceFirst("\"(sms|em|wam|prf)_01m3test\\d+\"", "\"" + messageId + "\"");
  }

  /** At a time, and with members of {@code data} set from JSON in single quotes. */
  public static String at(Instant time, String messageId, String type, String members) {
    ObjectNode event = (ObjectNode) Json.parse(about(messageId, type)).orElseThrow();
    event
        .put("timestamp", time.toString())
        .withObjectProperty("data")
        .setAll((ObjectNode) Json.parse("{" + members.replace('\'', '"') + "}").orElseThrow());
    return Json.write(event);
  }

  /** With one more member of {@code data}, which takes the place of any of the same name. */
  public static String with(String payload, String member, String json) {
    return payload.substring(0, payload.length() - 2) + ",\"" + member + "\":" + json + "}}";
  }

  /** Text that no compression brings under this many bytes. */
  public static String noise(int bytes) {
    byte[] random = new byte[bytes];
    new Random(1).nextBytes(random);
    return Base64.getEncoder().encodeToString(random);
  }

  /** An inbound SMS of exactly this many bytes, whose text starts as given. */
  public static String ofSize(String messageId, String start, int bytes) {
    String payload = about(messageId, "sms.received").replace("Thanks", start + "<>");
    return payload.replace("<>", "x".repeat(bytes - payload.getBytes(UTF_8).length + 2));
  }
}
