package dev.perch.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.perch.api.Books;
import dev.perch.internal.cli.Bookkeeper;
import dev.perch.internal.cli.Rig;
import dev.perch.internal.config.Config;
import dev.perch.internal.core.Json;
import dev.perch.internal.core.books.Question;
import dev.perch.internal.core.event.CostSnapshot;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.core.state.Entry;
import dev.perch.internal.core.state.LedgerMessage;
import dev.perch.internal.local.LocalStack;
import dev.perch.internal.operations.DriftView;
import dev.perch.internal.ports.ServiceException;
import dev.perch.internal.rig.Payloads;
import dev.perch.internal.rig.Witness;
import dev.perch.internal.simulator.BirdSimulator;
import dev.perch.internal.simulator.Fact;
import dev.perch.internal.template.GatewayEvent;
import dev.perch.tests.CrashPoint.Failure;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Fails each DynamoDB and SQS call of a function in turn, in each way, and then checks the
 * promises. Calls are found by running, so a new one is covered without being listed here.
 */
class CrashPointsTest {
  @AutoClose private Rig rig;

  /** Each way in memory, and one on the servers, where it is the SDK that sends a call again. */
  static Stream<Arguments> cases() {
    return Stream.concat(
        Stream.of(Failure.values()).map(failure -> arguments(failure, false)),
        Stream.of(arguments(Failure.AFTER_AND_RETRIED, true)));
  }

  private void deploy(boolean onServers) throws IOException {
    rig = onServers ? new ServerRig() : new Rig();
  }

  private void disarm() {
    rig.stopIntercepting();
    if (rig instanceof ServerRig servers) {
      servers.stopInterceptingRequests();
    }
  }

  /**
   * Runs a round for each position until one has fewer calls. A round calls its argument to arm the
   * fault.
   */
  private int atEachCall(String function, Failure failure, BiConsumer<Integer, Runnable> round) {
    for (int position = 0; ; position++) {
      CrashPoint point = new CrashPoint(failure, position);
      round.accept(
          position,
          () -> {
            disarm();
            if (rig instanceof ServerRig servers) {
              servers.interceptRequests(function, point);
            } else {
              rig.intercept(function, point::onPort);
            }
          });
      disarm();
      if (!point.wasReached()) {
        return position;
      }
    }
  }

  private void assertPromisesHold(List<String> messageIds) {
    disarm();
    rig.settle(Duration.ofHours(2));
    assertThat(rig.deployment.inbox().scan().map(Row::status)).containsOnly(Status.DONE);
    for (String id : messageIds) {
      LedgerMessage message = rig.message(id);
      assertThat(message.timeline())
          .as(id)
          .extracting(Entry::type)
          .containsExactly("sms.accepted", "sms.sent", "sms.delivered");
      assertThat(message.status()).as(id).contains("delivered");
      assertThat(message.cost().orElseThrow().amount()).as(id).isEqualTo("0.00950");
      assertThat(rig.witness.handled(id).stream().map(Witness.Handled::key).distinct())
          .as(id)
          .containsExactlyElementsOf(message.timeline().stream().map(Entry::key).toList());
    }
    assertThat(rig.deadLetters()).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void the_receiver(Failure failure) throws IOException {
    deploy(true);
    List<String> ids = new ArrayList<>();
    int calls =
        atEachCall(
            LocalStack.RECEIVER,
            failure,
            (n, arm) -> {
              ids.add("m" + n);
              rig.deliver("m" + n, "sms.sent", "sms.delivered");
              arm.run();
              int status = rig.post("a" + n, Payloads.about("m" + n, "sms.accepted"));
              disarm();
              if (status != 204) {
                assertThat(status).isEqualTo(503);
                assertThat(rig.post("a" + n, Payloads.about("m" + n, "sms.accepted")))
                    .as("Bird's retry")
                    .isEqualTo(204);
              }
              assertThat(rig.row("a" + n).body()).isNotNull();
            });

    assertThat(calls).isEqualTo(2);
    assertPromisesHold(ids);
    assertThat(ids).allSatisfy(id -> assertThat(rig.witness.handled(id)).hasSize(3));
  }

  /**
   * Each round takes in a hold, a dead worker's lease, and one of two handlers failing and catching
   * up.
   */
  @ParameterizedTest
  @MethodSource("cases")
  void the_worker(Failure failure, boolean onServers) throws IOException {
    deploy(onServers);
    Witness steady = new Witness("steady");
    rig.deployWith(steady);
    rig.witness.behave(
        event -> {
          if (event.type().equals("sms.sent") && event.attempt() == 1) {
            throw new IOException("not yet");
          }
        });
    List<String> ids = new ArrayList<>();
    int calls =
        atEachCall(
            LocalStack.WORKER,
            failure,
            (n, arm) -> {
              String id = "m" + n;
              ids.add(id);
              rig.deliver(id, "sms.accepted", "sms.sent", "sms.delivered");
              rig.intercept(
                  LocalStack.WORKER,
                  call -> {
                    Object answer = call.send();
                    if (call.operation().equals("PutItem")
                        && call.attribute("sk").startsWith("head#")) {
                      throw new ServiceException(
                          ServiceException.Kind.UNREACHED, "died with the lease", null);
                    }
                    return answer;
                  });
              rig.work(id + "/sms.accepted");
              arm.run();
              for (String type : List.of("delivered", "accepted", "sent", "sent", "delivered")) {
                rig.clock.advance(Duration.ofSeconds(125));
                rig.work(id + "/sms." + type);
              }
            });

    assertThat(calls).isGreaterThan(35);
    assertPromisesHold(ids);
    assertThat(steady.violations()).isEmpty();
    assertThat(ids)
        .allSatisfy(
            id ->
                assertThat(steady.types(id).stream().distinct())
                    .containsExactly("sms.accepted", "sms.sent", "sms.delivered"));
    if (failure == Failure.AFTER_AND_RETRIED) {
      assertThat(ids)
          .as("a lost answer is no reason to run again")
          .allSatisfy(id -> assertThat(rig.witness.handled(id)).hasSize(3))
          .allSatisfy(id -> assertThat(steady.handled(id)).hasSize(3));
    }
  }

  @ParameterizedTest
  @MethodSource("cases")
  void the_worker_with_what_the_reconciler_feeds_it(Failure failure, boolean onServers)
      throws IOException {
    deploy(onServers);
    BirdSimulator bird = rig.connectBird();
    bird.drop(fact -> true);
    List<String> ids = Stream.generate(() -> bird.sms("+15550100077")).limit(24).toList();
    bird.runFor(Duration.ofHours(2));
    rig.functions.check();
    Map<String, String> snapshots =
        rig.deployment
            .inbox()
            .scan()
            .filter(row -> row.event().isEmpty())
            .collect(toMap(row -> ((CostSnapshot) row.read().orElseThrow()).messageId(), Row::id));

    int calls =
        atEachCall(
            LocalStack.WORKER,
            failure,
            (n, arm) -> {
              Fact accepted = bird.facts(ids.get(n)).get(0);
              bird.deliverNow(accepted);
              rig.work(accepted.webhookId());
              String twin = "perch:" + rig.row(accepted.webhookId()).place().key();
              arm.run();
              rig.work(twin);
              rig.work(snapshots.get(ids.get(n)));
            });
    rig.settle();

    assertThat(calls).isGreaterThan(7);
    rig.assertMatchesBird(ids);
  }

  /** Each round has a lost wake-up, a failed delivery to replay, and a dropped event to rebuild. */
  @ParameterizedTest
  @MethodSource("cases")
  void the_reconciler(Failure failure, boolean onServers) throws IOException {
    deploy(onServers);
    BirdSimulator bird = rig.connectBird();
    List<String> ids = new ArrayList<>();
    bird.drop(fact -> fact.type().equals("sms.delivered"));
    int calls =
        atEachCall(
            LocalStack.RECONCILER,
            failure,
            (n, arm) -> {
              // A day for each round, so that each has replays to spend.
              rig.clock.advance(Duration.ofDays(1));
              rig.functions.check();
              bird.failAlways(fact -> fact.type().equals("sms.sent"));
              ids.add(bird.sms("+15550100077"));
              bird.runFor(Duration.ofSeconds(10));
              rig.drain();
              rig.clock.advance(Duration.ofMinutes(62));
              bird.failAlways(fact -> false);
              arm.run();
              try {
                rig.functions.sweep();
                rig.functions.check();
              } catch (ServiceException expected) {
                rig.clock.advance(Duration.ofMinutes(15));
              }
              disarm();
              rig.drain();
              rig.functions.check();
              bird.deliverDue();
              rig.drain();
            });
    rig.settle();

    assertThat(calls).isGreaterThan(25);
    rig.assertMatchesBird(ids);
    assertThat(DriftView.since(rig.deployment, null, Instant.EPOCH, null, 1000))
        .extracting(DriftView::messageId)
        .containsAll(ids);
  }

  private void deployWithBatches() throws IOException {
    rig =
        new Rig(
            Config.parse(
                """
        providers:
          shop:
            verify: {scheme: token, header: X-Key}
            events: ""
            id: /id
            type: /type
            subjects: {order: {id: /of, phases: [placed, paid, shipped]}}
        """));
    rig.signingSecret("shop").write("key");
  }

  private int postBatch(String order, String... types) {
    List<Map<String, String>> members =
        Stream.of(types)
            .map(type -> Map.of("id", order + type, "type", type, "of", order))
            .toList();
    String event =
        GatewayEvent.of("shop", Map.of("x-key", "key"), Json.write(members).getBytes(UTF_8));
    return Json.count(Json.parse(rig.receive(event)).orElseThrow(), "statusCode");
  }

  private void assertEachMemberCountsOnce(int lastRound) {
    rig.settle(Duration.ofHours(2));
    assertThat(rig.inbox.scan().map(Row::status)).containsOnly(Status.DONE);
    for (int n = 0; n <= lastRound; n++) {
      LedgerMessage order = rig.message("shop::o" + n);
      assertThat(order.timeline())
          .extracting(Entry::type)
          .containsExactlyInAnyOrder("placed", "paid", "shipped");
      assertThat(order.status()).contains("shipped");
      assertThat(rig.witness.handled("o" + n).stream().map(Witness.Handled::key).distinct())
          .containsExactlyInAnyOrderElementsOf(order.timeline().stream().map(Entry::key).toList());
    }
    assertThat(rig.deadLetters()).isZero();
  }

  /** A batch that is answered is never sent again, and one that is not comes back regrouped. */
  @ParameterizedTest
  @EnumSource
  void the_receiver_with_a_batch(Failure failure) throws IOException {
    deployWithBatches();

    int calls =
        atEachCall(
            LocalStack.RECEIVER,
            failure,
            (n, arm) -> {
              arm.run();
              int status = postBatch("o" + n, "placed", "paid", "shipped");
              disarm();
              if (status != 204) {
                assertThat(status).isEqualTo(503);
                assertThat(
                        List.of(
                            postBatch("o" + n, "placed", "paid"), postBatch("o" + n, "shipped")))
                    .containsOnly(204);
              }
            });

    assertThat(calls).isEqualTo(2);
    assertEachMemberCountsOnce(calls);
  }

  /** In each round, one of the members has come before. */
  @ParameterizedTest
  @EnumSource
  void the_worker_as_it_splits_a_batch(Failure failure) throws IOException {
    deployWithBatches();

    int calls =
        atEachCall(
            LocalStack.WORKER,
            failure,
            (n, arm) -> {
              postBatch("o" + n, "paid");
              rig.settle();
              postBatch("o" + n, "placed", "paid", "shipped");
              String batch = rig.inbox.all(Status.NEW).findAny().orElseThrow().id();
              arm.run();
              rig.work(batch);
            });

    assertThat(calls).isGreaterThan(6);
    assertEachMemberCountsOnce(calls);
  }

  /** Each round has books that are wrong, and then mended. */
  @ParameterizedTest
  @EnumSource
  void the_worker_as_it_checks_a_handlers_books(Failure failure) throws IOException {
    rig =
        new Rig(
            Config.parse("providers: {stripe: {preset: stripe, mode: live}}"),
            "ReferenceMember=order_id");
    Bookkeeper books = new Bookkeeper();
    books.offBy = 1;
    rig.deployOnly(List.of(books));
    int calls =
        atEachCall(
            LocalStack.WORKER,
            failure,
            (n, arm) -> {
              String order = "order-" + n;
              Row paid =
                  Bookkeeper.arriving(
                      rig,
                      "stripe",
                      "payment_intent.created",
                      Bookkeeper.intent("pi_" + n, order, "succeeded", 1999, "usd"));
              rig.inbox.add(paid);
              rig.logs.clear();
              arm.run();
              rig.work(paid.id());
              rig.clock.advance(Duration.ofSeconds(25));
              rig.work(Question.id("orders", order));
              disarm();
              rig.settle(Duration.ofMinutes(8));
              assertThat(rig.metric("Drift")).as(order).isNotEmpty();
              books.orders.put(order, new Books.Net("usd", 1999));
              rig.settle();
            });

    assertThat(calls).isGreaterThan(25);
    assertThat(DriftView.since(rig.deployment, null, Instant.EPOCH, null, 1000))
        .hasSize(calls + 1)
        .allMatch(drift -> drift.outcome().equals("closed"));
  }
}
