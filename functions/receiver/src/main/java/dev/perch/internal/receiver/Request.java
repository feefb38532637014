package dev.perch.internal.receiver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perch.internal.core.Json;
import dev.perch.internal.core.event.Ids;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** A request from API Gateway, in payload format 1.0 or 2.0, reduced to what Perch checks. */
record Request(String provider, Map<String, String> headers, ByteBuffer body) {
  static Request of(JsonNode event) {
    Map<String, String> headers = new HashMap<>();
    event
        .path("headers")
        .forEachEntry(
            (name, value) ->
                headers.merge(
                    name.toLowerCase(Locale.ROOT),
                    Json.text(value).orElse(""),
                    (a, b) -> a + "," + b));
    // Format 1.0 keeps only the last of repeated headers above. Join them, as 2.0 does.
    event
        .path("multiValueHeaders")
        .forEachEntry(
            (name, values) ->
                headers.put(
                    name.toLowerCase(Locale.ROOT),
                    Json.items(values).stream()
                        .flatMap(value -> Json.text(value).stream())
                        .collect(joining(","))));
    String body = Json.text(event, "body").orElse("");
    headers.replaceAll((name, value) -> value.strip());
    return new Request(
        // Bird's route has no parameter.
        Json.text(event, "pathParameters", "provider").orElse(Ids.BIRD),
        headers,
        ByteBuffer.wrap(
            Json.isTrue(event, "isBase64Encoded")
                ? Base64.getDecoder().decode(body)
                : body.getBytes(UTF_8)));
  }
}
