package dev.perch.internal.audit;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Reads the functions' logs as CloudWatch would, and knows which alarms have had a cause. */
public final class Alarms {
  static final int PROMISE = 11;

  /** Only drift is about one message. */
  record Raised(Alarm alarm, Instant at, String messageId) {}

  private record Cause(Alarm alarm, Spell spell, boolean isSure) {}

  private final Queue<Raised> raised = new ConcurrentLinkedQueue<>();
  private final List<Cause> causes = new CopyOnWriteArrayList<>();
  private final Clock clock;

  Alarms(Clock clock) {
    this.clock = clock;
  }

  /** A value counts only if the line declares it as a metric. */
  public void logged(String line) {
    for (Alarm alarm : Alarm.values()) {
      if (line.contains(alarm.metric) && !line.contains(alarm.metric + "\":0")) {
        JsonNode json = Envelope.parse(line);
        if (json.path(alarm.metric).asLong() > alarm.threshold
            && json.path("_aws").findValuesAsText("Name").contains(alarm.metric)) {
          raised.add(
              new Raised(
                  alarm,
                  clock.instant(),
                  json.path("messageId").asText().replaceFirst(".*::", "")));
        }
      }
    }
  }

  /** These may rise until the spell is ended. */
  public Spell allow(Alarm... alarms) {
    return cause(List.of(alarms), false);
  }

  /** Each of these must rise before the spell is ended. */
  public Spell expect(Alarm... alarms) {
    return cause(List.of(alarms), true);
  }

  Stream<Raised> raised(Alarm alarm) {
    return raised.stream().filter(each -> each.alarm() == alarm);
  }

  /** Takes a test of whether a message had cause to drift. */
  List<Finding> findings(Predicate<String> mayDrift) {
    Stream<Finding> unheard =
        causes.stream()
            .filter(
                cause ->
                    cause.isSure()
                        && raised(cause.alarm()).noneMatch(each -> cause.spell().covers(each.at())))
            .map(
                cause ->
                    Finding.wrong(
                        PROMISE,
                        cause.alarm().metric
                            + " raised no alarm, though it had cause from "
                            + cause.spell().from));
    Map<String, Finding> needless = new TreeMap<>();
    for (Raised each : raised) {
      if (causes.stream()
              .noneMatch(cause -> cause.alarm() == each.alarm() && cause.spell().covers(each.at()))
          && !(each.alarm() == Alarm.DRIFT && mayDrift.test(each.messageId()))) {
        needless.putIfAbsent(
            each.alarm() + each.messageId(),
            Finding.wrong(
                    PROMISE, each.alarm().metric + " raised an alarm without cause at " + each.at())
                .about(each.messageId()));
      }
    }
    return Stream.concat(unheard, needless.values().stream()).toList();
  }

  private Spell cause(List<Alarm> alarms, boolean isSure) {
    Spell spell = new Spell(alarms.toString(), clock);
    alarms.forEach(alarm -> causes.add(new Cause(alarm, spell, isSure)));
    return spell;
  }
}
