package io.varve.sql.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.varve.data.Batch;
import io.varve.internal.text.Token;
import io.varve.internal.vector.Column;
import io.varve.internal.vector.Columns;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds the columns that subqueries, such as a view's, only hand on to a reader that never uses
 * them. DuckDB must be given them, but their values need not be read.
 */
final class IdleColumns {
  /** How often each name stands in a list after SELECT just to hand a column on. */
  private final Map<String, Integer> handings = new HashMap<>();

  /** The names under which each of the table's columns is handed on. */
  private final Map<String, Set<String>> names = new HashMap<>();

  /**
   * Notes a {@link PlainSelect}.
   *
   * @param columns gives the table's column that an expression names, if any
   */
  void pass(JsonNode select, Function<JsonNode, @Nullable Field> columns) {
    for (JsonNode item : select.path("select_list")) {
      Field column = columns.apply(item);
      if (column != null) {
        List<String> path = SyntaxTree.names(item.path("column_names"));
        note(column, path.get(path.size() - 1));
        if (item.has("alias")) {
          note(column, Token.fold(item.path("alias").asText()));
        }
      }
    }
  }

  /** The columns whose names the text has nowhere else. A string may stand for a name too. */
  List<String> among(List<Token> tokens) {
    Map<String, Integer> uses = new HashMap<>();
    for (Token token : tokens) {
      if (token.kind() == Token.Kind.ESCAPED) {
        return List.of();
      }
      uses.merge(token.folded(), 1, Integer::sum);
    }
    return names.entrySet().stream()
        .filter(
            column ->
                column.getValue().stream()
                    .allMatch(name -> Objects.equals(handings.get(name), uses.get(name))))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** The same columns, with the idle ones optional. */
  static Schema schema(Schema all, List<String> idle) {
    return Schema.of(
        all.fields().stream()
            .map(field -> idle.contains(field.name()) ? field.withRequired(false) : field)
            .toList());
  }

  /** Adds nulls for the columns that were not read. */
  static Batch filled(Batch read, Schema all) {
    List<Column> columns = new ArrayList<>();
    for (Field field : all.fields()) {
      int index = read.names().indexOf(field.name());
      columns.add(
          index < 0
              ? Columns.constant(field.type(), null, read.size())
              : ((VectorBatch) read).columns().get(index));
    }
    return new VectorBatch(all, read.size(), columns);
  }

  private void note(Field column, String name) {
    handings.merge(name, 1, Integer::sum);
    names.computeIfAbsent(column.name(), key -> new HashSet<>()).add(name);
  }
}
