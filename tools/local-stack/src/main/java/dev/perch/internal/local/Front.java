package dev.perch.internal.local;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.perch.internal.template.GatewayEvent;
import dev.perch.internal.template.Loopback;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The HTTP port in front of a stack. It answers 503 until it is served. */
public final class Front implements AutoCloseable {
  private final HttpServer server = Loopback.serve(this::route);
  private final LenientPort port;
  private volatile @Nullable HttpHandler webhooks;
  private volatile HttpHandler pages = Front::notReady;

  /** Port 0 picks a free one. */
  public Front(int number) {
    try {
      port = new LenientPort(number, server.getAddress());
    } catch (RuntimeException e) {
      server.stop(0);
      throw e;
    }
  }

  public URI url() {
    return port.url();
  }

  /** The receiver takes API Gateway's event, and gives its response. */
  public void serveWebhooks(UnaryOperator<String> receiver) {
    webhooks = new HttpApi(receiver);
  }

  /** Serves every route but the webhooks', which are all that a deployed stack has. */
  public void servePages(HttpHandler handler) {
    pages = handler;
  }

  private void route(HttpExchange exchange) throws IOException {
    HttpHandler receiver = webhooks;
    boolean isWebhook =
        exchange.getRequestURI().getPath().startsWith(GatewayEvent.ROUTE)
            && List.of("POST", "GET").contains(exchange.getRequestMethod());
    if (!isWebhook) {
      // So that a browser's next URL is the first of a connection.
      exchange.getResponseHeaders().set("Connection", "close");
    }
    (isWebhook && receiver != null ? receiver : pages).handle(exchange);
  }

  private static void notReady(HttpExchange exchange) throws IOException {
    Loopback.respond(exchange, 503, "text/plain", "Perch is starting.");
  }

  @Override
  public void close() {
    port.close();
    server.stop(0);
  }
}
