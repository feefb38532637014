package dev.perch.internal.local;

import static java.util.stream.Collectors.toSet;

import com.amazonaws.services.lambda.runtime.events.SQSBatchResponse;
import com.amazonaws.services.lambda.runtime.events.SQSEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.Message;

/** Does for the worker what Lambda's SQS event source does. */
public final class EventSource {
  private final SqsClient sqs;
  private final String queueUrl;
  private final int batchSize;
  private final Queue<Message> returned = new ConcurrentLinkedQueue<>();

  public EventSource(SqsClient sqs, String queueUrl, int batchSize) {
    this.sqs = sqs;
    this.queueUrl = queueUrl;
    this.batchSize = batchSize;
  }

  /** Gives one batch to the worker and deletes what succeeded. False if the queue was empty. */
  public boolean poll(Function<SQSEvent, SQSBatchResponse> worker, int waitSeconds) {
    List<Message> batch =
        sqs.receiveMessage(
                receive ->
                    receive
                        .queueUrl(queueUrl)
                        .maxNumberOfMessages(batchSize)
                        .waitTimeSeconds(waitSeconds))
            .messages();
    if (batch.isEmpty()) {
      return false;
    }
    SQSEvent event = new SQSEvent();
    event.setRecords(batch.stream().map(EventSource::record).toList());
    Set<String> failed;
    try {
      failed =
          worker.apply(event).getBatchItemFailures().stream()
              .map(SQSBatchResponse.BatchItemFailure::getItemIdentifier)
              .collect(toSet());
    } catch (RuntimeException crashed) {
      failed = batch.stream().map(Message::messageId).collect(toSet());
    }
    List<DeleteMessageBatchRequestEntry> done = new ArrayList<>();
    for (Message message : batch) {
      if (failed.contains(message.messageId())) {
        returned.add(message);
      } else {
        done.add(
            DeleteMessageBatchRequestEntry.builder()
                .id("m" + done.size())
                .receiptHandle(message.receiptHandle())
                .build());
      }
    }
    if (!done.isEmpty()) {
      sqs.deleteMessageBatch(delete -> delete.queueUrl(queueUrl).entries(done));
    }
    return true;
  }

  /** Makes failed messages visible again, as the queue's time-out would on a real clock. */
  void returnFailed() {
    for (Message message = returned.poll(); message != null; message = returned.poll()) {
      String receipt = message.receiptHandle();
      sqs.changeMessageVisibility(
          change -> change.queueUrl(queueUrl).receiptHandle(receipt).visibilityTimeout(0));
    }
  }

  private static SQSEvent.SQSMessage record(Message message) {
    SQSEvent.SQSMessage record = new SQSEvent.SQSMessage();
    record.setMessageId(message.messageId());
    record.setBody(message.body());
    return record;
  }
}
