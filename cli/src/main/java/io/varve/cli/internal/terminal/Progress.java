package io.varve.cli.internal.terminal;

import io.varve.internal.text.Printable;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One line that is redrawn while work goes on, and erased when it ends. Thread-safe. */
public final class Progress implements AutoCloseable {
  private static final long PAUSE_MILLIS = 400;

  private final @Nullable PrintWriter screen;
  private final String activity;
  private final long started = System.nanoTime();
  private final AtomicLong rows = new AtomicLong();
  private final @Nullable Timer timer;
  private volatile String state = "";
  private int width;
  private boolean closed;

  Progress(@Nullable PrintWriter screen, String activity) {
    this.screen = screen;
    this.activity = activity;
    this.timer = screen == null ? null : new Timer("varve-progress", true);
    if (timer != null) {
      timer.schedule(
          new TimerTask() {
            @Override
            public void run() {
              redraw();
            }
          },
          PAUSE_MILLIS,
          PAUSE_MILLIS);
    }
  }

  public void addRows(long more) {
    rows.addAndGet(more);
  }

  /** Says what is being done now. */
  public void show(String text) {
    state = text;
  }

  /** Erases the line. May be called more than once. */
  @Override
  public synchronized void close() {
    closed = true;
    if (timer != null) {
      timer.cancel();
    }
    if (width > 0) {
      draw("");
    }
  }

  private synchronized void redraw() {
    if (!closed) {
      String done = rows.get() > 0 ? String.format(Locale.ROOT, "%,d rows", rows.get()) : state;
      draw(
          Printable.line(
              activity
                  + (done.isEmpty() ? "" : ": " + done)
                  + " ("
                  + TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - started)
                  + " s)"));
    }
  }

  private void draw(String line) {
    if (screen != null) {
      screen.print(line + " ".repeat(Math.max(0, width - line.length())) + "\r");
      screen.flush();
      width = line.length();
    }
  }
}
