package io.varve.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.data.Row;
import io.varve.data.Variant;
import io.varve.error.InvalidInputException;
import io.varve.error.UnsupportedFeatureException;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class VariantSqlTest extends SqlFixture {
  private static final String V3 = " TBLPROPERTIES ('format-version' = '3')";
  private static final String POINT = "0101000000000000000000F03F0000000000000040";

  @Test
  void aVariantIsJsonAtAnyDepth() {
    run("CREATE TABLE a.t (id int, v VARIANT, s STRUCT<l: ARRAY<VARIANT>>)" + V3);
    run(
        "INSERT INTO a.t VALUES (1, '{\"a\": [1, 2.50], \"b\": \"x\"}', {l: ['7', NULL]}),"
            + " (2, 'null', NULL), (3, {a: [5]}, NULL), (4, NULL, NULL)");
    query("UPDATE a.t SET v = ? WHERE (v->>'$.a[0]')::INT = 5", Variant.parse("[true]"));
    run("CREATE TABLE a.copy" + V3 + " AS FROM a.t");

    assertThat(query("SELECT v.a, v->>'b', s.l[1] FROM a.t WHERE id = 1"))
        .containsExactly("[1,2.5] x 7");
    assertThat(query("SELECT id FROM a.t WHERE v IS NULL")).containsExactly("4");
    assertThat(query("SELECT id FROM a.t WHERE v = '[true]'")).containsExactly("3");
    assertThat(catalog.table("a.copy").scan().where("id < 3").select("v").toList())
        .containsExactly(
            Row.of("v", Variant.parse("{\"a\":[1,2.5],\"b\":\"x\"}")), Row.of("v", Variant.NULL));
    assertThat(catalog.table("a.copy").schema().fields())
        .isEqualTo(catalog.table("a.t").schema().fields());
    assertThatThrownBy(() -> run("INSERT INTO a.t (v) VALUES ('{oops')"))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("'v'");
  }

  @Test
  void aDateInAVariantIsNeverStoredAsAString() {
    run("CREATE TABLE a.t (id int, v VARIANT)" + V3);
    Variant day = Variant.of(List.of(LocalDate.of(2025, 4, 16)));
    catalog.table("a.t").append(List.of(Row.of("id", 1, "v", day)));

    run("UPDATE a.t SET id = id + 1 WHERE v->>0 = '2025-04-16'");
    for (String copy :
        List.of(
            "INSERT INTO a.t FROM a.t",
            "UPDATE a.t SET v = v",
            "CREATE TABLE a.copy" + V3 + " AS FROM a.t")) {
      assertThatThrownBy(() -> run(copy), copy)
          .isInstanceOf(UnsupportedFeatureException.class)
          .hasMessageContaining("into a string");
    }
    assertThat(catalog.table("a.t").scan().toList()).containsExactly(Row.of("id", 2, "v", day));
  }

  @Test
  void noWayOfWritingTurnsADateInAVariantIntoAString() {
    session.close();
    session = SqlSession.open(catalog, SqlOptions.defaults().withFileAccess(true));
    run("CREATE TABLE a.t (id int, v VARIANT, l ARRAY<VARIANT>)" + V3);
    Variant day = Variant.of(List.of(LocalDate.of(2025, 4, 16)));
    Row row = Row.of("id", 1, "v", day, "l", null);
    catalog.table("a.t").append(List.of(row));
    run("CREATE VIEW a.seen AS FROM a.t");
    String merge = "MERGE INTO a.t USING %s s ON t.id = s.id WHEN NOT MATCHED THEN INSERT *";
    Map<String, List<Object>> writes =
        Map.of(
            "INSERT INTO a.t (v) VALUES (?)",
            List.of(day),
            "INSERT INTO a.t (l) SELECT ?",
            List.of(List.of(day)),
            "UPDATE a.t SET v = ?",
            List.of(day),
            merge.formatted("(SELECT 2 id, ? v, NULL l)"),
            List.of(day),
            merge.formatted("(SELECT 2 id, v, l FROM a.seen)"),
            List.of(),
            "UPDATE a.t SET v = s.v FROM table_changes('a.t', 0) s",
            List.of(),
            "COPY a.t TO ?",
            List.of(directory.resolve("t.parquet").toString()));

    writes.forEach(
        (sql, parameters) ->
            assertThatThrownBy(() -> query(sql, parameters.toArray()), sql)
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining("into a string"));
    assertThat(catalog.table("a.t").scan().toList()).containsExactly(row);
    assertThat(directory.resolve("t.parquet")).doesNotExist();
    query("COPY a.t TO ?", directory.resolve("t.jsonl").toString());
    assertThat(directory.resolve("t.jsonl")).content().contains("[\"2025-04-16\"]");
    assertThat(query("SELECT id FROM a.t WHERE v = ?", day)).containsExactly("1");
  }

  @Test
  void aMapOrListForAVariantKeepsTheTypeOfEachValue() {
    run("CREATE TABLE a.t (v VARIANT, s STRUCT<x: VARIANT>, l ARRAY<VARIANT>)" + V3);
    Map<String, Object> flat = new TreeMap<>(Map.of("a", 1, "b", "007", "c", true));
    List<Object> deep = Arrays.asList(1, null, "2", flat, Map.of(), List.of(), Variant.of(false));
    Variant flatJson = Variant.parse("{\"a\": 1, \"b\": \"007\", \"c\": true}");
    Variant deepJson = Variant.parse("[1, null, \"2\", " + flatJson + ", {}, [], false]");

    query("INSERT INTO a.t (v) VALUES (?)", flat);
    assertThat(catalog.table("a.t").scan().toList().get(0).get("v")).isEqualTo(flatJson);
    query("UPDATE a.t SET v = ?, s = ?, l = ?", deep, Row.of("x", flat), List.of(1, true, flat));
    query("INSERT INTO a.t VALUES (?, ?, ?)", deep, Row.of("x", flat), List.of(1, true, flat));

    Row row =
        Row.of(
            "v", deepJson,
            "s", Row.of("x", flatJson),
            "l", List.of(Variant.of(1), Variant.of(true), flatJson));
    assertThat(catalog.table("a.t").scan().toList()).containsExactly(row, row);
  }

  @Test
  void aShapeIsABlob() {
    run("CREATE TABLE a.t (id int, g GEOMETRY(srid:3857), h GEOGRAPHY)" + V3);
    run("INSERT INTO a.t VALUES (1, X'%s', NULL)".formatted(POINT));
    run("UPDATE a.t SET h = g WHERE g = X'%s'".formatted(POINT));
    run("CREATE TABLE a.copy" + V3 + " AS FROM a.t");

    assertThat(query("SELECT hex(h) FROM a.copy")).containsExactly(POINT);
    assertThat(catalog.table("a.copy").schema().field("g").type().crs()).isEqualTo("srid:3857");
    assertThatThrownBy(() -> run("INSERT INTO a.t (g) VALUES ('POINT (1 2)')"))
        .hasMessageContaining("WKB");
  }
}
