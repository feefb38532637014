package dev.perch.internal.worker.forward;

import dev.perch.api.Event;
import dev.perch.api.Handler;
import dev.perch.internal.ports.Machine;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Predicate;

/** A destination as a handler. */
record Forwarder(
    String name,
    Set<String> providers,
    Predicate<String> types,
    Predicate<String> ownTypes,
    Optional<Duration> timeout,
    Sender sender,
    Machine machine)
    implements Handler {

  @Override
  public boolean wants(String type) {
    return types.test(type);
  }

  @Override
  public boolean wantsFromPerch(String type) {
    return ownTypes.test(type);
  }

  /**
   * An SDK call does not notice an interruption while it reads a socket, and a handler that goes on
   * ends the worker's JVM. So the sending has a thread of its own.
   */
  @Override
  public void handle(Event event) throws Exception {

    Future<?> sending =
        machine.start(
            () -> {
              sender.send(event);
              return null;
            });
    try {
      sending.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof Exception failure ? failure : e;
    } finally {
      sending.cancel(true);
    }
  }
}
