package dev.perch.internal.local;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perch.internal.aws.Aws;
import dev.perch.internal.aws.destination.Destination;
import dev.perch.internal.config.Config;
import dev.perch.internal.core.signature.SigningSecret;
import dev.perch.internal.ports.Machine;
import dev.perch.internal.template.Template;
import java.time.Duration;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeDefinition;
import software.amazon.awssdk.services.dynamodb.model.BillingMode;
import software.amazon.awssdk.services.dynamodb.model.GlobalSecondaryIndex;
import software.amazon.awssdk.services.dynamodb.model.KeySchemaElement;
import software.amazon.awssdk.services.dynamodb.model.LocalSecondaryIndex;
import software.amazon.awssdk.services.dynamodb.model.Projection;
import software.amazon.awssdk.services.dynamodb.model.ResourceInUseException;
import software.amazon.awssdk.services.dynamodb.model.TableStatus;
import software.amazon.awssdk.services.secretsmanager.SecretsManagerClient;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/**
 * Creates the template's tables, queues and secrets on local servers, keeping tables that exist.
 */
final class Provisioner {
  private Provisioner() {}

  static void provision(Template template, Aws aws) {
    try (DynamoDbClient dynamoDb = aws.dynamoDb();
        SqsClient sqs = aws.sqs();
        SecretsManagerClient secrets = aws.secretsManager()) {
      for (String id : template.resources("AWS::DynamoDB::Table")) {
        table(dynamoDb, template.physicalName(id), template.properties(id));
      }
      for (String id : template.queues()) {
        template.created(id, queue(sqs, template.physicalName(id), template.properties(id)));
      }
      for (String id : template.resources("AWS::SecretsManager::Secret")) {
        String value =
            template.properties(id).has("GenerateSecretString")
                ? SigningSecret.generate().reveal()
                : template.properties(id).path("SecretString").textValue();
        template.created(
            id,
            secrets
                .createSecret(create -> create.name(template.physicalName(id)).secretString(value))
                .arn());
      }
    }
  }

  /** Makes a local queue for each one that a destination names, and returns their URLs. */
  static Map<String, String> queuesFor(Config config, Aws aws) {
    Map<String, String> urls = new LinkedHashMap<>();
    for (Destination destination : config.destinations()) {
      if (destination.target() instanceof Destination.Queue queue) {
        Map<QueueAttributeName, String> attributes =
            queue.isFifo() ? Map.of(QueueAttributeName.FIFO_QUEUE, "true") : Map.of();
        try (SqsClient sqs = aws.sqs()) {
          urls.put(
              destination.name(),
              sqs.createQueue(create -> create.queueName(queue.name()).attributes(attributes))
                  .queueUrl());
        }
      }
    }
    return urls;
  }

  private static void table(DynamoDbClient dynamoDb, String name, JsonNode table) {
    List<GlobalSecondaryIndex> indexes =
        table
            .path("GlobalSecondaryIndexes")
            .valueStream()
            .map(
                index ->
                    GlobalSecondaryIndex.builder()
                        .indexName(index.path("IndexName").asText())
                        .keySchema(keys(index))
                        .projection(projection(index))
                        .build())
            .toList();
    List<LocalSecondaryIndex> localIndexes =
        table
            .path("LocalSecondaryIndexes")
            .valueStream()
            .map(
                index ->
                    LocalSecondaryIndex.builder()
                        .indexName(index.path("IndexName").asText())
                        .keySchema(keys(index))
                        .projection(projection(index))
                        .build())
            .toList();
    List<AttributeDefinition> attributes =
        table
            .path("AttributeDefinitions")
            .valueStream()
            .map(
                a ->
                    AttributeDefinition.builder()
                        .attributeName(a.path("AttributeName").asText())
                        .attributeType(a.path("AttributeType").asText())
                        .build())
            .toList();
    try {
      dynamoDb.createTable(
          create ->
              create
                  .tableName(name)
                  .billingMode(BillingMode.PAY_PER_REQUEST)
                  .attributeDefinitions(attributes)
                  .keySchema(keys(table))
                  .globalSecondaryIndexes(indexes.isEmpty() ? null : indexes)
                  .localSecondaryIndexes(localIndexes.isEmpty() ? null : localIndexes));
    } catch (ResourceInUseException keptFromLastTime) {
      return;
    }
    // The SDK's waiter would sleep for 20 s between looks.
    while (dynamoDb.describeTable(describe -> describe.tableName(name)).table().tableStatus()
        != TableStatus.ACTIVE) {
      Machine.REAL.pause(Duration.ofMillis(5));
    }
  }

  private static Projection projection(JsonNode index) {
    List<String> included =
        index.at("/Projection/NonKeyAttributes").valueStream().map(JsonNode::asText).toList();
    return Projection.builder()
        .projectionType(index.at("/Projection/ProjectionType").asText())
        .nonKeyAttributes(included.isEmpty() ? null : included)
        .build();
  }

  private static List<KeySchemaElement> keys(JsonNode owner) {
    return owner
        .path("KeySchema")
        .valueStream()
        .map(
            key ->
                KeySchemaElement.builder()
                    .attributeName(key.path("AttributeName").asText())
                    .keyType(key.path("KeyType").asText())
                    .build())
        .toList();
  }

  private static String queue(SqsClient sqs, String name, JsonNode queue) {
    Map<QueueAttributeName, String> attributes = new EnumMap<>(QueueAttributeName.class);
    if (queue.has("VisibilityTimeout")) {
      attributes.put(
          QueueAttributeName.VISIBILITY_TIMEOUT, queue.path("VisibilityTimeout").asText());
    }
    if (queue.path("FifoQueue").asBoolean()) {
      attributes.put(QueueAttributeName.FIFO_QUEUE, "true");
      attributes.put(
          QueueAttributeName.CONTENT_BASED_DEDUPLICATION,
          queue.path("ContentBasedDeduplication").asText("false"));
    }
    if (queue.has("RedrivePolicy")) {
      attributes.put(QueueAttributeName.REDRIVE_POLICY, queue.path("RedrivePolicy").toString());
    }
    return sqs.createQueue(create -> create.queueName(name).attributes(attributes)).queueUrl();
  }
}
