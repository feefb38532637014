package dev.perch.internal.ports;

import org.jspecify.annotations.Nullable;

/** A call to a table, a queue or a secret has failed, retries and all. It quotes no stored data. */
public final class ServiceException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Why. */
  public enum Kind {
    /** No answer came. */
    UNREACHED,
    /** The service is throttling or failing. */
    BUSY,
    /** There is no such table or queue. */
    MISSING,
    /** No table or queue would take this, as with an item that is too large or has another key. */
    INVALID,
    /** Any other answer, such as a missing permission. */
    REFUSED
  }

  private final Kind kind;

  public ServiceException(Kind kind, String message, @Nullable RuntimeException cause) {
    super(message, cause);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }

  @Override
  @SuppressWarnings("OverrideThrowableToString") // A log names the SDK's exception, not this one.
  public String toString() {
    return getCause() == null ? kind + ": " + getMessage() : getCause().toString();
  }
}
