package dev.perch.internal.bird;

/** A call to Bird that gave no usable answer. */
public final class BirdException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;
  private final String name;

  /** The status is 0 where there was no HTTP answer, or one that made no sense. */
  BirdException(int status, String name, String message) {
    super(message);
    this.status = status;
    this.name = name;
  }

  static BirdException unexpected(String what) {
    return new BirdException(0, "", "Bird's answer made no sense: " + what);
  }

  public int status() {
    return status;
  }

  /** The day's replays are spent. Only its name tells this 429 from ordinary throttling. */
  public boolean isReplayQuota() {
    return name.equals("WebhookReplayQuotaExceeded");
  }

  public boolean isThrottling() {
    return status == 429 && !isReplayQuota();
  }
}
