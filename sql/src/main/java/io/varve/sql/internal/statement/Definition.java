package io.varve.sql.internal.statement;

import io.varve.Table;
import io.varve.TableDefinition;
import io.varve.internal.text.Cursor;
import io.varve.internal.text.PathKeys;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.sql.internal.session.Call;
import io.varve.sql.internal.syntax.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What CREATE TABLE says after the table's name: its columns, if it lists any, and its clauses. */
final class Definition {
  /** The property in which Spark and Trino keep a table's or a namespace's comment. */
  static final String COMMENT = "comment";

  private final Cursor cursor;
  private final List<Declarations.Declared> columns = new ArrayList<>();
  private final Set<String> seen = new HashSet<>();
  private List<String> key = List.of();
  private List<String> partitionFields = List.of();
  private List<String> sortFields = List.of();
  private @Nullable Value location;
  private @Nullable Value comment;
  private Function<Call, Map<String, String>> properties = call -> Map.of();

  private Definition(Cursor cursor) {
    this.cursor = cursor;
  }

  static Definition parse(Cursor cursor) {
    Definition definition = new Definition(cursor);
    if (cursor.accept("(")) {
      do {
        definition.element();
      } while (cursor.accept(",") && !cursor.at(")"));
      if (!cursor.accept(")")) {
        throw cursor.expected("',' or ')'");
      }
    }
    while (definition.clause()) {
      // They come in any order.
    }
    Refusals.clause(cursor);
    return definition;
  }

  /**
   * The definition of a table like one that exists. It leaves out the properties that say where
   * that one's files are, or what was done to them.
   */
  static TableDefinition of(Table table) {
    Map<String, String> properties = new TreeMap<>(table.properties());
    properties
        .keySet()
        .removeIf(
            key ->
                key.startsWith("varve.")
                    || isImportRecord(key)
                    || key.equals("schema.name-mapping.default")
                    || PathKeys.ALL.contains(key));
    TableDefinition definition =
        TableDefinition.of(table.schema())
            .partitionBy(table.namedPartitionFields().toArray(String[]::new))
            .sortBy(table.sortFields().toArray(String[]::new));
    return with(definition, properties).formatVersion(table.formatVersion());
  }

  /** Whether a property says that the table's rows include a file's, so that a load skips it. */
  static boolean isImportRecord(String key) {
    return key.startsWith("varve-import.");
  }

  boolean listsColumns() {
    return !columns.isEmpty();
  }

  TableDefinition withListedColumns(Call call) {
    return withColumns(call, columns.stream().map(column -> column.toField(call)).toList());
  }

  TableDefinition withColumns(Call call, List<Field> fields) {
    TableDefinition definition =
        TableDefinition.of(keyed(Schema.of(fields)))
            .partitionBy(partitionFields.toArray(String[]::new))
            .sortBy(sortFields.toArray(String[]::new));
    if (location != null) {
      call.session().requireLocations("LOCATION");
      definition = definition.location(location.asString(call.parameters()));
    }
    definition = with(definition, properties.apply(call));
    return comment == null
        ? definition
        : definition.property(COMMENT, comment.asString(call.parameters()));
  }

  private static TableDefinition with(TableDefinition plain, Map<String, String> properties) {
    TableDefinition definition = plain;
    for (Map.Entry<String, String> property : properties.entrySet()) {
      definition = definition.property(property.getKey(), property.getValue());
    }
    return definition;
  }

  private Schema keyed(Schema schema) {
    List<Field> needed = Declarations.neededBy(key, schema);
    return Schema.of(required(schema.fields(), needed))
        .withIdentifierFields(key.toArray(String[]::new));
  }

  private static List<Field> required(List<Field> fields, List<Field> needed) {
    return fields.stream()
        .map(
            field ->
                needed.contains(field)
                    ? field
                        .withRequired(true)
                        .withType(field.type().withFields(required(field.type().fields(), needed)))
                    : field)
        .toList();
  }

  private void element() {
    if (Declarations.isConstraintNext(cursor)) {
      once("PRIMARY KEY");
      key = Declarations.primaryKey(cursor);
      return;
    }
    if ((cursor.at("KEY") || cursor.at("INDEX")) && isIndex()) {
      throw Refusals.error(cursor, "An index", "Use PRIMARY KEY, ORDERED BY or PARTITIONED BY.");
    }
    String name = cursor.name();
    Declarations.Declared column = Declarations.column(cursor, name);
    if (column.isKey()) {
      once("PRIMARY KEY");
      key = List.of(Declarations.path(List.of(name)));
    }
    columns.add(column);
  }

  /** Tells {@code KEY (a)} and {@code KEY k (a)} from a column called key. */
  private boolean isIndex() {
    return cursor.peek(1).is("(")
        || (cursor.peek(2).is("(")
            && cursor.peek(3).isName()
            && !cursor
                .peek(1)
                .isAny(Set.of("struct", "map", "list", "array", "geometry", "geography")));
  }

  private boolean clause() {
    if (cursor.at("PRIMARY", "KEY")) {
      element();
    } else if (starts("USING")) {
      cursor.expect("iceberg");
    } else if (starts("PARTITIONED")) {
      cursor.expect("BY");
      partitionFields = cursor.list(() -> Declarations.namedPartitionField(cursor));
    } else if (cursor.at("WRITE", "ORDERED")
        || cursor.peek().isAny(Set.of("ordered", "sorted", "order"))) {
      once("ORDERED BY");
      cursor.accept("WRITE");
      cursor.next();
      sortFields = Declarations.sortOrder(cursor);
    } else if (starts("LOCATION")) {
      location = Value.parse(cursor);
    } else if (starts("COMMENT")) {
      comment = Value.parse(cursor);
    } else if (starts("TBLPROPERTIES")) {
      properties = Declarations.properties(cursor);
    } else {
      return false;
    }
    return true;
  }

  private boolean starts(String keyword) {
    if (cursor.at(keyword)) {
      once(keyword);
    }
    return cursor.accept(keyword);
  }

  private void once(String clause) {
    if (!seen.add(clause)) {
      throw cursor.error(
          clause
              + " is given twice"
              + (clause.equals("PRIMARY KEY")
                  ? ". For two columns, write PRIMARY KEY (a, b)."
                  : ""));
    }
  }
}
