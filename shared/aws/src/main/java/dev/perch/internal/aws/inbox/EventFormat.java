package dev.perch.internal.aws.inbox;

import dev.perch.internal.aws.ledger.ChangeableFormat;
import dev.perch.internal.aws.ledger.MoneyFormat;
import dev.perch.internal.aws.ledger.RankFormat;
import dev.perch.internal.core.event.Changeable;
import dev.perch.internal.core.event.Charge;
import dev.perch.internal.core.event.Delivery;
import dev.perch.internal.core.event.Labels;
import dev.perch.internal.core.event.Mode;
import dev.perch.internal.core.event.ProviderEvent;
import dev.perch.internal.core.event.Rank;
import dev.perch.internal.core.event.Snapshot;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.ports.Item;
import java.time.Instant;
import java.util.Optional;

/**
 * How a row keeps what its provider made of its event, so that the event survives any later change
 * to {@code perch.yaml}. Bird's rows have none, and are read from their bodies each time.
 */
final class EventFormat {
  private static final String ID = "id";
  private static final String SUBJECT = "subject";
  private static final String PREDECESSORS = "predecessors";
  private static final String REFERENCE = "reference";
  private static final String PART_OF = "partOf";
  private static final String MODE = "mode";
  private static final String ACCOUNT = "account";

  private EventFormat() {}

  static Item write(ProviderEvent event, RankFormat ranks) {
    // A snapshot is bulky, and the body gives it again.
    Item item =
        ranks
            .write(event.rank().with(Snapshot.NONE))
            .text(ID, event.origin().id())
            .text(SUBJECT, event.subject().messageId())
            .texts(PREDECESSORS, event.predecessors())
            .text(REFERENCE, event.facts().labels().reference())
            .texts(PART_OF, event.facts().partOf())
            .word(MODE, event.origin().mode())
            .text(ACCOUNT, event.origin().account());
    MoneyFormat.write(event.facts().money(), ranks, ChangeableFormat.ofEvent(event.rank()), item);
    return item;
  }

  static ProviderEvent read(Item item, RankFormat ranks, Delivery delivery, Instant receivedAt) {
    Rank rank = ranks.read(item);
    ProviderEvent stored =
        new ProviderEvent(
            Subject.of(item.text(SUBJECT)),
            rank,
            item.texts(PREDECESSORS),
            new ProviderEvent.Facts(
                Labels.referring(
                    Changeable.of(Optional.ofNullable(item.textOrNull(REFERENCE)), rank)),
                Charge.NOTHING,
                MoneyFormat.read(item, ranks, ChangeableFormat.ofEvent(rank)),
                item.texts(PART_OF)),
            new ProviderEvent.Origin(
                item.text(ID),
                null,
                null,
                item.word(MODE, Mode.class).orElse(null),
                item.textOrNull(ACCOUNT)),
            delivery,
            receivedAt);
    return ranks
        .providers()
        .find(ranks.provider())
        .map(known -> known.reread(stored))
        .orElse(stored);
  }
}
