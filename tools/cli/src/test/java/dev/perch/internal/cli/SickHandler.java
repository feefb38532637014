package dev.perch.internal.cli;

import static dev.perch.internal.rig.TestHandlers.failIf;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perch.internal.core.Json;
import dev.perch.internal.rig.Witness;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;

/** What the tests of P8 share: a handler that is down, beside the rig's healthy one. */
abstract class SickHandler {
  static final List<String> LIFECYCLE = List.of("sms.accepted", "sms.sent", "sms.delivered");

  final Witness crm = new Witness("crm");
  final AtomicInteger calls = new AtomicInteger();
  volatile boolean down = true;
  @AutoClose Rig rig;

  void deploy(String... parameters) throws IOException {
    rig = new Rig(parameters);
    crm.behave(event -> failIf(calls.incrementAndGet() > 0 && down));
    rig.deployWith(crm);
  }

  List<String> messages(int count, String... types) {
    List<String> ids = IntStream.range(0, count).mapToObj(n -> "m" + n).toList();
    ids.forEach(id -> rig.deliver(id, types));
    return ids;
  }

  JsonNode status() {
    return Json.items(rig.perch("status", "--json").json(), "handlers").get(0);
  }

  @AfterEach
  void no_promise_was_broken() {
    assertThat(crm.violations()).isEmpty();
  }
}
