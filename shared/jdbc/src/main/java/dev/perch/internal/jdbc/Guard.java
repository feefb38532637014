package dev.perch.internal.jdbc;

import static java.util.Objects.requireNonNullElse;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Wrapper;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lends a transaction's connection to a handler, less what would part the work from its key.
 * Whatever leads back to the connection is guarded too.
 *
 * <p>A statement that fails spoils the transaction until it is rolled back to a savepoint. That is
 * PostgreSQL's rule. Other databases would go on, and commit the key without that statement's work.
 */
final class Guard {
  /** H2 commits when the isolation level is set. */
  private static final Set<String> PERCHS_ALONE =
      Set.of("commit", "close", "abort", "setAutoCommit", "setTransactionIsolation");

  private static final Pattern WORKS =
      Pattern.compile("exec.*|prepare(Statement|Call)|addBatch|(insert|update|delete)Row|rollback");
  private static final List<Class<?>> LEAD_BACK =
      List.of(Statement.class, ResultSet.class, DatabaseMetaData.class, Array.class);

  private final Transaction transaction;
  private final boolean definitionsCommit;
  private final Connection lent;
  private volatile @Nullable SQLException failure;
  private volatile boolean takenBack;

  private Guard(Transaction transaction) throws SQLException {
    this.transaction = transaction;
    Connection connection = transaction.connection();
    definitionsCommit = connection.getMetaData().dataDefinitionCausesTransactionCommit();
    lent = (Connection) new Guarded(connection, null).asProxy();
  }

  /** Returns only if all of the work stands. */
  static void lend(Transaction transaction, Transaction.Work work) throws Exception {
    Guard guard = new Guard(transaction);
    try {
      work.run(guard.lent);
    } finally {
      guard.takenBack = true;
    }
    guard.requireUnspoiled();
  }

  private void requireUnspoiled() throws SQLException {
    SQLException caught = failure;
    if (caught != null) {
      throw new SQLException(
          "the handler went on after an error, without rolling back to a savepoint: "
              + caught.getMessage(),
          caught);
    }
  }

  private static SQLException refusal(String what) {
    return new SQLException(
        what
            + " could end the transaction. That is left to Perch, which commits if the handler returns and rolls back if it throws");
  }

  /** One of the driver's objects. */
  private final class Guarded implements InvocationHandler {
    private final Object target;
    private final @Nullable String preparedSql;

    Guarded(Object target, @Nullable String preparedSql) {
      this.target = target;
      this.preparedSql = preparedSql;
    }

    /** It has the driver's own interfaces too, such as PostgreSQL's for COPY. */
    Object asProxy() {
      return Proxy.newProxyInstance(
          target.getClass().getClassLoader(),
          publicInterfacesOf(target.getClass()).distinct().toArray(Class<?>[]::new),
          this);
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] given)
        throws Throwable {
      Object[] arguments = given == null ? new Object[0] : given;
      String name = method.getName();
      if (takenBack && method.getDeclaringClass() != Object.class && !isClosing(name)) {
        throw new SQLException("the connection was lent for one event, which is over");
      }
      if (name.equals("unwrap") && arguments[0] instanceof Class<?> type) {
        return unwrap(proxy, type);
      }
      if (!WORKS.matcher(name).matches()) {
        return call(method, arguments, null);
      }
      String text = arguments.length > 0 && arguments[0] instanceof String sql ? sql : preparedSql;
      Sql sql = new Sql(requireNonNullElse(text, ""));
      boolean mends = name.equals("rollback") || sql.rollsBackToSavepoint();
      if (!mends) {
        requireUnspoiled();
      }
      try {
        Optional<String> ending = sql.ending(definitionsCommit);
        if (ending.isPresent() || (name.equals("rollback") && arguments.length == 0)) {
          throw refusal(ending.orElse(name));
        }
        Object result = call(method, arguments, text);
        if (mends && !name.startsWith("prepare")) {
          failure = null;
        }
        return result;
      } catch (SQLException e) {
        failure = e;
        throw e;
      }
    }

    private boolean isClosing(String name) {
      return name.equals("close") && !(target instanceof Connection);
    }

    private @Nullable Object call(Method method, Object[] arguments, @Nullable String sql)
        throws Throwable {
      if (target instanceof Connection && PERCHS_ALONE.contains(method.getName())) {
        throw refusal(method.getName());
      }
      Object result;
      try {
        result = method.invoke(target, Arrays.stream(arguments).map(Guard::unguarded).toArray());
      } catch (InvocationTargetException e) {
        throw requireNonNullElse(e.getCause(), e);
      }
      if (result instanceof Statement statement && target instanceof Connection) {
        transaction.limit(statement);
      }
      if (result instanceof Connection) {
        return lent;
      }
      return LEAD_BACK.stream().anyMatch(type -> type.isInstance(result))
          ? new Guarded(result, result instanceof Statement ? sql : null).asProxy()
          : result;
    }

    private Object unwrap(Object proxy, Class<?> type) throws SQLException {
      if (!type.isInterface()) {
        throw new SQLException(
            type.getName() + " cannot be guarded against a commit. Unwrap to an interface");
      }
      return type.isInstance(proxy)
          ? proxy
          : new Guarded(((Wrapper) target).unwrap(type), preparedSql).asProxy();
    }
  }

  /** A driver may cast what it is given back to its own class. */
  private static @Nullable Object unguarded(@Nullable Object argument) {
    return argument instanceof Proxy
            && Proxy.getInvocationHandler(argument) instanceof Guarded guarded
        ? guarded.target
        : argument;
  }

  private static Stream<Class<?>> publicInterfacesOf(Class<?> type) {
    if (type.isInterface() && Modifier.isPublic(type.getModifiers())) {
      return Stream.of(type);
    }
    return Stream.concat(Stream.of(type.getInterfaces()), Stream.ofNullable(type.getSuperclass()))
        .flatMap(Guard::publicInterfacesOf);
  }
}
