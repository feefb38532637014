package dev.perch.internal.storm;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Erases some people in the middle of their messages, and later looks for what is left of them. */
final class Erasures {
  private static final int PROMISE = 14;
  private static final int PEOPLE = 6;
  private static final Pattern CUSTOMER =
      Pattern.compile("\\+1555010[1-9]\\d{3}|customer\\d+@example.com");

  private final World world;
  private final Set<String> addresses = new TreeSet<>();
  private final Map<String, Boolean> isTheirs = new HashMap<>();
  private Instant began = Instant.MAX;
  private Instant ended = Instant.MAX;

  Erasures(World world) {
    this.world = world;
  }

  /** Half are of the latest messages, and half of the earliest. */
  void erase(int messages) {
    world.traffic.wave(messages);
    world.pass(1);
    List<String> all = world.traffic.messages;
    for (int n = 0; n < all.size() && addresses.size() < PEOPLE; n++) {
      namedIn(all.get(n % 2 == 0 ? n / 2 : all.size() - 1 - n / 2))
          .findFirst()
          .ifPresent(addresses::add);
    }
    began = world.clock.instant();
    List<String> left = world.operator.erase(addresses);
    ended = world.clock.instant();
    world.audit.require(left.isEmpty(), PROMISE, "an erasure left " + left);
  }

  /** Tells the audit which messages are owed no more. Those that began later are new data. */
  void excuse() {
    world.audit.noteErased(
        theirs().filter(id -> startOf(id).isBefore(ended.plusSeconds(10))).toList());
  }

  /** For when every event is finished. */
  void check() {
    Set<String> gone = new TreeSet<>(addresses);
    theirs()
        .filter(id -> startOf(id).isAfter(began.minusSeconds(10)))
        .flatMap(this::namedIn)
        .forEach(gone::remove);
    if (!gone.isEmpty()) {
      List<String> left = world.tables.mentioning(text -> gone.stream().anyMatch(text::contains));
      world.audit.require(
          left.isEmpty(), PROMISE, "after the erasure of " + gone + ", they are still in " + left);
    }
  }

  private Stream<String> theirs() {
    return world.traffic.messages.stream()
        .filter(
            id ->
                !addresses.isEmpty()
                    && isTheirs.computeIfAbsent(
                        id, first -> namedIn(id).anyMatch(addresses::contains)));
  }

  private Stream<String> namedIn(String id) {
    return world.traffic.bird.facts(id).stream()
        .flatMap(fact -> CUSTOMER.matcher(fact.body()).results())
        .map(MatchResult::group);
  }

  /** A scheduled email names no one until it is sent. */
  private Instant startOf(String id) {
    return world.traffic.bird.facts(id).stream()
        .filter(fact -> CUSTOMER.matcher(fact.body()).find())
        .findFirst()
        .orElseThrow()
        .time();
  }
}
