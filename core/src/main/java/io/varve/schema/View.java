package io.varve.schema;

import io.varve.error.InvalidInputException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A view's definition, as Iceberg's view spec has it: columns, and a query in one or more dialects
 * of SQL. Immutable. A catalog stores it without checking the query, which {@code CREATE VIEW}
 * does.
 */
public final class View {
  private final Schema schema;
  private final Map<String, String> sql;
  private final @Nullable String defaultCatalog;
  private final @Nullable String defaultNamespace;
  private final Map<String, String> properties;
  private final Map<String, String> summary;

  private View(
      Schema schema,
      Map<String, String> sql,
      @Nullable String defaultCatalog,
      @Nullable String defaultNamespace,
      Map<String, String> properties,
      Map<String, String> summary) {
    this.schema = schema;
    this.sql = sql;
    this.defaultCatalog = defaultCatalog;
    this.defaultNamespace = defaultNamespace;
    this.properties = properties;
    this.summary = summary;
  }

  /** A view with these columns, and a query in a dialect such as {@code varve} or {@code spark}. */
  public static View of(Schema schema, String dialect, String query) {
    return new View(schema, Map.of(), null, null, Map.of(), Map.of()).withSql(dialect, query);
  }

  /** With the same query in another dialect. */
  public View withSql(String dialect, String query) {
    if (dialect.isBlank() || query.isBlank()) {
      throw new InvalidInputException("A view needs a query, and the name of its dialect.");
    }
    Map<String, String> all = with(sql, dialect.toLowerCase(Locale.ROOT), query);
    return new View(schema, all, defaultCatalog, defaultNamespace, properties, summary);
  }

  /** With the catalog of the query's names, if that is not the one that stores the view. */
  public View withDefaultCatalog(String catalog) {
    return new View(schema, sql, catalog, defaultNamespace, properties, summary);
  }

  /** With the namespace of the query's bare names. Without one, a catalog stores the view's own. */
  public View withDefaultNamespace(String namespace) {
    return new View(schema, sql, defaultCatalog, namespace, properties, summary);
  }

  /** With a property, such as {@code comment}. */
  public View withProperty(String key, String value) {
    Map<String, String> all = with(properties, key, value);
    return new View(schema, sql, defaultCatalog, defaultNamespace, all, summary);
  }

  /** With an entry in the summary of its version, such as {@code engine-name}. */
  public View withSummary(String key, String value) {
    Map<String, String> all = with(summary, key, value);
    return new View(schema, sql, defaultCatalog, defaultNamespace, properties, all);
  }

  /** The columns. */
  public Schema schema() {
    return schema;
  }

  /** The query by dialect, in lower case and in the order given. There is at least one. */
  public Map<String, String> sql() {
    return sql;
  }

  /** See {@link #withDefaultCatalog}. */
  public Optional<String> defaultCatalog() {
    return Optional.ofNullable(defaultCatalog);
  }

  /** See {@link #withDefaultNamespace}. */
  public Optional<String> defaultNamespace() {
    return Optional.ofNullable(defaultNamespace);
  }

  /** The properties. */
  public Map<String, String> properties() {
    return properties;
  }

  /** The summary of its version. */
  public Map<String, String> summary() {
    return summary;
  }

  @Override
  public String toString() {
    return "view (" + schema + ") " + sql;
  }

  private static Map<String, String> with(Map<String, String> map, String key, String value) {
    Map<String, String> copy = new LinkedHashMap<>(map);
    copy.put(key, value);
    return Collections.unmodifiableMap(copy);
  }
}
