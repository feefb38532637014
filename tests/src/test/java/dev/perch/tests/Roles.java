package dev.perch.tests;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perch.internal.core.Json;
import dev.perch.internal.local.LocalStack;
import dev.perch.internal.storm.Interceptor;
import java.io.IOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Checks AWS calls against the template's roles, as IAM would. */
final class Roles {
  /** An action on a resource, for a function. */
  record Grant(String function, String action, String resource) {}

  private static final String LOGICAL_ID =
      "secretsmanager:ResourceTag/aws:cloudformation:logical-id";

  private final LocalStack stack;
  private final Set<Grant> used = ConcurrentHashMap.newKeySet();
  private final Set<String> leftBehind = ConcurrentHashMap.newKeySet();

  Roles(LocalStack stack) {
    this.stack = stack;
  }

  void note(String function, Interceptor.Call call) throws IOException {
    JsonNode body = call.body();
    String prefix = "arn:aws:" + call.service() + ":us-east-1:000000000000:";
    String resource =
        switch (call.service()) {
          case "dynamodb" ->
              prefix
                  + "table/"
                  + Json.text(body, "TableName")
                      .orElseGet(
                          () ->
                              body.path("RequestItems")
                                  .propertyStream()
                                  .map(Map.Entry::getKey)
                                  .collect(joining(",")))
                  + Json.text(body, "IndexName").map(index -> "/index/" + index).orElse("");
          case "sqs" ->
              Json.text(body, "QueueUrl")
                  .orElseThrow()
                  .replaceFirst("^https://sqs\\.([^.]+)\\.[^/]+/(\\d+)/", "arn:aws:sqs:$1:$2:")
                  .replaceFirst("^http.*/", prefix);
          case "events" ->
              arn(
                  Json.text(body, "Name")
                      .or(() -> Json.text(Json.items(body, "Entries").get(0), "EventBusName"))
                      .orElseThrow(),
                  prefix + "event-bus/%s");
          default -> arn(Json.text(body, "SecretId").orElseThrow(), prefix + "secret:%s-??????");
        };
    String action = call.operation().replace("SendMessageBatch", "SendMessage");
    used.add(new Grant(function, call.service() + ":" + action, resource));
  }

  private static String arn(String nameOrArn, String format) {
    return nameOrArn.startsWith("arn:") ? nameOrArn : format.formatted(nameOrArn);
  }

  /** Stands for CloudFormation's tags on a person key that a rollback of this stack kept. */
  void leftBehind(String personKeyArn) {
    leftBehind.add(personKeyArn);
  }

  Set<Grant> used() {
    return Set.copyOf(used);
  }

  /**
   * What the roles allow the functions' own code. Lambda itself uses the log and poller statements.
   */
  Set<Grant> granted() {
    Set<Grant> grants = new HashSet<>();
    for (String function : stack.template().resources("AWS::Serverless::Function")) {
      String role =
          stack.template().properties(function).path("Role").asText().replaceFirst(".*-", "");
      for (JsonNode statement :
          stack.template().properties(role).at("/Policies/0/PolicyDocument/Statement")) {
        for (JsonNode action : statement.path("Action")) {
          if (!action.asText().startsWith("logs:")
              && !statement.path("Sid").asText().equals("ForLambdasPoller")) {
            resourcesOf(statement)
                .forEach(resource -> grants.add(new Grant(function, action.asText(), resource)));
          }
        }
      }
    }
    return grants;
  }

  /** The statements for after a rollback count only where there was one. */
  private Stream<String> resourcesOf(JsonNode statement) {
    if (statement.path("Sid").asText().endsWith("AfterARollback") && leftBehind.isEmpty()) {
      return Stream.empty();
    }
    if (statement.path("Condition").findValuesAsText(LOGICAL_ID).contains("PersonKey")) {
      return leftBehind.stream();
    }
    JsonNode resources = statement.path("Resource");
    return (resources.isArray() ? resources.valueStream() : Stream.of(resources))
        .map(JsonNode::asText);
  }
}
