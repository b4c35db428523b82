package io.varve.sql.internal.duck;

import io.varve.Scan;
import io.varve.error.InvalidInputException;
import io.varve.error.StorageException;
import io.varve.error.UnsupportedFeatureException;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** A session's in-memory DuckDB, which starts when it is first needed. */
public final class Engine implements AutoCloseable {
  private final boolean fileAccess;
  private final Resources resources;
  private final @Nullable Duration sessionTimeout;
  private final Map<Execution, Object> running = new ConcurrentHashMap<>();
  private @Nullable Duration timeout;
  private Object owner = this;
  private @Nullable Started started;

  private record Started(DuckDBConnection database, BufferAllocator allocator) {}

  public Engine(boolean fileAccess, Resources resources, @Nullable Duration timeout) {
    this.sessionTimeout = timeout;
    this.timeout = timeout;
    this.resources = resources;
    this.fileAccess = fileAccess;
  }

  public void requireFileAccess() {
    if (!fileAccess) {
      throw new InvalidInputException(DuckErrors.NO_FILES);
    }
  }

  public boolean isStarted() {
    return started != null;
  }

  /** A connection of its own for one statement, whose views and tables vanish when it is closed. */
  public Execution begin() {
    try {
      if (started == null) {
        requireOpenBuffers();
        started = new Started(start(), new RootAllocator());
      }
      DuckDBConnection connection = started.database().duplicate();
      set(connection, "errors_as_json = true");
      // One transaction gives now() one value in all the queries that a statement needs.
      connection.setAutoCommit(false);
      Execution execution = new Execution(connection, started.allocator(), running::remove);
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
    if (started != null) {
      try {
        started.database().close();
      } catch (SQLException e) {
        throw new StorageException("DuckDB could not stop: " + e.getMessage(), e);
      }
      started.allocator().close();
      started = null;
    }
  }

  private DuckDBConnection start() throws SQLException {
    Properties properties = new Properties();
    properties.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
    properties.setProperty("autoinstall_known_extensions", "false");
    properties.setProperty("autoload_known_extensions", "false");
    properties.setProperty("allow_community_extensions", "false");
    properties.putAll(resources.settings());
    DuckDBConnection database =
        (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", properties);
    try {
      set(database, "GLOBAL TimeZone = 'UTC'");
      set(database, "GLOBAL Calendar = 'gregorian'");
      if (resources.spillBytes() != null) {
        // As a property of the connection, this one is reported but not enforced.
        set(database, "max_temp_directory_size = '" + resources.spillBytes() + "B'");
      }
      set(database, "allow_persistent_secrets = false");
      set(database, "allowed_configs = ['errors_as_json']");
      if (!fileAccess) {
        set(database, "enable_external_access = false");
      }
      set(database, "lock_configuration = true");
      return database;
    } catch (SQLException e) {
      database.close();
      throw e;
    }
  }

  private static void set(Connection connection, String assignment) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET " + assignment);
    }
  }

  private static void requireOpenBuffers() {
    if (!ByteBuffer.class.getModule().isOpen("java.nio", BufferAllocator.class.getModule())) {
      throw new UnsupportedFeatureException(
          "Queries reach DuckDB through Arrow, which needs the JVM to be started with"
              + " --add-opens=java.base/java.nio=ALL-UNNAMED.");
    }
  }
}
