package dev.perch.tests;

import static java.util.Comparator.comparing;
import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.handlers.OptOutLog;
import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.perch.internal.cli.Bookkeeper;
import dev.perch.internal.config.Config;
import dev.perch.internal.core.Json;
import dev.perch.internal.core.books.Question;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.engine.Settings;
import dev.perch.internal.engine.reader.ReadApi;
import dev.perch.internal.engine.reconciler.Questions;
import dev.perch.internal.local.LocalStack;
import dev.perch.internal.ports.Item;
import dev.perch.internal.rig.Payloads;
import dev.perch.internal.simulator.BirdSimulator;
import dev.perch.internal.simulator.OptOuts;
import dev.perch.internal.storm.Interceptor;
import dev.perch.internal.template.Deployed;
import dev.perch.internal.template.Home;
import dev.perch.internal.template.Loopback;
import dev.perch.internal.template.Template;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;

/** The template against the code, after a day on which every function has done everything. */
@TestInstance(Lifecycle.PER_CLASS)
class TemplateTest {
  /** What AWS publishes, itself or through the template's metric filter, with its dimensions. */
  private static final Set<List<String>> FROM_AWS =
      Set.of(
          List.of("AWS/ApiGateway", "5xx", "ApiId"),
          List.of("AWS/ApiGateway", "Latency", "ApiId"),
          List.of("Perch", "Throttled", "ApiId"),
          List.of("AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName"));

  @AutoClose private ServerRig rig;
  private Template template;

  @BeforeAll
  void doEverything() throws IOException {
    HttpServer downstream = Loopback.serve(exchange -> exchange.sendResponseHeaders(204, -1));
    String queue = "forwarded-" + UUID.randomUUID();
    Servers.shared().endpoints().aws().sqs().createQueue(create -> create.queueName(queue));
    String token = "token-" + UUID.randomUUID();
    var secrets = Servers.shared().endpoints().aws().secretsManager();
    secrets.createSecret(create -> create.name(token).secretString("a"));
    String key =
        secrets.createSecret(create -> create.name(token + "-AbC123").secretString("b")).arn();
    String destinations =
        """
        deadlines: {soon: {after: 1m, types: sms.accepted}}
        destinations:
          crm: {url: "%s", headers: {Authorization: {secret: %s}, X-Api-Key: {secret: "%s"}}}
          archive: {queue: "arn:aws:sqs:us-east-1:000000000000:%s.fifo"}
          bus: {eventBus: default}
          partner: {eventBus: "arn:aws:events:eu-west-1:123456789012:event-bus/orders"}
        """
            .formatted(Loopback.url(downstream), token, key, queue);
    rig =
        new ServerRig(
            Config.parse(destinations),
            "EnableExampleHandler=true",
            "ForwardUrl=" + Loopback.url(downstream),
            "ForwardQueueArn=arn:aws:sqs:us-east-1:000000000000:" + queue,
            "RetryFor=0",
            "EnableReadApi=true",
            "FailureAlarmPercent=10");
    template = rig.stack.template();
    rig.deployWith(
        new OptOutLog(
            template.environment(LocalStack.WORKER).get("OPT_OUT_TABLE"),
            rig.awsOf(Deployed.WORKER)::dynamoDb),
        new Bookkeeper());
    rig.witness.behave(event -> assertThat(event.messageId()).isNotEqualTo("dead"));
    BirdSimulator bird = rig.connectBird();
    rig.interceptRequests(
        LocalStack.WORKER,
        call ->
            call.operation().equals("DescribeEventBus")
                ? Interceptor.answer(400, "{\"__type\":\"ResourceNotFoundException\"}")
                : call.send());
    rig.deliver("no-bus", "sms.accepted");
    rig.drain();
    rig.stopInterceptingRequests();
    bird.optOuts().suppress("sms", "+15550100078", OptOuts.SENDERS.get(0), "keyword_stop");
    bird.runFor(Duration.ofMinutes(1));
    rig.drain();
    bird.inboundSms("+15550100078", "START");
    bird.runFor(Duration.ofMinutes(1));
    rig.drain();
    bird.drop(fact -> true);
    bird.inboundSms("+15550100077", "STOP");
    bird.runFor(Duration.ofMinutes(1));
    rig.perch("backfill", "--since", "1h");
    bird.sms("+15550100077");
    bird.optOuts().history("sms", 1);

    bird.forge(1);
    rig.deliver("p", "preference.revoked", "preference.revoked");
    rig.deliver("dead", "sms.accepted");
    rig.deliver("text", "sms.accepted", "sms.sent", "sms.delivered");
    rig.deliver("mail", "email.accepted", "email.processed", "email.delivered");
    rig.deliver("chat", "whatsapp.accepted", "whatsapp.sent", "whatsapp.delivered");
    rig.drain();
    Questions.of(rig.platform).pose("orders", "a", Subject.of("text"));
    rig.deliver("held", "sms.sent");
    rig.deliver("pair", "sms.sent", "sms.accepted");
    rig.post("big", Payloads.ofSize("big", Payloads.noise(410_000), 600_000));
    rig.post("junk", "junk");
    rig.post("junk", "junk");
    rig.post("ping", Payloads.sample("_test-ping"));
    rig.settle();
    bird.runFor(Duration.ofHours(2));
    rig.functions.check();
    rig.settle();
    ReadApi api = ReadApi.of(rig.platformOf("ReaderFunction"));
    Stream.of("to=%2B15550100077", "reference=a")
        .forEach(query -> api.answer("GET", "/api/messages", query));
    rig.clock.advance(Duration.ofHours(15));
    rig.functions.sweep();
    rig.deliver("pending", "sms.accepted");
    // The first check sends a probe behind the overdue event, and the second looks for it.
    for (int i = 0; i < 2; i++) {
      rig.clock.advance(Duration.ofHours(1));
      rig.functions.check();
    }
    downstream.stop(0);
  }

  @Test
  void each_role_allows_exactly_the_calls_that_its_function_makes() {
    assertThat(rig.sent.granted()).filteredOn(not(rig.sent.used()::contains)).isEmpty();
    assertThat(rig.sent.used()).filteredOn(not(rig.sent.granted()::contains)).isEmpty();
  }

  /** Tests in memory hold calls to the roles by these names. */
  @Test
  void a_call_on_a_port_is_named_as_the_sdk_sends_it() {
    assertThat(rig.roles.used()).hasSizeGreaterThan(25).isSubsetOf(rig.sent.used());
  }

  @Test
  void every_metric_that_an_alarm_or_the_dashboard_names_is_emitted_with_those_dimensions() {
    Set<List<String>> emitted = new HashSet<>();
    for (String text : rig.logs) {
      JsonNode line = Json.parse(text).orElseThrow();
      for (JsonNode directive : Json.items(line, "_aws", "CloudWatchMetrics")) {
        for (JsonNode dimensions : Json.items(directive, "Dimensions")) {
          List<String> names =
              Json.items(dimensions).stream().map(d -> Json.text(d).orElseThrow()).toList();
          assertThat(names).allMatch(name -> Json.word(line, name).isPresent());
          for (JsonNode metric : Json.items(directive, "Metrics")) {
            String name = Json.text(metric, "Name").orElseThrow();
            assertThat(Json.write(line.path(name))).matches("\\d+|\\[\\d+(,\\d+){0,99}]");
            emitted.add(
                List.of(
                    Json.text(directive, "Namespace").orElseThrow(),
                    name,
                    String.join(",", names),
                    names.stream()
                        .filter(each -> !each.equals("Handler"))
                        .map(each -> line.path(each).asText())
                        .collect(joining(","))));
          }
        }
      }
    }
    Set<List<String>> named = new HashSet<>();
    for (String alarm : template.resources("AWS::CloudWatch::Alarm")) {
      for (JsonNode metric : template.properties(alarm).findParents("MetricName")) {
        named.add(
            List.of(
                metric.path("Namespace").asText(),
                metric.path("MetricName").asText(),
                String.join(",", metric.path("Dimensions").findValuesAsText("Name")),
                metric
                    .path("Dimensions")
                    .valueStream()
                    .filter(dimension -> !dimension.path("Name").asText().equals("Handler"))
                    .map(dimension -> dimension.path("Value").asText())
                    .collect(joining(","))));
      }
    }
    for (JsonNode widget :
        Json.items(
            Json.parse(template.properties("Dashboard").path("DashboardBody").asText())
                .orElseThrow(),
            "widgets")) {
      Json.items(widget, "properties", "metrics")
          .forEach(metric -> named.add(joinedDimensions(Json.texts(metric))));
    }

    named.remove(List.<String>of());
    Pattern.compile(
            "SELECT \\w+\\((\\w+)\\) FROM SCHEMA\\((\\w+), \\W+Handler\\W+, Stack\\) WHERE Stack = '([^']+)' GROUP BY \\W+Handler")
        .matcher(
            Stream.concat(
                    template.resources("AWS::CloudWatch::Alarm").stream(), Stream.of("Dashboard"))
                .map(id -> template.properties(id).toString())
                .collect(joining()))
        .results()
        .forEach(
            query ->
                named.add(
                    List.of(query.group(2), query.group(1), "Stack,Handler", query.group(3))));

    assertThat(named.stream().filter(metric -> !FROM_AWS.contains(metric.subList(0, 3))))
        .containsExactlyInAnyOrderElementsOf(emitted);
  }

  @Test
  void every_alarm_and_its_recovery_reach_the_topic_and_name_a_section_of_the_runbook()
      throws IOException {
    List<String> runbook = Files.readAllLines(Home.resolve("docs/reference/runbook.md"));

    assertThat(template.resources("AWS::CloudWatch::Alarm"))
        .hasSizeGreaterThan(15)
        .map(template::properties)
        .allSatisfy(
            alarm -> {
              assertThat(
                      Stream.of("/AlarmActions/0", "/OKActions/0")
                          .map(action -> alarm.at(action).asText()))
                  .containsOnly(template.outputs().get("AlarmTopicArn"));
              assertThat(
                      alarm
                          .path("AlarmDescription")
                          .asText()
                          .replaceFirst(".*See \"(.+)\" in Perch's runbook.", "## $1"))
                  .isIn(runbook);
            });
  }

  @Test
  void one_webhook_id_can_be_followed_through_all_three_functions() {
    assertThat(
            rig.logs.stream()
                .map(line -> Json.parse(line).orElseThrow())
                .filter(line -> Json.text(line, "webhookId").equals(Optional.of("held/sms.sent"))))
        .map(line -> Json.text(line, "event").orElseThrow())
        .containsExactly("stored", "held", "woken", "handled");
  }

  @Test
  void finished_items_expire_in_epoch_seconds_under_the_templates_name_and_unfinished_ones_never() {
    Function<String, Stream<Item>> items =
        table -> rig.deployment.platform().table(template.outputs().get(table)).scan();
    Function<String, String> ttl =
        table -> template.properties(table).at("/TimeToLiveSpecification/AttributeName").asText();
    Function<Item, Long> inboxDays =
        item ->
            Math.round(
                (item.number(ttl.apply("InboxTable")) - rig.clock.instant().getEpochSecond())
                    / 86_400.0);

    Map<String, Set<Long>> days =
        items
            .apply("InboxTable")
            .filter(item -> !Question.is(item.text("id")))
            .collect(
                groupingBy(
                    item -> item.text("status"),
                    Collectors.mapping(
                        item -> item.flag(ttl.apply("InboxTable")) ? inboxDays.apply(item) : -1,
                        toSet())));
    assertThat(days)
        .isEqualTo(
            Map.of(
                "done",
                Set.of(29L),
                "test",
                Set.of(29L),
                "new",
                Set.of(-1L),
                "dead",
                Set.of(-1L),
                "unreadable",
                Set.of(-1L)));
    items
        .apply("LedgerTable")
        .filter(item -> item.text("pk").startsWith("m#"))
        .collect(groupingBy(item -> item.text("pk")))
        .forEach(
            (message, all) -> {
              List<Long> expiries =
                  all.stream()
                      .sorted(comparing(item -> item.text("sk")))
                      .map(item -> item.number(ttl.apply("LedgerTable")))
                      .toList();
              assertThat(
                      Duration.between(rig.clock.instant(), Instant.ofEpochSecond(expiries.get(0)))
                          .toDays())
                  .isBetween(399L, 400L);
              assertThat(expiries.get(expiries.size() - 1))
                  .as("the head's")
                  .isEqualTo(Collections.max(expiries));
            });
  }

  @Test
  void handler_classes_exist_and_every_variable_is_a_known_setting() throws Exception {
    Set<String> known =
        Stream.of(
                template.parameters().keySet(),
                template.outputs().keySet(),
                Set.of("StackName", "LayerFile", "Secrets"))
            .flatMap(Set::stream)
            .map(Settings::variableFor)
            .collect(toSet());
    for (String function : template.resources("AWS::Serverless::Function")) {
      JsonNode properties = template.properties(function);
      assertThat(Class.forName(properties.path("Handler").asText()).getConstructor().getName())
          .endsWith(function);
      assertThat(properties.at("/SnapStart/ApplyOn").asText() + properties.path("Architectures"))
          .isEqualTo("PublishedVersions[\"arm64\"]");
      assertThat(
              template.environment(function).keySet().stream()
                  .filter(name -> name.startsWith("PERCH_")))
          .isSubsetOf(known);
    }
  }

  @Test
  void the_workers_settings_and_the_time_outs_agree() {
    JsonNode worker = template.properties(LocalStack.WORKER);
    int timeout = worker.path("Timeout").asInt();

    assertThat(worker.at("/Events/WakeUps/Properties/FunctionResponseTypes/0").asText())
        .isEqualTo("ReportBatchItemFailures");
    assertThat(worker.at("/Events/WakeUps/Properties/ScalingConfig/MaximumConcurrency").asInt())
        .isEqualTo(50);
    assertThat(worker.path("RecursiveLoop").asText()).isEqualTo("Allow");
    assertThat(template.properties("WakeQueue").path("VisibilityTimeout").asInt())
        .isGreaterThanOrEqualTo(6 * timeout);
    assertThatThrownBy(() -> new ServerRig("HandlerTimeout=" + (timeout - 3) + "s"))
        .hasMessageContaining("HandlerTimeout cannot be");
    assertThatThrownBy(() -> new ServerRig("InboxRetentionDays=6"))
        .hasMessageContaining("4.4 days");
    assertThat(template.properties(LocalStack.RECEIVER).path("Timeout").asInt())
        .as("Bird's time-out")
        .isLessThan(15);
    assertThat(template.properties(LocalStack.RECONCILER).path("Timeout").asInt())
        .as("the check's interval")
        .isLessThan(900);
  }

  /** A dashboard's metric has its names and values in turn. */
  private static List<String> joinedDimensions(List<String> metric) {
    return metric.size() < 6
        ? metric
        : List.of(
            metric.get(0),
            metric.get(1),
            metric.get(2) + "," + metric.get(4),
            metric.get(3) + "," + metric.get(5));
  }
}
