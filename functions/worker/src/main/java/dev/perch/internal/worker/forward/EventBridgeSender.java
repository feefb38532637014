package dev.perch.internal.worker.forward;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.perch.api.DoNotRetryException;
import dev.perch.api.Event;
import dev.perch.internal.core.Keys;
import dev.perch.internal.core.handover.ForwardedJson;
import java.io.IOException;
import software.amazon.awssdk.services.eventbridge.EventBridgeClient;
import software.amazon.awssdk.services.eventbridge.model.PutEventsRequestEntry;
import software.amazon.awssdk.services.eventbridge.model.PutEventsResponse;

/** Puts each event on a bus, with its type as the {@code detail-type}. */
record EventBridgeSender(EventBridgeClient events, String bus, BusCheck check) implements Sender {
  private static final String SOURCE = "perch";
  private static final int LONGEST_DETAIL_TYPE = 128;
  private static final int ENTRY_LIMIT = 1024 * 1024;
  private static final int SIZE_OF_A_TIME = 14;

  @Override
  public void send(Event event) throws IOException, DoNotRetryException {
    String type =
        event.type().length() <= LONGEST_DETAIL_TYPE
            ? event.type()
            : "hash:" + Keys.hash(event.type());
    String detail = ForwardedJson.of(event);
    int size = SIZE_OF_A_TIME + (SOURCE + type + detail).getBytes(UTF_8).length;
    if (size >= ENTRY_LIMIT) {
      throw new DoNotRetryException(
          "the entry has " + size + " bytes, and EventBridge takes less than 1 MiB");
    }
    check.require();
    PutEventsRequestEntry entry =
        PutEventsRequestEntry.builder()
            .eventBusName(bus)
            .source(SOURCE)
            .detailType(type)
            .time(event.timestamp())
            .detail(detail)
            .build();
    PutEventsResponse reply = events.putEvents(put -> put.entries(entry));
    // A refused entry comes back inside a 200. Its message is left out, as it may quote the detail.
    String code = reply.entries().get(0).errorCode();
    if (code == null) {
      return;
    }
    String failure = "EventBridge refused the entry with " + code;
    // Any other cause, a missing permission included, can be mended while the event is retried.
    if (code.equals("MalformedDetail")) {
      throw new DoNotRetryException(failure);
    }
    throw new IOException(failure);
  }
}
