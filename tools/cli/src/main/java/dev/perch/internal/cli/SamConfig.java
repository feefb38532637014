package dev.perch.internal.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import dev.perch.internal.local.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One environment of {@code samconfig.toml}, so that the CLI finds what {@code sam deploy} made.
 */
final class SamConfig {
  private final JsonNode environment;

  SamConfig(String name) throws IOException {
    environment =
        new TomlMapper().readTree(Files.readString(Home.resolve("samconfig.toml"))).path(name);
    if (environment.isMissingNode()) {
      throw new IllegalArgumentException("samconfig.toml has no environment called " + name + ".");
    }
  }

  Optional<String> get(String parameter) {
    return Stream.of("deploy", "global")
        .map(command -> environment.path(command).path("parameters").path(parameter).asText())
        .filter(value -> !value.isEmpty())
        .findFirst();
  }
}
