package dev.perch.internal.jdbc;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads just enough of a handler's SQL to tell what it would do to the transaction. */
final class Sql {
  /** A comment, a quoted text or name in any of its forms, a word, or a statement's end. */
  private static final Pattern TOKEN =
      Pattern.compile(
          """
          --[^\\n\\r]* | /\\*.*?\\*/
          | (\\$\\w*\\$).*?\\1 | [eE]'(?:[^'\\\\]++|\\\\.|'')*+' | '[^']*' | "[^"]*" | `[^`]*`
          | (?<word>[\\w$]+) | (?<end>;)""",
          Pattern.COMMENTS | Pattern.DOTALL);

  private static final int OPENING_WORDS = 3;
  private static final Pattern TO_SAVEPOINT = Pattern.compile("ROLLBACK (WORK |TRANSACTION )?TO ");
  private static final Pattern ENDS =
      Pattern.compile("(COMMIT|END|ABORT|ROLLBACK|PREPARE TRANSACTION|SET AUTOCOMMIT) ");

  /** Where a definition commits, so do many other commands, and each database has its own. */
  private static final Pattern NEVER_COMMITS =
      Pattern.compile(
          "(SELECT|INSERT|UPDATE|DELETE|MERGE|REPLACE|WITH|VALUES|TABLE|CALL|EXPLAIN|SHOW|SAVEPOINT|RELEASE) ");

  /** The first words of each statement, in capitals, each with a space after it. */
  private final List<String> openings = new ArrayList<>();

  Sql(String text) {
    List<String> words = new ArrayList<>();
    Matcher token = TOKEN.matcher(text + "\n;");
    while (token.find()) {
      if (token.group("word") != null && words.size() < OPENING_WORDS) {
        words.add(token.group().toUpperCase(Locale.ROOT) + " ");
      } else if (token.group("end") != null && !words.isEmpty()) {
        openings.add(String.join("", words));
        words.clear();
      }
    }
  }

  /** The first word of a statement that could end the transaction. */
  Optional<String> ending(boolean definitionsCommit) {
    return openings.stream()
        .filter(opening -> !TO_SAVEPOINT.matcher(opening).lookingAt())
        .filter(
            opening ->
                definitionsCommit
                    ? !NEVER_COMMITS.matcher(opening).lookingAt()
                    : ENDS.matcher(opening).lookingAt())
        .map(opening -> opening.substring(0, opening.indexOf(' ')))
        .findFirst();
  }

  boolean rollsBackToSavepoint() {
    return !openings.isEmpty() && TO_SAVEPOINT.matcher(openings.get(0)).lookingAt();
  }
}
