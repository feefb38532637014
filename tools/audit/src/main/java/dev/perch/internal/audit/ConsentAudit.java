package dev.perch.internal.audit;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;

import dev.perch.api.Consent;
import dev.perch.internal.audit.Diary.Name;
import dev.perch.internal.audit.Diary.Run;
import dev.perch.internal.simulator.BirdSimulator;
import dev.perch.internal.simulator.Fact;
import dev.perch.internal.simulator.OptOuts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds each person's answer, and what each handler has heard of opt-outs, against the simulator's
 * truth.
 */
public record ConsentAudit(
    BirdSimulator bird, Diary diary, List<String> handlers, Answers answers) {
  private static final int PROMISE = 9;
  private static final String ENDED = "perch.suppression_ended";

  /** Asks a stack, as an application would. */
  public interface Answers {
    Consent to(String address, String channel, String category, @Nullable String sender);
  }

  /** For when the lists have been walked since their last change. */
  public List<Finding> findings() {
    return findings(acknowledged -> false);
  }

  /** Where all since a backup was lost, Bird's lists give back only what still stands. */
  public List<Finding> findingsAfterLosingAllSince(Diary.Moment backup) {
    return findings(backup::isBefore);
  }

  private List<Finding> findings(Predicate<Diary.Moment> lost) {
    return Stream.concat(
            bird.optOuts().people().parallelStream()
                .flatMap(person -> wrongAnswers(person).stream()),
            bird.optOuts().records().stream()
                .flatMap(
                    record ->
                        handlers.stream()
                            .flatMap(handler -> unheard(record, handler, lost).stream())))
        .toList();
  }

  private List<Finding> wrongAnswers(List<String> spellings) {
    List<Finding> findings = new ArrayList<>();
    int asked = 0;
    boolean isEmail = spellings.get(0).contains("@");
    for (String channel : isEmail ? List.of("email") : List.of("sms", "whatsapp", "amb")) {
      for (String category : List.of("marketing", "transactional")) {
        String own = (channel.equals("sms") ? OptOuts.SENDERS : OptOuts.ACCOUNTS).get(0);
        for (String sender : isEmail ? List.of("") : List.of("", own)) {
          String address = spellings.get(asked++ % spellings.size());
          String from = sender.isEmpty() ? null : sender;
          String truth =
              bird.optOuts().decision(spellings, channel, category.equals("marketing"), from);
          Consent ours = answers.to(address, channel, category, from);
          if (!ours.decision().equals(truth) || ours.checkedAt().isEmpty()) {
            findings.add(
                Finding.wrong(
                    PROMISE,
                    "%s %s to %s from %s: expected %s, found %s"
                        .formatted(category, channel, address, from, truth, ours)));
          }
        }
      }
    }
    return findings;
  }

  /** What began and was over between two walks, with its webhook dropped, nobody can know. */
  private List<Finding> unheard(
      OptOuts.Standing record, String handler, Predicate<Diary.Moment> lost) {
    List<Run> runs = diary.runs(record.id(), handler).stream().filter(Run::succeeded).toList();
    List<Fact> facts = bird.facts(record.id());
    List<Finding> findings = new ArrayList<>();
    for (Fact fact : facts) {
      boolean stands = !record.isOver() && fact.equals(facts.get(facts.size() - 1));
      Diary.Moment acknowledged = diary.page(record.id()).acknowledged.get(Name.of(fact));
      boolean isOwed = stands || (acknowledged != null && !lost.test(acknowledged));
      if (isOwed && runs.stream().noneMatch(run -> tells(run, fact))) {
        findings.add(Finding.lost(PROMISE, handler + " never heard of " + Name.of(fact)));
      }
    }
    String end = record.isPreference() ? "preference.deleted" : ENDED;
    boolean heardOfEnd = runs.stream().anyMatch(run -> run.event().type().equals(end));
    if (heardOfEnd != (record.isOver() && (record.isHistory() || !runs.isEmpty()))) {
      findings.add(
          Finding.wrong(
              PROMISE,
              handler
                  + (heardOfEnd ? " heard of an end of " : " never heard of the end of ")
                  + record.id()));
    }
    runs.stream()
        .collect(groupingBy(run -> run.event().type(), mapping(Run::key, toSet())))
        .forEach(
            (type, keys) -> {
              long happened =
                  type.equals(ENDED)
                      ? 1
                      : facts.stream().filter(fact -> fact.type().equals(type)).count();
              if (keys.size() > happened) {
                findings.add(
                    Finding.wrong(
                        PROMISE,
                        "%s heard of %s of %s as %d events, and there were %d"
                            .formatted(handler, type, record.id(), keys.size(), happened)));
              }
            });
    return findings;
  }

  /** Only a preference's statements have times that Bird's lists repeat. */
  private static boolean tells(Run run, Fact fact) {
    return run.event().type().equals(fact.type())
        && (!fact.type().matches("preference.(granted|revoked)")
            || run.event().equals(Name.of(fact)));
  }
}
