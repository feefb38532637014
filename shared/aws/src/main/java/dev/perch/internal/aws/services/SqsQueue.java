package dev.perch.internal.aws.services;

import dev.perch.internal.ports.MessageQueue;
import java.util.List;
import java.util.stream.IntStream;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;

/** A standard queue in SQS. */
public record SqsQueue(SqsClient sqs, String url) implements MessageQueue {
  @Override
  public void send(Outgoing message) {
    var unused =
        Failures.call(
            () ->
                sqs.sendMessage(
                    send ->
                        send.queueUrl(url)
                            .messageBody(message.body())
                            .delaySeconds(message.delaySeconds())));
  }

  @Override
  public List<Outgoing> sendAll(List<Outgoing> batch) {
    List<SendMessageBatchRequestEntry> entries =
        IntStream.range(0, batch.size())
            .mapToObj(
                n ->
                    SendMessageBatchRequestEntry.builder()
                        .id(Integer.toString(n))
                        .messageBody(batch.get(n).body())
                        .delaySeconds(batch.get(n).delaySeconds())
                        .build())
            .toList();
    // An entry can fail inside a 200, where the SDK does not retry it.
    return Failures.call(() -> sqs.sendMessageBatch(send -> send.queueUrl(url).entries(entries)))
        .failed()
        .stream()
        .map(failure -> batch.get(Integer.parseInt(failure.id())))
        .toList();
  }

  @Override
  public int depth() {
    return Failures.call(
            () ->
                sqs.getQueueAttributes(
                    get ->
                        get.queueUrl(url)
                            .attributeNames(
                                QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES,
                                QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES_NOT_VISIBLE)))
        .attributes()
        .values()
        .stream()
        .mapToInt(Integer::parseInt)
        .sum();
  }

  @Override
  public List<Received> receive(int most, int waitSeconds) {
    return Failures.call(
            () ->
                sqs.receiveMessage(
                    receive ->
                        receive
                            .queueUrl(url)
                            .maxNumberOfMessages(most)
                            .waitTimeSeconds(waitSeconds)))
        .messages()
        .stream()
        .map(message -> new Received(message.messageId(), message.receiptHandle(), message.body()))
        .toList();
  }

  @Override
  public void delete(List<Received> batch) {
    List<DeleteMessageBatchRequestEntry> entries =
        IntStream.range(0, batch.size())
            .mapToObj(
                n ->
                    DeleteMessageBatchRequestEntry.builder()
                        .id(Integer.toString(n))
                        .receiptHandle(batch.get(n).receipt())
                        .build())
            .toList();
    var unused =
        Failures.call(
            () -> sqs.deleteMessageBatch(delete -> delete.queueUrl(url).entries(entries)));
  }

  @Override
  public void release(Received message) {
    var unused =
        Failures.call(
            () ->
                sqs.changeMessageVisibility(
                    change ->
                        change
                            .queueUrl(url)
                            .receiptHandle(message.receipt())
                            .visibilityTimeout(0)));
  }
}
