package dev.perch.internal.console;

import static dev.perch.internal.console.Selections.TRAITS;
import static dev.perch.internal.console.Selections.USUAL;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.perch.internal.console.view.Stack;
import dev.perch.internal.engine.reader.Query;
import dev.perch.internal.engine.reader.ReadApi;
import dev.perch.internal.operations.Deployment;
import dev.perch.internal.operations.Events;
import dev.perch.internal.template.Loopback;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The console's pages and the {@code /api} routes, for this machine's own browser only. */
public final class ConsoleServer implements HttpHandler {
  private static final String PAGING = "after page";

  private final Html html;
  private final ReadApi api;
  private final List<Route> routes;
  private final Optional<Token> token;

  /** One with no sign-in, for a local stack. */
  public ConsoleServer(Deployment deployment, String flags) {
    this(deployment, flags, Optional.empty());
  }

  /** Takes the flags that make a command of the CLI work on the same stack. */
  public ConsoleServer(Deployment deployment, String flags, Optional<Token> token) {
    this.token = token;
    html = new Html(new Stack(deployment.settings().stackName(), flags, deployment.providers()));
    Events inbox = new Events(deployment);
    Selections selections = new Selections(deployment);
    OverviewPage overview = new OverviewPage(deployment, html);
    ListPages lists = new ListPages(deployment, selections, html);
    SubjectPage subject = new SubjectPage(deployment, selections, inbox, html);
    SearchPage search = new SearchPage(deployment, deployment.lookup(), inbox, html);
    DriftPages drift = new DriftPages(deployment, selections, html);
    EventPages events = new EventPages(deployment, selections, inbox, html);
    ReportPages reports = new ReportPages(deployment, selections, html);

    Response icon = Response.resource("icon.svg", "image/svg+xml");

    routes =
        List.of(
            new Route("GET", "/", overview::show),
            new Route("GET", "/search", search::show, "q in", PAGING),
            new Route(
                "GET",
                "/messages",
                lists::messages,
                USUAL,
                TRAITS,
                "outcome status currency",
                PAGING),
            new Route(
                "GET",
                "/payments",
                lists::payments,
                USUAL,
                "outcome status error currency mode",
                PAGING),
            new Route("GET", "/subscriptions", lists::subscriptions, USUAL, "status mode", PAGING),
            new Route("GET", "/customers", lists::customers, USUAL, "status mode", PAGING),
            new Route("GET", "/subjects", lists::others, USUAL, "status", PAGING),
            new Route("GET", "/messages/*", subject::show, "provider recipient", PAGING),
            new Route("GET", "/payments/*", subject::show, "provider", PAGING),
            new Route("GET", "/subscriptions/*", subject::show, "provider", PAGING),
            new Route("GET", "/customers/*", subject::show, "provider", PAGING),
            new Route("GET", "/subjects/*", subject::show, "provider", PAGING),
            new Route("GET", "/delivery", reports::delivery, USUAL, TRAITS, "by"),
            new Route("GET", "/costs", reports::costs, USUAL, TRAITS, "by"),
            new Route("GET", "/money", reports::money, USUAL, "currency mode by"),
            new Route("GET", "/movements", reports::movements, USUAL, "currency mode of", PAGING),
            new Route("GET", "/drift", drift::list, "provider hours days since outcome", PAGING),
            new Route("GET", "/drift/*", drift::show, "provider since"),
            new Route("GET", "/events", events::list, "provider status handler", PAGING),
            new Route("GET", "/events/*", events::show, "provider changed"),
            new Route("POST", "/redrive/*", events::redrive, "provider"),
            new Route("POST", "/dismiss/*", events::dismiss, "provider"),
            new Route("GET", "/icon.svg", request -> icon),
            new Route("GET", "/api/events/*", events::json, "provider"));
    api = new ReadApi(deployment.lookup());
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    Response response =
        Guard.objection(exchange)
            .map(Response::forbidden)
            .or(() -> token.flatMap(required -> required.intercept(exchange)))
            .orElseGet(() -> answer(exchange));
    Guard.HEADERS.forEach(exchange.getResponseHeaders()::set);
    response.headers().forEach(exchange.getResponseHeaders()::set);
    String body = exchange.getRequestMethod().equals("HEAD") ? "" : response.body();
    Loopback.respond(exchange, response.status(), response.contentType(), body);
  }

  private Response answer(HttpExchange exchange) {
    String path = exchange.getRequestURI().getPath();
    String method =
        exchange.getRequestMethod().equals("HEAD") ? "GET" : exchange.getRequestMethod();
    URI uri = exchange.getRequestURI();
    if (path.startsWith("/api/") && !path.startsWith("/api/events/")) {
      ReadApi.Answer answer = api.answer(method, uri.getRawPath(), uri.getRawQuery());
      return new Response(answer.status(), "application/json", answer.body(), Map.of());
    }
    try {
      if (path.matches("/[a-z]+/") && !Query.parse(uri.getRawQuery()).values().containsKey("id")) {
        return Response.seeOther(
            path.substring(0, path.length() - 1)
                + (uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery()));
      }
      return routes.stream()
          .flatMap(route -> route.answer(method, uri).stream())
          .findFirst()
          .orElseThrow(
              () ->
                  Problem.notFound(
                      "There is no such page. Search above, or start from the overview."));
    } catch (RuntimeException e) {
      Problem problem = Problem.of(e);
      return path.startsWith("/api/") ? problem.asJson() : problem.asPage(html);
    }
  }
}
