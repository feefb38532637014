package dev.perch.tests;

import dev.perch.internal.local.LocalServers;
import java.io.IOException;
import java.net.URI;
import java.util.Optional;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.localstack.LocalStackContainer;
import org.testcontainers.utility.DockerImageName;

/**
 * The servers that the whole suite shares: dynalite and ElasticMQ, unless {@code perch.emulator} is
 * {@code localstack} or the URL of another emulator.
 */
public final class Servers {
  private static LocalServers shared;

  private Servers() {}

  public static synchronized LocalServers shared() throws IOException {
    if (shared == null) {
      String emulator = System.getProperty("perch.emulator", "");
      shared =
          emulator.isEmpty()
              ? LocalServers.start(null)
              : LocalServers.at(
                  emulator.equals("localstack") ? localStack() : URI.create(emulator));
    }
    return shared;
  }

  private static URI localStack() {
    if (!DockerClientFactory.instance().isDockerAvailable()) {
      throw new IllegalStateException(
          "-Plocalstack needs Docker, and none is running. Without it, ./mvnw verify uses dynalite and ElasticMQ.");
    }
    DockerImageName image =
        DockerImageName.parse(System.getProperty("localstack.image"))
            .asCompatibleSubstituteFor("localstack/localstack");
    LocalStackContainer container =
        new LocalStackContainer(image).withServices("dynamodb", "sqs", "secretsmanager");
    Optional.ofNullable(System.getenv("LOCALSTACK_AUTH_TOKEN"))
        .ifPresent(token -> container.withEnv("LOCALSTACK_AUTH_TOKEN", token));
    // Testcontainers removes it when this JVM ends.
    container.start();
    return container.getEndpoint();
  }
}
