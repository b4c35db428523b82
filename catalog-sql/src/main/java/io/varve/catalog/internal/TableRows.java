package io.varve.catalog.internal;

import io.varve.error.AlreadyExistsException;
import io.varve.error.InvalidInputException;
import io.varve.internal.metadata.TableName;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One catalog's rows in {@code iceberg_tables}.
 *
 * <p>The V1 layout adds {@code iceberg_type}, in which null means a table, and another engine may
 * add it at any time. So no statement on a table names that column, and each result is checked for
 * it.
 */
record TableRows(String catalog) {
  static final String TABLE = "iceberg_tables";
  static final String COLUMNS =
      """
      catalog_name VARCHAR(255) NOT NULL, table_namespace VARCHAR(255) NOT NULL,
      table_name VARCHAR(255) NOT NULL, metadata_location VARCHAR(1000),
      previous_metadata_location VARCHAR(1000),
      PRIMARY KEY (catalog_name, table_namespace, table_name)""";

  private static final String KEY =
      " WHERE catalog_name = ? AND table_namespace = ? AND table_name = ?";
  private static final String KEY_AND_POINTER = KEY + " AND metadata_location = ?";

  /** A row. Its metadata file is the pointer if it is a table's, or else the view's. */
  record Entry(
      String namespace,
      String name,
      @Nullable String pointer,
      @Nullable String view,
      @Nullable String previous) {}

  List<Entry> all(Session session) throws SQLException {
    return session.query(
        TableRows::entry, "SELECT * FROM iceberg_tables WHERE catalog_name = ?", catalog);
  }

  Optional<Entry> find(Session session, TableName table) throws SQLException {
    String sql = "SELECT * FROM iceberg_tables" + KEY;
    return session.query(TableRows::entry, sql, catalog, table.namespace(), table.name()).stream()
        .findFirst();
  }

  private static Entry entry(ResultSet row) throws SQLException {
    String type = type(row);
    String file = row.getString("metadata_location");
    return new Entry(
        row.getString("table_namespace"),
        row.getString("table_name"),
        type.equals("TABLE") ? file : null,
        type.equals("VIEW") ? file : null,
        row.getString("previous_metadata_location"));
  }

  private static String type(ResultSet row) throws SQLException {
    ResultSetMetaData columns = row.getMetaData();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      if (columns.getColumnName(i).equalsIgnoreCase("iceberg_type")) {
        return Objects.requireNonNullElse(row.getString(i), "TABLE");
      }
    }
    return "TABLE";
  }

  /** Adds a table; false if a table or view has its name. */
  boolean insert(Session session, TableName table, String pointer) throws SQLException {
    checkLength("A metadata file's location", pointer, 1000);
    return session.update(
        "INSERT INTO iceberg_tables (catalog_name, table_namespace, table_name, metadata_location)"
            + " VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
        catalog,
        table.namespace(),
        table.name(),
        pointer);
  }

  /** Adds a view, and with the first the column that marks it. False if its name is taken. */
  boolean insertView(Session session, TableName view, String pointer) throws SQLException {
    session.addColumn(TABLE, "iceberg_type", "VARCHAR(5)");
    return insert(session, view, pointer)
        && session.update(
            "UPDATE iceberg_tables SET iceberg_type = 'VIEW'" + KEY,
            catalog,
            view.namespace(),
            view.name());
  }

  /** Moves a pointer, in one statement; false unless it was at the base. */
  boolean move(Session session, TableName table, String base, String next) throws SQLException {
    checkLength("A metadata file's location", next, 1000);
    // A mere check is an update too: its row lock holds the pointer still until the commit.
    String previous = next.equals(base) ? "" : ", previous_metadata_location = metadata_location";
    return session.update(
        "UPDATE iceberg_tables SET metadata_location = ?" + previous + KEY_AND_POINTER,
        next,
        catalog,
        table.namespace(),
        table.name(),
        base);
  }

  /** Removes a row of one kind, and returns the pointer that it held at that moment. */
  Optional<String> remove(Session session, TableName table, Function<Entry, @Nullable String> kind)
      throws SQLException {
    while (true) {
      Optional<String> pointer = find(session, table).map(kind);
      String sql = "DELETE FROM iceberg_tables" + KEY_AND_POINTER;
      if (pointer.isEmpty()
          || session.update(sql, catalog, table.namespace(), table.name(), pointer.get())) {
        return pointer;
      }
    }
  }

  /** A column's values in some tables and among the dropped tables, all seen at one moment. */
  static List<String> everywhere(Session session, String column, String... sources)
      throws SQLException {
    boolean withDropped = session.hasTable(DroppedRows.TABLE);
    List<String> selects =
        Stream.concat(Stream.of(sources), Stream.of(DroppedRows.TABLE).filter(table -> withDropped))
            .map(
                table ->
                    "SELECT " + column + " FROM " + table + " WHERE " + column + " IS NOT NULL")
            .toList();
    List<String> values = session.strings(String.join(" UNION ALL ", selects));
    // The first drop may have moved a row out of sight meanwhile.
    if (!withDropped && session.hasTable(DroppedRows.TABLE)) {
      return everywhere(session, column, sources);
    }
    return values.stream().sorted().toList();
  }

  static AlreadyExistsException taken(TableName name) {
    return new AlreadyExistsException(
        "A table or view called "
            + name
            + " already exists. Choose another name, or rename that one.");
  }

  /** SQLite ignores declared lengths, but a catalog must be able to move to PostgreSQL. */
  static void checkLength(String what, String value, int limit) {
    if (value.codePointCount(0, value.length()) > limit || value.indexOf('\0') >= 0) {
      throw new InvalidInputException(
          what
              + " may have at most "
              + limit
              + " characters, none of them NUL. This one starts '"
              + value.substring(0, Math.min(60, value.length()))
              + "'.");
    }
  }
}
