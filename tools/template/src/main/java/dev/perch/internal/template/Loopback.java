package dev.perch.internal.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;

/** HTTP servers that nothing beyond this machine can reach. */
public final class Loopback {
  private static final Pattern OWN_HOST =
      Pattern.compile("(127\\.0\\.0\\.1|localhost|\\[::1])(:\\d+)?", Pattern.CASE_INSENSITIVE);

  private static final Pattern HERE =
      Pattern.compile("localhost|127(\\.\\d{1,3}){3}|\\[(::|(0:){7})1]", Pattern.CASE_INSENSITIVE);

  private Loopback() {}

  /** Starts a server on a free port. */
  public static HttpServer serve(HttpHandler handler) {
    // Without it, Nagle's algorithm adds 40 ms to every answer that has a body.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    try {
      HttpServer server =
          HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 256);
      server.createContext(
          "/",
          exchange -> {
            try (exchange) {
              handler.handle(exchange);
            }
          });
      server.setExecutor(Executors.newCachedThreadPool(Loopback::daemon));
      server.start();
      return server;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static URI url(HttpServer server) {
    return url(server.getAddress().getPort());
  }

  public static URI url(int port) {
    return URI.create("http://127.0.0.1:" + port);
  }

  /** By its text alone, since any other name may lead elsewhere by the time that it is used. */
  public static boolean isHere(URI url) {
    return HERE.matcher(String.valueOf(url.getHost())).matches();
  }

  /** False for a page elsewhere that has pointed its own name at this machine. */
  public static boolean isAddressedToUs(HttpExchange exchange) {
    return OWN_HOST
        .matcher(String.valueOf(exchange.getRequestHeaders().getFirst("Host")))
        .matches();
  }

  public static void respond(HttpExchange exchange, int status, String contentType, String body)
      throws IOException {
    byte[] bytes = body.getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", contentType);
    exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
    exchange.getResponseBody().write(bytes);
  }

  public static Thread daemon(Runnable work) {
    Thread thread = new Thread(work);
    thread.setDaemon(true);
    return thread;
  }
}
