package dev.perch.tests;

import dev.perch.internal.core.Json;
import dev.perch.internal.ports.Query;
import dev.perch.internal.ports.ServiceException;
import dev.perch.internal.rig.PortCall;
import dev.perch.internal.storm.Interceptor;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.HttpExecuteResponse;

/** Fails the DynamoDB or SQS call that a function makes at one position, counted from zero. */
final class CrashPoint implements Interceptor {
  enum Failure {
    /** The call has no effect, and the function goes on. */
    BEFORE,
    /** The answer is lost, and the SDK sends the call again. */
    AFTER_AND_RETRIED,
    /** The call takes effect, and the function gets no further. */
    AFTER_AND_DIED
  }

  private static final Pattern IN_A_REQUEST =
      Pattern.compile("by-(?:lane|day).*\"([\\w#-]+)#\\d+\"");
  private static final Pattern IN_A_QUERY = Pattern.compile("by-(?:lane|day).*\\[([\\w#-]+)#\\d+]");

  private final Failure failure;
  private final AtomicInteger remaining;
  private final Set<String> lanes = ConcurrentHashMap.newKeySet();
  private volatile boolean dead;

  CrashPoint(Failure failure, int position) {
    this.failure = failure;
    remaining = new AtomicInteger(position);
  }

  @Override
  public HttpExecuteResponse intercept(Call call) throws IOException {
    if (dead) {
      throw SdkClientException.create("dead");
    }
    if (!strikes(call.service(), Json.write(call.body()), IN_A_REQUEST)) {
      return call.send();
    }
    if (failure != Failure.BEFORE) {
      call.sendUnheard();
    }
    if (failure == Failure.AFTER_AND_RETRIED) {
      throw new SocketTimeoutException("injected");
    }
    dead = failure == Failure.AFTER_AND_DIED;
    throw SdkClientException.create("injected");
  }

  /** The same on a port. */
  Object onPort(PortCall call) {
    if (!dead) {
      String keys =
          call.argument(Query.class)
              .map(query -> query.index() + query.keys().conditions())
              .orElse("");
      if (!strikes(call.service(), keys, IN_A_QUERY)) {
        return call.send();
      }
      if (failure != Failure.BEFORE) {
        call.send();
      }
      if (failure == Failure.AFTER_AND_RETRIED) {
        return call.send();
      }
      dead = failure == Failure.AFTER_AND_DIED;
    }
    throw new ServiceException(ServiceException.Kind.UNREACHED, "injected", null);
  }

  boolean wasReached() {
    return remaining.get() < 0;
  }

  /** The shards of one lane, or of one day, are one call in the code. */
  private boolean strikes(String service, String text, Pattern shard) {
    Matcher lane = shard.matcher(text);
    return !service.equals("secretsmanager")
        && (!lane.find() || lanes.add(lane.group(1)))
        && remaining.getAndDecrement() == 0;
  }
}
