package dev.perch.internal.ports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** {@link Http} over the network. */
public final class JdkHttp implements Http {
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @Override
  public Response send(Request request, Duration timeout) {
    HttpRequest.Builder builder =
        HttpRequest.newBuilder(request.url())
            .method(
                request.method(),
                request.body().isEmpty()
                    ? HttpRequest.BodyPublishers.noBody()
                    : HttpRequest.BodyPublishers.ofString(request.body()));
    request.headers().forEach(builder::header);
    // The client's own time-out would stop at the headers, and a body can stall too.
    var pending = client.sendAsync(builder.build(), HttpResponse.BodyHandlers.ofString(UTF_8));
    try {
      HttpResponse<String> response = pending.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
      return new Response(response.statusCode(), response.headers(), response.body());
    } catch (ExecutionException | TimeoutException e) {
      pending.cancel(true);
      return Response.none(requireNonNullElse(e.getCause(), e).getClass().getSimpleName());
    } catch (InterruptedException e) {
      throw Machine.interrupted(e);
    }
  }
}
