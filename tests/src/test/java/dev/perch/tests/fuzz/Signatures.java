package dev.perch.tests.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.internal.core.signature.Signature;
import dev.perch.internal.core.signature.SigningSecret;
import java.time.Instant;
import java.util.List;

/**
 * A Jazzer target. Lines are the id, the timestamp, the signatures and a list of secrets. Nothing
 * may pass.
 */
public final class Signatures {
  private static final Instant NOW = Instant.parse("2026-11-03T09:00:00Z");
  private static final List<SigningSecret> SECRET = List.of(SigningSecret.generate());

  private Signatures() {}

  public static void fuzzerTestOneInput(byte[] input) {
    String[] lines = (new String(input, UTF_8) + "\n\n\n").split("\n", 4);
    for (String timestamp : List.of(lines[1], "" + NOW.getEpochSecond())) {
      assertThat(new Signature(lines[0], timestamp, lines[2]).check(input, SECRET, NOW))
          .isNotEqualTo(Signature.Verdict.AUTHENTIC);
    }
    SigningSecret.parseAll(lines[3], problem -> {})
        .forEach(secret -> assertThat(secret.sign("", "", input)).startsWith("v1,"));
  }
}
