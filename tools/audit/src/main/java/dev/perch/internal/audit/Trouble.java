package dev.perch.internal.audit;

/** An invocation that something befell while it worked on a message. */
public record Trouble(Moment start, Moment end, Kind kind, String what) {
  /** Each can do all that those before it can. */
  public enum Kind {
    /** A call was slow, or a wake-up was lost. */
    DELAY,
    /** A call failed, so a handler may have been charged an attempt that it never began. */
    FAILURE,
    /** It was killed, or could not write one of the message's rows, and so forgot an outcome. */
    AMNESIA
  }
}
