package dev.perch.internal.engine.worker;

import dev.perch.internal.core.event.Ids;
import dev.perch.internal.core.event.Payload;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.provider.Provider;
import dev.perch.internal.core.provider.Providers;
import dev.perch.internal.engine.inbox.Inbox;
import dev.perch.internal.engine.worker.UnseenEvents.Unseen;
import dev.perch.internal.ports.ServiceException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * The events in batches that no worker has split yet. Only those that are wanted get their rows
 * ahead of the rest, so that many workers do not each split the same batch.
 */
final class QueuedBatches {
  /** Events, which take a few seconds to read and some 20 MB to remember. */
  private static final int MOST_LOOKED_AT = 50_000;

  private final Inbox inbox;
  private final UnseenEvents unseen;
  private final Providers providers;
  private final Map<String, List<Unseen>> remembered = new ConcurrentHashMap<>();

  QueuedBatches(Inbox inbox, UnseenEvents unseen, Providers providers) {
    this.inbox = inbox;
    this.unseen = unseen;
    this.providers = providers;
  }

  /** Whether a subject's provider sends any. */
  boolean mayHold(Subject subject) {
    return providers.find(subject.provider()).filter(Provider::sendsBatches).isPresent();
  }

  /** Stores the wanted events of a subject that are in the oldest batches, and returns them. */
  List<Unseen> takeOut(Subject subject, Predicate<Unseen> wanted) {
    if (!mayHold(subject)) {
      return List.of();
    }
    Provider provider = providers.named(subject.provider());
    List<String> batches =
        unseen.of(Payload.Batch.subjectOf(provider.name()), id -> false).stream()
            .map(Unseen::id)
            .toList();
    remembered
        .keySet()
        .removeIf(id -> Ids.providerOf(id).equals(provider.name()) && !batches.contains(id));
    List<Unseen> found = new ArrayList<>();
    int lookedAt = 0;
    for (int n = 0; n < batches.size() && lookedAt < MOST_LOOKED_AT; n++) {
      found.addAll(
          takeOut(provider, batches.get(n), wanted.and(each -> each.subject().equals(subject))));
      lookedAt += remembered.getOrDefault(batches.get(n), List.of()).size();
    }
    return found;
  }

  private List<Unseen> takeOut(Provider provider, String batch, Predicate<Unseen> wanted) {
    List<Unseen> known = remembered.get(batch);
    if (known != null && known.stream().noneMatch(wanted)) {
      return List.of();
    }
    List<Unseen> all = new ArrayList<>();
    for (Row row : membersOf(provider, batch)) {
      Unseen member = row.event().map(event -> Unseen.of(row.id(), event)).orElse(null);
      if (member != null) {
        all.add(member);
        if (wanted.test(member)) {
          var unused = inbox.take(provider, row);
        }
      }
    }
    remembered.put(batch, all);
    // If it has been split meanwhile, the wanted ones have their rows.
    return (all.isEmpty() && known != null ? known : all).stream().filter(wanted).toList();
  }

  /**
   * None once it has been split. A damaged one holds up nothing, and its own wake-up reports it.
   */
  private List<Row> membersOf(Provider provider, String id) {
    try {
      Row row = inbox.find(id).orElse(null);
      return row != null && row.read().orElse(null) instanceof Payload.Batch batch
          ? row.members(provider, batch).stream().map(inbox::asStored).toList()
          : List.of();
    } catch (ServiceException notTheRowsFault) {
      throw notTheRowsFault;
    } catch (RuntimeException damaged) {
      return List.of();
    }
  }
}
