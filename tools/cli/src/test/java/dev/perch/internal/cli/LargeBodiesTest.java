package dev.perch.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.standardwebhooks.Webhook;
import com.sun.net.httpserver.HttpServer;
import dev.perch.internal.core.Json;
import dev.perch.internal.rig.Payloads;
import dev.perch.internal.template.Loopback;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A body that fits a row only when it is compressed is an event like any other. */
class LargeBodiesTest {
  private static final String BODY = Payloads.ofSize("m", Payloads.noise(380_000), 2_000_000);

  private static void assertIsWhole(String text) {
    // A failure must not print two megabytes.
    assertThat(text.startsWith(BODY.substring(0, BODY.length() - 1))).as("the same text").isTrue();
  }

  @Test
  void it_is_retried_forwarded_restored_and_erased() throws IOException {
    List<String> forwarded = new CopyOnWriteArrayList<>();
    HttpServer downstream =
        Loopback.serve(
            exchange -> {
              forwarded.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
              exchange.sendResponseHeaders(forwarded.size() == 1 ? 500 : 204, -1);
            });
    try (Rig rig = new Rig("ForwardUrl=http://127.0.0.1:" + downstream.getAddress().getPort())) {
      Tables tables = new Tables(rig);
      assertThat(List.of(rig.post("a", BODY), rig.post("a", BODY))).containsOnly(204);
      rig.drain();
      String copy = tables.copy("InboxTable");
      tables.empty("InboxTable");
      rig.succeeds("restore", "--inbox", copy);
      rig.settle();

      assertThat(forwarded.size()).isEqualTo(2);
      forwarded.forEach(LargeBodiesTest::assertIsWhole);

      String address = Json.text(Json.parse(BODY).orElseThrow(), "data", "from").orElseThrow();
      rig.succeeds("erase", "--to", address, "--yes");
      assertThat(rig.row("a").body()).isNull();
      assertThat(rig.everythingStored().length()).isLessThan(20_000);
    } finally {
      downstream.stop(0);
    }
  }

  @Test
  void it_can_be_nearly_as_large_as_lambda_allows() throws Exception {
    String body = Payloads.ofSize("m", "", 6_000_000);
    try (Rig rig = new Rig()) {
      long now = rig.clock.instant().getEpochSecond();
      int status =
          rig.postTo(
              "bird",
              body,
              "Content-Type",
              "application/json",
              "Webhook-Id",
              "a",
              "Webhook-Timestamp",
              "" + now,
              "Webhook-Signature",
              new Webhook(Rig.SECRET).sign("a", now, body));
      rig.drain();

      assertThat(status).isEqualTo(204);
      assertThat(rig.witness.types("m")).containsExactly("sms.received");
    }
  }

  @Test
  void it_is_exported_and_imported(@TempDir Path directory) throws IOException {
    try (Rig rig = new Rig();
        Rig other = new Rig()) {
      rig.post("a", BODY);
      rig.drain();
      Path file =
          Files.writeString(directory.resolve("lines"), rig.succeeds("export", "events").out());

      other.succeeds("import", file.toString());

      assertIsWhole(
          other.deployment.inbox().scan().findAny().orElseThrow().body().delivery().text());
      assertThat(other.message("m").status()).contains("received");
    }
  }
}
