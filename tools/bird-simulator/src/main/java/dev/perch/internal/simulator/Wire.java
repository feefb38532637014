package dev.perch.internal.simulator;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URI;
import java.time.Duration;
import java.util.Map;

/** Carries a webhook to a receiver. */
@FunctionalInterface
public interface Wire {
  /** A {@code status} of 0 means that no HTTP answer came. */
  record Reply(int status, String body, long millis, Duration retryAfter) {
    static final Reply NONE = of(0);

    public static Reply of(int status) {
      return new Reply(status, "", 0, Duration.ZERO);
    }

    boolean acknowledged() {
      return status / 100 == 2;
    }

    ObjectNode view() {
      ObjectNode view = Json.object().put("status", acknowledged() ? "delivered" : "failed");
      view.put("response_status_code", status == 0 ? null : Integer.valueOf(status));
      view.put("response_duration_ms", millis);
      return body.isEmpty() ? view : view.put("response_body", body);
    }
  }

  /** Takes the headers' names in lower case. */
  Reply post(URI url, Map<String, String> headers, String body, Duration timeout);

  /** Over HTTP, to this machine alone. */
  static Wire loopback() {
    return new LoopbackWire();
  }
}
