package dev.perch.internal.aws.ledger;

import dev.perch.internal.aws.table.Table;
import dev.perch.internal.core.event.Mode;
import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/** What one function learns of a provider, and another needs to know. */
public record ProviderNotes(Table ledger, String provider) {
  private static final String MODE = "mode";
  private static final String BOTH_MODES = "bothModes";
  private static final String FIRST_ENDPOINT = "firstEndpoint";

  /** As long as Stripe lists an account's events, and a day more. */
  private static final Duration ACCOUNT_KEPT = Duration.ofDays(31);

  /** That of its API key, which the worker may not read. */
  public Optional<Mode> modeOfKey() {
    return ledger.get(key(MODE)).flatMap(item -> item.word(MODE, Mode.class));
  }

  public void noteModeOfKey(Optional<Mode> mode) {
    if (!mode.equals(modeOfKey())) {
      ledger.put(key(MODE).word(MODE, mode.orElse(null)), new Expression());
    }
  }

  /**
   * Whether, while its mode is unknown, test events count as well. Only {@code perch dev} says so.
   */
  public boolean takesBothModes() {
    return ledger.get(key(BOTH_MODES)).isPresent();
  }

  public void noteTakesBothModes() {
    ledger.put(key(BOTH_MODES), new Expression());
  }

  /**
   * Rotating a secret replaces an endpoint with a younger one, but the first one's events are owed
   * too.
   */
  public Optional<Instant> firstEndpointAt() {
    return ledger.get(key(FIRST_ENDPOINT)).map(item -> item.timeOrNull(FIRST_ENDPOINT));
  }

  public void noteEndpoint(Instant createdAt) {
    if (firstEndpointAt().isEmpty()) {
      ledger.put(key(FIRST_ENDPOINT).millis(FIRST_ENDPOINT, createdAt), new Expression());
    }
  }

  /** A connected account has had an event, so the reconciler must list it too. */
  public void noteAccount(String account, Instant now) {
    ledger.put(
        LedgerKeys.own(accountsKey(), account).expiresAt(now.plus(ACCOUNT_KEPT)), new Expression());
  }

  /** The connected accounts that have had an event lately. */
  public Stream<String> accounts(Instant now) {
    return ledger
        .query(new Expression().whereEqual(LedgerKeys.ownPartition(accountsKey())))
        .filter(item -> item.number(Item.EXPIRES_AT) > now.getEpochSecond())
        .map(item -> item.text(LedgerKeys.SORT));
  }

  private Item key(String note) {
    return LedgerKeys.own("provider#" + provider, note);
  }

  private String accountsKey() {
    return "accounts#" + provider;
  }
}
