package dev.perch.internal.local;

import static java.util.Objects.requireNonNull;

import com.amazonaws.services.lambda.runtime.RequestHandler;
import com.amazonaws.services.lambda.runtime.events.SQSBatchResponse;
import com.amazonaws.services.lambda.runtime.events.SQSEvent;
import dev.perch.api.Handler;
import dev.perch.internal.aws.Platform;
import dev.perch.internal.aws.inbox.Inbox;
import dev.perch.internal.core.Times;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.ports.ServiceException;
import dev.perch.internal.reconciler.ScheduledTask;
import dev.perch.internal.template.EventSource;
import dev.perch.internal.template.LocalContext;
import dev.perch.receiver.ReceiverFunction;
import dev.perch.reconciler.ReconcilerFunction;
import dev.perch.worker.WorkerFunction;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Runs a local stack's three functions in this JVM, on a clock that the caller moves, so that days
 * pass in seconds. The receiver answers at once; the others run when they are told to.
 */
public final class SteppedStack {
  private static final Duration SWEEP_INTERVAL = Duration.ofMinutes(1);

  private final LocalStack stack;
  private final RequestHandler<SQSEvent, SQSBatchResponse> worker;
  private final ReconcilerFunction reconciler;
  private final EventSource source;
  private final LocalContext workerContext;
  private final Consumer<Duration> advance;
  private final Inbox inbox;
  private final Clock clock;

  /**
   * Starts the functions.
   *
   * @param platforms gives each function's platform by its logical id. Sleeping moves the clock
   * @param halt stands for the worker's JVM ending, by throwing
   */
  public SteppedStack(
      LocalStack stack,
      Function<String, Platform> platforms,
      List<Handler> handlers,
      Runnable halt) {
    this(stack, platforms, new WorkerFunction(platforms.apply(LocalStack.WORKER), handlers, halt));
  }

  /** Starts the receiver and the reconciler, beside a worker of the caller's. */
  public SteppedStack(
      LocalStack stack,
      Function<String, Platform> platforms,
      RequestHandler<SQSEvent, SQSBatchResponse> worker) {
    this.stack = stack;
    this.worker = worker;
    Platform ofReconciler = platforms.apply(LocalStack.RECONCILER);
    stack.serveReceiver(new ReceiverFunction(platforms.apply(LocalStack.RECEIVER)));

    reconciler = new ReconcilerFunction(ofReconciler);
    Platform plain = ofReconciler.with(stack.endpoints().aws());
    source =
        new EventSource(
            plain.services().queue(stack.settings().text("QueueUrl")), stack.batchSize());
    workerContext = stack.contextOf(LocalStack.WORKER);
    advance = ofReconciler.sleep();
    clock = ofReconciler.clock();
    inbox = plain.inbox();
  }

  /** One invocation of the worker. */
  public SQSBatchResponse work(SQSEvent batch) {
    return worker.handleRequest(batch, workerContext);
  }

  /** Runs workers side by side until the queue has nothing ready, or the worker is paused. */
  public void drain(int workers) {
    AtomicInteger batches = new AtomicInteger();
    Runnable poller =
        () -> {
          while (stack.isWorkerEnabled() && source.poll(this::work, 0)) {
            batches.incrementAndGet();
          }
        };
    do {
      batches.set(0);
      CompletableFuture.allOf(
              Stream.generate(
                      () ->
                          CompletableFuture.runAsync(poller, work -> Loopback.daemon(work).start()))
                  .limit(workers)
                  .toArray(CompletableFuture<?>[]::new))
          .join();
    } while (batches.get() > 0 && workers > 1);
  }

  /** Returns how many rows were woken. Messages that the worker failed come back too. */
  public int sweep() {
    source.returnFailed();
    return (int)
        requireNonNull(invoke("sweep", stack.contextOf(LocalStack.RECONCILER)).get("woken"));
  }

  /** A sweep on its schedule, whose failure is left to the next one. */
  public void trySweep() {
    try {
      sweep();
    } catch (ServiceException theNextSweepMayPass) {
      // Lambda does not retry it either.
    }
  }

  /** Returns whether the check was complete. */
  public boolean check() {
    return check(stack.contextOf(LocalStack.RECONCILER).timeout());
  }

  public boolean check(Duration timeout) {
    return (boolean) requireNonNull(invoke("check", new LocalContext(timeout)).get("complete"));
  }

  /**
   * Lets time pass until no row is open, or for at most a limit. The queue's delays run on the real
   * clock, so here it is the sweep that ends each wait, up to a minute late.
   */
  public void settle(Duration limit, int workers) {
    settle(limit, SWEEP_INTERVAL, workers);
  }

  /** The same, with waits that end up to some other time late. */
  public void settle(Duration limit, Duration lateBy, int workers) {
    Instant end = clock.instant().plus(limit);
    drain(workers);
    while (clock.instant().isBefore(end)) {
      List<Inbox.Listed> next = inbox.oldest(Status.OPEN, end, 1);
      if (next.isEmpty()) {
        return;
      }
      advance.accept(
          Times.max(Duration.between(clock.instant(), next.get(0).dueAt()), Duration.ZERO)
              .plus(lateBy));
      trySweep();
      drain(workers);
    }
  }

  private Map<String, Object> invoke(String task, LocalContext context) {
    ScheduledTask event = new ScheduledTask();
    event.setTask(task);
    return reconciler.handleRequest(event, context);
  }
}
