package dev.perch.internal.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sqs.SqsClient;

class TransportTest {
  private static final Duration AMPLE = Duration.ofSeconds(30);

  private record Seen(String authorization, String length, int bytes) {}

  private final List<Seen> seen = new CopyOnWriteArrayList<>();
  private HttpServer server;

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void the_length_that_was_signed_is_sent() throws IOException {
    serve(0, this::answer);

    send(client(AMPLE));

    Seen request = seen.get(0);
    assertThat(request.authorization()).contains("content-length");
    assertThat(request.length()).isEqualTo(Integer.toString(request.bytes()));
  }

  @Test
  void a_kept_connection_that_the_server_has_closed_costs_no_attempt() throws IOException {
    serve(0, this::answer);
    SqsClient sqs = client(AMPLE);
    send(sqs);
    int port = server.getAddress().getPort();
    server.stop(0);
    serve(port, this::answer);

    send(sqs);

    assertThat(seen).hasSize(2);
  }

  @Test
  void a_call_that_gets_no_answer_times_out() throws IOException {
    serve(0, unanswered -> {});

    assertThatThrownBy(() -> send(client(Duration.ofMillis(200))))
        .hasRootCauseInstanceOf(SocketTimeoutException.class);
  }

  private void serve(int port, HttpHandler handler) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
    server.createContext("/", handler);
    server.start();
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      var headers = exchange.getRequestHeaders();
      int bytes = exchange.getRequestBody().readAllBytes().length;
      seen.add(
          new Seen(headers.getFirst("Authorization"), headers.getFirst("Content-Length"), bytes));
      exchange.sendResponseHeaders(200, 2);
      exchange.getResponseBody().write("{}".getBytes(UTF_8));
    }
  }

  private SqsClient client(Duration timeout) {
    return Aws.to(
            (service, builder) -> {
              builder.region(Region.US_EAST_1);
              builder.credentialsProvider(
                  StaticCredentialsProvider.create(AwsBasicCredentials.create("local", "local")));
              builder.endpointOverride(
                  URI.create("http://127.0.0.1:" + server.getAddress().getPort()));
            })
        .givingUpAfter(1, timeout)
        .sqs();
  }

  private static void send(SqsClient sqs) {
    sqs.sendMessage(send -> send.queueUrl("queue").messageBody("grüße"));
  }
}
