package dev.perch.internal.storm;

import static java.util.stream.Collectors.toSet;

import dev.perch.api.Cost;
import dev.perch.api.Message;
import dev.perch.internal.aws.ledger.LedgerReader;
import dev.perch.internal.simulator.BirdSimulator;
import dev.perch.internal.simulator.Truth;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Perch's ledger and handlers against the simulator's own truth.
 *
 * @param events how many Bird raised
 * @param lost those that are not in the ledger, or never reached the handler
 * @param wrong every other difference
 */
public record Audit(int events, List<String> lost, List<String> wrong) {

  public static Audit of(
      BirdSimulator bird, List<String> messageIds, LedgerReader ledger, Witness witness) {
    List<String> lost = Collections.synchronizedList(new ArrayList<>());
    List<String> wrong = Collections.synchronizedList(new ArrayList<>(witness.violations()));
    int events =
        messageIds.parallelStream()
            .mapToInt(
                id -> check(bird.truth(id), ledger.message(id), witness.handled(id), lost, wrong))
            .sum();
    bird.forgedMessageIds().stream()
        .filter(id -> !ledger.message(id).isEmpty())
        .forEach(id -> wrong.add(id + " was forged"));
    return new Audit(events, List.copyOf(lost), List.copyOf(wrong));
  }

  private static int check(
      Truth truth,
      Message ours,
      List<Witness.Handled> handled,
      List<String> lost,
      List<String> wrong) {
    List<String> extra =
        new ArrayList<>(ours.timeline().stream().map(Message.TimelineItem::type).toList());
    for (String type : truth.eventTypes()) {
      if (!extra.remove(type)) {
        lost.add(truth.id() + " lacks " + type);
      }
    }
    Set<String> keys = new HashSet<>(handled.stream().map(Witness.Handled::key).toList());
    for (Message.TimelineItem item : ours.timeline()) {
      if (!keys.remove(item.key())) {
        lost.add(truth.id() + " never had " + item.type() + " handled");
      }
    }
    Map<String, List<?>> pairs =
        Map.of(
            "extra events", List.of(List.of(), extra),
            "keys handled but not counted", List.of(Set.of(), keys),
            "status", List.of(truth.status(), ours.status().orElse("none")),
            "cost",
                List.of(
                    cost(
                        Optional.ofNullable(truth.currency()),
                        Optional.ofNullable(truth.transactionAmount()),
                        Optional.ofNullable(truth.passthroughAmount())),
                    cost(
                        ours.cost().map(Cost::currencyCode),
                        ours.cost().flatMap(Cost::transactionAmount),
                        ours.cost().flatMap(Cost::passthroughAmount))),
            "recipients",
                List.of(
                    truth.recipients().stream()
                        .map(r -> List.of(r.id(), r.status(), r.opens(), r.clicks()))
                        .collect(toSet()),
                    ours.recipients().stream()
                        .map(r -> List.of(r.id(), r.status().orElse("none"), r.opens(), r.clicks()))
                        .collect(toSet())));
    pairs.forEach(
        (what, pair) -> {
          if (!pair.get(0).equals(pair.get(1))) {
            wrong.add(
                truth.id() + " " + what + ": expected " + pair.get(0) + ", found " + pair.get(1));
          }
        });
    return truth.eventTypes().size();
  }

  private static List<Optional<?>> cost(
      Optional<String> currency,
      Optional<BigDecimal> transaction,
      Optional<BigDecimal> passthrough) {
    return List.of(
        currency,
        transaction.map(BigDecimal::stripTrailingZeros),
        passthrough.map(BigDecimal::stripTrailingZeros));
  }

  public List<String> differences() {
    return Stream.concat(lost.stream(), wrong.stream()).toList();
  }
}
