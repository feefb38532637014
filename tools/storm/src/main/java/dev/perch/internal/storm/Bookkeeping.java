package dev.perch.internal.storm;

import dev.perch.api.Books;
import dev.perch.internal.audit.Figures;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** A team's orders, which its handler sets from the state of every event. */
final class Bookkeeping implements Books {
  /** The order that they have wrong by a cent, if any. */
  volatile String mistaken = "";

  /** By payment, since its reference can change. The last to be set comes last. */
  private final Map<String, Figures> entries = new LinkedHashMap<>();

  private final Set<String> misled = new HashSet<>();

  /** While it is, a state may lack all that came before, and the books then go wrong with it. */
  volatile boolean isLedgerLost;

  /** How many orders may be wrong. */
  synchronized int mostWrong() {
    return (mistaken.isEmpty() ? 0 : 1) + misled.size();
  }

  synchronized void set(Figures payment) {
    if (isLedgerLost) {
      misled.add(payment.id());
    }
    entries.remove(payment.id());
    entries.put(payment.id(), payment);
  }

  @Override
  public synchronized Answer lookUp(String reference) {
    return entries.values().stream()
        .filter(payment -> reference.equals(payment.reference()))
        .reduce((older, newer) -> newer)
        .<Answer>map(
            payment ->
                new Net(payment.currency(), payment.net() + (reference.equals(mistaken) ? 1 : 0)))
        .orElse(NO_SUCH_ORDER);
  }
}
