package dev.perch.internal.console;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.perch.internal.local.Loopback;
import dev.perch.internal.operations.Deployment;
import dev.perch.internal.operations.Events;
import dev.perch.internal.operations.MessageLookup;
import dev.perch.internal.operations.Views;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The console's pages and the {@code /api} routes, for this machine's own browser only. */
public final class ConsoleServer implements HttpHandler {
  private static final Pattern API = Pattern.compile("/api/(events|messages)/(.+)", Pattern.DOTALL);

  private final Deployment deployment;

  public ConsoleServer(Deployment deployment) {
    this.deployment = deployment;
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    if (!Loopback.isAddressedToUs(exchange)) {
      Loopback.respond(exchange, 403, "text/plain", "This answers only as 127.0.0.1 or localhost.");
      return;
    }
    Matcher route = API.matcher(exchange.getRequestURI().getPath());
    Optional<?> view = Optional.empty();
    if (route.matches() && exchange.getRequestMethod().equals("GET")) {
      view =
          route.group(1).equals("events")
              ? new Events(deployment).find(route.group(2))
              : new MessageLookup(deployment).byId(route.group(2));
    }
    Loopback.respond(
        exchange,
        view.isPresent() ? 200 : 404,
        "application/json",
        view.map(Views::json).orElse("{\"error\":\"not_found\"}"));
  }
}
