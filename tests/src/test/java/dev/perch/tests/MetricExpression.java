package dev.perch.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.internal.template.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Parses a Metrics Insights query or metric math by the grammars in CloudWatch's user guide, and
 * fails where CloudWatch would. Of metric math it knows the functions that Perch uses.
 */
final class MetricExpression {
  private static final Pattern TOKEN =
      Pattern.compile(
          "\"(?:[^\"\\\\]|\\\\.)*\"|'(?:[^'\\\\]|\\\\.)*'|\\d+\\.\\d+|\\w+|[<>=!]=|&&|\\|\\||\\S");
  private static final String AGGREGATE = "(?i)AVG|COUNT|MAX|MIN|SUM";
  private static final String OPERATOR = "[-+*/^<>]|[<>=!]=|AND|OR|&&|\\|\\|";

  /** What an expression returns. */
  enum Shape {
    SCALAR,
    SERIES,
    ARRAY,
    /** Of a query with {@code ORDER BY}, which is the only array that an alarm takes. */
    ORDERED_ARRAY
  }

  private final String text;
  private final Deque<String> tokens = new ArrayDeque<>();
  private final Map<String, Shape> ids;

  private MetricExpression(String text, Map<String, Shape> ids) {
    this.text = text;
    this.ids = ids;
    TOKEN.matcher(text).results().map(MatchResult::group).forEach(tokens::add);
  }

  static boolean isQuery(String text) {
    return text.matches("(?is)\\s*SELECT\\b.*");
  }

  /** The ids are those of the metrics beside it. */
  static Shape parse(String text, Map<String, Shape> ids) throws IOException {
    assertThat(text).hasSizeBetween(1, 2048);
    MetricExpression parser = new MetricExpression(text, ids);
    Shape shape = isQuery(text) ? parser.query() : parser.math();
    assertThat(parser.tokens).as("what follows the end of %s", text).isEmpty();
    return shape;
  }

  private Shape query() throws IOException {
    Set<String> reserved =
        Set.copyOf(
            List.of(
                Files.readString(
                        Home.resolve("tests/src/test/resources/aws/metrics-insights-reserved.txt"))
                    .split("\\s+", -1)));
    expect("(?i)SELECT", AGGREGATE, "\\(");
    name(reserved);
    expect("\\)", "(?i)FROM");
    List<String> schema = new ArrayList<>();
    if (takes("(?i)SCHEMA")) {
      expect("\\(");
      name(reserved);
      while (takes(",")) {
        schema.add(name(reserved));
      }
      expect("\\)");
    } else {
      name(reserved);
    }
    List<String> labels = new ArrayList<>();
    if (takes("(?i)WHERE")) {
      do {
        labels.add(name(reserved));
        expect("=|!=", "'.*'");
      } while (takes("(?i)AND"));
    }
    Shape shape = Shape.SERIES;
    if (takes("(?i)GROUP")) {
      expect("(?i)BY");
      do {
        labels.add(name(reserved));
      } while (takes(","));
      shape = Shape.ARRAY;
    }
    if (takes("(?i)ORDER")) {
      expect("(?i)BY", AGGREGATE, "\\(", "\\)");
      takes("(?i)ASC|DESC");
      shape = shape == Shape.ARRAY ? Shape.ORDERED_ARRAY : shape;
    }
    if (takes("(?i)LIMIT")) {
      expect("[1-9]\\d?|[1-4]\\d\\d|500");
    }
    assertThat(schema.isEmpty() || schema.containsAll(labels))
        .as("%s uses only its schema's labels", text)
        .isTrue();
    return shape;
  }

  private String name(Set<String> reserved) {
    String name = expect("[A-Za-z]\\w*|\".+\"");
    assertThat(reserved.contains(name.toUpperCase(Locale.ROOT)))
        .withFailMessage("%s is reserved, and needs double quotes in %s", name, text)
        .isFalse();
    return name.replace("\"", "");
  }

  private Shape math() {
    Shape shape = operand();
    while (takes(OPERATOR)) {
      Shape other = operand();
      assertThat(shape == Shape.ARRAY && other == Shape.ARRAY)
          .as("two arrays in %s", text)
          .isFalse();
      shape = shape.compareTo(other) > 0 ? shape : other;
    }
    return shape;
  }

  private Shape operand() {
    String token = expect("[-(\\[]|\\d+(\\.\\d+)?|[a-z]\\w*|IF|FILL|MAX|MIN|SUM|AVG");
    return switch (token) {
      case "-" -> operand();
      case "(" -> {
        Shape inner = math();
        expect("\\)");
        yield inner;
      }
      case "[" -> {
        assertThat(listUntil("]")).as(text).doesNotContain(Shape.SCALAR);
        yield Shape.ARRAY;
      }
      case "IF" -> {
        List<Shape> arguments = arguments();
        assertThat(arguments).as(text).hasSizeBetween(2, 3).doesNotContain(Shape.ARRAY);
        yield arguments.get(0);
      }
      case "FILL" -> {
        List<Shape> arguments = arguments();
        assertThat(arguments).as(text).hasSize(2).first().isNotEqualTo(Shape.SCALAR);
        yield arguments.get(0);
      }
      case "MAX", "MIN", "SUM", "AVG" -> {
        List<Shape> arguments = arguments();
        assertThat(arguments).as(text).singleElement().isNotEqualTo(Shape.SCALAR);
        yield arguments.get(0) == Shape.SERIES ? Shape.SCALAR : Shape.SERIES;
      }
      default -> {
        if (Character.isDigit(token.charAt(0))) {
          yield Shape.SCALAR;
        }
        assertThat(ids).as(text).containsKey(token);
        yield ids.get(token);
      }
    };
  }

  private List<Shape> arguments() {
    expect("\\(");
    return listUntil("\\)");
  }

  private List<Shape> listUntil(String end) {
    List<Shape> shapes = new ArrayList<>();
    do {
      shapes.add(math());
    } while (takes(","));
    expect(end);
    return shapes;
  }

  private boolean takes(String pattern) {
    return !tokens.isEmpty() && tokens.peek().matches(pattern) && tokens.poll() != null;
  }

  /** Returns the last token. */
  private String expect(String... patterns) {
    String token = "";
    for (String pattern : patterns) {
      token = tokens.poll();
      assertThat(token).as("the next token of %s", text).matches(pattern);
    }
    return token;
  }
}
