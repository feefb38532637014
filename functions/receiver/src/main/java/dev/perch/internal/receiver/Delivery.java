package dev.perch.internal.receiver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.perch.internal.core.Json;
import dev.perch.internal.core.signature.Signature;
import java.util.Base64;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import software.amazon.awssdk.core.SdkBytes;

/** A request from API Gateway, in payload format 1.0 or 2.0, reduced to what Perch checks. */
record Delivery(Signature signature, SdkBytes body) {

  static Delivery of(Json event) {
    Map<String, String> headers = new HashMap<>();
    event
        .at("headers")
        .members()
        .forEach(
            (name, value) ->
                headers.merge(
                    name.toLowerCase(Locale.ROOT), value.text().orElse(""), (a, b) -> a + "," + b));
    // Format 1.0 keeps only the last of repeated headers above. Join them, as 2.0 does.
    event
        .at("multiValueHeaders")
        .members()
        .forEach(
            (name, values) ->
                headers.put(
                    name.toLowerCase(Locale.ROOT),
                    values.items().stream()
                        .flatMap(value -> value.text().stream())
                        .collect(joining(","))));
    String body = event.text("body").orElse("");
    return new Delivery(
        new Signature(
            headers.getOrDefault("webhook-id", "").strip(),
            headers.getOrDefault("webhook-timestamp", "").strip(),
            headers.getOrDefault("webhook-signature", "").strip()),
        SdkBytes.fromByteArrayUnsafe(
            event.isTrue("isBase64Encoded")
                ? Base64.getDecoder().decode(body)
                : body.getBytes(UTF_8)));
  }
}
