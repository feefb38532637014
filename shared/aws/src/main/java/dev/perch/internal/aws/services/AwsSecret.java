package dev.perch.internal.aws.services;

import static java.util.Objects.requireNonNullElse;

import dev.perch.internal.ports.Secret;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.secretsmanager.SecretsManagerClient;
import software.amazon.awssdk.services.secretsmanager.model.ResourceNotFoundException;

/** A secret in Secrets Manager. */
public record AwsSecret(SecretsManagerClient client, String arn) implements Secret {
  @Override
  public String read() {
    try {
      return requireNonNullElse(client.getSecretValue(get -> get.secretId(arn)).secretString(), "")
          .strip();
    } catch (ResourceNotFoundException hasNoValueYet) {
      return "";
    } catch (SdkException e) {
      throw Failures.of(e);
    }
  }

  @Override
  public void write(String text) {
    // Secrets Manager refuses an empty string.
    var unused =
        Failures.call(
            () ->
                client.putSecretValue(
                    put -> put.secretId(arn).secretString(text.isEmpty() ? " " : text)));
  }
}
