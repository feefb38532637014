package dev.perch.internal.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpServer;
import dev.perch.internal.template.Endpoints;
import dev.perch.internal.template.Loopback;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * A start of the worker's jar as Lambda would make it: in a JVM of its own, with the template's
 * variables. Its AWS clients reach only a local server that refuses them.
 */
record Trial(List<String> handlers, List<String> faults) {
  /** What Lambda allows a SnapStart function, at least, to initialise. */
  private static final Duration LONGEST = Duration.ofSeconds(130);

  static Trial of(Path jar, Map<String, String> variables)
      throws IOException, InterruptedException {
    HttpServer refuser =
        Loopback.serve(
            exchange ->
                Loopback.respond(
                    exchange,
                    400,
                    "application/json",
                    "{\"message\": \"perch check reaches no AWS service. Connect on first use, not in a constructor.\"}"));
    Path output = Files.createTempFile("perch-check", ".log");
    try {
      URI nowhere = Loopback.url(refuser);
      Endpoints refusing = new Endpoints(nowhere, nowhere, nowhere, nowhere);
      ProcessBuilder builder =
          refusing.java(
              variables,
              "-XX:TieredStopAtLevel=1",
              "-cp",
              jar + File.pathSeparator + homeOfMain(),
              TrialMain.class.getName(),
              jar.resolveSibling("classes").toString());
      Process child = builder.redirectOutput(output.toFile()).start();
      boolean ended = child.waitFor(LONGEST.toSeconds(), TimeUnit.SECONDS);
      child.destroyForcibly();
      return read(new String(Files.readAllBytes(output), UTF_8).lines().toList(), ended);
    } finally {
      refuser.stop(0);
      Files.delete(output);
    }
  }

  private static Trial read(List<String> lines, boolean ended) {
    List<String> faults = new ArrayList<>(after(TrialMain.FAULT, lines));
    if (!ended) {
      faults.add(
          "The worker had not started after "
              + LONGEST.toSeconds()
              + " s. Connect on first use, not in a constructor.");
    } else if (!lines.contains(TrialMain.DONE)) {
      faults.add(
          "The worker's JVM ended as it started. " + lines.stream().limit(3).collect(joining(" ")));
    }
    return new Trial(after(TrialMain.HANDLER, lines), faults);
  }

  private static List<String> after(String prefix, List<String> lines) {
    return lines.stream()
        .filter(line -> line.startsWith(prefix))
        .map(line -> line.substring(prefix.length()))
        .toList();
  }

  private static Path homeOfMain() {
    return Path.of(
        URI.create(TrialMain.class.getProtectionDomain().getCodeSource().getLocation().toString()));
  }
}
