package dev.perch.internal.audit;

/**
 * One way in which a promise was broken.
 *
 * @param promise its number in docs/testing.md
 */
public record Finding(int promise, Kind kind, String text) {
  /** How the demo counts it. */
  public enum Kind {
    LOST,
    MISORDERED,
    WRONG
  }

  static Finding lost(int promise, String text) {
    return new Finding(promise, Kind.LOST, text);
  }

  static Finding misordered(int promise, String text) {
    return new Finding(promise, Kind.MISORDERED, text);
  }

  static Finding wrong(int promise, String text) {
    return new Finding(promise, Kind.WRONG, text);
  }

  @Override
  public String toString() {
    return "P" + promise + ": " + text;
  }
}
