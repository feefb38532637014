package dev.perch.internal.people;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.perch.internal.core.Times;
import java.net.URLDecoder;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Whether a text names a person, in whatever place and spelling. */
public enum Mention {
  NONE,
  /** It has their number without its country code, which may be some other number. */
  DOUBTFUL,
  SURE;

  private static final Pattern ESCAPE =
      Pattern.compile("\\\\u(\\p{XDigit}{4})|\\\\[bfnrt]|(?:%\\p{XDigit}{2}){1,64}|\0");

  /** An apostrophe after a letter is part of a name, as in o'brien. */
  private static final Pattern BETWEEN_WORDS =
      Pattern.compile("(?:[\\s\\h\"<>()\\[\\]{},;:=&?/\\\\]|(?<!\\p{L})'|'(?!\\p{L}))++");

  private static final Pattern INTERNATIONAL = Pattern.compile("\\+\\d{7,15}");

  /** Every spelling of a number ends in as many of the same digits. */
  private static final int LAST_DIGITS = 5;

  /** A text, made ready to be searched for many people. */
  public static final class Text {
    private final String plain;
    private final String digits;
    private final Set<String> emails;

    public Text(String body) {
      plain =
          ESCAPE
              .matcher(body)
              .replaceAll(escape -> Matcher.quoteReplacement(unescaped(escape)))
              .toLowerCase(Locale.ROOT);
      digits = Phones.digitsOf(plain);
      emails =
          BETWEEN_WORDS
              .splitAsStream(plain)
              .filter(word -> word.contains("@"))
              .map(word -> Person.at(word.replaceFirst("[.!]+$", "")).address())
              .collect(toSet());
    }

    /** Its email addresses, and the numbers that are written as a program would. */
    List<Person> people() {
      return Stream.concat(
              emails.stream(), INTERNATIONAL.matcher(plain).results().map(MatchResult::group))
          .map(Person::at)
          .toList();
    }
  }

  public static Mention of(Person person, Text text) {
    String address = person.address();
    if (text.emails.contains(address)
        || person.spellings().stream()
            .anyMatch(
                spelling ->
                    text.plain.contains(spelling)
                        && literally(spelling).matcher(text.plain).find())) {
      return SURE;
    }
    // Looking for numbers is slow, and an erasure asks of every body.
    return text.digits.contains(address.substring(Math.max(0, address.length() - LAST_DIGITS)))
        ? Phones.candidatesIn(text.plain, address)
            .filter(found -> Person.at(Phones.e164(found.number())).is(person))
            .map(found -> Person.at(found.rawString()).is(person) ? SURE : DOUBTFUL)
            .reduce(isBareNumber(address, text) ? SURE : NONE, Times::max)
        : NONE;
  }

  /** With its country code and no plus, as a tag or a WhatsApp link has it. */
  private static boolean isBareNumber(String address, Text text) {
    return address.startsWith("+")
        && Pattern.compile("(?<![\\p{Alnum}.])" + address.substring(1) + "(?!\\p{Alnum})")
            .matcher(text.plain)
            .find();
  }

  private static Pattern literally(String spelling) {
    return Pattern.compile(
        "(?<![\\w.+-]|\\p{L}')" + Pattern.quote(spelling) + "(?![\\w-]|\\.\\w)",
        Pattern.UNICODE_CHARACTER_CLASS);
  }

  /** JSON's escapes and a form's. The zero bytes of UTF-16 go. */
  private static String unescaped(MatchResult escape) {
    if (escape.group(1) != null) {
      return Character.toString((char) HexFormat.fromHexDigits(escape.group(1)));
    }
    return switch (escape.group().charAt(0)) {
      case '%' -> URLDecoder.decode(escape.group(), UTF_8);
      case '\\' -> " ";
      default -> "";
    };
  }
}
