package dev.perch.internal.core.event;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Every event type that Perch knows. Bird adds more, so every lookup also answers for the rest. */
public final class Catalog {
  private static final List<Family> FAMILIES = new ArrayList<>();
  private static final Map<String, Step> STEPS = new LinkedHashMap<>();

  static {
    FAMILIES.addAll(List.of(new SmsFamily(), new EmailFamily(), new WhatsAppFamily()));
    FAMILIES.addAll(TimelineFamily.ALL);
    for (Family family : FAMILIES) {
      for (Step step : family.steps()) {
        STEPS.put(step.type(), step);
      }
    }
  }

  private static final List<String> TYPES = List.copyOf(STEPS.keySet());

  private Catalog() {}

  public static List<String> types() {
    return TYPES;
  }

  public static Step step(String type) {
    Step known = STEPS.get(type);
    return known != null ? known : Step.note(type).repeating();
  }

  /** Whether some other type waits for this one. */
  public static boolean isAwaited(String type) {
    return STEPS.values().stream().anyMatch(step -> type.equals(step.waitsFor()));
  }

  static int position(String type) {
    return TYPES.indexOf(type);
  }

  static Optional<Family> family(String type) {
    for (Family family : FAMILIES) {
      if (family.covers(type)) {
        return Optional.of(family);
      }
    }
    return Optional.empty();
  }
}
