package io.varve.sql.internal.session;

import io.varve.Catalog;
import io.varve.data.Batch;
import io.varve.error.NotFoundException;
import io.varve.filter.Filter;
import io.varve.internal.text.Identifiers;
import io.varve.internal.text.Token;
import io.varve.internal.value.JavaValues;
import io.varve.internal.value.TextValues;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import io.varve.schema.View;
import io.varve.sql.internal.query.Rows;
import io.varve.sql.internal.syntax.Dialects;
import io.varve.sql.internal.syntax.Relation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The standard's views of a catalog. A table or view is loaded only if the query needs more of it
 * than its name, and its filter on the names does not rule it out.
 */
record InformationSchema(Catalog catalog, SessionViews views) {
  private static final String NAME = "information_schema";
  private static final String PLACE =
      "table_catalog string, table_schema string, table_name string, ";

  /** A table or a view. */
  private record Entry(String namespace, String fullName, boolean isView) {
    String name() {
      List<String> parts = Identifiers.split(fullName);
      return parts.get(parts.size() - 1);
    }
  }

  /** What a full name means here, if it is in this schema. */
  Optional<Relation> find(List<String> name) {
    if (name.size() != 2 || !Token.fold(name.get(0)).equals(NAME)) {
      return Optional.empty();
    }
    return Optional.of(
        switch (Token.fold(name.get(1))) {
          case "schemata" -> schemata();
          case "tables" -> each("table_type string, table_comment string", true, this::table);
          case "views" -> each("view_definition string, view_dialect string", false, this::view);
          case "columns" ->
              each(
                  "column_name string, ordinal_position int, column_default string, is_nullable string,"
                      + " data_type string, numeric_precision int, numeric_scale int, column_comment string",
                  true,
                  (entry, needed) -> columns(entry));
          default ->
              throw new NotFoundException(
                  NAME + " has schemata, tables, columns and views, but no " + name.get(1) + ".");
        });
  }

  private Relation schemata() {
    String columns = "catalog_name string, schema_name string";
    return new Relation.Computed(
        Schema.parse(columns),
        (needed, filter) ->
            Rows.of(columns, catalog.namespaces().stream().map(name -> row(catalog.name(), name)))
                .stream());
  }

  private Relation each(
      String details,
      boolean withTables,
      BiFunction<Entry, List<String>, Stream<List<@Nullable Object>>> describe) {
    return new Relation.Computed(
        Schema.parse(PLACE + details),
        (needed, filter) ->
            batches(
                PLACE + details,
                entries(filter, withTables),
                entry -> describe.apply(entry, needed)));
  }

  private Stream<Batch> batches(
      String columns,
      Stream<Entry> entries,
      Function<Entry, Stream<List<@Nullable Object>>> details) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Entry entry : entries.toList()) {
      for (List<@Nullable Object> detail : unlessDropped(entry, details)) {
        List<@Nullable Object> row =
            new ArrayList<>(row(catalog.name(), entry.namespace(), entry.name()));
        row.addAll(detail);
        rows.add(row);
      }
    }
    return Rows.of(columns, rows.stream()).stream();
  }

  private List<List<@Nullable Object>> unlessDropped(
      Entry entry, Function<Entry, Stream<List<@Nullable Object>>> details) {
    try {
      return details.apply(entry).toList();
    } catch (NotFoundException e) {
      if (entry.isView()
          ? views.isStored(entry.fullName())
          : catalog.tableExists(entry.fullName())) {
        throw e;
      }
      return List.of();
    }
  }

  private Stream<Entry> entries(Filter filter, boolean withTables) {
    return catalog.namespaces().stream()
        .filter(namespace -> mayMatch(filter, "table_schema", namespace))
        .flatMap(
            namespace ->
                Stream.concat(
                    (withTables ? catalog.tables(namespace) : List.<String>of())
                        .stream().map(name -> new Entry(namespace, name, false)),
                    views.storedIn(namespace).stream()
                        .map(name -> new Entry(namespace, name, true))))
        .filter(entry -> mayMatch(filter, "table_name", entry.name()));
  }

  private static boolean mayMatch(Filter filter, String column, String value) {
    if (filter instanceof Filter.And all) {
      return all.parts().stream().allMatch(part -> mayMatch(part, column, value));
    }
    if (filter instanceof Filter.Or any) {
      return any.parts().stream().anyMatch(part -> mayMatch(part, column, value));
    }
    if (!(filter instanceof Filter.Comparison test)
        || !Identifiers.split(test.column()).equals(List.of(column))) {
      return true;
    }
    return switch (test.operator()) {
      case EQ, IN -> test.values().stream().map(String::valueOf).anyMatch(value::equals);
      case STARTS_WITH -> value.startsWith(String.valueOf(test.values().get(0)));
      default -> true;
    };
  }

  private Stream<List<@Nullable Object>> table(Entry entry, List<String> needed) {
    String comment = null;
    if (needed.contains("table_comment")) {
      comment =
          (entry.isView()
                  ? catalog.view(entry.fullName()).properties()
                  : catalog.table(entry.fullName()).properties())
              .get("comment");
    }
    return Stream.of(row(entry.isView() ? "VIEW" : "BASE TABLE", comment));
  }

  private Stream<List<@Nullable Object>> view(Entry entry, List<String> needed) {
    if (needed.stream().noneMatch(column -> column.startsWith("view_"))) {
      return Stream.of(row(null, null));
    }
    View view = catalog.view(entry.fullName());
    return Stream.of(row(view.sql().get(Dialects.chosen(view)), Dialects.chosen(view)));
  }

  private Stream<List<@Nullable Object>> columns(Entry entry) {
    List<Field> fields =
        (entry.isView()
                ? catalog.view(entry.fullName()).schema()
                : catalog.table(entry.fullName()).schema())
            .fields();
    return IntStream.range(0, fields.size()).mapToObj(i -> column(fields.get(i), i + 1));
  }

  private static List<@Nullable Object> column(Field field, int position) {
    Type type = field.type();
    boolean decimal = type.kind() == Type.Kind.DECIMAL;
    Object given = field.writeDefault();
    return row(
        field.name(),
        position,
        given == null ? null : TextValues.format(type, JavaValues.toStored(type, given)),
        field.isRequired() ? "NO" : "YES",
        type.toString(),
        decimal ? type.precision() : null,
        decimal ? type.scale() : null,
        field.comment());
  }

  private static List<@Nullable Object> row(@Nullable Object... values) {
    return Arrays.asList(values);
  }
}
