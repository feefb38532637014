package dev.perch.internal.engine.ledger;

import dev.perch.internal.core.Keys;
import dev.perch.internal.core.Times;
import dev.perch.internal.core.event.Billing;
import dev.perch.internal.core.event.Ids;
import dev.perch.internal.core.event.Labels;
import dev.perch.internal.core.event.Latest;
import dev.perch.internal.core.event.ObjectKind;
import dev.perch.internal.core.event.ReportedCost.Component;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.provider.Providers;
import dev.perch.internal.core.state.Entry;
import dev.perch.internal.core.state.FirstEntries;
import dev.perch.internal.core.state.Head;
import dev.perch.internal.core.state.Price;
import dev.perch.internal.core.state.Prices;
import dev.perch.internal.core.state.Start;
import dev.perch.internal.core.state.Start.DatedBy;
import dev.perch.internal.core.state.SubjectState;
import dev.perch.internal.engine.table.Packing;
import dev.perch.internal.engine.table.Table;
import dev.perch.internal.ports.Item;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a {@link Head} is stored. A usual one stays under 1 KB, which is one write unit. */
final class HeadFormat {
  static final String VERSION = "version";
  static final String ADDRESS = "address";
  static final String REFERENCE = "reference";

  static final int DAY_SHARDS = 16;

  private static final int FIRST_WITH_KINDS = 5;
  private static final String OF_ANOTHER_PROVIDER = "::";

  /** For one whose key in the index is a hash, or names a shard. */
  private static final String WHOLE_REFERENCE = "wholeReference";

  private static final String REFERENCE_SHARD = "shard";

  /** Set once a head says since when each of its changeable facts has held. */
  private static final String DATED = "dated";

  static final String ENTRIES = "entries";
  private static final String KEY = "key";
  private static final String OPEN = "open";
  private static final String STAGE = "stage";
  private static final String PRICES = "prices";
  private static final String FIRST_AT = "firstAt";
  private static final String DATED_BY = "datedBy";

  private static final String CHANNEL = "channel";
  private static final String COUNTRY = "country";
  private static final String TAGS = "tags";
  private static final String ERASED = "erased";

  private static final String AMOUNT = "amount";
  private static final String CURRENCY = "currency";
  private static final String TAKEN_AT = "takenAt";

  private static final Set<String> PLAIN =
      Set.of(
          LedgerKeys.PARTITION,
          LedgerKeys.SORT,
          LedgerKeys.DAY,
          LedgerKeys.MINUTE,
          ADDRESS,
          REFERENCE,
          VERSION);

  private HeadFormat() {}

  static String day(String provider, LocalDate day, int shard) {
    return Ids.of(provider, day + "#" + shard);
  }

  /** A reference's plain key in its index. The default provider's subjects are listed apart. */
  static String referenceKey(String reference, boolean isOfDefault) {
    return (isOfDefault ? "" : OF_ANOTHER_PROVIDER) + Keys.bounded(reference);
  }

  /** A customer's objects are in the index of addresses, under a key that no address can have. */
  static String customerKey(String customer) {
    return OF_ANOTHER_PROVIDER + "customer::" + customer;
  }

  /** So are a customer and a guest, apart from the messages that an erasure takes whole. */
  static String payerKey(String email) {
    return OF_ANOTHER_PROVIDER + "payer::" + email;
  }

  /** A head's key in the index of addresses. A customer's charge is found through its intent. */
  static @Nullable String addressKey(SubjectState state) {
    Billing billing = state.billing();
    if (state.labels().address() != null
        || (billing.kind() == ObjectKind.CHARGE
            && !billing.links().isEmpty()
            && billing.isOfACustomer())) {
      return state.labels().address();
    }
    return (billing.isOfACustomer()
            ? billing.customer().value().map(HeadFormat::customerKey)
            : billing.email().value().map(HeadFormat::payerKey))
        .orElse(null);
  }

  static Item write(Head head, Providers providers) {
    return Packing.pack(attributes(head, providers), PLAIN);
  }

  private static Item attributes(Head head, Providers providers) {
    String provider = head.subject().provider();
    boolean isOfDefault = provider.equals(Ids.DEFAULT);
    RankFormat ranks = new RankFormat(providers, provider);
    SubjectState state = head.state();
    Labels labels = state.labels();

    Item prices = new Item();
    state
        .prices()
        .components()
        .forEach((part, price) -> prices.child(part.member(), price(price, ranks)));
    Item tags = new Item();
    labels.tags().forEach(tags::text);
    Item item =
        LedgerKeys.head(head.subject())
            .number(VERSION, head.version())
            .child(STAGE, ranks.write(state.latest()))
            .child(PRICES, prices)
            .text(CHANNEL, labels.channel())
            .text(ADDRESS, addressKey(state))
            .text(COUNTRY, labels.country())
            .child(TAGS, tags)
            .children(
                ENTRIES,
                head.entries().all().stream()
                    .map(entry -> EntryFormat.write(entry).text(KEY, entry.key()))
                    .toList())
            .flag(OPEN, head.entries().isOpen())
            .flag(ERASED, state.erased());
    ChangeableFormat facts = ChangeableFormat.ofHead(state.latest(), true);
    String reference = facts.write(labels.referredTo(), 0, REFERENCE, item.flag(DATED, true));
    if (reference != null) {
      String indexed =
          BusyReferences.keyIn(head.referenceShard(), referenceKey(reference, isOfDefault));
      boolean isPlain = head.referenceShard() == 0 && Keys.bounded(reference).equals(reference);
      item.text(REFERENCE, indexed).text(WHOLE_REFERENCE, isPlain ? null : reference);
      if (head.referenceShard() > 0) {
        item.number(REFERENCE_SHARD, head.referenceShard());
      }
    }
    MoneyFormat.write(state.money(), ranks, facts, item);
    BillingFormat.write(state.billing(), facts, item);
    BillingFormat.write(head.joined(), item);
    DetailsFormat.write(state.details(), state.latest(), facts, item);
    new LineFormat(ranks).write(head, item);
    Start start = state.start();
    if (start != null) {
      item.millis(FIRST_AT, start.at())
          .text(DATED_BY, start.datedBy() == DatedBy.SENDER ? null : start.datedBy().name())
          .number(LedgerKeys.MINUTE, DayIndex.minuteOf(start.at()));
      if (head.listedAt().isPresent()) {
        int shard = Keys.shard(head.subject().messageId(), DAY_SHARDS);
        item.text(LedgerKeys.DAY, day(provider, Times.utcDay(start.at()), shard));
      }
    }
    return item;
  }

  static Head read(Item item, Providers providers) {
    Subject subject = LedgerKeys.subject(item);
    RankFormat ranks = new RankFormat(providers, subject.provider());
    LineFormat lines = new LineFormat(ranks);

    Map<Component, Price> prices = new TreeMap<>();
    Item stored = item.child(PRICES).orElseGet(Item::new);
    for (String member : stored.names()) {
      prices.put(new Component(member), price(stored.child(member).orElseThrow(), ranks));
    }
    Map<String, String> tags = new TreeMap<>();
    item.child(TAGS).ifPresent(all -> all.names().forEach(name -> tags.put(name, all.text(name))));

    Latest latest = ranks.latest(item, STAGE);
    ChangeableFormat facts = ChangeableFormat.ofHead(latest, item.flag(DATED));
    Billing billing = BillingFormat.read(item, facts);
    String address = item.textOrNull(ADDRESS);
    Head head =
        new Head(
            subject,
            item.number(VERSION),
            new SubjectState(
                latest,
                new Prices(prices),
                MoneyFormat.read(item, ranks, facts),
                billing,
                start(item),
                new Labels(
                    item.textOrNull(CHANNEL),
                    billing.kind() != null
                            && address != null
                            && address.startsWith(OF_ANOTHER_PROVIDER)
                        ? null
                        : address,
                    facts.read(
                        referenceIn(item, Ids.isOfDefault(subject.messageId())),
                        0,
                        REFERENCE,
                        item),
                    item.textOrNull(COUNTRY),
                    tags),
                DetailsFormat.read(item, latest, facts),
                item.flag(ERASED)),
            lines.listed(item),
            lines.lines(item),
            BillingFormat.joined(item),
            new FirstEntries(entries(item, providers).toList(), item.flag(OPEN)),
            (int) item.number(REFERENCE_SHARD));
    return item.number(Table.FORMAT) < FIRST_WITH_KINDS ? FormerParts.withKind(head) : head;
  }

  static Stream<Entry> entries(Item head, Providers providers) {
    return head.children(ENTRIES)
        .map(each -> EntryFormat.read(each, LedgerKeys.messageId(head), each.text(KEY), providers));
  }

  /** Without the whole one beside it, a shard is one that stored formats 2 to 4 tell by spaces. */
  private static @Nullable String referenceIn(Item head, boolean isOfDefault) {
    String indexed = head.textOrNull(REFERENCE);
    return indexed == null || head.flag(WHOLE_REFERENCE)
        ? head.textOrNull(WHOLE_REFERENCE)
        : indexed.substring(
            isOfDefault ? 0 : OF_ANOTHER_PROVIDER.length(),
            indexed.length() - (int) head.number(REFERENCE_SHARD));
  }

  private static @Nullable Start start(Item head) {
    Instant at = head.timeOrNull(FIRST_AT);
    String datedBy = head.textOrNull(DATED_BY);
    return at == null
        ? null
        : new Start(at, datedBy == null ? DatedBy.SENDER : DatedBy.valueOf(datedBy));
  }

  private static Item price(Price price, RankFormat ranks) {
    // Text, because DynamoDB's numbers drop trailing zeros and stop at 38 digits.
    return ranks
        .write(price.pricedBy())
        .text(AMOUNT, price.amount().toString())
        .text(CURRENCY, price.currency())
        .time(TAKEN_AT, price.takenAt());
  }

  private static Price price(Item item, RankFormat ranks) {
    return new Price(
        new BigDecimal(item.text(AMOUNT)),
        item.text(CURRENCY),
        ranks.read(item),
        item.timeOrNull(TAKEN_AT));
  }
}
