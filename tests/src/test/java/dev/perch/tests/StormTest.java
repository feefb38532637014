package dev.perch.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.internal.storm.Incident;
import dev.perch.internal.storm.LocalStage;
import dev.perch.internal.storm.Plan;
import dev.perch.internal.storm.Storm;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("races")
class StormTest {

  @Test
  void nothing_is_lost_misordered_or_wrong_on_real_servers_and_threads() throws IOException {
    Plan plan =
        Plan.usual(11, 80, 20)
            .with(
                Incident.HANDLER_UNREACHABLE,
                Incident.LOSS_OF_BOTH,
                Incident.POISON,
                Incident.OUTAGE);
    try (Storm<LocalStage> storm = new Storm<>(plan, LocalStage.on(Servers.shared(), 0))) {
      Storm.Result result = storm.run(progress -> {});

      assertThat(result.findings())
          .withFailMessage(
              () ->
                  result.findings()
                      + "\n"
                      + String.join("\n", storm.story(result.findings().get(0).messageId())))
          .isEmpty();
      assertThat(result.events()).isGreaterThan(300);
      assertThat(result.faults()).isGreaterThan(40);
      assertThat(result.kills()).isPositive();
      assertThat(result.forgeriesRefused()).isEqualTo(24);
    }
  }
}
