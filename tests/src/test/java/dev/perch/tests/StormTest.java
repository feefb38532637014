package dev.perch.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.internal.simulator.BirdSimulator;
import dev.perch.internal.storm.Audit;
import dev.perch.internal.storm.Storm;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("races")
class StormTest {
  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {11, 12, 13})
  void nothing_is_lost_or_wrong_with_everything_going_wrong_at_once(long seed) throws IOException {
    try (Storm storm = new Storm(Servers.shared(), seed, 0)) {
      Audit audit = storm.run(50, progress -> {});

      assertThat(audit.differences()).as("./perch demo --messages 50 --seed " + seed).isEmpty();
      assertThat(audit.events()).isGreaterThan(150);
      assertThat(storm.faults()).isGreaterThan(20);
      assertThat(storm.forgeriesRefused()).isEqualTo(20);
    }
  }

  @Test
  void the_audit_notices_a_lost_event_and_a_wrong_cost() throws IOException {
    try (Rig rig = new Rig()) {
      BirdSimulator bird = rig.connectBird();
      bird.drop(fact -> fact.type().equals("sms.delivered"));
      String id = bird.sms("+15550100077");
      bird.runFor(Duration.ofMinutes(1));
      rig.drain();

      Audit audit = Audit.of(bird, List.of(id), rig.deployment.ledger().reader(), rig.witness);

      assertThat(audit.lost()).containsExactly(id + " lacks sms.delivered");
      assertThat(audit.wrong())
          .hasSize(2)
          .anyMatch(wrong -> wrong.contains("cost"))
          .anyMatch(wrong -> wrong.contains("status"));
    }
  }
}
