package dev.perch.tests;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perch.internal.core.Json;
import dev.perch.internal.template.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Tables as a release left them, in the directories {@code format-*}, which are never edited. */
final class StoredTables {
  private StoredTables() {}

  static void open(ServerRig rig, String fixture) throws IOException {
    DynamoDbClient dynamoDb = rig.local.endpoints().aws().dynamoDb();
    for (String table : List.of("InboxTable", "LedgerTable")) {
      for (String line :
          Files.readAllLines(
              Home.resolve("tests/src/test/resources/" + fixture + "/" + table + ".jsonl"))) {
        dynamoDb.putItem(
            put ->
                put.tableName(rig.stack.settings().text(table))
                    .item(item(Json.parse(line).orElseThrow())));
      }
    }
  }

  private static Map<String, AttributeValue> item(JsonNode json) {
    return json.properties().stream()
        .collect(toMap(Map.Entry::getKey, member -> value(member.getValue())));
  }

  private static AttributeValue value(JsonNode json) {
    var typed = json.properties().iterator().next();
    String text = Json.text(typed.getValue()).orElse("");
    return switch (typed.getKey()) {
      case "S" -> AttributeValue.fromS(text);
      case "N" -> AttributeValue.fromN(text);
      case "BOOL" -> AttributeValue.fromBool(Boolean.valueOf(text));
      case "B" -> AttributeValue.fromB(SdkBytes.fromByteArray(Base64.getDecoder().decode(text)));
      case "M" -> AttributeValue.fromM(item(typed.getValue()));
      default ->
          AttributeValue.fromL(
              Json.items(typed.getValue()).stream().map(StoredTables::value).toList());
    };
  }
}
