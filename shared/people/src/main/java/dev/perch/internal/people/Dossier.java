package dev.perch.internal.people;

import dev.perch.internal.aws.ledger.LedgerKeys;
import dev.perch.internal.aws.table.Table;
import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import java.util.List;
import java.util.stream.Stream;

/** What the ledger has under one person's keyed hashes. */
record Dossier(List<Item> items) {
  static Dossier of(Table ledger, Stream<String> hashes) {
    return new Dossier(
        hashes
            .distinct()
            .flatMap(hash -> ledger.query(new Expression().whereEqual(PersonKeys.partition(hash))))
            .toList());
  }

  static Dossier of(Table ledger, PersonKeys keys, Person person) {
    return of(ledger, person.forms().stream().map(keys::hash));
  }

  /** The items whose sort key starts with a prefix. */
  Stream<Item> under(String prefix) {
    return items.stream().filter(item -> item.text(LedgerKeys.SORT).startsWith(prefix));
  }
}
