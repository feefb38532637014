package dev.perch.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.tools.ToolProvider;

/**
 * Perch with every {@link Break} compiled into its source, in a class loader of its own. Each is
 * behind a switch, so that one build, warmed up once, serves them all.
 */
final class BrokenBuild implements AutoCloseable {
  private static final String SWITCH = "perch.break";

  private final URLClassLoader loader;

  BrokenBuild(List<Break> breaks, Path scratch) throws IOException {
    Map<Path, String> sources = new HashMap<>();
    for (Break each : breaks) {
      Path file = each.source();
      String condition = "\"%s\".equals(System.getProperty(\"%s\"))".formatted(each.name(), SWITCH);
      sources.put(
          file, each.applyTo(sources.getOrDefault(file, Files.readString(file)), condition));
    }
    String classPath = System.getProperty("java.class.path");
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-proc:none", "-encoding", "UTF-8", "-cp", classPath, "-d", scratch.toString()));
    for (var source : sources.entrySet()) {
      arguments.add(
          Files.writeString(scratch.resolve(source.getKey().getFileName()), source.getValue())
              .toString());
    }
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, arguments.toArray(String[]::new)))
        .isZero();

    List<URL> urls = new ArrayList<>(List.of(scratch.toUri().toURL()));
    for (String entry : classPath.split(File.pathSeparator, -1)) {
      urls.add(Path.of(entry).toUri().toURL());
    }
    loader = new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }

  /** Calls a method of {@link Rounds} with one break switched on. */
  @SuppressWarnings("unchecked")
  List<String> run(String broken, String method, String... arguments)
      throws ReflectiveOperationException {
    System.setProperty(SWITCH, broken);
    return (List<String>)
        loader
            .loadClass(Rounds.class.getName())
            .getMethod(method, String[].class)
            .invoke(null, (Object) arguments);
  }

  @Override
  public void close() throws IOException {
    System.clearProperty(SWITCH);
    loader.close();
  }
}
