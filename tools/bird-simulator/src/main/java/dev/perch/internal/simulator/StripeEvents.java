package dev.perch.internal.simulator;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes one story's objects and events, as Stripe does. */
record StripeWriter(Supplier<String> ids, String account, boolean isLive) {
  static final String API_VERSION = "2025-12-15.clover";

  String id(String prefix) {
    return prefix + "_" + ids.get();
  }

  ObjectNode object(String kind, String id, Instant created) {
    return Json.object()
        .put("id", id)
        .put("object", kind)
        .put("created", created.getEpochSecond())
        .put("livemode", isLive);
  }

  Fact event(String type, Instant time, ObjectNode object, @Nullable ObjectNode previous) {
    ObjectNode event =
        object("event", id("evt"), time).put("api_version", API_VERSION).put("type", type);
    ObjectNode data = event.putObject("data").set("object", object);
    if (previous != null) {
      data.set("previous_attributes", previous);
    }
    if (!account.isEmpty()) {
      event.put("account", account);
    }
    return new Fact(
        event.path("id").asText(),
        object.path("id").asText(),
        null,
        type,
        time,
        event.toPrettyString());
  }
}
