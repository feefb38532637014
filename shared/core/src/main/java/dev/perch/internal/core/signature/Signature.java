package dev.perch.internal.core.signature;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The three Standard Webhooks headers of a request; an absent one is empty. */
public record Signature(String id, String timestamp, String entries) {
  private static final long TOLERANCE_SECONDS = 300;
  private static final Pattern SECONDS = Pattern.compile("\\d{1,18}");
  // API Gateway joins repeated headers with commas, so a comma separates entries as a space does.
  private static final Pattern V1_ENTRY = Pattern.compile("(?<![^\\s,])v1,[^\\s,]+");

  /** The outcome of a check. A refusal's name, in lower case, is its reason code. */
  public enum Verdict {
    AUTHENTIC,
    MISSING_HEADER,
    MALFORMED_TIMESTAMP,
    STALE_TIMESTAMP,
    WRONG_SIGNATURE
  }

  /** Checks the raw body against every entry and every secret. One match is enough. */
  public Verdict check(byte[] body, List<SigningSecret> secrets, Instant now) {
    if (id.isEmpty() || timestamp.isEmpty() || entries.isEmpty()) {
      return Verdict.MISSING_HEADER;
    }
    if (!SECONDS.matcher(timestamp).matches()) {
      return Verdict.MALFORMED_TIMESTAMP;
    }
    if (Math.abs(now.getEpochSecond() - Long.parseLong(timestamp)) > TOLERANCE_SECONDS) {
      return Verdict.STALE_TIMESTAMP;
    }
    for (SigningSecret secret : secrets) {
      byte[] expected = secret.sign(id, timestamp, body).getBytes(UTF_8);
      Matcher entry = V1_ENTRY.matcher(entries);
      while (entry.find()) {
        if (MessageDigest.isEqual(expected, entry.group().getBytes(UTF_8))) {
          return Verdict.AUTHENTIC;
        }
      }
    }
    return Verdict.WRONG_SIGNATURE;
  }
}
