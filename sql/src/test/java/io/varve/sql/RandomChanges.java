package io.varve.sql;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes statements that change {@code a.t} from {@code a.s}, which has the same columns. */
final class RandomChanges {
  static final String COLUMNS = "(id BIGINT, city VARCHAR, n INT, price DECIMAL(12, 2), day DATE)";
  private static final List<String> NAMES = List.of("id", "city", "n", "price", "day");

  /**
   * A statement.
   *
   * @param ambiguous a query that has a row if the statement must be refused for a second match
   */
  record Change(String sql, String ambiguous) {}

  private final Random random;

  /** DuckDB's own MERGE can fail on a subquery in a condition or a value. */
  private boolean merging;

  RandomChanges(Random random) {
    this.random = random;
  }

  String rows(int count) {
    return Stream.generate(
            () -> NAMES.stream().map(this::nullable).collect(Collectors.joining(", ", "(", ")")))
        .limit(count)
        .collect(Collectors.joining(", ", "VALUES ", ""));
  }

  Change next() {
    int kind = random.nextInt(10);
    merging = kind > 3;
    String source = source();
    String on = on();
    String twice =
        "SELECT 1 FROM a.t t, " + source + " WHERE " + on + " GROUP BY t.rowid HAVING count(*) > 1";
    String never = "SELECT 1 WHERE false";
    return switch (kind) {
      case 0 -> new Change("UPDATE a.t t SET " + assignments("t") + " WHERE " + test("t"), never);
      case 1 -> new Change("DELETE FROM a.t t WHERE " + test("t") + " AND " + test("t"), never);
      case 2 ->
          new Change(
              "UPDATE a.t t SET " + assignments("t", "s") + " FROM " + source + " WHERE " + on,
              twice);
      case 3 ->
          new Change(
              "DELETE FROM a.t t USING " + source + " WHERE " + on + " AND " + test("t", "s"),
              never);
      default -> {
        String clauses = "";
        while (clauses.isEmpty()) {
          clauses =
              clauses(
                      "MATCHED",
                      () ->
                          pick(
                              "DELETE",
                              "UPDATE SET *",
                              "UPDATE SET " + assignments("t", "s"),
                              "UPDATE SET " + assignments("s"),
                              "DO NOTHING"),
                      "t",
                      "s")
                  + clauses("NOT MATCHED", this::insertion, "s")
                  + (random.nextBoolean()
                      ? ""
                      : clauses(
                          "NOT MATCHED BY SOURCE",
                          () -> pick("DELETE", "UPDATE SET " + assignments("t")),
                          "t"));
        }
        yield new Change(
            "MERGE INTO a.t t USING " + source + " ON " + on + clauses,
            clauses.contains("WHEN MATCHED") ? twice : never);
      }
    };
  }

  private String source() {
    return pick(
        "a.s s",
        "(FROM a.s x WHERE " + test("x") + ") s",
        "(FROM a.s QUALIFY row_number() OVER (PARTITION BY id ORDER BY city, n, price, day) = 1) s",
        "(SELECT id + 1 AS id, max(city) AS city, min(n) AS n, max(price) AS price, min(day) AS day FROM a.t GROUP BY 1) s");
  }

  private String on() {
    String key =
        pick(
            "t.id = s.id",
            "s.id = t.id",
            "t.id = s.id AND t.city = s.city",
            "t.id IS NOT DISTINCT FROM s.id",
            "t.id = s.id + 2 AND t.day IS NOT DISTINCT FROM s.day",
            "t.id = s.price",
            "t.id BETWEEN s.id AND s.id + 1 AND s.n = 1",
            "(t.id = s.id OR (t.n = s.n AND t.day = s.day))");
    return random.nextInt(3) == 0 ? key + " AND " + test("t", "s") : key;
  }

  private String clauses(String side, Supplier<String> action, String... tables) {
    StringBuilder clauses = new StringBuilder();
    for (int left = random.nextInt(4); left > 0; left--) {
      String condition = left == 1 && random.nextBoolean() ? "" : " AND " + test(tables);
      clauses.append(" WHEN " + side + condition + " THEN " + action.get());
    }
    return clauses.toString();
  }

  private String insertion() {
    List<String> columns = someColumns();
    return pick(
        "INSERT *",
        columns.stream()
            .map(column -> value(column, "s"))
            .collect(
                Collectors.joining(
                    ", ", "INSERT (" + String.join(", ", columns) + ") VALUES (", ")")));
  }

  private String assignments(String... tables) {
    return someColumns().stream()
        .map(column -> column + " = " + value(column, tables))
        .collect(Collectors.joining(", "));
  }

  private List<String> someColumns() {
    List<String> columns = new ArrayList<>(NAMES);
    Collections.shuffle(columns, random);
    return columns.subList(0, 1 + random.nextInt(3));
  }

  private String value(String column, String... tables) {
    String own = pick(tables) + "." + column;
    return pick(
        own,
        nullable(column),
        own + (column.equals("city") ? " || 'x'" : " + 1"),
        "coalesce(" + own + ", " + literal(column) + ")",
        "CASE WHEN " + test(tables) + " THEN " + own + " END");
  }

  private String test(String... tables) {
    String column = NAMES.get(random.nextInt(NAMES.size()));
    String own = pick(tables) + "." + column;
    return pick(
        own + pick(" < ", " >= ", " <> ", " = ") + literal(column),
        own + " IS " + pick("", "NOT ") + "NULL",
        own + pick(" IN (", " NOT IN (") + literal(column) + ", " + nullable(column) + ")",
        "NOT (" + own + " > " + literal(column) + " OR " + pick(tables) + ".n % 2 = 0)",
        own + " IS DISTINCT FROM " + pick(tables) + "." + column,
        merging ? "true" : own + " IN (SELECT " + column + " FROM a.s WHERE n > 1)");
  }

  private String nullable(String column) {
    return random.nextInt(8) == 0 ? "NULL" : literal(column);
  }

  private String literal(String column) {
    return switch (column) {
      case "id" -> String.valueOf(random.nextInt(30));
      case "city" -> pick("'Lima'", "'Cali'", "''");
      case "n" -> String.valueOf(random.nextInt(5));
      case "price" -> random.nextInt(30) + pick(".00", ".50");
      default -> "DATE '2024-0" + (1 + random.nextInt(3)) + "-15'";
    };
  }

  private String pick(String... options) {
    return options[random.nextInt(options.length)];
  }
}
