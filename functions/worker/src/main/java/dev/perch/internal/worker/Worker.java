package dev.perch.internal.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.groupingBy;

import dev.perch.api.Handler;
import dev.perch.internal.aws.Platform;
import dev.perch.internal.aws.Priming;
import dev.perch.internal.aws.Telemetry;
import dev.perch.internal.aws.inbox.Inbox;
import dev.perch.internal.aws.inbox.Row;
import dev.perch.internal.core.event.BirdEvent;
import dev.perch.internal.core.event.Reading;
import dev.perch.internal.core.event.Source;
import dev.perch.internal.core.event.Subscription;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/** Works through one batch of wake-ups: subjects side by side, each subject's events in turn. */
public final class Worker {
  private static final Comparator<Job> LIFECYCLE_ORDER =
      comparingInt(Job::depth).thenComparing(Job::time);

  private record Job(Row row, @Nullable Reading reading) {
    Object subject() {
      return reading instanceof BirdEvent event ? event.subject() : row.id();
    }

    int depth() {
      return reading instanceof BirdEvent event ? event.predecessors(Subscription.ALL).size() : 0;
    }

    Instant time() {
      return reading instanceof BirdEvent event ? event.occurredAt() : row.receivedAt();
    }
  }

  private interface Work {
    void run() throws InterruptedException;
  }

  private final ExecutorService threads = Executors.newCachedThreadPool(Worker::daemon);
  private final Inbox inbox;
  private final EventProcessor processor;
  private final Telemetry telemetry;
  private final Clock clock;
  private final Runnable halt;

  /** Takes a way to end this JVM, for when a handler ignores its interruption. */
  public Worker(Platform platform, List<Handler> handlers, Runnable halt) {
    DynamoDbClient dynamoDb = platform.aws().dynamoDb();
    Handlers timed =
        new Handlers(handlers, platform.settings().duration("HandlerTimeout"), threads);
    inbox = platform.inbox(dynamoDb);
    processor = new EventProcessor(platform, inbox, platform.ledger(dynamoDb), timed);
    telemetry = platform.telemetry();
    clock = platform.clock();
    this.halt = halt;
  }

  /**
   * Returns the ids for which nothing could be recorded. A hold, a busy subject or a failed handler
   * is recorded and gets a new wake-up, so it never uses up the old one's receive count.
   */
  public Set<String> work(Set<String> ids, Duration remaining) {
    Invocation invocation = new Invocation(clock, remaining);
    Set<String> failed = ConcurrentHashMap.newKeySet();
    Queue<Job> jobs = new ConcurrentLinkedQueue<>();
    sideBySide(
        ids,
        id ->
            guard(
                id,
                failed,
                () ->
                    inbox
                        .find(id)
                        .ifPresent(row -> jobs.add(new Job(row, row.read().orElse(null))))));
    Consumer<Job> process =
        job ->
            guard(
                job.row().id(),
                failed,
                () -> processor.process(job.row(), job.reading(), invocation));

    Predicate<Job> suspect = job -> job.row().attempts().crashed();
    sideBySide(
        jobs.stream()
            .filter(suspect.negate())
            .sorted(LIFECYCLE_ORDER)
            .collect(groupingBy(Job::subject))
            .values(),
        ofOneSubject -> ofOneSubject.forEach(process));
    // Any event of a batch that crashed may be the cause, so each runs last and alone next time.
    jobs.stream()
        .filter(suspect)
        .sorted(comparingInt(job -> job.row().attempts().count()))
        .forEach(process);

    if (invocation.isStuck()) {
      // Lambda would freeze the thread now and thaw it in the next invocation.
      telemetry.line("halting").with("reason", "handler_ignored_interruption").emit();
      halt.run();
    }
    return failed;
  }

  /** The worker's own steps on one event, for {@link Priming}. It runs no handler. */
  public static Runnable rehearsal(Platform platform) {
    Worker worker = new Worker(platform, List.of(), () -> {});
    return () -> {
      Instant now = platform.clock().instant();
      Row row = Row.arriving("id", Source.WEBHOOK, Priming.REHEARSAL_EVENT.getBytes(UTF_8), now);
      BirdEvent event = row.event().orElseThrow();
      Row held =
          row.placed(new Row.Place(event.subject(), event.occurrence().key(0), now, false))
              .waitingUntil(now, false);
      Invocation invocation = new Invocation(platform.clock(), Duration.ofHours(1));
      worker.guard("id", new HashSet<>(), () -> worker.processor.process(held, event, invocation));
      worker.work(Set.of("id"), Duration.ofHours(1));
    };
  }

  private void guard(String id, Set<String> failed, Work work) {
    try {
      work.run();
    } catch (RuntimeException | InterruptedException e) {
      failed.add(id);
      telemetry.line("not_recorded", id).because(e).emit();
    }
  }

  private <T> void sideBySide(Collection<T> items, Consumer<T> action) {
    CompletableFuture.allOf(
            items.stream()
                .map(item -> CompletableFuture.runAsync(() -> action.accept(item), threads))
                .toArray(CompletableFuture<?>[]::new))
        .join();
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "perch-worker");
    thread.setDaemon(true);
    return thread;
  }
}
