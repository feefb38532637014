package dev.perch.internal.cli;

import dev.perch.internal.config.Config;
import dev.perch.internal.local.ControlPlane;
import dev.perch.internal.local.Front;
import dev.perch.internal.memory.MemoryServices;
import dev.perch.internal.rig.MemoryStack;
import dev.perch.internal.rig.Site;
import dev.perch.internal.simulator.SimulatedClock;
import dev.perch.internal.template.Endpoints;
import dev.perch.internal.template.Loopback;
import java.net.URI;

/**
 * Stacks in memory that can name each other's tables. The commands find them as they find those of
 * {@code perch dev}.
 */
record MemoryAccount(SimulatedClock clock, MemoryServices services) {
  private static final ControlPlane CONTROL = new ControlPlane();
  private static final URI URL = Loopback.url(Loopback.serve(CONTROL));

  static MemoryAccount fresh() {
    SimulatedClock clock = new SimulatedClock(Site.START);
    return new MemoryAccount(clock, Site.calmServices(clock));
  }

  Rig.Place deploy(String name, Config config, String... parameters) {
    Front front = new Front(0);
    Endpoints endpoints = new Endpoints(URL, URL, URL, URL);
    MemoryStack stack =
        new MemoryStack(name, Site.overrides(parameters), config, front.url(), services);
    CONTROL.add(stack);
    return new Rig.Place(
        new Site(stack, clock, services, endpoints.aws()),
        front,
        endpoints,
        aws -> services,
        () -> CONTROL.isWorkerEnabled(stack),
        () -> {
          front.close();
          CONTROL.remove(stack);
        });
  }
}
