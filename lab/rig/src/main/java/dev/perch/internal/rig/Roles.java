package dev.perch.internal.rig;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perch.internal.template.Deployed;
import dev.perch.internal.template.Template;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Checks AWS calls against the template's roles, as IAM would. */
public final class Roles {
  /** An action on a resource, for a function. */
  public record Grant(String function, String action, String resource) {}

  private static final String LOGICAL_ID =
      "secretsmanager:ResourceTag/aws:cloudformation:logical-id";

  private final Deployed stack;
  private final Set<Grant> used = ConcurrentHashMap.newKeySet();
  private final Set<String> leftBehind = ConcurrentHashMap.newKeySet();

  public Roles(Deployed stack) {
    this.stack = stack;
  }

  /**
   * Notes a call. The resource is named as the call names it, with {@code /index/NAME} after a
   * table's name for an index.
   */
  public void note(String function, String service, String operation, String resource) {
    String prefix = String.join(":", "arn:aws", service, Template.REGION, Template.ACCOUNT, "");
    String arn =
        switch (service) {
          case "dynamodb" -> prefix + "table/" + resource;
          case "sqs" ->
              resource
                  .replaceFirst("^https://sqs\\.([^.]+)\\.[^/]+/(\\d+)/", "arn:aws:sqs:$1:$2:")
                  .replaceFirst("^http.*/", prefix);
          case "events" -> arn(resource, prefix + "event-bus/%s");
          default -> arn(resource, prefix + "secret:%s-??????");
        };
    used.add(
        new Grant(
            function, service + ":" + operation.replace("SendMessageBatch", "SendMessage"), arn));
  }

  private static String arn(String nameOrArn, String format) {
    return nameOrArn.startsWith("arn:") ? nameOrArn : format.replace("%s", nameOrArn);
  }

  /** Stands for CloudFormation's tags on a person key that a rollback of this stack kept. */
  public void leftBehind(String personKeyArn) {
    leftBehind.add(personKeyArn);
  }

  public Set<Grant> used() {
    return Set.copyOf(used);
  }

  /**
   * What the roles allow the functions' own code. Lambda itself uses the log and poller statements.
   */
  public Set<Grant> granted() {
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
