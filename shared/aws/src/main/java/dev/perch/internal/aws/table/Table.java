package dev.perch.internal.aws.table;

import dev.perch.internal.aws.Platform;
import dev.perch.internal.aws.SideBySide;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.retries.api.BackoffStrategy;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.KeysAndAttributes;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.ReturnValue;

/** A DynamoDB table, used through single-item conditional writes and consistent reads. */
public final class Table {
  public static final String EXPIRES_AT = "expiresAt";

  /** Each kind of item has versions of its own. One that does not say is stored as format 1. */
  public static final String FORMAT = "format";

  /** The most that one call can get. */
  public static final int MOST_KEYS = 100;

  private static final int SEGMENTS = 8;
  private static final BackoffStrategy FOR_UNPROCESSED_KEYS =
      BackoffStrategy.exponentialDelayHalfJitter(Duration.ofMillis(50), Duration.ofSeconds(1));

  /** A part of a scan, and the key to go on from unless it is the last. */
  public record Page<T>(List<T> items, @Nullable Item next) {}

  /** An item is of a later release. */
  public static final class NewerFormatException extends IllegalStateException {
    private static final long serialVersionUID = 1;

    NewerFormatException(long format) {
      super("an item has stored format " + format + ", which needs a newer Perch");
    }
  }

  private final DynamoDbClient client;
  private final String name;
  private final Consumer<Duration> sleep;
  private final int newestFormat;

  public Table(DynamoDbClient client, String name) {
    this(client, name, Platform::sleepFor);
  }

  public Table(DynamoDbClient client, String name, Consumer<Duration> sleep) {
    this(client, name, sleep, 1);
  }

  private Table(DynamoDbClient client, String name, Consumer<Duration> sleep, int newestFormat) {
    this.sleep = sleep;
    this.client = client;
    this.name = name;
    this.newestFormat = newestFormat;
  }

  public Table readingUpTo(int format) {
    return new Table(client, name, sleep, format);
  }

  public Optional<Item> get(Item key) {
    var found =
        client.getItem(get -> get.tableName(name).key(key.attributes()).consistentRead(true));
    return found.hasItem() ? Optional.of(readable(found.item())) : Optional.empty();
  }

  /** The items that exist, in no order. */
  public List<Item> getAll(List<Item> keys) {
    return getAllAsStored(keys).stream().map(this::readable).toList();
  }

  /** The same, for a caller that passes each through {@link #readable} itself. */
  public List<Item> getAllAsStored(List<Item> keys) {
    List<Item> items = new ArrayList<>();
    for (int from = 0; from < keys.size(); from += MOST_KEYS) {
      var wanted =
          KeysAndAttributes.builder()
              .keys(keys.stream().skip(from).limit(MOST_KEYS).map(Item::attributes).toList())
              .consistentRead(true)
              .build();
      int tries = 1;
      for (var page : client.batchGetItemPaginator(get -> get.requestItems(Map.of(name, wanted)))) {
        page.responses().getOrDefault(name, List.of()).forEach(item -> items.add(new Item(item)));
        // A throttled batch succeeds in part, so the SDK's own backoff never applies.
        if (!page.unprocessedKeys().isEmpty()) {
          sleep.accept(FOR_UNPROCESSED_KEYS.computeDelay(++tries));
        }
      }
    }
    return items;
  }

  /** False if the condition did not hold. That includes a retry of a put whose answer was lost. */
  public boolean put(Item item, Expression condition) {
    try {
      client.putItem(
          put ->
              put.tableName(name)
                  .item((item.flag(FORMAT) ? item : item.number(FORMAT, 1)).attributes())
                  .conditionExpression(condition.condition())
                  .expressionAttributeNames(condition.names())
                  .expressionAttributeValues(condition.values()));
      return true;
    } catch (ConditionalCheckFailedException e) {
      return false;
    }
  }

  public void delete(Item key) {
    client.deleteItem(delete -> delete.tableName(name).key(key.attributes()));
  }

  public String name() {
    return name;
  }

  /** False if the condition did not hold. */
  public boolean update(Item key, Expression change) {
    return update(key, change, ReturnValue.NONE).isPresent();
  }

  /** Updates or creates an item, and returns it; empty if the condition did not hold. */
  public Optional<Item> upsert(Item key, Expression change) {
    change.setIfAbsent(new Item().number(FORMAT, 1));
    return update(key, change, ReturnValue.ALL_NEW);
  }

  private Optional<Item> update(Item key, Expression change, ReturnValue returning) {
    try {
      var updated =
          client.updateItem(
              update ->
                  update
                      .tableName(name)
                      .key(key.attributes())
                      .updateExpression(change.update())
                      .conditionExpression(change.condition())
                      .expressionAttributeNames(change.names())
                      .expressionAttributeValues(change.values())
                      .returnValues(returning));
      return Optional.of(readable(updated.attributes()));
    } catch (ConditionalCheckFailedException e) {
      return Optional.empty();
    }
  }

  /** Pages are fetched as the stream is read. */
  public Stream<Item> query(Expression keys, Consumer<QueryRequest.Builder> options) {
    return client
        .queryPaginator(
            query ->
                query
                    .tableName(name)
                    .keyConditionExpression(keys.condition())
                    .expressionAttributeNames(keys.names())
                    .expressionAttributeValues(keys.values())
                    .applyMutation(options))
        .items()
        .stream()
        .map(this::readable);
  }

  public Stream<Item> scan() {
    return client.scanPaginator(scan -> scan.tableName(name).consistentRead(true)).items().stream()
        .map(this::readable);
  }

  /**
   * Reads the whole table in parts, side by side. The visitor is called from several threads.
   *
   * @param failed is given each item that cannot be read or visited, and throws to end the scan
   */
  public void scan(Consumer<Item> visitor, BiConsumer<Item, RuntimeException> failed) {
    SideBySide.forEach(
        IntStream.range(0, SEGMENTS).boxed().toList(),
        segment ->
            client
                .scanPaginator(
                    scan ->
                        scan.tableName(name)
                            .consistentRead(true)
                            .segment(segment)
                            .totalSegments(SEGMENTS))
                .items()
                .forEach(
                    item -> {
                      try {
                        visitor.accept(readable(item));
                      } catch (RuntimeException e) {
                        failed.accept(new Item(item), e);
                      }
                    }));
  }

  /** Reads up to a megabyte, from the start or from after a key, and keeps what passes a filter. */
  public Page<Item> scan(Expression filter, @Nullable Item after) {
    var page =
        client.scan(
            scan ->
                scan.tableName(name)
                    .consistentRead(true)
                    .exclusiveStartKey(after == null ? null : after.attributes())
                    .filterExpression(filter.condition())
                    .expressionAttributeNames(filter.names())
                    .expressionAttributeValues(filter.values()));
    return new Page<>(
        page.items().stream().map(this::readable).toList(),
        page.lastEvaluatedKey().isEmpty() ? null : new Item(page.lastEvaluatedKey()));
  }

  private Item readable(Map<String, AttributeValue> attributes) {
    return readable(new Item(attributes));
  }

  /** After a rollback, refusing a newer item is safer than rewriting it without what is new. */
  public Item readable(Item item) {
    if (item.number(FORMAT) > newestFormat) {
      throw new NewerFormatException(item.number(FORMAT));
    }
    return item;
  }
}
