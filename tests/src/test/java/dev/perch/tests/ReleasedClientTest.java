package dev.perch.tests;

import static dev.perch.internal.rig.TestHandlers.failIf;
import static dev.perch.internal.rig.TestHandlers.handler;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.internal.template.Home;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/**
 * Applications keep the {@code PerchClient} that they were built with. The jar here holds the
 * classes of the modules api, core, aws and client as commit 164bce3 built them.
 */
class ReleasedClientTest {
  @AutoClose private ServerRig rig;

  /** Gives the released jar this test's libraries, and none of today's Perch. */
  private static final class Libraries extends ClassLoader {
    Libraries() {
      super(ReleasedClientTest.class.getClassLoader());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      if (name.startsWith("dev.perch.")) {
        throw new ClassNotFoundException(name);
      }
      return super.loadClass(name, resolve);
    }
  }

  @Test
  void it_reads_heads_with_leases_listed_events_and_a_line_for_each_handler() throws Exception {
    rig = new ServerRig("ReferenceMember=invoice");
    rig.deployWith(handler("crm", event -> failIf(!event.messageId().equals("healthy"))));
    rig.deliver("healthy", "sms.accepted", "sms.sent");
    rig.drain();
    rig.deliver("healthy", "sms.delivered");
    rig.deliver("sick", "sms.accepted", "sms.sent", "sms.delivered");
    rig.deliver("held", "sms.delivered");
    rig.drain();
    rig.settle(Duration.ofSeconds(10));
    assertThat(rig.message("sick").heads().get(0).lines().own()).isNotEmpty();
    assertThat(rig.message("healthy").heads().get(0).lines().shared().lease()).isNotNull();

    try (var released = released()) {
      Object client = clientOf(released);
      Class<?> type = client.getClass();
      Class<?> message = released.loadClass("dev.perch.api.Message");
      Class<?> cost = released.loadClass("dev.perch.api.Cost");

      for (String id : List.of("healthy", "sick", "held")) {
        Object found =
            ((Optional<?>) type.getMethod("message", String.class).invoke(client, id))
                .orElseThrow();
        assertThat(message.getMethod("status").invoke(found)).isEqualTo(Optional.of("delivered"));
        assertThat((List<?>) message.getMethod("timeline").invoke(found))
            .hasSize(id.equals("held") ? 1 : 3);
        assertThat(
                cost.getMethod("amount")
                    .invoke(((Optional<?>) message.getMethod("cost").invoke(found)).orElseThrow()))
            .isEqualTo(rig.message(id).cost().orElseThrow().amount());
      }
      assertThat(
              (List<?>)
                  type.getMethod("messagesByReference", String.class).invoke(client, "inv-2041"))
          .hasSize(3);
    }
  }

  @Test
  void a_broadcasts_reference_is_spread_over_keys_and_both_clients_still_find_it()
      throws Exception {
    rig = new ServerRig("ReferenceMember=invoice");
    IntStream.range(0, 180).forEach(n -> rig.deliver("m" + n, "sms.accepted"));
    rig.drain();
    Map<String, String> keys = referenceKeys();
    rig.deliver("m0", "sms.sent");
    rig.deliver("m179", "sms.sent");
    rig.drain();

    assertThat(keys.values()).filteredOn("inv-2041"::equals).hasSize(100);
    assertThat(Set.copyOf(keys.values())).hasSize(17);
    assertThat(referenceKeys()).isEqualTo(keys);
    var found =
        rig.deployment
            .ledger()
            .reader()
            .byReference("inv-2041", provider -> true, null, 1000)
            .messages();
    assertThat(found)
        .hasSize(180)
        .allMatch(message -> message.reference().equals(Optional.of("inv-2041")));
    try (var released = released()) {
      Object client = clientOf(released);
      assertThat(
              (List<?>)
                  client
                      .getClass()
                      .getMethod("messagesByReference", String.class)
                      .invoke(client, "inv-2041"))
          .hasSize(100);
    }

    rig.clock.advance(Duration.ofSeconds(1));
    rig.deliver("later", "sms.accepted");
    rig.drain();
    assertThat(referenceKeys()).containsEntry("m#later", "inv-2041");
  }

  private Map<String, String> referenceKeys() {
    return rig
        .local
        .endpoints()
        .aws()
        .dynamoDb()
        .scanPaginator(
            scan ->
                scan.tableName(rig.stack.settings().text("LedgerTable")).indexName("by-reference"))
        .items()
        .stream()
        .collect(toMap(item -> item.get("pk").s(), item -> item.get("reference").s()));
  }

  private static URLClassLoader released() throws IOException {
    URL jar =
        Home.resolve("tests/src/test/resources/released/perch-client-164bce3.jar").toUri().toURL();
    return new URLClassLoader(new URL[] {jar}, new Libraries());
  }

  private Object clientOf(ClassLoader released) throws ReflectiveOperationException {
    return released
        .loadClass("dev.perch.api.client.PerchClient")
        .getMethod("create", String.class, DynamoDbClient.class)
        .invoke(
            null, rig.stack.settings().text("LedgerTable"), rig.local.endpoints().aws().dynamoDb());
  }
}
