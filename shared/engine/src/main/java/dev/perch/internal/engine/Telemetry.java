package dev.perch.internal.engine;

import dev.perch.internal.core.Json;
import dev.perch.internal.core.event.Ids;
import dev.perch.internal.ports.ServiceException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * One JSON line for each thing that happens, carrying its metrics in CloudWatch's embedded format.
 * Lines hold ids and reason codes: never a body, an address, a signature or a key.
 */
public record Telemetry(String stack, Clock clock, Consumer<String> sink) {

  public LogLine line(String event) {
    return new LogLine().with("event", event);
  }

  /** A line that a search for the {@code webhookId} finds, in any of the three functions. */
  public LogLine line(String event, String webhookId) {
    return line(event).with("webhookId", webhookId);
  }

  /** A line being put together. */
  public final class LogLine {
    private final Map<String, Object> members = new LinkedHashMap<>();
    private final List<Map<String, String>> metrics = new ArrayList<>();

    private final List<List<String>> dimensions = new ArrayList<>(List.of(List.of("Stack")));

    private LogLine() {}

    public LogLine with(String name, Object value) {
      members.put(name, value);
      return this;
    }

    /** Its metrics count for the handler, as well as for the stack. */
    public LogLine alsoFor(String handler) {
      dimensions.add(List.of("Stack", "Handler"));
      return with("Handler", handler);
    }

    /** Its metrics count for the provider alone, so that one that is well hides no other. */
    public LogLine onlyFrom(String provider) {
      if (provider.equals(Ids.DEFAULT)) {
        return this;
      }
      dimensions.set(0, List.of("Stack", "Provider"));
      return with("Provider", provider);
    }

    public LogLine onlyOn(String channel) {
      dimensions.set(0, List.of("Stack", "Channel"));
      return with("Channel", channel);
    }

    public LogLine onlyFor(String handler) {
      dimensions.clear();
      return alsoFor(handler);
    }

    /** Only a service's messages are logged: anyone else's may quote a payload. */
    public LogLine because(Throwable cause) {
      return with(
          "error",
          cause instanceof ServiceException ? cause.toString() : cause.getClass().getName());
    }

    public LogLine metric(Metric metric, long value) {
      return measure(metric, value);
    }

    public LogLine metric(Metric metric, List<Long> values) {
      return measure(metric, values);
    }

    private LogLine measure(Metric metric, Object value) {
      metrics.add(Map.of("Name", metric.label, "Unit", metric.unit));
      return with(metric.label, value);
    }

    public void emit() {
      if (!metrics.isEmpty()) {
        var directive = Map.of("Namespace", "Perch", "Dimensions", dimensions, "Metrics", metrics);
        with("Stack", stack);
        with("_aws", Map.of("Timestamp", clock.millis(), "CloudWatchMetrics", List.of(directive)));
      }
      sink.accept(Json.writePlain(members));
    }
  }
}
