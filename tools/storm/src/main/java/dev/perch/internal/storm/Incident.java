package dev.perch.internal.storm;

/** Something that goes wrong for a while, and that a person then deals with. */
public enum Incident {
  /** One handler fails at once, every time. */
  HANDLER_DOWN("Taking one handler down"),
  HANDLER_UNREACHABLE("Refusing one handler's connections"),
  HANDLER_HANGS("Letting one handler hang"),
  HANDLER_PAUSED("Pausing one handler"),
  WORKER_PAUSED("Pausing the worker"),
  /** One handler asks never to be given some events again. */
  POISON("Letting events die, and redriving them"),
  /** Bird sends a body that is cut short, and one that is too large. */
  ODD_BODIES("Sending bodies that cannot be read or kept"),
  ERASURE("Erasing people whose messages are under way"),
  OUTAGE("Taking the receiver down for hours"),
  API_DOWN("Taking Bird's API down for hours"),
  LOSS_OF_INBOX("Losing the inbox, and restoring it"),
  LOSS_OF_LEDGER("Losing the ledger, and restoring it"),
  /** They come back from different times. */
  LOSS_OF_BOTH("Losing both tables, and restoring them"),
  LOSS_WITHOUT_BACKUP("Losing the ledger, and rebuilding it");

  final String doing;

  Incident(String doing) {
    this.doing = doing;
  }

  /** A plan may have one of these, and then no erasure. */
  public boolean isLoss() {
    return name().startsWith("LOSS_");
  }
}
