package dev.perch.internal.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A few connections, kept between invocations. A pool's own threads would be frozen with the
 * worker, so each connection is checked when it is taken instead.
 */
public final class Connections {
  /** NAT gateways and load balancers forget an idle connection without a word, after 350 s. */
  private static final Duration LONGEST_IDLE = Duration.ofMinutes(4);

  private static final int SECONDS_TO_ANSWER = 1;

  /** What is done in a transaction. */
  public interface Work {
    void run(Transaction transaction) throws Exception;
  }

  private record Idle(Connection connection, Instant since) {}

  private final Deque<Idle> idle = new ArrayDeque<>();
  private final Callable<Connection> opener;
  private final IntSupplier most;
  private final Clock clock;
  private int inUse;

  /** It opens nothing until it is used. The clock must run on while the worker is frozen. */
  public Connections(Callable<Connection> opener, IntSupplier most, Clock clock) {
    this.opener = opener;
    this.most = most;
    this.clock = clock;
  }

  /** Commits if the work returns. A connection that has seen a failure is not used again. */
  public void inTransaction(Duration timeout, Work work) throws Exception {
    Optional<Idle> kept = takeTurn();
    Connection connection = null;
    boolean committed = false;
    try {
      connection = kept.filter(this::isAlive).map(Idle::connection).orElse(null);
      if (connection == null) {
        kept.ifPresent(dead -> discard(dead.connection()));
        connection = opener.call();
        connection.setAutoCommit(false);
      }
      work.run(new Transaction(connection, timeout, clock));
      connection.commit();
      committed = true;
    } finally {
      if (connection != null && !committed) {
        rollBack(connection);
      }
      endTurn(committed ? connection : null);
    }
  }

  private synchronized Optional<Idle> takeTurn() throws InterruptedException {
    while (inUse >= Math.max(1, most.getAsInt())) {
      wait();
    }
    inUse++;
    return Optional.ofNullable(idle.poll());
  }

  private synchronized void endTurn(@Nullable Connection healthy) {
    if (healthy != null) {
      idle.push(new Idle(healthy, clock.instant()));
    }
    inUse--;
    notifyAll();
  }

  private boolean isAlive(Idle kept) {
    try {
      return clock.instant().isBefore(kept.since().plus(LONGEST_IDLE))
          && kept.connection().isValid(SECONDS_TO_ANSWER);
    } catch (SQLException e) {
      return false;
    }
  }

  /** Some drivers commit on close, so that is not enough. */
  private static void rollBack(Connection connection) {
    try {
      connection.rollback();
    } catch (SQLException theServerRollsBack) {
      // The connection is broken, and the handler's own failure is the one to report.
    } finally {
      discard(connection);
    }
  }

  private static void discard(Connection connection) {
    try {
      connection.close();
    } catch (SQLException alreadyBroken) {
      // Nothing more can be done with it.
    }
  }
}
