package dev.perch.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The port in front of a local stack does what API Gateway does. */
class FrontTest {
  @AutoClose private final Rig rig = new Rig();

  FrontTest() throws IOException {}

  @Test
  void a_body_over_lambdas_limit_never_reaches_the_receiver() {
    assertThat(Rig.post(rig.routeOf("bird"), "huge", "x".repeat(7_000_000), rig.clock.instant()))
        .isEqualTo(413);

    assertThat(rig.logs).isEmpty();
    assertThat(rig.inbox.scan()).isEmpty();
  }
}
