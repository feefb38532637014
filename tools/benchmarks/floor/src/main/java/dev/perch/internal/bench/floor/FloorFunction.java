package dev.perch.internal.bench.floor;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.EnvironmentVariableCredentialsProvider;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.sqs.SqsClient;

/** One conditional put and one send. It parses, verifies, indexes and logs nothing. */
public final class FloorFunction implements RequestStreamHandler {
  private final String table = System.getenv("PERCH_INBOX_TABLE");
  private final String queueUrl = System.getenv("PERCH_QUEUE_URL");
  private final DynamoDbClient dynamoDb;
  private final SqsClient sqs;

  public FloorFunction() {
    SdkHttpClient http = UrlConnectionHttpClient.create();
    Region region = Region.of(System.getenv("AWS_REGION"));
    var credentials = EnvironmentVariableCredentialsProvider.create();
    dynamoDb =
        DynamoDbClient.builder()
            .httpClient(http)
            .region(region)
            .credentialsProvider(credentials)
            .build();
    sqs =
        SqsClient.builder()
            .httpClient(http)
            .region(region)
            .credentialsProvider(credentials)
            .checksumValidationEnabled(false)
            .build();
  }

  @Override
  public void handleRequest(InputStream event, OutputStream response, Context context)
      throws IOException {
    String id = context.getAwsRequestId();
    var item =
        Map.of(
            "id",
            AttributeValue.fromS(id),
            "body",
            AttributeValue.fromB(SdkBytes.fromByteArrayUnsafe(event.readAllBytes())));
    dynamoDb.putItem(
        put -> put.tableName(table).item(item).conditionExpression("attribute_not_exists(id)"));
    sqs.sendMessage(send -> send.queueUrl(queueUrl).messageBody(id));
    response.write("{\"statusCode\":204}".getBytes(UTF_8));
  }
}
