package dev.perch.internal.core.event;

import dev.perch.internal.core.Json;
import java.math.BigDecimal;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** The components that one payload priced. Its own total is never used. */
public record Charge(String currency, Map<Component, BigDecimal> amounts) {
  public static final Charge NOTHING = new Charge("", Map.of());

  // Bounded, because arithmetic on 1e999999999 or on 400,000 digits would never end.
  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?\\d{1,30}(\\.\\d{1,40})?([eE][+-]?\\d{1,2})?");
  private static final Pattern CURRENCY = Pattern.compile("[A-Za-z]{3}");

  /** A part of a message's cost. */
  public enum Component {
    TRANSACTION("transaction_amount"),
    PASSTHROUGH("passthrough_amount");

    private final String member;

    Component(String member) {
      this.member = member;
    }

    /** Its name in Bird's JSON, and in Perch's. */
    public String member() {
      return member;
    }
  }

  /**
   * Reads Bird's {@code cost}, which may be null.
   *
   * @throws IllegalArgumentException if it prices something in a way that cannot be trusted
   */
  public static Charge read(Json cost) {
    Map<Component, BigDecimal> amounts = new EnumMap<>(Component.class);
    for (Component component : Component.values()) {
      if (!cost.at(component.member()).isNull()) {
        String amount = matching(cost, component.member(), DECIMAL, "a decimal of sane size");
        amounts.put(component, new BigDecimal(amount));
      }
    }
    if (amounts.isEmpty()) {
      return NOTHING;
    }
    String currency = matching(cost, "currency_code", CURRENCY, "a currency code");
    return new Charge(currency.toUpperCase(Locale.ROOT), amounts);
  }

  private static String matching(Json cost, String member, Pattern shape, String expected) {
    return cost.text(member)
        .map(String::strip)
        .filter(text -> shape.matcher(text).matches())
        .orElseThrow(() -> new IllegalArgumentException("cost." + member + " is not " + expected));
  }
}
