package dev.perch.internal.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.perch.internal.core.Json;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** A request as API Gateway gives it to the receiver, in payload format 2.0. */
public final class GatewayEvent {
  private static final Pattern TEXT =
      Pattern.compile(
          "(text/.*|application/(json|xml|javascript))\\s*(;.*)?", Pattern.CASE_INSENSITIVE);

  private GatewayEvent() {}

  /** The content type decides, so a text body loses any byte that is not UTF-8, as on AWS. */
  public static String of(String provider, Map<String, String> headers, byte[] body) {
    boolean isText = TEXT.matcher(headers.getOrDefault("content-type", "")).matches();
    return Json.write(
        new TreeMap<String, Object>(
            Map.of(
                "version",
                "2.0",
                "pathParameters",
                Map.of("provider", provider),
                "headers",
                new TreeMap<>(headers),
                "isBase64Encoded",
                !isText,
                "body",
                isText ? new String(body, UTF_8) : Base64.getEncoder().encodeToString(body))));
  }
}
