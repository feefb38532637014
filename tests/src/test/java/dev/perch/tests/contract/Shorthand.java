package dev.perch.tests.contract;

import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;

/** The ledger's keys, and conditions on them. */
final class Shorthand {
  private Shorthand() {}

  static Item key(String pk, String sk) {
    return new Item().text("pk", pk).text("sk", sk);
  }

  static Item key(String sk) {
    return key("p", sk);
  }

  static Expression always() {
    return new Expression();
  }

  static Expression in(String name, String partition) {
    return new Expression().whereEqual(new Item().text(name, partition));
  }
}
