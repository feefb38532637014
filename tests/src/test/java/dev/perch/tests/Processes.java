package dev.perch.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perch.internal.cli.Perch;
import dev.perch.internal.cli.Ran;
import dev.perch.internal.cli.Rig;
import dev.perch.internal.core.Json;
import dev.perch.internal.template.Home;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;

/** Runs commands in a directory, each in a JVM of its own with a 256 MB heap. */
final class Processes implements AutoCloseable {
  private final Path directory;
  private final List<Process> started = new ArrayList<>();

  record Served(Process process, URI url) {
    int post(String id, String body) {
      return Rig.post(url.resolve("/webhooks/bird"), id, body, Instant.now());
    }

    String page(String path) throws Exception {
      return page(Rig.HTTP, url.resolve(path));
    }

    static String page(HttpClient client, URI url) throws Exception {
      return client
          .send(HttpRequest.newBuilder(url).build(), HttpResponse.BodyHandlers.ofString())
          .body();
    }

    JsonNode get(String path) throws Exception {
      return Json.parse(page(path)).orElseThrow();
    }

    String status(String id) throws Exception {
      return Json.text(get("/api/events/" + id), "status").orElse("unknown");
    }
  }

  Processes(Path directory) throws IOException {
    this.directory = directory;
    Files.createFile(directory.resolve("empty.yaml"));
  }

  /** Kills all that it has started, and their children. */
  @Override
  public void close() {
    started.forEach(
        process ->
            kill(Stream.concat(process.descendants(), Stream.of(process.toHandle())).toList()));
  }

  static void kill(List<ProcessHandle> processes) {
    processes.forEach(ProcessHandle::destroyForcibly);
    eventually().until(() -> processes.stream().noneMatch(Processes::isRunning));
  }

  /** A process that no one has reaped yet still counts as alive, but has no command line. */
  static boolean isRunning(ProcessHandle process) {
    return process.isAlive() && process.info().command().isPresent();
  }

  /** The limit only keeps a broken test from hanging. */
  static ConditionFactory eventually() {
    return await().atMost(Duration.ofMinutes(3));
  }

  ProcessBuilder perch(String... args) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                // Saves a fifth of each start. ArchiveIT runs the same classes verified.
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:-BytecodeVerificationRemote",
                "-Dperch.home=" + Home.resolve(""),
                "-cp",
                System.getProperty("java.class.path"),
                Perch.class.getName()));
    command.addAll(List.of(args));
    if (args[0].equals("dev")) {
      // The project's own perch.yaml names real servers.
      command.add("--config=" + directory.resolve("empty.yaml"));
    }
    return new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true);
  }

  static Ran run(ProcessBuilder builder) throws Exception {
    Process process = builder.start();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Ran(process.waitFor(), out, "");
  }

  Served dev(String... more) throws IOException {
    ProcessBuilder builder = perch("dev", "--port", "0", "--secret", Rig.SECRET);
    if (Stream.of(more).anyMatch(flag -> flag.startsWith("--config"))) {
      builder.command().removeIf(flag -> flag.startsWith("--config"));
    }
    builder.command().addAll(List.of(more));
    return serve(builder);
  }

  Process start(ProcessBuilder builder) throws IOException {
    Process process = builder.start();
    started.add(process);
    return process;
  }

  /** Stops reading its output once it is ready, as a careless caller would. */
  Served serve(ProcessBuilder builder) throws IOException {
    // Outside a project, the handlers are those on the tests' class path.
    builder.environment().remove("PERCH_CHECKOUT");
    Process process = start(builder);
    String ready =
        process
            .inputReader(UTF_8)
            .lines()
            .filter(line -> line.startsWith("ready "))
            .findFirst()
            .orElseThrow();
    return new Served(process, URI.create(ready.substring("ready ".length())));
  }
}
