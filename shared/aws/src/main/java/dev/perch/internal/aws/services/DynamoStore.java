package dev.perch.internal.aws.services;

import dev.perch.internal.ports.Expression;
import dev.perch.internal.ports.Item;
import dev.perch.internal.ports.Page;
import dev.perch.internal.ports.Query;
import dev.perch.internal.ports.Store;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.KeysAndAttributes;
import software.amazon.awssdk.services.dynamodb.model.ReturnValue;

/** A table in DynamoDB. */
public record DynamoStore(DynamoDbClient client, String name) implements Store {
  @Override
  public Optional<Item> get(Item key) {
    var found =
        Failures.call(
            () ->
                client.getItem(
                    get -> get.tableName(name).key(Attributes.of(key)).consistentRead(true)));
    return found.hasItem() ? Optional.of(Attributes.item(found.item())) : Optional.empty();
  }

  @Override
  public Batch getAll(List<Item> keys) {
    var wanted =
        KeysAndAttributes.builder()
            .keys(keys.stream().map(Attributes::of).toList())
            .consistentRead(true)
            .build();
    var answer =
        Failures.call(() -> client.batchGetItem(get -> get.requestItems(Map.of(name, wanted))));
    KeysAndAttributes left = answer.unprocessedKeys().get(name);
    return new Batch(
        items(answer.responses().getOrDefault(name, List.of())),
        left == null ? List.of() : items(left.keys()));
  }

  @Override
  public boolean put(Item item, Expression condition) {
    Placeholders text = new Placeholders(condition);
    return ifItHolds(
            () ->
                client.putItem(
                    put ->
                        put.tableName(name)
                            .item(Attributes.of(item))
                            .conditionExpression(text.condition())
                            .expressionAttributeNames(text.names())
                            .expressionAttributeValues(text.values())))
        .isPresent();
  }

  @Override
  public boolean update(Item key, Expression change) {
    return update(key, change, ReturnValue.NONE).isPresent();
  }

  @Override
  public Optional<Item> updateAndGet(Item key, Expression change) {
    return update(key, change, ReturnValue.ALL_NEW);
  }

  private Optional<Item> update(Item key, Expression change, ReturnValue returning) {
    Placeholders text = new Placeholders(change);
    return ifItHolds(
            () ->
                client.updateItem(
                    update ->
                        update
                            .tableName(name)
                            .key(Attributes.of(key))
                            .updateExpression(text.update())
                            .conditionExpression(text.condition())
                            .expressionAttributeNames(text.names())
                            .expressionAttributeValues(text.values())
                            .returnValues(returning)))
        .map(updated -> Attributes.item(updated.attributes()));
  }

  @Override
  public void delete(Item key) {
    var unused =
        Failures.call(
            () -> client.deleteItem(delete -> delete.tableName(name).key(Attributes.of(key))));
  }

  @Override
  public Page<Item> query(Query query, @Nullable Item after) {
    Placeholders text = new Placeholders(query.keys());
    var page =
        Failures.call(
            () ->
                client.query(
                    ask ->
                        ask.tableName(name)
                            .indexName(query.index())
                            .consistentRead(query.index() == null)
                            .scanIndexForward(!query.isBackwards())
                            .limit(query.pageSize() == 0 ? null : query.pageSize())
                            .exclusiveStartKey(after == null ? null : Attributes.of(after))
                            .keyConditionExpression(text.condition())
                            .expressionAttributeNames(text.names())
                            .expressionAttributeValues(text.values())));
    return page(page.items(), page.lastEvaluatedKey());
  }

  @Override
  public Page<Item> scan(Expression filter, int segment, int segments, @Nullable Item after) {
    Placeholders text = new Placeholders(filter);
    var page =
        Failures.call(
            () ->
                client.scan(
                    scan ->
                        scan.tableName(name)
                            .consistentRead(true)
                            .segment(segments == 1 ? null : segment)
                            .totalSegments(segments == 1 ? null : segments)
                            .exclusiveStartKey(after == null ? null : Attributes.of(after))
                            .filterExpression(text.condition())
                            .expressionAttributeNames(text.names())
                            .expressionAttributeValues(text.values())));
    return page(page.items(), page.lastEvaluatedKey());
  }

  private static <T> Optional<T> ifItHolds(Supplier<T> write) {
    try {
      return Optional.of(write.get());
    } catch (ConditionalCheckFailedException e) {
      return Optional.empty();
    } catch (SdkException e) {
      throw Failures.of(e);
    }
  }

  private static Page<Item> page(
      List<Map<String, AttributeValue>> items, Map<String, AttributeValue> last) {
    return new Page<>(items(items), last.isEmpty() ? null : Attributes.item(last));
  }

  private static List<Item> items(List<Map<String, AttributeValue>> items) {
    return items.stream().map(Attributes::item).toList();
  }
}
