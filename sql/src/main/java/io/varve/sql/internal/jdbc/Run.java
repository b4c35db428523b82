package io.varve.sql.internal.jdbc;

import io.varve.error.CommitUnknownException;
import io.varve.error.TimedOutException;
import io.varve.internal.text.Words;
import io.varve.sql.internal.duck.Alarms;
import io.varve.sql.internal.duck.Engine;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a statement, the reading of its result included, which a timeout or another
 * thread can stop. DuckDB is told to stop; a write, which may be rewriting files without it, is
 * interrupted too.
 */
final class Run {
  interface Step<T> {
    T take() throws SQLException;
  }

  private final Engine engine;
  private final @Nullable Duration timeout;
  private final boolean writes;
  private final long start = System.nanoTime();

  // Guarded by this.
  private final List<Future<?>> alarms = new ArrayList<>();
  private @Nullable Thread worker;
  private @Nullable RuntimeException stopped;
  private boolean interrupted;

  /** With no timeout, the session's applies. */
  Run(Engine engine, @Nullable Duration timeout, boolean writes) {
    engine.workFor(this, timeout);
    this.engine = engine;
    this.timeout = engine.timeout();
    this.writes = writes;
  }

  /** A step that ends well has succeeded, even if it was told to stop meanwhile. */
  <T> T perform(Step<T> step) throws SQLException {
    try {
      enter();
      return step.take();
    } catch (CommitUnknownException e) {
      throw e;
    } catch (RuntimeException e) {
      requireGoing();
      throw e;
    } finally {
      leave();
    }
  }

  synchronized void requireGoing() {
    if (stopped != null) {
      throw stopped;
    }
  }

  synchronized void cancel() {
    stop(new CancellationException("The statement was cancelled."));
    if (worker != null) {
      alarms.add(Alarms.after(Duration.ZERO, () -> engine.cancel(this)));
    }
  }

  private synchronized void enter() {
    engine.workFor(this, timeout);
    if (timeout != null) {
      Duration left = timeout.minusNanos(System.nanoTime() - start);
      TimedOutException late =
          new TimedOutException(
              "The statement ran past its timeout of " + Words.duration(timeout.toMillis()) + ".");
      if (left.isNegative()) {
        stop(late);
      }
      alarms.add(Alarms.after(left, () -> stop(late)));
    }
    requireGoing();
    worker = Thread.currentThread();
  }

  private synchronized void stop(RuntimeException why) {
    if (stopped == null) {
      stopped = why;
      if (writes && worker != null) {
        interrupted = !worker.isInterrupted();
        worker.interrupt();
      }
    }
    engine.cancel(this);
  }

  private synchronized void leave() {
    worker = null;
    alarms.forEach(alarm -> alarm.cancel(false));
    alarms.clear();
    if (interrupted) {
      interrupted = false;
      Thread.interrupted();
    }
    engine.workFor(engine, null);
  }
}
