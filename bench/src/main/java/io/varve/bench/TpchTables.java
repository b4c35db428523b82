package io.varve.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import io.varve.Catalog;
import io.varve.data.Row;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;

/** The eight tables of TPC-H, with decimals, and its 22 queries as the generator's jar has them. */
final class TpchTables {
  static final int QUERIES = 22;
  static final List<String> NAMES =
      TpchTable.getTables().stream().map(TpchTable::getTableName).toList();

  private static final Pattern TABLE =
      Pattern.compile(NAMES.stream().collect(Collectors.joining("|", "\\b(", ")\\b")));

  /** In queries 8 and 9, a column is called nation too. */
  private static final Pattern FROM_CLAUSE =
      Pattern.compile("(?s)\\bFROM\\s+[a-z][^()]*?(?=\\bWHERE\\b|\\bON\\b|\\bGROUP\\b)");

  private TpchTables() {}

  /** Has Varve write the tables that are missing, with its default settings. */
  static void ensure(Catalog catalog, UnaryOperator<String> names, double scale) {
    for (TpchTable<?> table : TpchTable.getTables()) {
      String name = names.apply(table.getTableName());
      if (!catalog.tableExists(name)) {
        System.err.println("Generating " + name);
        write(catalog, name, table, scale);
      }
    }
  }

  private static <E extends TpchEntity> void write(
      Catalog catalog, String name, TpchTable<E> table, double scale) {
    List<TpchColumn<E>> columns = table.getColumns();
    Schema schema =
        Schema.of(columns.stream().map(c -> Field.optional(c.getColumnName(), type(c))).toList());
    String partial = name + "_" + System.currentTimeMillis();
    catalog
        .createTable(partial, schema)
        .append(
            StreamSupport.stream(table.createGenerator(scale, 1, 1).spliterator(), false)
                .map(entity -> row(columns, entity)));
    catalog.renameTable(partial, name);
  }

  private static Type type(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> Type.LONG;
      case INTEGER -> Type.INT;
      case DATE -> Type.DATE;
      case DOUBLE -> Type.decimal(15, 2);
      case VARCHAR -> Type.STRING;
    };
  }

  private static <E extends TpchEntity> Row row(List<TpchColumn<E>> columns, E entity) {
    Object[] namesAndValues = new Object[2 * columns.size()];
    int at = 0;
    for (TpchColumn<E> column : columns) {
      namesAndValues[at++] = column.getColumnName();
      namesAndValues[at++] =
          switch (column.getType().getBase()) {
            case IDENTIFIER -> (Object) column.getIdentifier(entity);
            case INTEGER -> (Object) column.getInteger(entity);
            case DATE -> LocalDate.ofEpochDay(column.getDate(entity));
            case DOUBLE -> BigDecimal.valueOf(Math.round(column.getDouble(entity) * 100), 2);
            case VARCHAR -> column.getString(entity);
          };
    }
    return Row.of(namesAndValues);
  }

  /** A query, counted from 1, with the tables under other names. The 15th's view is a WITH. */
  static String query(int number, UnaryOperator<String> names) throws IOException {
    try (InputStream in = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
      String text =
          new String(requireNonNull(in).readAllBytes(), UTF_8)
              .replaceFirst("--.*", "")
              .replaceFirst("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);", "WITH $1 AS ($2)")
              .replace(";", "");
      return FROM_CLAUSE
          .matcher(text)
          .replaceAll(
              from ->
                  Matcher.quoteReplacement(
                      TABLE.matcher(from.group()).replaceAll(table -> names.apply(table.group()))));
    }
  }
}
