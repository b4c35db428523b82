package io.varve.sql.internal.duck;

import io.varve.Scan;
import io.varve.error.InvalidInputException;
import io.varve.error.StorageException;
import io.varve.error.UnsupportedFeatureException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.jspecify.annotations.Nullable;

/** A session's in-memory DuckDB, which starts when it is first needed. */
public final class Engine implements AutoCloseable {
  private final boolean fileAccess;
  private final Databases databases;
  private final @Nullable Duration sessionTimeout;
  private final Map<Execution, Object> running = new ConcurrentHashMap<>();
  private @Nullable Duration timeout;
  private Object owner = this;
  private @Nullable BufferAllocator allocator;
  private Route route = Route.FASTER;

  public Engine(boolean fileAccess, Resources resources, @Nullable Duration timeout) {
    this.sessionTimeout = timeout;
    this.timeout = timeout;
    this.fileAccess = fileAccess;
    this.databases = new Databases(fileAccess, resources);
  }

  public void requireFileAccess() {
    if (!fileAccess) {
      throw new InvalidInputException(DuckErrors.NO_FILES);
    }
  }

  public boolean isStarted() {
    return allocator != null;
  }

  public void take(Route value) {
    route = value;
  }

  /** A connection of its own for one statement, whose views and tables vanish when it is closed. */
  public Execution begin() {
    try {
      if (allocator == null) {
        requireOpenBuffers();
        allocator = new RootAllocator();
      }
      Execution execution = new Execution(databases, route, allocator, running::remove);
      running.put(execution, owner);
      if (timeout != null) {
        execution.stopAfter(timeout);
      }
      return execution;
    } catch (SQLException e) {
      throw new StorageException("DuckDB could not start: " + e.getMessage(), e);
    }
  }

  /** DuckDB cannot stop a scan that is looking for its next row, so that has the timeout too. */
  public Scan timed(Scan scan) {
    return timeout == null ? scan : scan.withTimeout(timeout);
  }

  /** May be called from any thread. */
  public void cancel() {
    running.keySet().forEach(Execution::cancel);
  }

  /** Stops only what was begun {@link #workFor for} an owner. May be called from any thread. */
  @SuppressWarnings("ReferenceEquality")
  public void cancel(Object whose) {
    running.forEach(
        (execution, its) -> {
          if (its == whose) {
            execution.cancel();
          }
        });
  }

  /** Gives what begins from here on an owner, and a timeout in place of the session's. */
  public void workFor(Object newOwner, @Nullable Duration newTimeout) {
    owner = newOwner;
    timeout = newTimeout == null ? sessionTimeout : newTimeout;
  }

  public @Nullable Duration timeout() {
    return timeout;
  }

  @Override
  public void close() {
    List.copyOf(running.keySet()).forEach(Execution::close);
    BufferAllocator buffers = allocator;
    allocator = null;
    try (buffers) {
      databases.close();
    } catch (SQLException e) {
      throw new StorageException("DuckDB could not stop: " + e.getMessage(), e);
    }
  }

  private static void requireOpenBuffers() {
    Module arrow = BufferAllocator.class.getModule();
    if (!ByteBuffer.class.getModule().isOpen("java.nio", arrow)) {
      throw new UnsupportedFeatureException(
          "Queries reach DuckDB through Arrow, which needs the JVM to be started with"
              + " --add-opens=java.base/java.nio="
              + (arrow.isNamed() ? arrow.getName() : "ALL-UNNAMED")
              + ".");
    }
  }
}
