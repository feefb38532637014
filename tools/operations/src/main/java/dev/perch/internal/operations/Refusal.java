package dev.perch.internal.operations;

/** Something that an operator asked for cannot be done. The message says why, and what to do. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Refusal(String message) {
    super(message);
  }

  public Refusal(String message, Throwable cause) {
    super(message, cause);
  }
}
