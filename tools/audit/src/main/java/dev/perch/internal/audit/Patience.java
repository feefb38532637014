package dev.perch.internal.audit;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * How late a thing may be. When nothing befalls it, that is seconds, so a sweep cannot hide a
 * wake-up or a timer that was never sent. After a trouble or a spell, it is the first sweep that
 * can have made up for it.
 *
 * @param excuses oldest first
 * @param answers those of {@link #latest} so far, which each run of a payment asks for again
 */
record Patience(
    Terms terms,
    NavigableSet<Instant> sweeps,
    Backlog backlog,
    List<Excuse> excuses,
    Map<List<Object>, Instant> answers) {
  private Patience(
      Terms terms, NavigableSet<Instant> sweeps, Backlog backlog, List<Excuse> excuses) {
    this(terms, sweeps, backlog, excuses, new HashMap<>());
  }

  /** Of a timer, a retry or a rest. */
  static final Duration LONGEST_WAIT = Duration.ofMinutes(15);

  /** The sweep leaves a row alone for this long after it is due. */
  private static final Duration GRACE = Duration.ofSeconds(30);

  private static final Instant NEVER = Instant.parse("9999-01-01T00:00:00Z");

  /** It is for one handler or for everyone, and is of no use for what arrives once it is over. */
  record Excuse(String handler, Instant from, Instant until, Instant over) {}

  static Patience of(Diary diary, Terms terms) {
    Patience none =
        new Patience(terms, new TreeSet<>(diary.sweeps()), Backlog.of(diary, terms), List.of());
    return none.with(
        diary.spells().stream()
            .map(spell -> none.excuse(spell.about, spell.from, min(spell.until, NEVER))));
  }

  /** For one message. */
  Patience with(Page page) {
    Instant first =
        page.writes.stream().map(write -> write.at().time()).findFirst().orElse(Instant.MIN);
    Patience sinceThen =
        new Patience(
            terms,
            sweeps,
            backlog,
            excuses.stream().filter(each -> !each.over().isBefore(first)).toList());
    return sinceThen.with(
        page.troubles.stream()
            .map(trouble -> excuse(Spell.EVERYONE, trouble.start().time(), trouble.end().time())));
  }

  /**
   * The latest time for what is due a wait after it became ready.
   *
   * @param arrived since when it has been in Perch's hands
   */
  Instant latest(String handler, Instant arrived, Instant ready, Duration wait) {
    return answers.computeIfAbsent(
        List.of(handler, arrived, ready, wait), first -> workOut(handler, arrived, ready, wait));
  }

  private Instant workOut(String handler, Instant arrived, Instant ready, Duration wait) {
    Instant latest =
        ready.plus(wait).plus(terms.slack()).plus(wait.isZero() ? wait : terms.slack());
    for (Excuse excuse : excuses) {
      if (excuse.from().isAfter(latest)) {
        break;
      }
      if (!excuse.over().isBefore(arrived)
          && (excuse.handler().equals(Spell.EVERYONE) || excuse.handler().equals(handler))) {
        Instant over =
            ready.isAfter(excuse.until()) ? sweptAfter(ready.plus(LONGEST_WAIT)) : excuse.over();
        latest = max(latest, wait.isZero() ? over : sweptAfter(over.plus(wait)));
      }
    }
    return latest;
  }

  /** By when a worker must have seen what arrived at a time. */
  Instant seenBy(Instant arrived) {
    return latest(Spell.EVERYONE, arrived, arrived, Duration.ZERO);
  }

  /** By when the sweep has woken what was due at a time. */
  Instant sweptAfter(Instant due) {
    return requireNonNullElse(sweeps.ceiling(due.plus(GRACE).plus(terms.margin())), NEVER)
        .plus(terms.slack());
  }

  /** Whether every sweep between two times ran, one each minute. */
  boolean wasSweptThroughout(Instant from, Instant to) {
    return sweeps.subSet(from, to).size() >= Duration.between(from, to).toMinutes();
  }

  static <T extends Comparable<T>> T min(T one, T other) {
    return one.compareTo(other) <= 0 ? one : other;
  }

  static <T extends Comparable<T>> T max(T one, T other) {
    return one.compareTo(other) >= 0 ? one : other;
  }

  private Excuse excuse(String handler, Instant from, Instant until) {
    return new Excuse(handler, from, until, sweptAfter(until.plus(LONGEST_WAIT)));
  }

  private Patience with(Stream<Excuse> more) {
    return new Patience(
        terms,
        sweeps,
        backlog,
        Stream.concat(excuses.stream(), more).distinct().sorted(comparing(Excuse::from)).toList());
  }
}
