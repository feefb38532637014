package dev.perch.internal.cli;

import static com.stripe.net.Webhook.Util.computeHmacSha256;
import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.internal.config.Config;
import org.junit.jupiter.api.Test;

/** A mistake in {@code perch.yaml} costs no event, even of a provider that never retries. */
class MendingPointersTest {
  private static final String YAML =
      "providers: {git: {verify: {scheme: hmac, header: X-Signature, encoding: hex}, id: /id, type: 'header:X-Event-Key'}}";

  @Test
  void an_unreadable_event_keeps_the_header_that_was_misspelt_and_no_credential() throws Exception {
    String body = "{\"id\":\"d1\"}";
    String signature = computeHmacSha256("secret", body);
    Rig first;
    try (Rig rig = new Rig(Config.parse(YAML.replace("Event", "Evnet")))) {
      first = rig;
      rig.connect("git", "secret");
      rig.postTo(
          "git",
          body,
          "X-Signature",
          signature,
          "X-Event-Key",
          "push",
          "Authorization",
          "Basic abc",
          "X-Long",
          "x".repeat(3000));

      assertThat(rig.everythingStored()).doesNotContain(signature, "Basic abc", "xxxx");
    }

    try (Rig mended = first.redeployed(Config.parse(YAML))) {
      mended.succeeds("redrive", "d1", "--provider", "git");
      mended.drain();

      assertThat(mended.witness.types("event:d1")).containsExactly("push");
    }
  }
}
