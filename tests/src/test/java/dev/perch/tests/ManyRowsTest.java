package dev.perch.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perch.internal.config.Config;
import dev.perch.internal.core.Json;
import dev.perch.internal.core.bird.Bird;
import dev.perch.internal.core.event.Delivery;
import dev.perch.internal.core.event.Source;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.local.LocalStack;
import dev.perch.internal.ports.Machine;
import dev.perch.internal.storm.Interceptor;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Holds and deadlines end on time, however many other rows are open. */
class ManyRowsTest {
  @AutoClose
  private final Rig rig =
      new Rig(Config.parse("deadlines: {otp: {after: 2m, types: sms.accepted}}"));

  private final Queue<JsonNode> sent = new ConcurrentLinkedQueue<>();

  ManyRowsTest() throws IOException {}

  /** Rows that no wake-up is on its way for. */
  private void store(int count, UnaryOperator<Row> change) {
    Machine.REAL.forEach(
        IntStream.range(0, count).boxed().toList(),
        n -> {
          Delivery delivery = Delivery.of(Payloads.about("other" + n, "sms.accepted"));
          Instant now = rig.clock.instant();
          rig.deployment
              .inbox()
              .add(change.apply(Row.arriving(Bird.USUAL, "r" + n, Source.WEBHOOK, delivery, now)));
        });
  }

  /** The queue's delays run on the real clock, so the sweep's messages are only noted. */
  private void noteWakeUps() {
    rig.intercept(
        LocalStack.RECONCILER,
        call -> {
          if (!call.operation().startsWith("SendMessage")) {
            return call.send();
          }
          sent.addAll(
              call.body().has("Entries")
                  ? Json.items(call.body(), "Entries")
                  : List.of(call.body()));
          return Interceptor.answer(200, "{}");
        });
  }

  private Stream<String> woken() {
    return sent.stream().map(message -> message.path("MessageBody").asText());
  }

  @Test
  void deadlines_of_an_hour_get_their_timers_ahead_and_fall_back_on_one_sweep() {
    Instant due = rig.clock.instant().plus(Duration.ofHours(1));
    store(1200, row -> row.with(Status.DEADLINE, due));
    noteWakeUps();

    rig.clock.advance(Duration.ofSeconds(44 * 60 + 30));
    rig.functions.sweep();
    assertThat(sent).isEmpty();
    for (int minute = 0; minute < 2; minute++) {
      rig.clock.advance(Duration.ofMinutes(1));
      rig.functions.sweep();
    }
    assertThat(woken()).hasSize(1200).doesNotHaveDuplicates();
    assertThat(sent).map(message -> Json.count(message, "DelaySeconds")).containsOnly(871);

    sent.clear();
    rig.clock.advance(Duration.ofSeconds(14 * 60 + 30));
    rig.functions.sweep();
    assertThat(woken()).as("as those were lost").hasSize(1200);
  }

  @Test
  void a_wake_up_that_fails_inside_a_batch_is_sent_again() {
    store(1, row -> row);
    rig.intercept(
        LocalStack.RECONCILER,
        call ->
            call.operation().equals("SendMessageBatch")
                ? Interceptor.answer(
                    200, "{\"Failed\":[{\"Id\":\"0\",\"Code\":\"InternalError\"}]}")
                : call.send());
    rig.clock.advance(Duration.ofMinutes(1));

    rig.functions.sweep();
    rig.drain();

    assertThat(rig.witness.types("other0")).startsWith("sms.accepted");
  }

  @Test
  void rows_that_stay_unseen_hold_up_only_their_own_subjects() {
    store(300, row -> row);
    Map<String, AttributeValue> ofALaterRelease = new HashMap<>();
    ofALaterRelease.put("id", AttributeValue.fromS("damaged"));
    ofALaterRelease.put("lane", AttributeValue.fromS("new#0"));
    ofALaterRelease.put("dueAt", AttributeValue.fromN("1"));
    ofALaterRelease.put("format", AttributeValue.fromN("999"));
    rig.stack
        .endpoints()
        .aws()
        .dynamoDb()
        .putItem(
            put -> put.tableName(rig.stack.settings().text("InboxTable")).item(ofALaterRelease));
    rig.deliver("held", "sms.sent");
    rig.deliver("other7", "sms.sent");
    rig.deliver(Duration.ZERO, "late", "sms.accepted", "");
    rig.drain();
    String timer = rig.deployment.inbox().all(Status.DEADLINE).findAny().orElseThrow().id();

    for (Duration wait : List.of(Duration.ofMinutes(8), Duration.ofMinutes(2))) {
      rig.clock.advance(wait);
      rig.work("held/sms.sent", "other7/sms.sent", timer);
    }

    assertThat(rig.witness.types("held")).containsExactly("sms.sent");
    assertThat(rig.witness.types("late")).contains("perch.overdue");
    assertThat(rig.witness.types("other7")).as("its predecessor is among them").isEmpty();
  }

  @Test
  void a_lost_wake_up_is_made_up_for_at_once_though_failing_ones_fill_the_queue() {
    store(100, row -> row);
    rig.clock.advance(Duration.ofHours(1));
    rig.failCalls(LocalStack.RECEIVER, call -> call.service().equals("sqs"));
    rig.deliver("m", "sms.accepted");
    rig.intercept(
        LocalStack.RECONCILER,
        call ->
            call.operation().equals("GetQueueAttributes")
                ? Interceptor.answer(
                    200, "{\"Attributes\":{\"ApproximateNumberOfMessagesNotVisible\":\"1500\"}}")
                : call.send());
    rig.clock.advance(Duration.ofMinutes(1));

    assertThat(rig.functions.sweep()).isLessThan(30);
    rig.drain();

    assertThat(rig.witness.types("m")).startsWith("sms.accepted");
  }
}
