package dev.perch.internal.core.state;

import dev.perch.api.Cost;
import dev.perch.internal.core.event.Charge;
import dev.perch.internal.core.event.Charge.Component;
import dev.perch.internal.core.event.Stage;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** The newest price of each component. What an event leaves unpriced stays as it was. */
public record Prices(Map<Component, Price> components) {
  public static final Prices NONE = new Prices(Map.of());

  Prices with(Charge charge, Stage pricedBy, @Nullable Instant takenAt) {
    Map<Component, Price> merged = new TreeMap<>(components);
    charge
        .amounts()
        .forEach(
            (component, amount) ->
                merged.merge(
                    component,
                    new Price(amount, charge.currency(), pricedBy, takenAt),
                    BinaryOperator.maxBy(Price.NEWEST_LAST)));
    return new Prices(merged);
  }

  /** The components in the newest one's currency, since amounts in two cannot be added. */
  public Optional<Cost> cost() {
    return components.values().stream()
        .max(Price.NEWEST_LAST)
        .map(Price::currency)
        .map(
            code ->
                new Total(code, in(code, Component.TRANSACTION), in(code, Component.PASSTHROUGH)));
  }

  /** Whether {@link #cost} had to leave a component out. */
  public boolean mixesCurrencies() {
    return components.values().stream().map(Price::currency).distinct().count() > 1;
  }

  /** A component's amount, if it is in this currency. */
  public Optional<BigDecimal> in(String currency, Component component) {
    return Optional.ofNullable(components.get(component))
        .filter(price -> price.currency().equals(currency))
        .map(Price::amount);
  }

  /** A cost as Bird's four members, with amounts as strings. */
  public static Map<String, Object> toJson(Cost cost) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("amount", cost.amount().toPlainString());
    json.put("currency_code", cost.currencyCode());
    json.put(
        Component.TRANSACTION.member(), cost.transactionAmount().map(BigDecimal::toPlainString));
    json.put(
        Component.PASSTHROUGH.member(), cost.passthroughAmount().map(BigDecimal::toPlainString));
    return json;
  }

  private record Total(
      String currencyCode,
      Optional<BigDecimal> transactionAmount,
      Optional<BigDecimal> passthroughAmount)
      implements Cost {

    @Override
    public BigDecimal amount() {
      return transactionAmount
          .orElse(BigDecimal.ZERO)
          .add(passthroughAmount.orElse(BigDecimal.ZERO));
    }
  }
}
