package io.varve.cli.internal.imports;

import io.varve.CatalogTransaction;
import io.varve.Table;
import io.varve.TableDefinition;
import io.varve.Transaction;
import io.varve.cli.internal.load.Names;
import io.varve.cli.internal.load.TypeAdvice;
import io.varve.error.InvalidInputException;
import io.varve.filter.Filter;
import io.varve.internal.text.Identifiers;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What an import does to its table's columns, and what it says about them. */
final class ColumnPlan {
  private static final Set<Type.Kind> V3_TYPES =
      Set.of(
          Type.Kind.TIMESTAMP_NS,
          Type.Kind.TIMESTAMPTZ_NS,
          Type.Kind.UNKNOWN,
          Type.Kind.VARIANT,
          Type.Kind.GEOMETRY,
          Type.Kind.GEOGRAPHY);

  private final String table;
  private final ImportRequest request;
  private final Consumer<String> notes;
  private final List<Field> before;
  private final List<Field> known;
  private final Map<String, Type> chosen = new LinkedHashMap<>();
  private final Map<String, Type> retyped = new LinkedHashMap<>();
  private final List<String> outcome = new ArrayList<>();

  ColumnPlan(Destination destination, ImportRequest request, Consumer<String> notes) {
    this.table = destination.table();
    this.request = request;
    this.notes = notes;
    Schema schema = destination.schema();
    before = schema == null ? List.of() : schema.fields();
    known = new ArrayList<>(before);
    Names names = new Names(before);
    request.types().forEach((column, type) -> plan(column, names.indexOf(column), type));
  }

  private void plan(String column, int index, Type type) {
    boolean mayChange = before.isEmpty() || request.evolve();
    if (index >= 0 && before.get(index).type().toString().equals(type.toString())) {
      return;
    }
    if (!mayChange) {
      throw new InvalidInputException(
          "Table "
              + table
              + " exists, and has no column '"
              + column
              + "' of type "
              + type
              + ". Pass --evolve to add or convert it.");
    }
    if (index < 0) {
      chosen.put(column, type);
    } else {
      Field old = before.get(index);
      retyped.put(old.name(), type);
      known.set(index, old.withDefault(null).withType(type));
    }
  }

  /** The table's columns, with the types that the user is giving them. */
  List<Field> known() {
    return known;
  }

  /** The user's types for new columns. */
  Map<String, Type> chosen() {
    return chosen;
  }

  Transaction create(CatalogTransaction transaction, List<Schema> needed) {
    TableDefinition definition = TableDefinition.of(needed.get(0));
    Optional<Field> needsV3 =
        needed.stream()
            .flatMap(schema -> schema.allFields().stream())
            .filter(field -> V3_TYPES.contains(field.type().kind()))
            .findFirst();
    needsV3.ifPresent(
        field -> notes.accept("Using Iceberg format v3, which the column " + field + " needs."));
    Transaction created =
        transaction.createTable(
            table, needsV3.isPresent() ? definition.formatVersion(3) : definition);
    needed.stream().skip(1).forEach(schema -> created.evolve(update -> update.unionByName(schema)));
    return created;
  }

  Transaction evolve(CatalogTransaction transaction, Table handle, List<Schema> needed) {
    Transaction target = transaction.table(handle);
    Retyping.stage(handle, target, retyped, outcome::add);
    needed.forEach(schema -> target.evolve(update -> update.unionByName(schema)));
    return target;
  }

  /** An upsert's key, as the table spells it. */
  List<String> keys(Schema schema) {
    if (request.keys().isEmpty() && schema.identifierFieldIds().isEmpty()) {
      throw new InvalidInputException(
          "Table "
              + table
              + " has no primary key, so --upsert needs to be told which columns identify a row,"
              + " as in --key "
              + TypeAdvice.quoted(schema.names().get(0))
              + ".");
    }
    Names names = new Names(schema.fields());
    return request.keys().isEmpty()
        ? schema.identifierFieldIds().stream().map(schema::nameOf).toList()
        : request.keys().stream()
            .map(key -> names.indexOf(key) < 0 ? key : schema.names().get(names.indexOf(key)))
            .toList();
  }

  /**
   * Looks at the columns before the commit.
   *
   * @param committed the table without this import
   * @param mistyped text columns whose new values all have another type
   */
  void review(@Nullable Table committed, Schema after, Map<String, Type> mistyped) {
    List<String> old = before.stream().map(ColumnPlan::describe).toList();
    List<String> fresh =
        after.fields().stream().map(ColumnPlan::describe).filter(it -> !old.contains(it)).toList();
    if (!fresh.isEmpty()) {
      outcome.add(
          (committed == null
                  ? "Created " + table + " with the columns:"
                  : "New or changed columns:")
              + fresh.stream().map(column -> "\n  " + column).collect(Collectors.joining()));
    }
    mistyped.forEach(
        (column, type) -> {
          // A column that was empty when it was made is text only for want of a value.
          if (committed != null && old.contains(column + " string") && isEmpty(committed, column)) {
            outcome.add(
                "warning: column '"
                    + column
                    + "' is text, so it sorts as text, but its first values are all of type "
                    + type
                    + ". To convert it, run: varve alter-column "
                    + TypeAdvice.quoted(table)
                    + " "
                    + TypeAdvice.quoted(Identifiers.token(column))
                    + " --type "
                    + TypeAdvice.quoted(type.toString())
                    + " --rewrite");
          }
        });
  }

  void report() {
    outcome.forEach(notes);
  }

  /** Adds the way forward to a refusal of a Parquet column's type. */
  InvalidInputException withAdvice(InvalidInputException failure, Supplier<List<Schema>> files) {
    String message = String.valueOf(failure.getMessage());
    Names names = new Names(known);
    List<Field> blamed =
        known.stream()
            .filter(column -> !message.contains("--evolve") && !column.type().isNested())
            .filter(column -> message.contains(column.type().toString()))
            .filter(
                column ->
                    message.contains("'" + column.name() + "'")
                        || message.contains(" " + column.name() + " "))
            .toList();
    for (Schema file : blamed.isEmpty() ? List.<Schema>of() : files.get()) {
      for (Field own : file.fields()) {
        Field column = names.indexOf(own.name()) < 0 ? own : known.get(names.indexOf(own.name()));
        if (blamed.contains(column)
            && !own.type().isNested()
            && !own.type().equals(column.type())) {
          // The Java class that core asks for means nothing here.
          return new InvalidInputException(
              message.replaceFirst("; use \\w+\\.$", ".")
                  + TypeAdvice.of(column.name(), own.type())
                  + " To keep it, cast the values in varve sql --allow-files, with read_parquet.",
              failure);
        }
      }
    }
    return failure;
  }

  private static String describe(Field field) {
    return field.name() + " " + field.type();
  }

  private static boolean isEmpty(Table table, String column) {
    String name = Identifiers.quote(column);
    return table.scan().select(name).where(Filter.col(name).isNotNull()).limit(1).count() == 0;
  }
}
