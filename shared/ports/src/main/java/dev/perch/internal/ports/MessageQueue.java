package dev.perch.internal.ports;

import java.time.Duration;
import java.util.List;

/**
 * One queue. A message comes at least once, in no order, and never before its delay is over. Any
 * call may throw a {@link ServiceException}.
 */
public interface MessageQueue {
  Duration LONGEST_DELAY = Duration.ofMinutes(15);
  int MOST_IN_A_BATCH = 10;

  record Outgoing(String body, int delaySeconds) {}

  /** It is hidden from other receivers until it is deleted or released, or its time runs out. */
  record Received(String id, String receipt, String body) {}

  void send(Outgoing message);

  /** Returns those that were not taken. */
  List<Outgoing> sendAll(List<Outgoing> batch);

  /** About how many messages are waiting or being worked on, not counting delayed ones. */
  int depth();

  /** It may return fewer than there are. Lambda does this and the rest for a deployed worker. */
  List<Received> receive(int most, int waitSeconds);

  void delete(List<Received> batch);

  /** Lets a message be received again at once. */
  void release(Received message);
}
