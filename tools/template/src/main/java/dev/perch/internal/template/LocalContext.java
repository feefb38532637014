package dev.perch.internal.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.amazonaws.services.lambda.runtime.ClientContext;
import com.amazonaws.services.lambda.runtime.CognitoIdentity;
import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.LambdaLogger;
import com.amazonaws.services.lambda.runtime.LambdaRuntime;
import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Lambda's context for an invocation that is just starting. Perch reads only the time left. */
public record LocalContext(Duration timeout) implements Context {
  private static final String LOCAL = "local";

  @Override
  public int getRemainingTimeInMillis() {
    return (int) timeout.toMillis();
  }

  @Override
  public String getAwsRequestId() {
    return LOCAL;
  }

  @Override
  public String getLogGroupName() {
    return LOCAL;
  }

  @Override
  public String getLogStreamName() {
    return LOCAL;
  }

  @Override
  public String getFunctionName() {
    return LOCAL;
  }

  @Override
  public String getFunctionVersion() {
    return LOCAL;
  }

  @Override
  public String getInvokedFunctionArn() {
    return LOCAL;
  }

  @Override
  public @Nullable CognitoIdentity getIdentity() {
    return null;
  }

  @Override
  public @Nullable ClientContext getClientContext() {
    return null;
  }

  @Override
  public int getMemoryLimitInMB() {
    return (int) (Runtime.getRuntime().maxMemory() >> 20);
  }

  @Override
  public LambdaLogger getLogger() {
    return LambdaRuntime.getLogger();
  }

  /** Invokes a stream handler with a JSON event. */
  public String invoke(RequestStreamHandler function, String event) {
    ByteArrayOutputStream response = new ByteArrayOutputStream();
    try {
      function.handleRequest(new ByteArrayInputStream(event.getBytes(UTF_8)), response, this);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return response.toString(UTF_8);
  }
}
