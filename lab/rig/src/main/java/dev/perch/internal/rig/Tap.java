package dev.perch.internal.rig;

import dev.perch.internal.ports.ServiceException;
import dev.perch.internal.ports.Services;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Sits on the ports, where it sees every call to a table, a queue or a secret, and answers it. */
@FunctionalInterface
public interface Tap {
  /** Returns what the port's method returns. */
  @Nullable Object intercept(PortCall call);

  /** Fails the matching calls, retries and all, before they take effect. */
  static Tap failing(ServiceException.Kind kind, Predicate<PortCall> which) {
    return call -> {
      if (which.test(call)) {
        throw new ServiceException(kind, "injected", null);
      }
      return call.send();
    };
  }

  default Services on(Services services) {
    return new Tapped(services, this);
  }
}
