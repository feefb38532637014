package com.example.handlers;

import static java.util.Objects.requireNonNull;

import dev.perch.api.Event;
import dev.perch.api.Handler;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;

/**
 * An example: keeps a record of every opt-out, exactly once. It does nothing until the stack is
 * deployed with {@code EnableExampleHandler=true}, which creates its table.
 */
public final class OptOutLog implements Handler {
  /** For each kind of opt-out, the member of {@code data} that holds the address. */
  private static final Map<String, String> ADDRESS_MEMBER =
      Map.of(
          "email.unsubscribed", "recipient",
          "email.list_unsubscribed", "recipient",
          "email_suppression.created", "email",
          "sms_suppression.created", "destination",
          "whatsapp_suppression.created", "address",
          "preference.revoked", "handle");

  private final String table;
  private final @Nullable DynamoDbClient dynamoDb;

  public OptOutLog() {
    this(System.getenv().getOrDefault("OPT_OUT_TABLE", ""), DynamoDbClient::create);
  }

  public OptOutLog(String table, Supplier<DynamoDbClient> client) {
    this.table = table;
    dynamoDb = table.isEmpty() ? null : client.get();
  }

  @Override
  public String name() {
    return "opt-out-log";
  }

  @Override
  public boolean wants(String type) {
    return dynamoDb != null && ADDRESS_MEMBER.containsKey(type);
  }

  @Override
  public void handle(Event event) {
    String address = event.data(ADDRESS_MEMBER.getOrDefault(event.type(), "")).orElseThrow();
    PutItemRequest put =
        PutItemRequest.builder()
            .tableName(table)
            .item(
                Map.of(
                    "eventKey", AttributeValue.fromS(event.key()),
                    "address", AttributeValue.fromS(address),
                    "type", AttributeValue.fromS(event.type()),
                    "optedOutAt", AttributeValue.fromS(event.timestamp().toString()),
                    "recordedOnAttempt", AttributeValue.fromN(Integer.toString(event.attempt()))))
            // The key and the effect are one write, so a second run changes nothing.
            .conditionExpression("attribute_not_exists(eventKey)")
            .build();
    try {
      requireNonNull(dynamoDb).putItem(put);
    } catch (ConditionalCheckFailedException alreadyRecorded) {
      // An earlier attempt got this far before it crashed, or this is a redrive.
    }
  }
}
