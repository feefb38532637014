package dev.perch.internal.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.perch.internal.aws.inbox.Inbox;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;

/**
 * Tells the worker to look at an inbox row. The row is the truth: a wake-up that is repeated does
 * no harm, and the sweep makes up for one that is lost.
 */
public final class WakeQueue {
  public static final Duration LONGEST_DELAY = Duration.ofMinutes(15);

  private static final int MOST_IN_A_BATCH = 10;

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
    if (!due.isAfter(clock.instant().plus(LONGEST_DELAY))) {
      send(id, secondsUntil(due));
    }
  }

  /** Wakes each row when it is due, which must be within the longest delay. */
  public void wakeAll(List<Inbox.Listed> rows) {
    SideBySide.forEach(
        IntStream.iterate(0, from -> from < rows.size(), from -> from + MOST_IN_A_BATCH)
            .mapToObj(from -> rows.subList(from, Math.min(from + MOST_IN_A_BATCH, rows.size())))
            .toList(),
        this::sendBatch);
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
    sqs.sendMessage(send -> send.queueUrl(url).messageBody(body(id)).delaySeconds(delaySeconds));
  }

  private void sendBatch(List<Inbox.Listed> rows) {
    List<SendMessageBatchRequestEntry> entries =
        IntStream.range(0, rows.size())
            .mapToObj(
                n ->
                    SendMessageBatchRequestEntry.builder()
                        .id(Integer.toString(n))
                        .messageBody(body(rows.get(n).id()))
                        .delaySeconds(secondsUntil(rows.get(n).dueAt()))
                        .build())
            .toList();
    // An entry can fail inside a 200, where the SDK does not retry it.
    sqs.sendMessageBatch(send -> send.queueUrl(url).entries(entries)).failed().stream()
        .map(failure -> rows.get(Integer.parseInt(failure.id())))
        .forEach(row -> wakeAt(row.id(), row.dueAt()));
  }

  /** Rounded up with some to spare, since the next worker's clock may be a little behind. */
  private int secondsUntil(Instant due) {
    long millis = Duration.between(clock.instant(), due).toMillis();
    return millis <= 0 ? 0 : (int) Math.min((millis + 1250) / 1000, LONGEST_DELAY.toSeconds());
  }

  /** An id is opaque, and SQS forbids some characters. */
  private static String body(String id) {
    return URLEncoder.encode(id, UTF_8);
  }
}
