package dev.perch.internal.operations;

import dev.perch.internal.aws.services.Failures;
import dev.perch.internal.ports.ServiceException;
import java.io.IOException;
import java.util.Objects;
import java.util.stream.Stream;
import software.amazon.awssdk.core.exception.SdkException;

/** Puts a failed call to AWS into words. Credentials are blamed only where they can be at fault. */
public final class AwsAdvice {
  private AwsAdvice() {}

  public static String on(SdkException e) {
    return on(Failures.of(e));
  }

  public static String on(ServiceException e) {
    return "AWS: " + e.getMessage() + " " + remedy(e);
  }

  private static String remedy(ServiceException e) {
    if (e.kind() == ServiceException.Kind.BUSY) {
      return "The service is failing or throttling, so try again in a moment.";
    }
    if (Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
        .anyMatch(IOException.class::isInstance)) {
      return "Check your network and the region's health, then try again.";
    }
    return "Check your credentials, region and permissions, then try again.";
  }
}
