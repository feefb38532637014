package dev.perch.internal.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class CostPagesTest {
  private static void deliver(Scene scene, String id, String members) throws Exception {
    scene.deliverBody(
        id,
        """
        {"type":"sms.delivered","timestamp":"1970-01-01T00:00:00Z",\
        "data":{"sms_id":"%s","cost":{"currency_code":"USD",%s}}}"""
            .formatted(id, members.replace('\'', '"')));
    scene.functions.settle(Duration.ofHours(1), 1);
  }

  @Test
  void new_components_and_bare_totals_are_shown_counted_and_flagged() throws Exception {
    try (Scene scene = new Scene()) {
      deliver(scene, "a", "'amount':'0.75','transaction_amount':'0.65','surcharge_amount':'0.10'");
      deliver(scene, "b", "'amount':'0.20'");

      assertThat(scene.get("/messages/a").body())
          .contains("0.75 USD", "surcharge_amount")
          .doesNotContain("may be wrong");
      assertThat(scene.get("/messages/b").body()).contains("0.20 USD", "may be wrong");
      assertThat(scene.get("/costs").body())
          .contains("0.95 USD", ">0.30<", "1 message with a total")
          .containsPattern("<rect class=\"other\"[^>]* height=\"[1-9]");
    }
  }
}
