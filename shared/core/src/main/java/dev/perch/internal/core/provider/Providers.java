package dev.perch.internal.core.provider;

import dev.perch.internal.core.event.Delivery;
import dev.perch.internal.core.event.Ids;
import dev.perch.internal.core.event.Payload;
import dev.perch.internal.core.event.Source;
import dev.perch.internal.core.inbox.Row;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A stack's providers: Bird, and then those of {@code perch.yaml}. */
public record Providers(List<Provider> all) {
  /** In a handler's or a destination's list, it stands for every provider. */
  public static final String ANY = "*";

  public static boolean isAmong(String provider, Collection<String> wanted) {
    return wanted.stream()
        .map(String::strip)
        .anyMatch(name -> name.equals(ANY) || name.equalsIgnoreCase(provider));
  }

  public Optional<Provider> find(String name) {
    return all.stream().filter(provider -> provider.name().equals(name)).findFirst();
  }

  /**
   * The provider that someone means.
   *
   * @throws IllegalArgumentException naming those that there are
   */
  public Provider named(String typed) {
    return find(typed.strip().toLowerCase(Locale.ROOT))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "There is no provider called "
                        + typed.strip()
                        + ". They are: "
                        + String.join(", ", names())
                        + "."));
  }

  public List<String> names() {
    return all.stream().map(Provider::name).toList();
  }

  /** All but Bird. */
  public List<Provider> others() {
    return all.stream().filter(provider -> !provider.name().equals(Ids.BIRD)).toList();
  }

  /** Those that the reconciler can check. */
  public List<Provider> withApi() {
    return all.stream().filter(Provider::hasApi).toList();
  }

  /** See {@link Namesake#digestOf}. */
  public Optional<String> digestOf(Row row) {
    return find(row.provider()).flatMap(provider -> Namesake.digestOf(provider, row));
  }

  /** Reads the delivery in an inbox row. */
  public Payload read(String rowId, Source source, Delivery delivery, Instant receivedAt) {
    String name = Ids.providerOf(rowId);
    return find(name)
        .map(provider -> provider.read(Ids.bare(rowId), source, delivery, receivedAt))
        .orElseGet(() -> new Payload.Unreadable("perch.yaml no longer has the provider " + name));
  }
}
