package dev.perch.internal.storm;

import static java.util.Objects.requireNonNullElseGet;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestHandler;
import com.amazonaws.services.lambda.runtime.events.SQSBatchResponse;
import com.amazonaws.services.lambda.runtime.events.SQSEvent;
import dev.perch.api.Event;
import dev.perch.api.Handler;
import dev.perch.internal.audit.Diary;
import dev.perch.internal.aws.Platform;
import dev.perch.worker.WorkerFunction;
import java.io.IOException;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.HttpExecuteResponse;

/**
 * A storm's workers. As on Lambda, each has a {@link WorkerFunction} of its own and takes one batch
 * at a time. Now and then one is killed in the middle of a handler or a write: none of its calls or
 * handlers starts after that, its batch goes back to the queue, and its memory is gone.
 */
final class Workers implements RequestHandler<SQSEvent, SQSBatchResponse> {
  private static final Pattern MESSAGE_KEY = Pattern.compile("\"m#(?:stripe::)?([^\"]+)\"");
  private static final Set<String> WRITES = Set.of("PutItem", "UpdateItem", "SendMessage");

  private final Queue<Worker> idle = new ConcurrentLinkedQueue<>();
  private final AtomicInteger kills = new AtomicInteger();
  private final Platform platform;
  private final List<Witness> witnesses;
  private final Build build;
  private final Diary diary;
  private final Random random;
  private volatile double killRate;

  Workers(Platform platform, List<Witness> witnesses, Build build, Diary diary, long seed) {
    this.platform = platform;
    this.witnesses = witnesses;
    this.build = build;
    this.diary = diary;
    random = new Random(seed);
  }

  /** The chance that one write, or one handler run, is a worker's last. */
  void setKillRate(double chance) {
    killRate = chance;
  }

  int kills() {
    return kills.get();
  }

  @Override
  public SQSBatchResponse handleRequest(SQSEvent batch, Context context) {
    Worker worker = requireNonNullElseGet(idle.poll(), Worker::new);
    SQSBatchResponse response = worker.invoke(batch, context);
    idle.add(worker);
    return response;
  }

  private final class Worker implements Interceptor {
    private final Queue<Call> calls = new ConcurrentLinkedQueue<>();
    private final WorkerFunction function;
    private volatile Diary.Invocation invocation = diary.begin();

    Worker() {
      function =
          new WorkerFunction(
              platform.with(platform.aws().through(this::wrap)),
              witnesses.stream().map(this::hosting).map(build::handler).toList(),
              () -> invocation.kill());
    }

    SQSBatchResponse invoke(SQSEvent batch, Context context) {
      invocation = diary.begin();
      calls.clear();
      try {
        SQSBatchResponse response = function.handleRequest(batch, context);
        requireAlive();
        return response;
      } finally {
        kills.addAndGet(invocation.wasKilled() ? 1 : 0);
        if (invocation.hadTrouble()) {
          calls.stream()
              .flatMap(call -> MESSAGE_KEY.matcher(call.text()).results())
              .map(found -> found.group(1))
              .distinct()
              .forEach(messageId -> diary.troubled(messageId, invocation));
        }
      }
    }

    @Override
    public HttpExecuteResponse intercept(Call call) throws IOException {
      requireAlive();
      calls.add(call);
      try {
        if (WRITES.contains(call.operation()) && isDoomed() && random.nextBoolean()) {
          call.sendUnheard();
        }
        requireAlive();
        return call.send();
      } catch (SdkClientException e) {
        invocation.failed(call.text());
        throw e;
      }
    }

    private Handler hosting(Witness witness) {
      return new Handler() {
        @Override
        public String name() {
          return witness.name();
        }

        @Override
        public Set<String> providers() {
          return witness.providers();
        }

        @Override
        public boolean wantsFromPerch(String type) {
          return witness.wantsFromPerch(type);
        }

        @Override
        public void handle(Event event) throws Exception {
          requireAlive();
          witness.handle(
              event,
              invocation,
              meanwhile -> {
                // Half of these kills come before the handler's effect, and half after it.
                if (isDoomed() && random.nextBoolean()) {
                  requireAlive();
                }
              });
        }
      };
    }

    private boolean isDoomed() {
      boolean doomed = random.nextDouble() < killRate;
      if (doomed) {
        invocation.kill();
      }
      return doomed;
    }

    private void requireAlive() {
      if (invocation.wasKilled()) {
        throw SdkClientException.create("this worker was killed");
      }
    }
  }
}
