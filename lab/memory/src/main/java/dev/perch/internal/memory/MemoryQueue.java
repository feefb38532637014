package dev.perch.internal.memory;

import static dev.perch.internal.memory.Schema.require;
import static java.util.Comparator.comparing;

import dev.perch.internal.memory.Quirks.Quirk;
import dev.perch.internal.ports.MessageQueue;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A standard SQS queue in memory. Its delays run on the given clock, and a receive never waits. */
public final class MemoryQueue implements MessageQueue {
  private static final int LARGEST_MESSAGE = 1024 * 1024;
  private static final int LONGEST_WAIT_SECONDS = 20;

  /** Where a message goes once it has been received so often. */
  public record DeadLetters(MemoryQueue queue, int afterReceives) {}

  private record Message(Instant visibleAt, long id, String body, int receives) {
    String receipt() {
      return id + "/" + receives;
    }
  }

  private final NavigableSet<Message> messages =
      new TreeSet<>(comparing(Message::visibleAt).thenComparingLong(Message::id));
  private final Map<String, Message> byReceipt = new HashMap<>();
  private final Duration visibility;
  private final @Nullable DeadLetters deadLetters;
  private final Clock clock;
  private final Quirks quirks;
  private Runnable onSend = () -> {};
  private long ids;

  MemoryQueue(Duration visibility, @Nullable DeadLetters deadLetters, Clock clock, Quirks quirks) {
    this.visibility = visibility;
    this.deadLetters = deadLetters;
    this.clock = clock;
    this.quirks = quirks;
  }

  @Override
  public synchronized void send(Outgoing message) {
    quirks.mayThrottle();
    require(
        isValid(message),
        "A message has from 1 byte to 1 MiB of XML's characters, and a delay of up to 900 seconds");
    add(message);
  }

  @Override
  public synchronized List<Outgoing> sendAll(List<Outgoing> batch) {
    quirks.mayThrottle();
    checkSizeOf(batch);
    require(
        batch.stream().mapToLong(each -> Values.size(each.body())).sum() <= LARGEST_MESSAGE,
        "A batch has at most 1 MiB");
    int tried = quirks.share(Quirk.UNPROCESSED_KEYS, batch.size());
    List<Outgoing> failed = new ArrayList<>();
    for (int n = 0; n < batch.size(); n++) {
      if (n < tried && isValid(batch.get(n))) {
        add(batch.get(n));
      } else {
        failed.add(batch.get(n));
      }
    }
    return failed;
  }

  @Override
  public synchronized int depth() {
    quirks.mayThrottle();
    Instant now = clock.instant();
    return (int)
        messages.stream()
            .filter(each -> each.receives() > 0 || !each.visibleAt().isAfter(now))
            .count();
  }

  @Override
  public synchronized List<Received> receive(int most, int waitSeconds) {
    require(most >= 1 && most <= MOST_IN_A_BATCH, "A receive takes from 1 to 10 messages");
    require(
        waitSeconds >= 0 && waitSeconds <= LONGEST_WAIT_SECONDS,
        "A receive waits up to 20 seconds");
    Instant now = clock.instant();
    List<Received> batch = new ArrayList<>();
    int wanted = quirks.share(Quirk.SHORT_PAGES, most);
    while (batch.size() < wanted && nextAt().filter(at -> !at.isAfter(now)).isPresent()) {
      Message waiting = messages.first();
      remove(waiting);
      if (deadLetters != null && waiting.receives() >= deadLetters.afterReceives()) {
        deadLetters.queue().keep(waiting.body(), now);
      } else {
        Message hidden =
            hide(
                new Message(
                    now.plus(visibility), waiting.id(), waiting.body(), waiting.receives() + 1));
        batch.add(new Received(Long.toString(hidden.id()), hidden.receipt(), hidden.body()));
      }
    }
    return batch;
  }

  /** A receipt that a later receive has outdated deletes nothing. */
  @Override
  public synchronized void delete(List<Received> batch) {
    checkSizeOf(batch);
    batch.forEach(
        each -> Optional.ofNullable(byReceipt.get(each.receipt())).ifPresent(this::remove));
  }

  @Override
  public synchronized void release(Received message) {
    Message hidden = byReceipt.get(message.receipt());
    if (hidden != null) {
      remove(hidden);
      hide(new Message(clock.instant(), hidden.id(), hidden.body(), hidden.receives()));
    }
  }

  /** When a receive can next find anything. */
  public synchronized Optional<Instant> nextAt() {
    return messages.isEmpty() ? Optional.empty() : Optional.of(messages.first().visibleAt());
  }

  /** For one who would otherwise have to poll. */
  public synchronized void onSend(Runnable listener) {
    onSend = listener;
  }

  private static void checkSizeOf(List<?> batch) {
    require(
        !batch.isEmpty() && batch.size() <= MOST_IN_A_BATCH, "A batch has from 1 to 10 entries");
  }

  private static boolean isValid(Outgoing message) {
    int size = Values.size(message.body());
    return size > 0
        && size <= LARGEST_MESSAGE
        && message.body().codePoints().allMatch(MemoryQueue::isOfXml)
        && message.delaySeconds() >= 0
        && message.delaySeconds() <= LONGEST_DELAY.toSeconds();
  }

  private static boolean isOfXml(int character) {
    return character < ' '
        ? "\t\n\r".indexOf(character) >= 0
        : character < 0xD800 || (character >= 0xE000 && character != 0xFFFE && character != 0xFFFF);
  }

  private void add(Outgoing message) {
    Instant due = clock.instant().plusSeconds(message.delaySeconds());
    for (int copies = quirks.strikes(Quirk.DOUBLED_MESSAGES) ? 2 : 1; copies > 0; copies--) {
      keep(message.body(), due.plus(quirks.lateness(Quirk.LATE_MESSAGES)));
    }
    onSend.run();
  }

  private synchronized void keep(String body, Instant visibleAt) {
    messages.add(new Message(visibleAt, ++ids, body, 0));
  }

  private Message hide(Message message) {
    messages.add(message);
    byReceipt.put(message.receipt(), message);
    return message;
  }

  private void remove(Message message) {
    messages.remove(message);
    byReceipt.remove(message.receipt());
  }
}
