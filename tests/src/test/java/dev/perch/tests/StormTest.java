package dev.perch.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.internal.audit.Finding;
import dev.perch.internal.storm.Build;
import dev.perch.internal.storm.Storm;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("races")
class StormTest {
  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {11, 12})
  void nothing_is_lost_misordered_or_wrong_with_everything_going_wrong_at_once(long seed)
      throws IOException {
    try (Storm storm = new Storm(Servers.shared(), seed, 0, Build.AS_WRITTEN)) {
      assertThat(storm.run(80, 20, progress -> {}))
          .as("perch demo --messages 80 --payments 20 --seed " + seed)
          .isEmpty();
      assertThat(storm.events()).isGreaterThan(300);
      assertThat(storm.faults()).isGreaterThan(40);
      assertThat(storm.workerKills()).isPositive();
      assertThat(storm.forgeriesRefused()).isEqualTo(23);
    }
  }

  @ParameterizedTest
  @EnumSource
  void the_audit_names_the_promise_that_a_sabotaged_build_breaks(Sabotage sabotage)
      throws IOException {
    try (Storm storm = new Storm(Servers.shared(), 11, 0, sabotage)) {
      assertThat(
              storm.run(
                  sabotage.isAboutPayments() ? 10 : 30,
                  sabotage.isAboutPayments() ? 15 : 0,
                  progress -> {},
                  finding -> finding.toString().matches(sabotage.finding)))
          .map(Finding::toString)
          .anyMatch(finding -> finding.matches(sabotage.finding));
    }
  }
}
