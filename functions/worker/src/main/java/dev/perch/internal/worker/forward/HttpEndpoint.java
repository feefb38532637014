package dev.perch.internal.worker.forward;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.perch.internal.ports.Machine;
import java.io.IOException;
import java.net.ProxySelector;
import java.net.SocketException;
import java.net.URI;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManager;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.EndpointDetails;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.NoHttpResponseException;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.util.TimeValue;

/**
 * Posts to one URL and reports the head of the answer, whatever becomes of its body.
 *
 * <p>The JDK's client will not do: it fails a 204 that declares a body, keeps connections that an
 * HTTP/1.0 server is closing, and does not say whether a failed connection was a kept one.
 */
final class HttpEndpoint {
  private static final ContentType JSON = ContentType.create("application/json");
  private static final int MOST_CONNECTIONS = 256;
  private static final int SECONDS_FOR_A_BODY = 1;
  // Gateways forget an idle connection without a word, and a request on it would hang.
  private static final TimeValue KEPT_FOR = TimeValue.ofSeconds(50);

  record Answer(int status, Optional<String> retryAfter) {}

  private final URI url;
  private final Optional<String> basicAuthorization;

  private final PoolingHttpClientConnectionManager pool =
      PoolingHttpClientConnectionManagerBuilder.create()
          .setConnectionFactory(Framing.connections())
          .setMaxConnPerRoute(MOST_CONNECTIONS)
          .setMaxConnTotal(MOST_CONNECTIONS)
          .build();
  private final CloseableHttpClient http =
      HttpClients.custom()
          .setConnectionManager(pool)
          .setConnectionReuseStrategy(Framing::keepsConnection)
          .setProxySelector(ProxySelector.getDefault())
          .setDefaultRequestConfig(RequestConfig.custom().setConnectionKeepAlive(KEPT_FOR).build())
          .setUserAgent("Perch")
          // A redirect would carry people's data to a place that no one chose.
          .disableRedirectHandling()
          .disableAutomaticRetries()
          .disableContentCompression()
          .disableCookieManagement()
          .build();

  HttpEndpoint(URI url) {
    this.url = URI.create(url.toString().replaceFirst("^([^/]+//)[^/?#]*@", "$1"));

    basicAuthorization = Optional.ofNullable(url.getRawUserInfo()).map(HttpEndpoint::basic);
  }

  private static String basic(String userInfo) {
    String pair = URLDecoder.decode(userInfo.replace("+", "%2B"), UTF_8);
    return "Basic "
        + Base64.getEncoder()
            .encodeToString((userInfo.contains(":") ? pair : pair + ":").getBytes(UTF_8));
  }

  /** Waits until it is answered or interrupted, and hangs up if it is interrupted. */
  Answer post(Map<String, String> headers, byte[] body) throws IOException, InterruptedException {
    HttpPost request = new HttpPost(url);
    basicAuthorization.ifPresent(value -> request.setHeader("Authorization", value));
    headers.forEach(request::setHeader);
    request.setEntity(new ByteArrayEntity(body, JSON));
    CompletableFuture<Answer> answer = new CompletableFuture<>();
    // A thread that reads a socket cannot be interrupted, so another one does the reading.
    var exchange =
        CompletableFuture.runAsync(
            () -> exchange(request, answer),
            work -> {
              var unused = Machine.REAL.run(work);
            });
    try {
      Answer head = answer.get();
      // The body is read meanwhile, only so that the connection can be used again.
      var unused =
          exchange
              .orTimeout(SECONDS_FOR_A_BODY, TimeUnit.SECONDS)
              .exceptionally(
                  stillOpen -> {
                    request.cancel();
                    return null;
                  });
      return head;
    } catch (InterruptedException e) {
      request.cancel();
      throw e;
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
    }
  }

  private void exchange(HttpPost request, CompletableFuture<Answer> answer) {
    while (!answer.isDone()) {
      HttpClientContext context = HttpClientContext.create();
      try {
        http.execute(
            request,
            context,
            response ->
                answer.complete(
                    new Answer(
                        response.getCode(),
                        Optional.ofNullable(response.getFirstHeader("Retry-After"))
                            .map(Header::getValue))));
      } catch (IOException | RuntimeException e) {
        if (!answer.isDone() && !request.isCancelled() && wasStale(context, e)) {
          // The other kept connections are likely to be as stale.
          pool.closeIdle(TimeValue.ZERO_MILLISECONDS);
        } else {
          answer.completeExceptionally(e);
        }
      }
    }
  }

  /** A server may close a kept connection at any moment, even as a request is on its way. */
  private static boolean wasStale(HttpClientContext context, Exception failure) {
    EndpointDetails connection = context.getEndpointDetails();
    return (failure instanceof NoHttpResponseException
            || failure instanceof SocketException
            || failure instanceof SSLException)
        && connection != null
        && connection.getResponseCount() > 0;
  }
}
