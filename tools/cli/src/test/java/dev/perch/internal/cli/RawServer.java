package dev.perch.internal.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/** A destination that answers with the very bytes that a test gives, right or wrong. */
final class RawServer implements AutoCloseable {
  private static final Pattern LENGTH = Pattern.compile("(?is).*content-length: (\\d+).*");

  /** What the server does with a connection once it has answered. */
  enum Then {
    SERVE_MORE,
    CLOSE,
    /** The worst moment for a close: the client cannot have seen it coming. */
    CLOSE_AT_THE_NEXT_REQUEST
  }

  /** The heads of the requests that were answered. */
  final List<String> requests = new CopyOnWriteArrayList<>();

  final AtomicInteger connections = new AtomicInteger();
  final AtomicInteger ended = new AtomicInteger();

  private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());

  RawServer(String answer, Then then) throws IOException {
    inBackground(
        () -> {
          while (true) {
            Socket socket = server.accept();
            connections.incrementAndGet();
            inBackground(() -> serve(socket, answer, then));
          }
        });
  }

  String url() {
    return "http://127.0.0.1:" + server.getLocalPort() + "/bird";
  }

  private void serve(Socket socket, String answer, Then then) throws IOException {
    try (socket) {
      var in = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
      for (String head = request(in); !head.isEmpty(); head = request(in)) {
        requests.add(head);
        socket.getOutputStream().write(answer.replace("~", "\r\n").getBytes(ISO_8859_1));
        if (then == Then.CLOSE_AT_THE_NEXT_REQUEST) {
          request(in);
        }
        if (then != Then.SERVE_MORE) {
          return;
        }
      }
    } finally {
      ended.incrementAndGet();
    }
  }

  private static String request(BufferedReader in) throws IOException {
    List<String> lines = new ArrayList<>();
    for (String line = in.readLine(); line != null && !line.isEmpty(); line = in.readLine()) {
      lines.add(line);
    }
    String head = String.join("\n", lines);
    if (!head.isEmpty()) {
      var unused = in.skip(Long.parseLong(LENGTH.matcher(head).replaceFirst("$1")));
    }
    return head;
  }

  private interface Work {
    void run() throws IOException;
  }

  private static void inBackground(Work work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException closed) {
                // By the client, or at the test's end.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    server.close();
  }
}
