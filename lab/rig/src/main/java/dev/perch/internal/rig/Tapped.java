package dev.perch.internal.rig;

import static java.util.Objects.requireNonNull;

import dev.perch.internal.ports.Http;
import dev.perch.internal.ports.MessageQueue;
import dev.perch.internal.ports.Query;
import dev.perch.internal.ports.Secret;
import dev.perch.internal.ports.Services;
import dev.perch.internal.ports.Store;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Services whose calls go through a {@link Tap}. */
record Tapped(Services services, Tap tap) implements Services {
  private static final Map<String, String> OF_A_TABLE =
      Map.of(
          "get",
          "GetItem",
          "getAll",
          "BatchGetItem",
          "put",
          "PutItem",
          "update",
          "UpdateItem",
          "updateAndGet",
          "UpdateItem",
          "delete",
          "DeleteItem",
          "query",
          "Query",
          "scan",
          "Scan");
  private static final Map<String, String> OF_A_QUEUE =
      Map.of(
          "send",
          "SendMessage",
          "sendAll",
          "SendMessageBatch",
          "depth",
          "GetQueueAttributes",
          "receive",
          "ReceiveMessage",
          "delete",
          "DeleteMessageBatch",
          "release",
          "ChangeMessageVisibility");
  private static final Map<String, String> OF_A_SECRET =
      Map.of("read", "GetSecretValue", "write", "PutSecretValue");

  @Override
  public Store table(String name) {
    return tapped(Store.class, services.table(name), "dynamodb", OF_A_TABLE, name);
  }

  @Override
  public MessageQueue queue(String url) {
    return tapped(MessageQueue.class, services.queue(url), "sqs", OF_A_QUEUE, url);
  }

  @Override
  public Secret secret(String nameOrArn) {
    return tapped(
        Secret.class, services.secret(nameOrArn), "secretsmanager", OF_A_SECRET, nameOrArn);
  }

  @Override
  public Http http() {
    return services.http();
  }

  @Override
  public Services impatient() {
    return new Tapped(services.impatient(), tap);
  }

  private <P> P tapped(
      Class<P> type, P port, String service, Map<String, String> operations, String resource) {
    InvocationHandler handler =
        (proxy, method, given) -> {
          List<Object> arguments = given == null ? List.of() : Arrays.asList(given);
          if (method.getDeclaringClass() == Object.class || method.getName().equals("name")) {
            return invoke(port, method, arguments);
          }
          boolean isOfIndex =
              !arguments.isEmpty()
                  && arguments.get(0) instanceof Query query
                  && query.index() != null;
          return tap.intercept(
              new PortCall(
                  service,
                  requireNonNull(operations.get(method.getName()), method.getName()),
                  isOfIndex ? resource + "/index/" + ((Query) arguments.get(0)).index() : resource,
                  arguments,
                  () -> invoke(port, method, arguments)));
        };
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private static @Nullable Object invoke(Object port, Method method, List<Object> arguments) {
    try {
      return method.invoke(port, arguments.toArray());
    } catch (ReflectiveOperationException e) {
      throw e.getCause() instanceof RuntimeException own ? own : new IllegalStateException(e);
    }
  }
}
