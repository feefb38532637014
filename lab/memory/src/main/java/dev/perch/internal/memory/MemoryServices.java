package dev.perch.internal.memory;

import dev.perch.internal.ports.Http;
import dev.perch.internal.ports.MessageQueue;
import dev.perch.internal.ports.Secret;
import dev.perch.internal.ports.ServiceException;
import dev.perch.internal.ports.Services;
import dev.perch.internal.ports.Store;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tables, queues and secrets in memory. A table or a queue must be created before it is named. */
public final class MemoryServices implements Services {
  private static final int LARGEST_SECRET = 65_536;

  private final Map<String, MemoryTable> tables = new ConcurrentHashMap<>();
  private final Map<String, MemoryQueue> queues = new ConcurrentHashMap<>();
  private final Map<String, String> secrets = new ConcurrentHashMap<>();
  private final Clock clock;
  private final Quirks quirks;
  private final Supplier<Http> http;

  public MemoryServices(Clock clock, Quirks quirks, Supplier<Http> http) {
    this.clock = clock;
    this.quirks = quirks;
    this.http = http;
  }

  /** One that is there already is kept. */
  public MemoryTable createTable(String name, Schema schema) {
    return tables.computeIfAbsent(name, first -> new MemoryTable(name, schema, clock, quirks));
  }

  public MemoryQueue createQueue(
      String url, Duration visibility, MemoryQueue.@Nullable DeadLetters deadLetters) {
    return queues.computeIfAbsent(
        url, first -> new MemoryQueue(visibility, deadLetters, clock, quirks));
  }

  @Override
  public Store table(String name) {
    Store table = tables.get(name);
    return table != null ? table : missing(Store.class, name);
  }

  @Override
  public MessageQueue queue(String url) {
    MessageQueue queue = queues.get(url);
    return queue != null ? queue : missing(MessageQueue.class, url);
  }

  @Override
  public Secret secret(String nameOrArn) {
    String name = nameOrArn.substring(nameOrArn.lastIndexOf(':') + 1);
    return new Secret() {
      @Override
      public String read() {
        return secrets.getOrDefault(name, "").strip();
      }

      @Override
      public void write(String text) {
        Schema.require(Values.size(text) <= LARGEST_SECRET, "A secret has at most 65,536 bytes");
        secrets.put(name, text);
      }
    };
  }

  @Override
  public Http http() {
    return http.get();
  }

  @Override
  public Services impatient() {
    return this;
  }

  /** As on AWS, it is the first call that fails. */
  private static <P> P missing(Class<P> port, String name) {
    InvocationHandler failing =
        (proxy, method, arguments) -> {
          if (method.getName().equals("name")) {
            return name;
          }
          throw new ServiceException(
              ServiceException.Kind.MISSING, "Requested resource not found: " + name, null);
        };
    return port.cast(Proxy.newProxyInstance(port.getClassLoader(), new Class<?>[] {port}, failing));
  }
}
