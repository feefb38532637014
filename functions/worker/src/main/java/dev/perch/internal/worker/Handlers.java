package dev.perch.internal.worker;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.perch.api.Event;
import dev.perch.api.Handler;
import dev.perch.api.RetryLaterException;
import dev.perch.internal.aws.inbox.Attempts;
import dev.perch.internal.core.Times;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs the handlers that an event is owed to, one after another, each under a time-out. */
final class Handlers {
  private static final Pattern NAME = Pattern.compile("[\\w.-]{1,64}");
  private static final Duration TO_STOP = Duration.ofSeconds(1);
  private static final Duration TO_RECORD = Duration.ofSeconds(2);

  /**
   * What came of one attempt.
   *
   * @param cutShort the invocation had no time left for some handlers
   * @param stuck a handler ignored its interruption and is still running
   */
  record Outcome(
      Set<String> finished, Map<String, Throwable> failures, boolean cutShort, boolean stuck) {

    String error() {
      return failures.entrySet().stream()
          .map(failure -> failure.getKey() + ": " + describe(failure.getValue()))
          .collect(joining("\n"));
    }

    /** The longest wait that a failed handler asked for. */
    Duration askedDelay() {
      return failures.values().stream()
          .map(
              failure ->
                  failure instanceof RetryLaterException later ? later.delay() : Duration.ZERO)
          .reduce(Duration.ZERO, Times::max);
    }

    private static String describe(Throwable failure) {
      Throwable cause = failure.getCause();
      return failure
          + (cause == null ? "" : ", caused by " + cause)
          + Stream.of(failure.getStackTrace())
              .limit(1)
              .map(frame -> " at " + frame)
              .collect(joining());
    }
  }

  private final Map<String, Handler> byName = new LinkedHashMap<>();
  private final Duration timeout;
  private final ExecutorService threads;

  Handlers(List<Handler> handlers, Duration timeout, ExecutorService threads) {
    for (Handler handler : handlers) {
      String name = handler.name();
      if (!NAME.matcher(name).matches() || byName.putIfAbsent(name, handler) != null) {
        throw new IllegalArgumentException(
            handler.getClass().getName()
                + " needs a name of its own, of up to 64 letters, digits, dots, dashes or underscores");
      }
    }
    this.timeout = timeout;
    this.threads = threads;
  }

  /** Whether a handler could use its whole time-out and the result still be recorded. */
  boolean fitIn(Invocation invocation) {
    return invocation.hasLeft(timeout.plus(TO_STOP).plus(TO_RECORD));
  }

  /** One handler's failure does not keep the event from the others. */
  Outcome run(Event event, Attempts attempts, Invocation invocation) throws InterruptedException {
    Set<String> finished = new TreeSet<>();
    Map<String, Throwable> failures = new TreeMap<>();
    // Those that failed go last, since one that is stuck again would end the attempt.
    for (var entry :
        byName.entrySet().stream()
            .sorted(comparing(handler -> attempts.failed().contains(handler.getKey())))
            .toList()) {
      String name = entry.getKey();
      if (!attempts.isOwedTo(name)) {
        continue;
      }
      if (!fitIn(invocation)) {
        return new Outcome(finished, failures, true, false);
      }
      Call call = new Call(entry.getValue(), event);
      Future<Boolean> wanted = threads.submit(call);
      try {
        if (wanted.get(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
          finished.add(name);
        }
      } catch (ExecutionException e) {
        failures.put(name, requireNonNullElse(e.getCause(), e));
      } catch (TimeoutException e) {
        wanted.cancel(true);
        failures.put(
            name, new TimeoutException("still running after " + timeout.toSeconds() + " s"));
        if (!call.running.tryAcquire(TO_STOP.toMillis(), TimeUnit.MILLISECONDS)) {
          return new Outcome(finished, failures, false, true);
        }
      }
    }
    return new Outcome(finished, failures, false, false);
  }

  /** All of the user's code runs here, {@code wants} included, where it can fail safely. */
  private record Call(Handler handler, Event event, Semaphore running)
      implements Callable<Boolean> {
    Call(Handler handler, Event event) {
      this(handler, event, new Semaphore(1));
    }

    @Override
    public Boolean call() throws Exception {
      // Whoever gave up on this call before it began has the permit, and keeps it.
      running.acquire();
      try {
        boolean wanted = handler.wants(event.type());
        if (wanted) {
          handler.handle(event);
        }
        return wanted;
      } finally {
        running.release();
      }
    }
  }
}
