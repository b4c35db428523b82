package io.varve.catalog.internal;

import io.varve.error.UnsupportedFeatureException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** Statements on one borrowed connection, and the few places where the two databases differ. */
final class Session {
  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** The key of the advisory lock under which tables are created: "varve" in ASCII. */
  private static final long SCHEMA_LOCK = 0x7661727665L;

  private final Connection connection;
  private final boolean sqlite;
  private final boolean autoCommit;
  private final int prepareThreshold;
  private boolean inTransaction;

  Session(Connection connection) throws SQLException {
    String product = connection.getMetaData().getDatabaseProductName();
    if (!product.equals("SQLite") && !product.equals("PostgreSQL")) {
      throw new UnsupportedFeatureException(
          "Varve keeps its catalog in SQLite or PostgreSQL, not in " + product + ".");
    }
    this.connection = connection;
    sqlite = product.equals("SQLite");
    autoCommit = connection.getAutoCommit();
    prepareThreshold =
        sqlite
            ? NamedStatements.NEVER
            : NamedStatements.swapThreshold(connection, NamedStatements.NEVER);
    connection.setAutoCommit(true);
  }

  <T> List<T> query(RowReader<T> reader, String sql, Object... parameters) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, parameters);
      try (ResultSet rows = statement.executeQuery()) {
        List<T> result = new ArrayList<>();
        while (rows.next()) {
          result.add(reader.read(rows));
        }
        return result;
      }
    }
  }

  /** The first column of a query. */
  List<String> strings(String sql, Object... parameters) throws SQLException {
    return query(row -> row.getString(1), sql, parameters);
  }

  /** Whether the statement changed any row. */
  boolean update(String sql, Object... parameters) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, parameters);
      return statement.executeUpdate() > 0;
    }
  }

  private static void bind(PreparedStatement statement, Object... parameters) throws SQLException {
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(i + 1, parameters[i]);
    }
  }

  /** SQLite's file, as it reports it: an absolute path with links resolved. */
  Optional<String> file() throws SQLException {
    String sql = "SELECT file FROM pragma_database_list WHERE name = 'main' AND file <> ''";
    return sqlite ? strings(sql).stream().findFirst() : Optional.empty();
  }

  boolean hasTable(String name) throws SQLException {
    String sql =
        sqlite
            ? "SELECT name FROM sqlite_master WHERE name = ? COLLATE NOCASE"
            : "SELECT 1 WHERE to_regclass(?) IS NOT NULL";
    return !strings(sql, name).isEmpty();
  }

  /** Whether the user may read a table and add rows to it, or else create it. */
  boolean mayAppend(String name) throws SQLException {
    String sql =
        "SELECT 1 WHERE CASE WHEN to_regclass(?) IS NULL THEN has_schema_privilege(current_schema(), 'CREATE')"
            + " ELSE has_table_privilege(to_regclass(?), 'SELECT') AND has_table_privilege(to_regclass(?), 'INSERT') END";
    return sqlite || !strings(sql, name, name, name).isEmpty();
  }

  /**
   * Creates a table unless it exists, in which case no right to create is needed. Call in a
   * transaction.
   */
  void createTable(String name, String columns) throws SQLException {
    if (!hasTable(name)) {
      if (!sqlite) {
        // IF NOT EXISTS alone fails when two sessions run it at once.
        execute("SELECT pg_advisory_xact_lock(" + SCHEMA_LOCK + ")");
      }
      execute("CREATE TABLE IF NOT EXISTS " + name + " (" + columns + ")");
    }
  }

  /**
   * Adds a column unless it exists, in which case no right to alter is needed. Call in a
   * transaction.
   */
  void addColumn(String table, String column, String type) throws SQLException {
    String known =
        sqlite
            ? "SELECT name FROM pragma_table_info(?) WHERE name = ? COLLATE NOCASE"
            : "SELECT 1 FROM pg_attribute WHERE attrelid = to_regclass(?) AND attname::text = ?";
    if (strings(known, table, column).isEmpty()) {
      execute(
          "ALTER TABLE "
              + table
              + " ADD COLUMN "
              + (sqlite ? "" : "IF NOT EXISTS ")
              + column
              + " "
              + type);
    }
  }

  // As plain SQL, because SQLite's driver begins again inside commit(), and if that part is
  // refused as busy, a commit that succeeded looks like one that can be repeated.
  void begin() throws SQLException {
    if (sqlite) {
      execute("BEGIN IMMEDIATE");
    } else {
      connection.setAutoCommit(false);
    }
    inTransaction = true;
  }

  /** Commits the transaction, if there is one. */
  void commit() throws SQLException {
    if (inTransaction && sqlite) {
      execute("COMMIT");
    } else if (inTransaction) {
      connection.commit();
    }
    inTransaction = false;
  }

  /** Rolls back the transaction, if there is one. */
  void rollback() throws SQLException {
    if (inTransaction && sqlite) {
      execute("ROLLBACK");
    } else if (inTransaction) {
      connection.rollback();
    }
    inTransaction = false;
  }

  /** Leaves the connection as it was lent, and says whether that worked. */
  boolean end() {
    try {
      rollback();
      connection.setAutoCommit(autoCommit);
      if (prepareThreshold != NamedStatements.NEVER) {
        NamedStatements.swapThreshold(connection, prepareThreshold);
      }
      return true;
    } catch (SQLException e) {
      LoggerFactory.getLogger(Session.class).debug("Could not reset a catalog connection", e);
      return false;
    }
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
