package dev.perch.tests;

import static com.stripe.net.Webhook.Util.computeHmacSha256;
import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.internal.config.Config;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A mistake in {@code perch.yaml} costs no event, even of a provider that never retries. */
class MendingPointersTest {
  private static final String YAML =
      "providers: {git: {verify: {scheme: hmac, header: X-Signature, encoding: hex}, id: /id, type: 'header:X-Event-Key'}}";

  @Test
  void an_unreadable_event_keeps_the_header_that_was_misspelt_and_no_credential() throws Exception {
    String body = "{\"id\":\"d1\"}";
    String signature = computeHmacSha256("secret", body);
    String stack;
    try (Rig rig = new Rig(Config.parse(YAML.replace("Event", "Evnet")))) {
      stack = rig.stack.name();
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

    try (Rig mended = new Rig(stack, Config.parse(YAML), List.of())) {
      mended.succeeds("redrive", "d1", "--provider", "git");
      mended.drain();

      assertThat(mended.witness.types("event:d1")).containsExactly("push");
    }
  }
}
