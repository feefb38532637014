package dev.perch.internal.project;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The environments of {@code samconfig.toml} whose providers and destinations a template holds. All
 * environments deploy the one template, so it says whom it was last configured for.
 */
public record ConfiguredFor(List<String> environments) {
  private static final ConfiguredFor DEFAULT = new ConfiguredFor(List.of("default"));
  private static final String NOTE = "# perch configure wrote these blocks for --config-env ";
  private static final Pattern LINE = Pattern.compile("(?m)^ *" + NOTE + "(.*)\\R");
  private static final Pattern FIRST_BLOCK =
      Pattern.compile("(?m)^( *)# BEGIN secrets from perch\\.yaml.*(\\R)");

  public static ConfiguredFor in(String template) {
    Matcher line = LINE.matcher(template);
    return line.find() ? new ConfiguredFor(List.of(line.group(1).strip().split(",", -1))) : DEFAULT;
  }

  /** Refuses a name that the project's {@code samconfig.toml} does not have. */
  public static ConfiguredFor named(Project project, List<String> names) throws IOException {
    List<String> environments = names.stream().map(String::strip).distinct().toList();
    for (String environment : environments) {
      SamConfig.read(project.root(), environment);
    }
    return new ConfiguredFor(environments);
  }

  /** A file such as {@code production.yaml} is for the environment of that name. */
  public static ConfiguredFor file(Project project, Optional<Path> config) throws IOException {
    if (config.isEmpty() || !Files.exists(project.samConfig())) {
      return DEFAULT;
    }
    String name = String.valueOf(config.get().getFileName());
    return SamConfig.environmentsIn(SamConfig.textOf(project.root())).stream()
        .filter(
            environment ->
                Stream.of(".yaml", ".yml").anyMatch(ending -> name.equals(environment + ending)))
        .findFirst()
        .map(environment -> new ConfiguredFor(List.of(environment)))
        .orElse(DEFAULT);
  }

  /** The template with this noted in it. The default environment needs no note. */
  public String notedIn(String template) {
    String plain = LINE.matcher(template).replaceAll("");
    return equals(DEFAULT)
        ? plain
        : FIRST_BLOCK
            .matcher(plain)
            .replaceFirst(
                "$1" + Matcher.quoteReplacement(NOTE + String.join(",", environments)) + "$2$0");
  }
}
