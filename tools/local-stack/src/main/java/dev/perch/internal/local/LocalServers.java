package dev.perch.internal.local;

import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpServer;
import dev.perch.internal.template.Endpoints;
import dev.perch.internal.template.Loopback;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import org.elasticmq.rest.sqs.SQSRestServer;
import org.elasticmq.rest.sqs.SQSRestServerBuilder;
import org.jspecify.annotations.Nullable;

/** The servers that stand in for AWS. Several stacks can share them. */
public final class LocalServers implements AutoCloseable {
  private final ControlPlane control = new ControlPlane();
  private final HttpServer controlServer = Loopback.serve(control);
  private final Endpoints endpoints;
  private final Runnable stop;

  private LocalServers(URI dynamoDb, URI sqs, @Nullable URI secretsManager, Runnable stop) {
    URI own = Loopback.url(controlServer);
    endpoints = new Endpoints(dynamoDb, sqs, requireNonNullElse(secretsManager, own), own);
    this.stop = stop;
  }

  /**
   * Starts dynalite and ElasticMQ. Tables last in the directory, if there is one; queues never do.
   */
  public static LocalServers start(@Nullable Path directory) throws IOException {
    Dynalite dynalite = new Dynalite(directory);
    SQSRestServer elasticMq =
        SQSRestServerBuilder.withInterface("127.0.0.1").withDynamicPort().start();
    URI sqs = Loopback.url(elasticMq.waitUntilStarted().localAddress().getPort());
    return new LocalServers(
        dynalite.url(),
        sqs,
        null,
        () -> {
          dynalite.close();
          elasticMq.stopAndWait();
        });
  }

  /**
   * Uses an emulator that is already running, with DynamoDB, SQS and Secrets Manager at one URL.
   */
  public static LocalServers at(URI emulator) {
    return new LocalServers(emulator, emulator, emulator, () -> {});
  }

  public Endpoints endpoints() {
    return endpoints;
  }

  ControlPlane control() {
    return control;
  }

  @Override
  public void close() {
    controlServer.stop(0);
    stop.run();
  }
}
