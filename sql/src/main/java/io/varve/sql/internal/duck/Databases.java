package io.varve.sql.internal.duck;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/**
 * A session's two in-memory DuckDBs, which start when they are first needed. The user's SQL runs in
 * one that reaches no more files than the session may. Only a query that is known to name no file
 * moves to the other, which reaches the directories of the tables that such queries have read.
 */
final class Databases implements AutoCloseable {
  private final boolean fileAccess;
  private final Resources resources;
  private final Set<Path> reached = new HashSet<>();
  private final List<DuckDBConnection> readers = new ArrayList<>();
  private @Nullable DuckDBConnection confined;
  private @Nullable DuckDBConnection reading;

  Databases(boolean fileAccess, Resources resources) {
    this.fileAccess = fileAccess;
    this.resources = resources;
  }

  DuckDBConnection connect() throws SQLException {
    if (confined == null) {
      confined = start(fileAccess, Set.of());
    }
    return duplicate(confined);
  }

  boolean reaches(Set<Path> directories) {
    return reached.containsAll(directories);
  }

  /** Null if that would take a third DuckDB, with yet another share of memory. */
  @Nullable DuckDBConnection connectReaching(Set<Path> directories) throws SQLException {
    for (DuckDBConnection reader : List.copyOf(readers)) {
      if (reader.isClosed()) {
        readers.remove(reader);
      }
    }
    if (reading == null || !reaches(directories)) {
      // A running DuckDB's list cannot grow, and it lasts until its last query ends.
      if (!readers.isEmpty()) {
        return null;
      }
      Set<Path> wider = new HashSet<>(reached);
      wider.addAll(directories);
      DuckDBConnection old = reading;
      try (old) {
        reading = null;
        reading = start(false, wider);
        reached.addAll(wider);
      }
    }
    DuckDBConnection reader = duplicate(reading);
    readers.add(reader);
    return reader;
  }

  @Override
  public void close() throws SQLException {
    DuckDBConnection first = confined;
    DuckDBConnection second = reading;
    try (first;
        second) {
      confined = null;
      reading = null;
    }
  }

  private static DuckDBConnection duplicate(DuckDBConnection database) throws SQLException {
    DuckDBConnection connection = database.duplicate();
    set(connection, "errors_as_json = true");
    // One transaction gives now() one value in all the queries that a statement needs.
    connection.setAutoCommit(false);
    return connection;
  }

  private DuckDBConnection start(boolean anyFile, Set<Path> directories) throws SQLException {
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
      if (!directories.isEmpty()) {
        // A file's footer is needed each time that a statement's view is bound.
        set(database, "GLOBAL parquet_metadata_cache = true");
        set(
            database,
            directories.stream()
                .map(directory -> FileView.literal(directory.toString()))
                .collect(Collectors.joining(", ", "allowed_directories = [", "]")));
      }
      if (!anyFile) {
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
}
