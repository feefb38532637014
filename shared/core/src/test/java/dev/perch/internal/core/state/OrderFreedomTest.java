package dev.perch.internal.core.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.internal.core.Samples;
import dev.perch.internal.core.event.BirdEvent;
import dev.perch.internal.core.event.Catalog;
import dev.perch.internal.core.event.CostSnapshot;
import dev.perch.internal.core.event.Reading;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** P4. Few distinct times and amounts, so that most histories have ties. */
class OrderFreedomTest {
  @Property(seed = "20261103", tries = 300)
  void every_order_and_duplication_of_a_history_gives_the_same_state(
      @ForAll("histories") List<Reading> history) {
    SubjectState expected = fold(history);

    forEachOrder(
        new ArrayList<>(history),
        0,
        order -> {
          assertThat(fold(order)).isEqualTo(expected);
          assertThat(fold(Stream.concat(order.stream(), history.stream()).toList()))
              .isEqualTo(expected);
        });
  }

  @Provide
  Arbitrary<List<Reading>> histories() {
    return Arbitraries.of("sms.", "email.", "whatsapp.")
        .flatMap(family -> readings(family).list().ofMinSize(2).ofMaxSize(5));
  }

  private static Arbitrary<Reading> readings(String family) {
    List<String> types =
        Stream.concat(Catalog.types().stream(), Stream.of(family + "novel", family + "newer"))
            .filter(
                type ->
                    type.startsWith(family) && !type.matches("email\\.received|whatsapp\\.group.*"))
            .toList();
    Arbitrary<String> amounts = Arbitraries.of("0", "0.0065", "0.00650", "0.01").injectNull(0.4);
    Arbitrary<OffsetDateTime> times =
        Combinators.combine(Arbitraries.of(0, 250, 1000), Arbitraries.of("Z", "+05:30", "-08:00"))
            .as(
                (millis, offset) ->
                    Samples.NINE.plusMillis(millis).atOffset(ZoneOffset.of(offset)));
    Arbitrary<String> labels =
        Arbitraries.of(
            "'to':'+15550100001','reference':'a'",
            "'to':'+15550100002','tags':[{'name':'t','value':'x'}]",
            "'country_code':'US','tags':[{'name':'t','value':'y'}],'recipient':{'bsuid':'b'}");
    return Combinators.combine(
            Arbitraries.of(types),
            times,
            Arbitraries.of("USD", "EUR"),
            amounts,
            amounts,
            labels,
            Arbitraries.integers().between(0, 9))
        .as(
            (type, time, currency, transaction, passthrough, more, dice) -> {
              BirdEvent event =
                  Samples.event(
                      type,
                      DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time),
                      more + "," + Samples.cost(currency, transaction, passthrough));
              return dice < 8
                  ? event
                  : new CostSnapshot(
                      "m", time.toInstant(), Samples.NINE.plusSeconds(dice), event.charge());
            });
  }

  private static SubjectState fold(List<Reading> readings) {
    SubjectState state = SubjectState.EMPTY;
    for (Reading reading : readings) {
      state =
          reading instanceof CostSnapshot snapshot
              ? state.with(snapshot)
              : state.with((BirdEvent) reading, "");
    }
    return state;
  }

  private static void forEachOrder(List<Reading> items, int from, Consumer<List<Reading>> check) {
    if (from == items.size()) {
      check.accept(items);
    }
    for (int i = from; i < items.size(); i++) {
      Collections.swap(items, from, i);
      forEachOrder(items, from + 1, check);
      Collections.swap(items, from, i);
    }
  }
}
