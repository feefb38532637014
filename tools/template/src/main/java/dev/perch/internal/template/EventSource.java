package dev.perch.internal.template;

import static java.util.stream.Collectors.toSet;

import com.amazonaws.services.lambda.runtime.events.SQSBatchResponse;
import com.amazonaws.services.lambda.runtime.events.SQSEvent;
import dev.perch.internal.ports.MessageQueue;
import dev.perch.internal.ports.MessageQueue.Received;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;

/** Does for the worker what Lambda's SQS event source does. */
public final class EventSource {
  private final MessageQueue queue;
  private final int batchSize;
  private final Queue<Received> returned = new ConcurrentLinkedQueue<>();

  public EventSource(MessageQueue queue, int batchSize) {
    this.queue = queue;
    this.batchSize = batchSize;
  }

  /** Gives one batch to the worker and deletes what succeeded. False if the queue was empty. */
  public boolean poll(Function<SQSEvent, SQSBatchResponse> worker, int waitSeconds) {
    List<Received> batch = queue.receive(batchSize, waitSeconds);
    if (batch.isEmpty()) {
      return false;
    }
    SQSEvent event = new SQSEvent();
    event.setRecords(batch.stream().map(EventSource::record).toList());
    Set<String> failed = failures(worker, event);
    List<Received> done = new ArrayList<>();
    batch.forEach(message -> (failed.contains(message.id()) ? returned : done).add(message));
    if (!done.isEmpty()) {
      queue.delete(done);
    }
    return true;
  }

  /** Makes failed messages visible again, as the queue's time-out would on a real clock. */
  public void returnFailed() {
    for (Received message = returned.poll(); message != null; message = returned.poll()) {
      queue.release(message);
    }
  }

  private static Set<String> failures(Function<SQSEvent, SQSBatchResponse> worker, SQSEvent event) {
    try {
      return worker.apply(event).getBatchItemFailures().stream()
          .map(SQSBatchResponse.BatchItemFailure::getItemIdentifier)
          .collect(toSet());
    } catch (RuntimeException crashed) {
      return event.getRecords().stream().map(SQSEvent.SQSMessage::getMessageId).collect(toSet());
    }
  }

  private static SQSEvent.SQSMessage record(Received message) {
    SQSEvent.SQSMessage record = new SQSEvent.SQSMessage();
    record.setMessageId(message.id());
    record.setBody(message.body());
    return record;
  }
}
