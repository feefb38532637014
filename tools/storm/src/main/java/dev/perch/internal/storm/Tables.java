package dev.perch.internal.storm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.perch.api.Consent;
import dev.perch.api.Message;
import dev.perch.internal.audit.View;
import dev.perch.internal.client.Lookups;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.engine.Platform;
import dev.perch.internal.engine.ledger.LedgerKeys;
import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import dev.perch.internal.ports.Page;
import dev.perch.internal.ports.Store;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** A stack's tables as the storm itself reads, copies and destroys them. */
final class Tables implements View {
  static final String INBOX = "InboxTable";
  static final String LEDGER = "LedgerTable";

  private final Stage stage;
  private final Platform platform;
  private final Lookups lookups;

  Tables(Stage stage) {
    this.stage = stage;
    platform = stage.backstage();
    lookups = new Lookups(platform.ledgerTable(), platform.services()::secret, platform.clock());
  }

  @Override
  public Optional<Message> subject(String provider, String id) {
    return lookups.subject(provider, id);
  }

  @Override
  public List<Message> byReference(String reference) {
    return lookups.subjectsByReference(reference);
  }

  @Override
  public List<Message> byCustomer(String customer) {
    return lookups.subjectsByCustomer(customer);
  }

  @Override
  public Consent consent(String address, String channel, String category, @Nullable String sender) {
    return lookups.consent(address, channel, category, sender);
  }

  @Override
  public SortedMap<String, Row> inbox() {
    SortedMap<String, Row> rows = new TreeMap<>();
    for (Item item : items(INBOX)) {
      Row row = new Row(bodyOf(item), item.text("status"), item.flag(Item.EXPIRES_AT));
      rows.put(item.text("id"), row);
    }
    return rows;
  }

  @Override
  public List<Kept> ledger() {
    return items(LEDGER).stream()
        .filter(item -> item.text("pk").startsWith("m#"))
        .map(
            item ->
                new Kept(
                    item.text("pk").replaceFirst("^m#(\\w+::)?", ""),
                    item.text("sk").split("#", 2)[0],
                    item.flag(Item.EXPIRES_AT)
                        ? Optional.of(Instant.ofEpochSecond(item.number(Item.EXPIRES_AT)))
                        : Optional.empty()))
        .toList();
  }

  /** The keys of the items that have a text anywhere in them. */
  List<String> mentioning(Predicate<String> text) {
    return Stream.of(INBOX, LEDGER)
        .flatMap(table -> items(table).stream())
        .filter(item -> text.test(item + bodyOf(item)))
        .map(item -> keyOf(item).toString())
        .toList();
  }

  /** Returns the copy's name. */
  String copy(String setting) {
    Store copy = platform.services().table(stage.spareTable(setting));
    items(setting).forEach(item -> copy.put(item, new Expression()));
    return copy.name();
  }

  void empty(String setting) {
    items(setting).stream().map(Tables::keyOf).forEach(store(setting)::delete);
  }

  private List<Item> items(String setting) {
    List<Item> items = new ArrayList<>();
    Item after = null;
    do {
      Page<Item> page = store(setting).scan(new Expression(), 0, 1, after);
      items.addAll(page.items());
      after = page.next();
    } while (after != null);
    return items;
  }

  private Store store(String setting) {
    return platform.services().table(platform.settings().text(setting));
  }

  private static Item keyOf(Item item) {
    return item.flag("pk") ? LedgerKeys.of(item) : new Item().text("id", item.text("id"));
  }

  static String bodyOf(Item item) {
    byte[] gzipped = item.bytes("gzippedBody").or(() -> item.bytes("gzipped")).orElse(null);
    if (gzipped == null) {
      return new String(item.bytes("body").orElse(new byte[0]), UTF_8);
    }
    try (InputStream body = new GZIPInputStream(new ByteArrayInputStream(gzipped))) {
      return new String(body.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
