package io.varve.sql.internal.duck;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Stops queries at their timeouts, on one daemon thread that ends when there is none. */
public final class Alarms {
  private static final long AGAIN_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
  private static final ScheduledThreadPoolExecutor TIMER = timer();

  private Alarms() {}

  /** Repeats until it is cancelled, since DuckDB forgets a stop that comes before it has begun. */
  public static Future<?> after(Duration timeout, Runnable stop) {
    return TIMER.scheduleWithFixedDelay(
        stop, TimeUnit.NANOSECONDS.convert(timeout), AGAIN_NANOS, TimeUnit.NANOSECONDS);
  }

  private static ScheduledThreadPoolExecutor timer() {
    ScheduledThreadPoolExecutor timer =
        new ScheduledThreadPoolExecutor(
            1,
            task -> {
              Thread thread = new Thread(task, "varve-sql-timeouts");
              thread.setDaemon(true);
              return thread;
            });
    timer.setRemoveOnCancelPolicy(true);
    timer.setKeepAliveTime(10, TimeUnit.SECONDS);
    timer.allowCoreThreadTimeOut(true);
    return timer;
  }
}
