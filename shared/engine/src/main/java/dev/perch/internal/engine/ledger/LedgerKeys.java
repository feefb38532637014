package dev.perch.internal.engine.ledger;

import dev.perch.internal.core.event.Subject;
import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;

/** The keys of the ledger table. A message's partition holds its heads and its entries. */
public final class LedgerKeys {
  public static final String PARTITION = "pk";
  public static final String SORT = "sk";

  /** The keys of the {@code by-day} index. Any item that has both is listed there. */
  public static final String DAY = "day";

  /**
   * All three indexes' sort key. A head's is coarse, so that an earlier event seldom rewrites them.
   */
  public static final String MINUTE = "minute";

  private static final String MESSAGE = "m#";
  private static final String HEAD = "head#";
  private static final String ENTRY = "entry#";

  private LedgerKeys() {}

  /** An item's own key. */
  public static Item of(Item item) {
    return new Item().text(PARTITION, item.text(PARTITION)).text(SORT, item.text(SORT));
  }

  /** Whether an item is a head or an entry, and of no {@link Kind}. */
  public static boolean isOfASubject(Item item) {
    return item.text(PARTITION).startsWith(MESSAGE);
  }

  static Item message(String messageId) {
    return new Item().text(PARTITION, MESSAGE + messageId);
  }

  static Item head(Subject subject) {
    return message(subject.messageId()).text(SORT, HEAD + subject.part());
  }

  static Item entry(Subject subject, String key) {
    return message(subject.messageId()).text(SORT, ENTRY + key);
  }

  static Expression headsOf(Subject subject) {
    return new Expression().whereEqual(message(subject.messageId())).whereStartsWith(SORT, HEAD);
  }

  static boolean isHead(Item item) {
    return item.text(SORT).startsWith(HEAD);
  }

  static String messageId(Item item) {
    return item.text(PARTITION).substring(MESSAGE.length());
  }

  static Subject subject(Item head) {
    return new Subject(messageId(head), head.text(SORT).substring(HEAD.length()));
  }

  static String key(Item entry) {
    return entry.text(SORT).substring(ENTRY.length());
  }
}
