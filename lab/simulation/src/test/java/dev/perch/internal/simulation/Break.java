package dev.perch.internal.simulation;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.internal.template.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A paragraph of {@code breaks.txt}. */
record Break(String name, Map<String, String> parts) {
  static List<Break> all() throws IOException {
    return Stream.of(
            Files.readString(Home.resolve("lab/simulation/src/test/resources/breaks.txt"))
                .split("\n\n", -1))
        .skip(1)
        .map(
            text ->
                new Break(
                    text.lines().findFirst().orElseThrow(),
                    text.lines()
                        .skip(1)
                        .map(line -> line.split(":", 2))
                        .collect(toMap(pair -> pair[0].strip(), pair -> pair[1].strip()))))
        .toList();
  }

  /** It is given as a module and a class, as in {@code shared/core Order}. */
  Path source() throws IOException {
    String[] where = parts.get("in").split(" ", 2);
    try (Stream<Path> files = Files.walk(Home.resolve(where[0] + "/src/main/java"))) {
      return files.filter(path -> path.endsWith(where[1] + ".java")).findAny().orElseThrow();
    }
  }

  /** The source with this break in it, behind a condition. Spacing does not count. */
  String applyTo(String source, String condition) {
    String from = parts.get("from");
    Pattern pattern =
        Pattern.compile(
            Pattern.compile("\\w+|\\S")
                .matcher(from)
                .results()
                .map(token -> Pattern.quote(token.group()))
                .collect(joining("\\s*", "", "(?!/[*][*]/)")));
    assertThat(pattern.matcher(source).results())
        .as("the places of " + from + " in " + parts.get("in"))
        .hasSize(1);
    // The mark keeps another break of the same text out of this one's own code.
    String own = pattern.matcher(parts.get("to")).replaceAll("$0/**/");
    String either = from.endsWith(";") ? "if (%s) { %s } else { %s }" : "(%s ? %s : %s)";
    return pattern
        .matcher(source)
        .replaceFirst(Matcher.quoteReplacement(either.formatted(condition, own, from)));
  }

  @Override
  public String toString() {
    return name;
  }
}
