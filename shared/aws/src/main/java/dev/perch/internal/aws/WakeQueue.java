package dev.perch.internal.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/**
 * Tells the worker to look at an inbox row. The row is the truth: a wake-up that is repeated does
 * no harm, and the sweep makes up for one that is lost.
 */
public final class WakeQueue {
  private static final int LONGEST_DELAY_SECONDS = 900;

  private final SqsClient sqs;
  private final String url;
  private final Clock clock;

  WakeQueue(SqsClient sqs, String url, Clock clock) {
    this.sqs = sqs;
    this.url = url;
    this.clock = clock;
  }

  public void wake(String id) {
    send(id, 0);
  }

  /** A time beyond SQS's longest delay is left to the sweep. */
  public void wakeAt(String id, Instant due) {
    long millis = Duration.between(clock.instant(), due).toMillis();
    if (millis <= 0) {
      wake(id);
    } else if (millis <= LONGEST_DELAY_SECONDS * 1000L) {
      // Rounded up with some to spare, since the next worker's clock may be a little behind.
      send(id, (int) Math.min((millis + 1250) / 1000, LONGEST_DELAY_SECONDS));
    }
  }

  /** How many wake-ups are waiting or being worked on, not counting delayed ones. */
  public int depth() {
    return sqs
        .getQueueAttributes(
            get ->
                get.queueUrl(url)
                    .attributeNames(
                        QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES,
                        QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES_NOT_VISIBLE))
        .attributes()
        .values()
        .stream()
        .mapToInt(Integer::parseInt)
        .sum();
  }

  public static String idIn(String messageBody) {
    try {
      return URLDecoder.decode(messageBody, UTF_8);
    } catch (IllegalArgumentException sentByHand) {
      return messageBody;
    }
  }

  private void send(String id, int delaySeconds) {
    // An id is opaque, and SQS forbids some characters.
    String body = URLEncoder.encode(id, UTF_8);
    sqs.sendMessage(send -> send.queueUrl(url).messageBody(body).delaySeconds(delaySeconds));
  }
}
