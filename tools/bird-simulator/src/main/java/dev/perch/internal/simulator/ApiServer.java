package dev.perch.internal.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Serves an {@link Api} on loopback, from when its address is first asked for. */
final class ApiServer implements AutoCloseable {
  private final Api api;
  private final @Nullable Executor threads;
  private @Nullable HttpServer server;

  /** Without threads, it takes one call at a time. */
  ApiServer(Api api, @Nullable Executor threads) {
    this.api = api;
    this.threads = threads;
  }

  synchronized URI url() {
    if (server == null) {
      try {
        server =
            HttpServer.create(
                new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      server.createContext("/", this::handle);
      server.setExecutor(threads);
      server.start();
    }
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Map<String, String> headers = new HashMap<>();
      exchange
          .getRequestHeaders()
          .forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values.get(0)));
      String text = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      Api.Answer answer =
          api.answer(
              new Api.Call(exchange.getRequestMethod(), exchange.getRequestURI(), headers, text));
      byte[] body = answer.body().getBytes(UTF_8);
      answer.headers().forEach(exchange.getResponseHeaders()::set);
      if (answer.status() != 204 && answer.status() != 202) {
        exchange.getResponseHeaders().set("Content-Type", "application/json");
      }
      exchange.sendResponseHeaders(answer.status(), body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public synchronized void close() {
    if (server != null) {
      server.stop(0);
    }
  }
}
