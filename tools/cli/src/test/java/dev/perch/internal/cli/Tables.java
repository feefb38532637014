package dev.perch.internal.cli;

import dev.perch.internal.memory.MemoryTable;
import dev.perch.internal.ports.Item;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * What point-in-time recovery and an accident do to a stack's tables, which are named by their
 * outputs.
 */
record Tables(Rig rig) {
  /** Returns the name of a new table with the same items. */
  String copy(String table) {
    String name = "copy-" + UUID.randomUUID();
    rig.account().services().createTable(name, of(table).schema()).reset(of(table).items());
    return name;
  }

  void empty(String table) {
    delete(table, item -> true);
  }

  void delete(String table, Predicate<Item> which) {
    of(table).reset(of(table).items().stream().filter(which.negate()).toList());
  }

  private MemoryTable of(String table) {
    return (MemoryTable) rig.store(table);
  }
}
