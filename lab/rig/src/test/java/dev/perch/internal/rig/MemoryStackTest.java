package dev.perch.internal.rig;

import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.internal.config.Config;
import dev.perch.internal.memory.MemoryQueue;
import dev.perch.internal.memory.MemoryServices;
import dev.perch.internal.memory.Quirks;
import dev.perch.internal.memory.Schema;
import dev.perch.internal.ports.MessageQueue;
import java.net.URI;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class MemoryStackTest {
  private final MemoryServices services = services();
  private final MemoryStack stack = stackIn(services);

  @Test
  void its_tables_have_the_templates_keys_indexes_and_time_to_live() {
    assertThat(stack.table("InboxTable").schema())
        .isEqualTo(
            new Schema(
                new Schema.Key("id", null),
                Map.of("by-lane", new Schema.Key("lane", "dueAt")),
                Set.of("dueAt"),
                true));
    assertThat(stack.table("LedgerTable").schema().indexes())
        .containsKeys("by-day", "by-address", "by-reference");
  }

  @Test
  void a_message_that_fails_ten_times_goes_to_the_dead_letters() {
    MemoryQueue queue = stack.queue("QueueUrl");
    queue.send(new MessageQueue.Outgoing("poison", 0));
    for (int i = 0; i < 10; i++) {
      queue.release(queue.receive(1, 0).get(0));
    }

    assertThat(queue.receive(1, 0)).isEmpty();
    assertThat(stack.queue("DeadLetterQueueUrl").receive(1, 0))
        .extracting(MessageQueue.Received::body)
        .containsExactly("poison");
  }

  @Test
  void a_generated_secret_is_the_same_each_time_and_the_others_are_empty() {
    MemoryServices again = services();
    stackIn(again);
    String key = stack.settings().text("PersonKeyArn");

    assertThat(services.secret(key).read()).hasSize(64).isEqualTo(again.secret(key).read());
    assertThat(services.secret(stack.settings().text("BirdSecretArn")).read()).isEmpty();
  }

  private static MemoryStack stackIn(MemoryServices services) {
    return new MemoryStack(
        "perch", Map.of(), Config.NONE, URI.create("http://127.0.0.1"), services);
  }

  private static MemoryServices services() {
    return new MemoryServices(
        Clock.fixed(Instant.EPOCH, ZoneOffset.UTC),
        new Quirks(new Random(1)),
        () -> {
          throw new AssertionError();
        });
  }
}
