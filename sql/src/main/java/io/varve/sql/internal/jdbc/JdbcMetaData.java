package io.varve.sql.internal.jdbc;

import io.varve.Catalog;
import io.varve.data.Row;
import io.varve.error.DamagedFileException;
import io.varve.error.MissingFileException;
import io.varve.error.NotFoundException;
import io.varve.error.UnsupportedFeatureException;
import io.varve.internal.text.Identifiers;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@link DatabaseMetaData}. Schemas are namespaces, whose levels are joined by dots. */
final class JdbcMetaData extends Facade<DatabaseMetaData> {
  private static final String TABLE = "TABLE";
  private static final String VIEW = "VIEW";

  private final JdbcConnection connection;
  private final Catalog catalog;
  private final @Nullable String url;

  /** A table or view; {@code fullName} is the catalog's name for it. */
  private record Relation(String kind, String namespace, String name, String fullName) {}

  JdbcMetaData(JdbcConnection connection, @Nullable String url) {
    super(DatabaseMetaData.class, connection.lock);
    this.connection = connection;
    this.catalog = connection.session.catalog();
    this.url = url;
  }

  public Connection getConnection() {
    return connection.self;
  }

  public @Nullable String getURL() {
    return url;
  }

  public boolean isReadOnly() {
    return connection.isReadOnly();
  }

  public boolean supportsTransactionIsolationLevel(int level) {
    return JdbcConnection.meets(level);
  }

  public boolean supportsResultSetType(int type) {
    return type == ResultSet.TYPE_FORWARD_ONLY;
  }

  public boolean supportsResultSetConcurrency(int type, int concurrency) {
    return supportsResultSetType(type) && concurrency == ResultSet.CONCUR_READ_ONLY;
  }

  public boolean supportsResultSetHoldability(int holdability) {
    return holdability == connection.getHoldability();
  }

  public ResultSet getCatalogs() {
    return Layouts.result("getCatalogs", List.of(Row.of("TABLE_CAT", catalog.name())));
  }

  public ResultSet getSchemas() {
    return getSchemas(null, null);
  }

  public ResultSet getSchemas(@Nullable String catalogName, @Nullable String schemas) {
    return Layouts.result(
        "getSchemas",
        namespaces(catalogName, NamePattern.of(schemas))
            .map(name -> Row.of("TABLE_SCHEM", name, "TABLE_CATALOG", catalog.name()))
            .toList());
  }

  public ResultSet getTableTypes() {
    return Layouts.result(
        "getTableTypes", List.of(Row.of("TABLE_TYPE", TABLE), Row.of("TABLE_TYPE", VIEW)));
  }

  /** Loads no table, and so gives no remarks. */
  public ResultSet getTables(
      @Nullable String catalogName,
      @Nullable String schemas,
      @Nullable String tables,
      String @Nullable [] kinds) {
    return Layouts.result(
        "getTables",
        relations(catalogName, NamePattern.of(schemas), NamePattern.of(tables))
            .filter(found -> kinds == null || Arrays.asList(kinds).contains(found.kind()))
            .sorted(Comparator.comparing(Relation::kind))
            .map(found -> about(found, Row.of("TABLE_TYPE", found.kind())))
            .toList());
  }

  public ResultSet getColumns(
      @Nullable String catalogName,
      @Nullable String schemas,
      @Nullable String tables,
      @Nullable String columns) {
    Predicate<String> wanted = NamePattern.of(columns);
    List<Row> rows = new ArrayList<>();
    for (Relation found :
        relations(catalogName, NamePattern.of(schemas), NamePattern.of(tables)).toList()) {
      List<Field> fields = schema(found).fields();
      for (int i = 0; i < fields.size(); i++) {
        if (wanted.test(fields.get(i).name())) {
          rows.add(about(found, TypeRows.column(fields.get(i), i + 1)));
        }
      }
    }
    return Layouts.result("getColumns", rows);
  }

  /** The identifier fields, numbered in the order of the schema. */
  public ResultSet getPrimaryKeys(
      @Nullable String catalogName, @Nullable String schemaName, String table) {
    List<Row> rows = new ArrayList<>();
    Predicate<String> namespace = name -> schemaName == null || schemaName.equals(name);
    for (Relation found : relations(catalogName, namespace, name -> name.equals(table)).toList()) {
      Schema schema = schema(found);
      int sequence = 0;
      for (Field field : schema.allFields()) {
        if (schema.identifierFieldIds().contains(field.id())) {
          String name =
              schema.path(field.id()).stream().map(Field::name).collect(Collectors.joining("."));
          rows.add(about(found, Row.of("COLUMN_NAME", name, "KEY_SEQ", ++sequence)));
        }
      }
    }
    rows.sort(Comparator.comparing(row -> String.valueOf(row.get("COLUMN_NAME"))));
    return Layouts.result("getPrimaryKeys", rows);
  }

  public ResultSet getTypeInfo() {
    return Layouts.result("getTypeInfo", TypeRows.all());
  }

  @Override
  void requireOpen() throws SQLException {
    connection.requireOpen();
  }

  @Override
  @Nullable Object other(Method method, @Nullable Object[] arguments) throws SQLException {
    if (method.getReturnType() == ResultSet.class) {
      return Layouts.result(method.getName(), List.of());
    }
    Object answer = Capabilities.answer(method);
    return answer == null ? super.other(method, arguments) : answer;
  }

  private Stream<String> namespaces(@Nullable String catalogName, Predicate<String> wanted) {
    return catalogName == null || catalogName.equals(catalog.name())
        ? catalog.namespaces().stream().filter(wanted).sorted()
        : Stream.empty();
  }

  private Stream<Relation> relations(
      @Nullable String catalogName, Predicate<String> namespaces, Predicate<String> names) {
    return namespaces(catalogName, namespaces)
        .flatMap(
            namespace ->
                Stream.concat(
                    named(TABLE, namespace, catalog.tables(namespace)),
                    named(VIEW, namespace, connection.session.views().storedIn(namespace))))
        .filter(found -> names.test(found.name()))
        .sorted(Comparator.comparing(Relation::namespace).thenComparing(Relation::name));
  }

  private static Stream<Relation> named(String kind, String namespace, List<String> fullNames) {
    return fullNames.stream()
        .map(
            full -> {
              List<String> parts = Identifiers.split(full);
              return new Relation(kind, namespace, parts.get(parts.size() - 1), full);
            });
  }

  /** One table that is gone or damaged must not hide the others from a browser. */
  private Schema schema(Relation found) {
    try {
      return found.kind().equals(VIEW)
          ? catalog.view(found.fullName()).schema()
          : catalog.table(found.fullName()).schema();
    } catch (NotFoundException
        | MissingFileException
        | DamagedFileException
        | UnsupportedFeatureException e) {
      connection.warn("The columns of " + found.fullName() + " are left out: " + e.getMessage());
      return Schema.of();
    }
  }

  private Row about(Relation found, Row details) {
    return details
        .with("TABLE_CAT", catalog.name())
        .with("TABLE_SCHEM", found.namespace())
        .with("TABLE_NAME", found.name());
  }
}
