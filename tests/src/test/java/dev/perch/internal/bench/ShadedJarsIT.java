package dev.perch.internal.bench;

import static dev.perch.internal.local.LocalStack.RECEIVER;
import static dev.perch.internal.local.LocalStack.RECONCILER;
import static dev.perch.internal.local.LocalStack.WORKER;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perch.internal.bench.Sandbox.Start;
import dev.perch.internal.config.Config;
import dev.perch.internal.core.Json;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.core.signature.SigningSecret;
import dev.perch.internal.simulator.BirdSimulator;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The jars and handlers that the template names, under Lambda's runtime interface client. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "Lambda's runtime has native code for Linux only")
class ShadedJarsIT {
  private static Testbed testbed;
  private Installation site;

  @BeforeAll
  static void startServers() throws IOException {
    testbed = new Testbed();
  }

  @AfterAll
  static void stopServers() throws IOException {
    testbed.close();
  }

  @BeforeEach
  void install() throws IOException {
    site = testbed.install(Map.of());
  }

  @AfterEach
  void uninstall() {
    site.close();
  }

  @ParameterizedTest
  @EnumSource
  void the_receiver_stores_its_sample_and_the_worker_finishes_it(Start start) throws IOException {
    try (Sandbox receiver = ready(RECEIVER, start);
        Sandbox worker = ready(WORKER, start)) {
      assertThat(status(receiver, site.sampleDelivery())).isEqualTo(204);
      assertThat(site.inbox().scan().map(Row::status)).containsExactly(Status.NEW);

      JsonNode answer = worker.invoke(site.samples().text("worker")).body();

      assertThat(Json.write(answer)).isEqualTo("{\"batchItemFailures\":[]}");
      assertThat(site.inbox().scan().map(Row::status)).containsExactly(Status.DONE);
    }
  }

  @ParameterizedTest
  @EnumSource
  void the_reconciler_sweeps_and_rebuilds_missed_events(Start start) throws IOException {
    try (BirdSimulator bird = MissedTraffic.connect(site, 5);
        Sandbox reconciler = ready(RECONCILER, start)) {
      JsonNode swept = reconciler.invoke(site.samples().text("reconciler-sweep")).body();
      JsonNode checked = reconciler.invoke(site.samples().text("reconciler-check")).body();

      assertThat(Json.text(swept, "woken")).contains("0");
      assertThat(Json.isTrue(checked, "complete")).as("after %s", bird.requests()).isTrue();
      assertThat(site.inbox().scan()).hasSizeGreaterThanOrEqualTo(5);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {RECEIVER, WORKER, RECONCILER})
  void priming_stores_nothing_and_sends_one_wake_up(String function) throws IOException {
    try (Sandbox sandbox = site.restored(function)) {
      assertThat(sandbox.log()).contains("{\"event\":\"primed\"}");
      assertThat(site.inbox().scan()).isEmpty();
      assertThat(site.operator().ledgerTable().scan()).isEmpty();
      assertThat(site.operator().queue().depth()).isEqualTo(1);
    }
  }

  @Test
  void a_secret_rotated_after_the_snapshot_is_the_one_that_works() throws IOException {
    String signedWithTheOld = site.sampleDelivery();
    try (Sandbox receiver = site.start(RECEIVER, Start.SNAP_START)) {
      receiver.restore(site::rotateSecret);

      assertThat(status(receiver, signedWithTheOld)).isEqualTo(401);
      assertThat(status(receiver, site.sampleDelivery())).isEqualTo(204);
    }
  }

  @Test
  void credentials_are_fetched_anew_after_a_restore_and_only_once() throws IOException {
    try (Sandbox receiver = site.start(RECEIVER, Start.SNAP_START)) {
      receiver.restore(() -> assertThat(receiver.credentialFetches()).isEqualTo(1));
      receiver.acknowledge(site.sampleDelivery());

      assertThat(receiver.credentialFetches()).isEqualTo(2);
    }
  }

  /** Its jar is minimised, and these paths load classes that a plain delivery does not. */
  @Test
  void the_receiver_keeps_the_classes_for_duplicates_and_failures() throws IOException {
    try (Sandbox receiver = ready(RECEIVER, Start.ON_DEMAND)) {
      receiver.acknowledge(site.sampleDelivery());
      assertThat(status(receiver, site.sampleDelivery())).isEqualTo(204);

      var aws = site.stack().endpoints().aws();
      aws.sqs().deleteQueue(queue -> queue.queueUrl(site.stack().settings().text("QueueUrl")));
      assertThat(status(receiver, site.sampleDelivery())).isEqualTo(204);

      aws.dynamoDb()
          .deleteTable(table -> table.tableName(site.stack().settings().text("InboxTable")));
      assertThat(status(receiver, site.sampleDelivery())).isEqualTo(503);
      assertThat(String.join("\n", receiver.log())).contains("duplicate", "wake_failed");
    }
  }

  @Test
  void the_receiver_primes_with_presets_and_keeps_the_classes_for_batches_and_opt_outs()
      throws IOException {
    String presets =
        Stream.of("adyen", "meta", "sendgrid", "slack", "stripe", "twilio")
            .map(name -> "%s: {preset: %1$s}".formatted(name))
            .collect(joining(", "));
    try (Installation all =
            testbed.install(Map.of(), Config.parse("providers: {" + presets + "}"));
        Sandbox receiver = all.restored(RECEIVER)) {
      receiver.acknowledge(all.delivery(all.samples().text("bird/preference.revoked")));

      assertThat(receiver.log()).contains("{\"event\":\"primed\"}");
      assertThat(all.operator().ledgerTable().scan()).isNotEmpty();
    }
    try (Installation bank = testbed.install(Map.of(), BatchAnswers.BANK)) {
      SigningSecret secret = BatchAnswers.connect(bank);
      try (Sandbox receiver = bank.start(RECEIVER, Start.ON_DEMAND)) {
        for (int members : List.of(1, 2)) {
          String delivery = BatchAnswers.delivery(members, secret);
          receiver.acknowledge(delivery);
          receiver.acknowledge(delivery);
        }
      }
      assertThat(bank.inbox().scan().map(Row::type))
          .containsExactlyInAnyOrder("payments.confirmed", "perch.batch");
    }
  }

  @Test
  void the_receivers_jar_is_at_most_ten_megabytes() throws IOException {
    assertThat(site.code(RECEIVER).megabytes()).isLessThanOrEqualTo(10);
  }

  private Sandbox ready(String function, Start start) throws IOException {
    return start == Start.SNAP_START ? site.restored(function) : site.start(function, start);
  }

  private static int status(Sandbox receiver, String delivery) {
    return Json.count(receiver.invoke(delivery).body(), "statusCode");
  }
}
