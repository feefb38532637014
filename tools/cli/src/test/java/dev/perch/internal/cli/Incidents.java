package dev.perch.internal.cli;

import dev.perch.internal.operations.DriftView;
import dev.perch.internal.rig.Witness;
import dev.perch.internal.simulator.BirdSimulator;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;

/** What the tests of P7 share: a stack connected to the simulator. */
abstract class Incidents {
  static final String TO = "+15550100077";

  @AutoClose final Rig rig;
  final BirdSimulator bird;
  final List<String> sent = new ArrayList<>();

  Incidents() throws IOException {
    rig = new Rig();
    bird = rig.connectBird();
  }

  void sendOneOfEach() {
    sent.addAll(
        List.of(
            bird.sms(TO),
            bird.inboundSms(TO, "STOP"),
            bird.email("ana@example.com", "ben@example.com"),
            bird.whatsApp(TO)));
  }

  /**
   * Lets Bird and the worker run for a time, and then the reconciler. Returns whether it completed.
   */
  boolean after(Duration time) {
    bird.runFor(time);
    rig.settle();
    boolean complete = rig.functions.check();
    bird.deliverDue();
    rig.settle();
    return complete;
  }

  static Duration hours(int count) {
    return Duration.ofHours(count);
  }

  List<String> sources() {
    return sent.stream()
        .flatMap(id -> rig.witness.handled(id).stream())
        .map(Witness.Handled::source)
        .distinct()
        .toList();
  }

  List<DriftView> drift() {
    return DriftView.since(rig.deployment, null, Instant.EPOCH, null, 1000);
  }
}
