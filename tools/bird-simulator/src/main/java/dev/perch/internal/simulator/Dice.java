package dev.perch.internal.simulator;

import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/** Seeded chance. Each part has its own dice, so that API calls never change the traffic. */
final class Dice {
  private static final String ID_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz";

  private final Random random;

  Dice(long seed) {
    random = new Random(new SplittableRandom(seed).nextLong());
  }

  /** The same key always gives the same id, so an event keeps one number instead of three ids. */
  static String id(String prefix, long key) {
    var letters = new SplittableRandom(key * 31 + prefix.hashCode());
    var id = new StringBuilder(prefix).append('_');
    letters.ints(26, 0, ID_ALPHABET.length()).forEach(i -> id.append(ID_ALPHABET.charAt(i)));
    return id.toString();
  }

  String id(String prefix) {
    return id(prefix, key());
  }

  long key() {
    return random.nextLong();
  }

  String secret() {
    var bytes = new byte[24];
    random.nextBytes(bytes);
    return "whsec_" + Base64.getEncoder().encodeToString(bytes);
  }

  String phone() {
    return "+1555010" + between(1000, 9999);
  }

  boolean chance(double share) {
    return random.nextDouble() < share;
  }

  long between(long least, long most) {
    return random.nextLong(least, most + 1);
  }

  String pick(String... options) {
    return options[random.nextInt(options.length)];
  }

  void shuffle(List<?> items) {
    Collections.shuffle(items, random);
  }
}
