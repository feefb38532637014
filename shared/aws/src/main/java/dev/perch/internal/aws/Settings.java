package dev.perch.internal.aws;

import dev.perch.internal.core.Times;
import dev.perch.internal.core.event.Subscription;
import dev.perch.internal.core.handover.Rules;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A stack's parameters and outputs. The CLI reads them from CloudFormation by name. A function gets
 * those that it needs as environment variables: {@code InboxTable} is {@code PERCH_INBOX_TABLE}.
 */
public final class Settings {
  private final Function<String, Optional<String>> values;

  private Settings(Function<String, Optional<String>> values) {
    this.values = values;
  }

  public static Settings ofStack(Map<String, String> parametersAndOutputs) {
    return new Settings(name -> Optional.ofNullable(parametersAndOutputs.get(name)));
  }

  public static Settings ofEnvironment(Map<String, String> variables) {
    return new Settings(name -> Optional.ofNullable(variables.get(variableFor(name))));
  }

  public static String variableFor(String name) {
    return "PERCH_" + name.replaceAll("(?<=[a-z])(?=[A-Z])", "_").toUpperCase(Locale.ROOT);
  }

  /** A setting that must exist, though it may be empty. */
  public String text(String name) {
    return values
        .apply(name)
        .orElseThrow(() -> new IllegalStateException("the stack does not set " + name))
        .strip();
  }

  public Optional<String> optional(String name) {
    return Optional.of(text(name)).filter(value -> !value.isEmpty());
  }

  public int number(String name) {
    return Integer.parseInt(text(name));
  }

  public Duration duration(String name) {
    return Times.parseDuration(text(name));
  }

  public Duration inboxRetention() {
    return Duration.ofDays(number("InboxRetentionDays"));
  }

  public Duration ledgerRetention() {
    return Duration.ofDays(number("LedgerRetentionDays"));
  }

  public Subscription subscription() {
    return Subscription.parse(text("SubscribedTypes"));
  }

  public Rules rules() {
    return new Rules(
        duration("Hold"), duration("RetryFor"), subscription(), text("ReferenceMember"));
  }
}
