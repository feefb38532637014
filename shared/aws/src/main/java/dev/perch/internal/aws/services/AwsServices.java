package dev.perch.internal.aws.services;

import dev.perch.internal.aws.Aws;
import dev.perch.internal.ports.Http;
import dev.perch.internal.ports.JdkHttp;
import dev.perch.internal.ports.MessageQueue;
import dev.perch.internal.ports.Secret;
import dev.perch.internal.ports.Services;
import dev.perch.internal.ports.Store;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.secretsmanager.SecretsManagerClient;
import software.amazon.awssdk.services.sqs.SqsClient;

/** The services that users run. Each client is made when it is first needed, and then shared. */
public final class AwsServices implements Services {
  private final Aws aws;
  private final Map<String, Object> clients = new HashMap<>();

  public AwsServices(Aws aws) {
    this.aws = aws;
  }

  @Override
  public Store table(String name) {
    return new DynamoStore(shared("dynamodb", DynamoDbClient.class, aws::dynamoDb), name);
  }

  @Override
  public MessageQueue queue(String url) {
    return new SqsQueue(shared("sqs", SqsClient.class, aws::sqs), url);
  }

  @Override
  public Secret secret(String nameOrArn) {
    return new AwsSecret(
        shared(
            "secrets " + Aws.regionOf(nameOrArn),
            SecretsManagerClient.class,
            aws.whereIs(nameOrArn)::secretsManager),
        nameOrArn);
  }

  /** A new client each time, so that a snapshot holds none. */
  @Override
  public Http http() {
    return new JdkHttp();
  }

  @Override
  public Services impatient() {
    return new AwsServices(aws.impatient());
  }

  private synchronized <C> C shared(String name, Class<C> type, Supplier<C> make) {
    return type.cast(clients.computeIfAbsent(name, first -> make.get()));
  }
}
