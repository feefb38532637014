package dev.perch.tests;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perch.internal.local.LocalStack;
import dev.perch.internal.template.Home;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What only SAM and CloudFormation act on, and so can be checked only in the template's text. */
class DeployingTest {
  private final JsonNode template = TemplateSource.read(Home.resolve("template.yaml"));
  private final JsonNode parameters = template.path("Parameters");
  private final JsonNode resources = template.path("Resources");

  DeployingTest() throws IOException {}

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SubscribedTypes|sms.*,email.*|sms.*,
          SubscribedTypes|' SMS.*, email.bounced '|'sms.*,email.bounced, '
          RecoverInbound|sms, Email|sms,
          """)
  void a_list_that_sam_has_cut_at_a_space_is_refused_with_the_cause(
      String name, String whole, String cut) {
    String pattern = parameters.path(name).path("AllowedPattern").asText();

    assertThat(whole).matches(pattern);
    assertThat(cut).doesNotMatch(pattern);
    assertThat(parameters.path(name).path("ConstraintDescription").asText())
        .contains("cut it at a space");
  }

  @Test
  void every_constraint_is_explained() {
    assertThat(parameters)
        .filteredOn(
            rules ->
                Stream.of("AllowedPattern", "AllowedValues", "MinValue", "MaxValue")
                    .anyMatch(rules::has))
        .isNotEmpty()
        .allMatch(rules -> rules.path("ConstraintDescription").asText().startsWith("must be "));
  }

  /** SAM's hash of a function sees only the values that the first transform has put into it. */
  @ParameterizedTest
  @ValueSource(strings = {LocalStack.RECEIVER, LocalStack.WORKER, LocalStack.RECONCILER})
  void every_parameter_that_shapes_a_function_publishes_a_new_version_of_it(String name) {
    JsonNode function = resources.path(name).path("Properties");

    assertThat(template.path("Transform"))
        .map(JsonNode::asText)
        .containsExactly("AWS::LanguageExtensions", "AWS::Serverless-2016-10-31");
    assertThat(function.path("AutoPublishAliasAllProperties").asBoolean()).isTrue();
    assertThat(parametersIn(template.path("Globals"))).isEmpty();
    assertThat(parametersIn(function))
        .contains("InboxRetentionDays")
        .containsAll(
            words(function)
                .flatMap(word -> parametersIn(template.path("Conditions").path(word)).stream())
                .toList());
  }

  @Test
  void a_rollback_keeps_the_functions_logs_and_no_policy_is_one_that_the_first_transform_refuses() {
    assertThat(Stream.of("FunctionLogs", "InboxTable", "LedgerTable", "OptOutTable"))
        .allMatch(id -> resources.path(id).path("DeletionPolicy").asText().equals("Retain"));
    assertThat(resources.findValuesAsText("DeletionPolicy")).containsOnly("Retain", "Delete");
  }

  /** A rollback tries to delete only what is not retained, so the protection cannot block one. */
  @Test
  void every_table_is_protected_from_deletion_and_retained() {
    assertThat(resources)
        .filteredOn(resource -> resource.path("Type").asText().equals("AWS::DynamoDB::Table"))
        .hasSize(3)
        .allMatch(table -> table.at("/Properties/DeletionProtectionEnabled").asBoolean())
        .allMatch(table -> table.path("DeletionPolicy").asText().equals("Retain"))
        .allMatch(table -> table.path("UpdateReplacePolicy").asText().equals("Retain"));
  }

  @Test
  void nothing_that_a_rollback_keeps_has_a_name_that_the_next_try_would_need() {
    assertThat(resources)
        .filteredOn(
            resource ->
                Stream.of("DeletionPolicy", "UpdateReplacePolicy")
                    .anyMatch(policy -> resource.path(policy).asText().equals("Retain")))
        .isNotEmpty()
        .flatMap(resource -> resource.path("Properties").propertyStream().toList())
        .noneMatch(property -> property.getKey().endsWith("Name"));
  }

  @Test
  void a_wake_up_waits_for_a_paused_worker_as_long_as_sqs_allows() {
    assertThat(resources.at("/WakeQueue/Properties/MessageRetentionPeriod").asLong())
        .isEqualTo(Duration.ofDays(14).toSeconds());
  }

  @Test
  void a_new_alarm_waits_for_data_and_a_reconciler_that_falls_silent_is_reported() {
    assertThat(resources.findValuesAsText("TreatMissingData")).doesNotContain("breaching");
    assertThat(resources.at("/NoCompleteCheckAlarm/Properties/TreatMissingData").asText())
        .isEqualTo("missing");
    assertThat(words(resources.at("/NoCompleteCheckAlarm/Properties/InsufficientDataActions")))
        .containsExactly("AlarmTopic");
  }

  @Test
  void only_a_change_of_worker_concurrency_touches_the_mapping_that_pause_disables() {
    JsonNode mapping = resources.at("/WorkerFunction/Properties/Events/WakeUps/Properties");

    assertThat(mapping.has("Enabled")).isFalse();
    assertThat(parametersIn(mapping)).containsExactly("WorkerConcurrency");
  }

  @Test
  void the_public_route_is_throttled_at_what_new_tables_take() {
    JsonNode route = resources.at("/Api/Properties/DefaultRouteSettings");
    int inboxWritesPerEvent = 2;

    assertThat(route.path("ThrottlingRateLimit").asText()).isEqualTo("RequestsPerSecond");
    assertThat(route.path("ThrottlingBurstLimit").asInt())
        .as("left out, it refuses everything")
        .isPositive();
    assertThat(parameters.at("/RequestsPerSecond/Default").asInt() * inboxWritesPerEvent)
        .isEqualTo(parameters.at("/WarmWriteUnits/Default").asInt());
  }

  private Set<String> parametersIn(JsonNode node) {
    return words(node).filter(parameters::has).collect(toSet());
  }

  private static Stream<String> words(JsonNode node) {
    return node.isContainerNode()
        ? node.valueStream().flatMap(DeployingTest::words)
        : Stream.of(node.asText().split("\\W+", -1));
  }
}
