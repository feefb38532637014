package dev.perch.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.amazonaws.services.lambda.runtime.events.SQSEvent;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.sun.net.httpserver.HttpServer;
import dev.perch.internal.aws.Aws;
import dev.perch.internal.aws.services.AwsServices;
import dev.perch.internal.engine.table.Table;
import dev.perch.internal.local.LocalStack;
import dev.perch.internal.operations.AwsAdvice;
import dev.perch.internal.operations.Deployment;
import dev.perch.internal.operations.Health;
import dev.perch.internal.ports.ServiceException;
import dev.perch.internal.providers.bird.Bird;
import dev.perch.internal.storm.Interceptor;
import dev.perch.internal.template.Endpoints;
import dev.perch.internal.template.Loopback;
import dev.perch.internal.template.Template;
import dev.perch.receiver.ReceiverFunction;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A stack that has just been deployed, in an account that may be as new. */
@TestInstance(Lifecycle.PER_CLASS)
class NewStackTest {
  @AutoClose private final ServerRig rig = new ServerRig();
  private final Template template = rig.stack.template();
  private final Aws aws = rig.local.endpoints().aws();

  NewStackTest() throws IOException {}

  @Test
  void no_alarm_has_cause_to_fire_before_it_is_connected() throws IOException {
    try (ServerRig idle = new ServerRig()) {
      idle.deployment.signingSecret(Bird.USUAL).write("");
      for (int i = 0; i < 2; i++) {
        idle.functions.sweep();
        idle.clock.advance(Duration.ofHours(2));
        idle.functions.check();
      }
      idle.functions.sweep();

      assertThat(idle.metric("CheckAge")).hasSize(3);
      assertThat(template.resources("AWS::CloudWatch::Alarm"))
          .map(template::properties)
          .allSatisfy(
              alarm ->
                  assertThat(
                          alarm.findValuesAsText("MetricName").stream()
                              .flatMap(name -> idle.metric(name).stream()))
                      .allMatch(value -> value <= alarm.path("Threshold").asInt()));
    }
  }

  @Test
  void a_daily_invocation_keeps_each_snapshot_active_and_counts_as_nothing() throws IOException {
    JsonNode ofReceiver =
        template.properties(LocalStack.RECEIVER).at("/Events/KeepActive/Properties");
    JsonNode ofWorker = template.properties(LocalStack.WORKER).at("/Events/KeepActive/Properties");
    rig.logs.clear();

    rig.stack
        .contextOf(LocalStack.RECEIVER)
        .invoke(
            new ReceiverFunction(rig.platformOf(LocalStack.RECEIVER)),
            ofReceiver.path("Input").asText());
    SQSEvent batch =
        JsonMapper.builder()
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES)
            .build()
            .readValue(ofWorker.path("Input").asText(), SQSEvent.class);

    assertThat(rig.functions.work(batch).getBatchItemFailures()).isEmpty();
    assertThat(rig.logs).isEmpty();
    assertThat(List.of(ofReceiver, ofWorker))
        .map(schedule -> schedule.path("Schedule").asText())
        .containsOnly("rate(1 day)");
  }

  @ParameterizedTest
  @CsvSource({"10,WorkerConcurrency=5", "98,WorkerConcurrency=49"})
  void status_names_a_concurrency_quota_that_the_workers_can_use_up(int quota, String remedy) {
    assertThat(attentionWhenLambdaAnswers(200, quotaOf(quota)))
        .singleElement()
        .asString()
        .contains("runs " + quota, "50 workers can starve the receiver", remedy, "Service Quotas");
  }

  @ParameterizedTest
  @CsvSource({
    "Other,5,runs an older Perch",
    "StoredFormat,4,runs an older Perch",
    "StoredFormat,6,runs a newer Perch"
  })
  void a_command_refuses_a_stack_of_another_stored_format(
      String output, int format, String advice) {

    assertThat(Deployment.describe(aws, rig.stack.name()).number("StoredFormat"))
        .isEqualTo(Table.CURRENT_FORMAT);
    String answer =
        """
        <DescribeStacksResponse><DescribeStacksResult><Stacks><member><Outputs>
        <member><OutputKey>InboxTable</OutputKey><OutputValue>inbox</OutputValue></member>
        <member><OutputKey>%s</OutputKey><OutputValue>%d</OutputValue></member>
        </Outputs></member></Stacks></DescribeStacksResult></DescribeStacksResponse>
        """
            .formatted(output, format);
    HttpServer server =
        Loopback.serve(exchange -> Loopback.respond(exchange, 200, "text/xml", answer));
    try {
      Aws other =
          Aws.to(
              aws.target()
                  .andThen((service, builder) -> builder.endpointOverride(Loopback.url(server))));
      assertThatThrownBy(() -> Deployment.describe(other, "theirs")).hasMessageContaining(advice);
    } finally {
      server.stop(0);
    }
  }

  @Test
  void status_is_content_with_an_ample_quota_or_one_that_it_may_not_read() {
    assertThat(attentionWhenLambdaAnswers(200, quotaOf(100))).isEmpty();
    assertThat(attentionWhenLambdaAnswers(403, "{\"__type\":\"AccessDeniedException\"}")).isEmpty();
  }

  @Test
  void a_table_that_does_not_answer_is_named_as_a_time_out() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
      Endpoints real = rig.local.endpoints();
      Aws impatient =
          new Endpoints(
                  Loopback.url(silent.getLocalPort()),
                  real.sqs(),
                  real.secretsManager(),
                  real.control())
              .aws()
              .givingUpAfter(1, Duration.ofMillis(100));

      assertThat(adviceWith(impatient))
          .contains("DynamoDb timed out: GetItem", "100 ms", "network")
          .doesNotContain("credentials");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "400,AccessDeniedException,Check your credentials",
    "400,ThrottlingException,failing or throttling",
    "500,InternalServerError,failing or throttling"
  })
  void only_a_refusal_is_blamed_on_credentials(int status, String type, String advice) {
    Interceptor answering = call -> Interceptor.answer(status, "{\"__type\":\"" + type + "\"}");

    assertThat(adviceWith(aws.through(answering::wrap).givingUpAfter(1, aws.timeout())))
        .contains(advice);
  }

  @Test
  void a_first_deployment_that_failed_is_explained_with_its_logs_and_what_it_left() {
    String stack =
        """
        <DescribeStacksResponse><DescribeStacksResult><Stacks><member>
        <StackName>perch</StackName><StackStatus>ROLLBACK_COMPLETE</StackStatus>
        </member></Stacks></DescribeStacksResult></DescribeStacksResponse>""";
    String newestFirst =
        "<DescribeStackEventsResponse><DescribeStackEventsResult><StackEvents>"
            + stackEvent(5, "FunctionLogs", "Logs::LogGroup", "DELETE_SKIPPED", "")
            + stackEvent(4, "InboxTable", "DynamoDB::Table", "DELETE_SKIPPED", "")
            + stackEvent(
                3,
                "Dashboard",
                "CloudWatch::Dashboard",
                "CREATE_FAILED",
                "Resource creation cancelled")
            + stackEvent(
                2,
                "WorkerFunctionVersion1",
                "Lambda::Version",
                "CREATE_FAILED",
                "An error occurred during function initialization")
            + stackEvent(1, "FunctionLogs", "Logs::LogGroup", "CREATE_COMPLETE", "")
            + "</StackEvents></DescribeStackEventsResult></DescribeStackEventsResponse>";
    Interceptor cloudFormation =
        call ->
            Interceptor.answer(
                200, call.text().contains("DescribeStackEvents") ? newestFirst : stack);

    assertThatThrownBy(() -> Deployment.describe(aws.through(cloudFormation::wrap), "perch"))
        .hasMessageContainingAll(
            "WorkerFunctionVersion1 failed first: \"An error occurred during function initialization",
            "log group perch-FunctionLogs",
            "sam delete",
            "no stack will use: perch-InboxTable.")
        .hasMessageNotContaining("cancelled");
  }

  private static String stackEvent(
      int second, String id, String type, String status, String reason) {
    return """
        <member><Timestamp>2026-11-03T09:00:0%sZ</Timestamp><LogicalResourceId>%s</LogicalResourceId>
        <PhysicalResourceId>perch-%s</PhysicalResourceId><ResourceType>AWS::%s</ResourceType>
        <ResourceStatus>%s</ResourceStatus><ResourceStatusReason>%s</ResourceStatusReason></member>"""
        .formatted(second, id, id, type, status, reason);
  }

  private static String quotaOf(int unreserved) {
    return "{\"AccountLimit\":{\"UnreservedConcurrentExecutions\":" + unreserved + "}}";
  }

  private List<String> attentionWhenLambdaAnswers(int status, String settings) {
    Interceptor lambda =
        call ->
            call.request().httpRequest().encodedPath().contains("account-settings")
                ? Interceptor.answer(status, settings)
                : call.send();
    return Health.of(deploymentOn(aws.through(lambda::wrap))).attention();
  }

  private String adviceWith(Aws failing) {
    return AwsAdvice.on(
        catchThrowableOfType(ServiceException.class, () -> deploymentOn(failing).progress("bird")));
  }

  private Deployment deploymentOn(Aws other) {
    return Deployment.of(rig.deployment.platform().with(new AwsServices(other)), other);
  }
}
