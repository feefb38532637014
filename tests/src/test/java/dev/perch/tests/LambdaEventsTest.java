package dev.perch.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.amazonaws.services.lambda.runtime.events.APIGatewayV2HTTPEvent;
import com.amazonaws.services.lambda.runtime.events.APIGatewayV2HTTPResponse;
import com.amazonaws.services.lambda.runtime.events.ScheduledEvent;
import com.amazonaws.services.lambda.runtime.serialization.PojoSerializer;
import com.amazonaws.services.lambda.runtime.serialization.events.LambdaEventSerializers;
import com.amazonaws.services.lambda.runtime.serialization.factories.JacksonFactory;
import dev.perch.internal.cli.Rig;
import dev.perch.internal.core.signature.SigningSecret;
import dev.perch.internal.core.signature.StandardWebhooks;
import dev.perch.internal.local.LocalStack;
import dev.perch.internal.reconciler.ScheduledTask;
import dev.perch.internal.rig.Payloads;
import dev.perch.internal.template.Home;
import dev.perch.internal.template.LocalContext;
import dev.perch.receiver.ReceiverFunction;
import dev.perch.reconciler.ReconcilerFunction;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.joda.time.DateTime;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The functions against aws-lambda-java-events, through the serializers of Lambda's runtime. */
class LambdaEventsTest {
  private static final String BODY =
      Payloads.about("m", "sms.received").replace("Thanks", "Çağrı 🎉");

  @AutoClose private final Rig rig;

  LambdaEventsTest() throws IOException {
    rig = new Rig();
  }

  private static <T> PojoSerializer<T> serializer(Class<T> type) {
    return LambdaEventSerializers.isLambdaSupportedEvent(type.getName())
        ? LambdaEventSerializers.serializerFor(type, type.getClassLoader())
        : JacksonFactory.getInstance().getSerializer(type);
  }

  private static <T> String json(Class<T> type, T event) {
    ByteArrayOutputStream json = new ByteArrayOutputStream();
    serializer(type).toJson(event, json);
    return json.toString(UTF_8);
  }

  /** The sample request, with a body of the test's and a signature for the secret. */
  private APIGatewayV2HTTPEvent request(String secret) throws IOException {
    APIGatewayV2HTTPEvent request =
        serializer(APIGatewayV2HTTPEvent.class)
            .fromJson(Files.readString(Home.resolve("events/receiver.json")));
    request
        .getHeaders()
        .putAll(
            StandardWebhooks.SCHEME.sign(
                "a",
                rig.clock.instant(),
                BODY.getBytes(UTF_8),
                List.of(SigningSecret.parse(secret))));
    request.setBody(BODY);
    return request;
  }

  private APIGatewayV2HTTPResponse receive(APIGatewayV2HTTPEvent request) {
    ReceiverFunction receiver = new ReceiverFunction(rig.platformOf(LocalStack.RECEIVER));
    String response =
        new LocalContext(Duration.ofSeconds(10))
            .invoke(receiver, json(APIGatewayV2HTTPEvent.class, request));
    return serializer(APIGatewayV2HTTPResponse.class).fromJson(response);
  }

  private Map<String, Object> reconcile(String event) {
    return new ReconcilerFunction(rig.platformOf(LocalStack.RECONCILER))
        .handleRequest(
            serializer(ScheduledTask.class).fromJson(event),
            new LocalContext(Duration.ofMinutes(5)));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void the_receiver_stores_the_body_of_an_http_api_event(boolean base64) throws IOException {
    APIGatewayV2HTTPEvent request = request(Rig.SECRET);
    request.setIsBase64Encoded(base64);
    request.setBody(base64 ? Base64.getEncoder().encodeToString(BODY.getBytes(UTF_8)) : BODY);

    assertThat(receive(request))
        .isEqualTo(APIGatewayV2HTTPResponse.builder().withStatusCode(204).build());
    assertThat(rig.row("a").body().delivery().text()).isEqualTo(BODY);
  }

  @Test
  void the_receivers_refusal_is_an_http_api_response() throws IOException {
    assertThat(receive(request(SigningSecret.generate().reveal())))
        .isEqualTo(
            APIGatewayV2HTTPResponse.builder()
                .withStatusCode(401)
                .withHeaders(Map.of("content-type", "application/json"))
                .withBody("{\"error\":\"wrong_signature\"}")
                .build());
  }

  @ParameterizedTest
  @CsvSource({"sweep,woken", "check,complete"})
  void the_reconciler_takes_a_task_alone_or_as_a_scheduled_events_detail(String task, String result)
      throws IOException {
    ScheduledEvent whole =
        new ScheduledEvent()
            .withSource("aws.events")
            .withDetailType("Scheduled Event")
            .withTime(DateTime.parse("2026-11-03T09:00:00Z"))
            .withDetail(Map.of("task", task));

    assertThat(reconcile(Files.readString(Home.resolve("events/reconciler-" + task + ".json"))))
        .containsOnlyKeys(result);
    assertThat(reconcile(json(ScheduledEvent.class, whole))).containsOnlyKeys(result);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{}", "{\"task\":null}", "{\"task\":\"dust\"}", "{\"detail\":{}}"})
  void the_reconciler_names_its_tasks_to_an_event_with_neither(String event) {
    assertThatThrownBy(() -> reconcile(event))
        .hasMessage("the event's \"task\" must be \"sweep\" or \"check\"");
  }
}
