package dev.perch.internal.storm;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.HttpExecuteResponse;

/** Breaks a share of the calls to DynamoDB and SQS, in each of the ways that they can break. */
final class RandomFaults implements Interceptor {
  private enum Kind {
    THROTTLED,
    TIMED_OUT,
    ANSWER_LOST,
    FAILED_FOR_GOOD,
    FAILED_FOR_GOOD_AFTER_TAKING_EFFECT,
    MESSAGE_LOST,
    MESSAGE_REPEATED
  }

  private final Random random;
  private final AtomicInteger injected = new AtomicInteger();
  private volatile double rate;

  RandomFaults(long seed) {
    random = new Random(seed);
  }

  void setRate(double share) {
    rate = share;
  }

  int injected() {
    return injected.get();
  }

  @Override
  public HttpExecuteResponse intercept(Call call) throws IOException {
    if (call.service().equals("secretsmanager") || random.nextDouble() >= rate) {
      return call.send();
    }
    injected.incrementAndGet();
    int kinds =
        call.operation().equals("SendMessage") ? Kind.values().length : Kind.values().length - 2;
    Kind kind = Kind.values()[random.nextInt(kinds)];
    if (kind == Kind.ANSWER_LOST
        || kind == Kind.FAILED_FOR_GOOD_AFTER_TAKING_EFFECT
        || kind == Kind.MESSAGE_REPEATED) {
      call.sendUnheard();
    }
    return switch (kind) {
      case THROTTLED -> Interceptor.answer(400, "{\"__type\":\"ThrottlingException\"}");
      case TIMED_OUT, ANSWER_LOST -> throw new SocketTimeoutException("injected");
      case FAILED_FOR_GOOD, FAILED_FOR_GOOD_AFTER_TAKING_EFFECT ->
          throw SdkClientException.create("injected");
      case MESSAGE_LOST -> Interceptor.answer(200, "{}");
      case MESSAGE_REPEATED -> call.send();
    };
  }
}
