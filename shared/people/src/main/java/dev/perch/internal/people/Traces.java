package dev.perch.internal.people;

import static java.util.stream.Collectors.toSet;

import dev.perch.internal.aws.inbox.Inbox;
import dev.perch.internal.aws.ledger.LedgerKeys;
import dev.perch.internal.aws.table.Table;
import dev.perch.internal.core.event.ProviderEvent;
import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/**
 * Leads from a person to what is not indexed under their address: their other identities, and the
 * events that name them in passing.
 */
public record Traces(Table ledger, PersonKeys keys, Duration retention, Clock clock) {
  private static final String LINK = "link#";
  private static final String ALIAS = "alias";

  /** The hashes of the identities that a dossier's person is linked to. They outlast erasure. */
  static Stream<String> linkedHashes(Dossier dossier) {
    return dossier.under(LINK).map(item -> item.text(LedgerKeys.SORT).substring(LINK.length()));
  }

  /**
   * The person's numbers and WhatsApp ids. Links are not followed further, since numbers change
   * hands.
   */
  public List<Person> aliasesOf(Person person) {
    return aliasesIn(Dossier.of(ledger, keys, person));
  }

  static List<Person> aliasesIn(Dossier dossier) {
    return dossier
        .under(LINK)
        .flatMap(item -> Stream.ofNullable(item.textOrNull(ALIAS)))
        .map(Person::at)
        .toList();
  }

  /** Returns whether it wrote, which it does only if the link is new or half way to its expiry. */
  boolean link(Parties.Link link) {
    Instant now = clock.instant();
    long stale = now.plus(retention.dividedBy(2)).getEpochSecond();
    // The one that is read is written last, so that it stands for both.
    if (ledger
        .get(key(link.bsuid(), link.number()))
        .filter(item -> item.number(Item.EXPIRES_AT) > stale)
        .isPresent()) {
      return false;
    }
    BiPredicate<Person, Person> write =
        (from, to) ->
            ledger.put(
                key(from, to).text(ALIAS, to.address()).expiresAt(now.plus(retention)),
                new Expression());
    return keys.write(
        () -> write.test(link.number(), link.bsuid()) && write.test(link.bsuid(), link.number()));
  }

  /** Whether an item is a link that was made under another key. */
  boolean isStrayLink(Item item) {
    String alias = item.textOrNull(ALIAS);
    return alias != null && !item.text(LedgerKeys.SORT).equals(LINK + keys.hash(alias));
  }

  /**
   * Keeps the link for good, so that an opt-out under either still counts, and drops both
   * addresses.
   */
  public void anonymise(Person one, Person other) {
    ledger.put(key(one, other), new Expression());
    ledger.put(key(other, one), new Expression());
  }

  /** For an item of a dossier that comes back from a backup. */
  Item withoutErasedAlias(Item item, Tombstones tombstones) {
    String alias = item.textOrNull(ALIAS);
    return alias != null && tombstones.erasedAt(Person.at(alias)).isPresent()
        ? LedgerKeys.of(item)
        : item;
  }

  void noteRow(Person person, String rowId) {
    ledger.put(
        rows(keys.hash(person.address()))
            .text(LedgerKeys.SORT, rowId)
            .expiresAt(clock.instant().plus(retention)),
        new Expression());
  }

  /** The ids of the inbox rows that name the person in passing. */
  public Stream<String> rowsNaming(Person person) {
    return rowsUnder(person.forms().stream().map(keys::hash));
  }

  /** Those of the person's erased links that have had events since. */
  public List<Person> returnedAliasesOf(Person person, Inbox inbox) {
    Set<String> linked = linkedHashes(Dossier.of(ledger, keys, person)).collect(toSet());
    return inbox
        .findAll(rowsUnder(linked.stream()).distinct().toList())
        .flatMap(row -> row.event().flatMap(ProviderEvent::address).stream())
        .map(Person::at)
        .filter(alias -> linked.contains(keys.hash(alias.address())))
        .toList();
  }

  private Stream<String> rowsUnder(Stream<String> hashes) {
    return hashes
        .flatMap(hash -> ledger.query(new Expression().whereEqual(rows(hash))))
        .map(item -> item.text(LedgerKeys.SORT));
  }

  private Item key(Person from, Person to) {
    return keys.item(from, LINK + keys.hash(to.address()));
  }

  /** Apart from the dossier, which every question of consent reads whole. */
  private static Item rows(String hash) {
    return LedgerKeys.ownPartition("named#" + hash);
  }
}
