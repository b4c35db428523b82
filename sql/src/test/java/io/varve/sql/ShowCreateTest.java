package io.varve.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Table;
import io.varve.TableDefinition;
import io.varve.internal.text.Identifiers;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A table made by the Java API, and made again from what SHOW CREATE TABLE says. */
class ShowCreateTest extends SqlFixture {
  private static final List<String> AWKWARD =
      List.of(
          "id",
          "Order",
          "select",
          "PRIMARY",
          "key",
          "constraint",
          "check",
          "if",
          "desc",
          "day",
          "comment",
          "unit price",
          "a.b",
          "it's",
          "say \"hi\"",
          "\"",
          "$1",
          "1st",
          "x;--",
          "/* c",
          "back\\",
          "ñandú",
          "\uD83C\uDF0B",
          "two\nlines",
          "?",
          "`t`",
          "e",
          "null");
  private static final Map<String, List<Object>> DEFAULTS = new LinkedHashMap<>();

  static {
    DEFAULTS.put("boolean", List.of(true, false));
    DEFAULTS.put("int", List.of(Integer.MIN_VALUE, 0));
    DEFAULTS.put("long", List.of(Long.MIN_VALUE, Long.MAX_VALUE));
    DEFAULTS.put("float", List.of(0.1f, Float.NaN, -0f));
    DEFAULTS.put("double", List.of(-1e300, Double.MIN_VALUE, Double.NEGATIVE_INFINITY));
    DEFAULTS.put("decimal(9, 2)", List.of(new BigDecimal("-0.50")));
    DEFAULTS.put("date", List.of(LocalDate.of(-5, 1, 1), LocalDate.of(12_024, 2, 29)));
    DEFAULTS.put("time", List.of(LocalTime.of(23, 59, 59, 999_999_000)));
    DEFAULTS.put("timestamp", List.of(LocalDate.EPOCH.atStartOfDay()));
    DEFAULTS.put("timestamptz_ns", List.of(Instant.ofEpochSecond(-1, 1)));
    DEFAULTS.put("string", List.of("", "null", "it's; \\", " a\nb "));
    DEFAULTS.put("uuid", List.of(new UUID(-1, 7)));
    DEFAULTS.put("fixed[2]", List.of(new byte[] {0, -1}));
    DEFAULTS.put("binary", List.of(new byte[0], new byte[] {39}));
    DEFAULTS.put("variant", List.of());
    DEFAULTS.put("geography(srid:4269, karney)", List.of());
  }

  private final Random random = new Random(18);

  @Test
  void itReadsAsAPersonWouldWriteIt() {
    String sql =
        """
        CREATE TABLE a.t (
          id BIGINT NOT NULL COMMENT 'the key',
          "unit price" DECIMAL(9, 2) DEFAULT 0.50,
          tags ARRAY<STRING>,
          PRIMARY KEY (id)
        )
        PARTITIONED BY (bucket(8, id))
        ORDERED BY ("unit price" desc)
        COMMENT 'prices'
        TBLPROPERTIES (
          'format-version' = '3',
          'history.expire.max-snapshot-age-ms' = '1000',
          'write.metadata.delete-after-commit.enabled' = 'false',
          'write.parquet.compression-codec' = 'snappy'
        )""";
    run(sql + "; CREATE TABLE a.u LIKE a.t");
    catalog.table("a.t").setProperties(Map.of("write.data.path", "d", "varve-import.1", "f"));
    assertThat(query("SHOW CREATE TABLE a.t")).containsExactly(sql);
    assertThat(query("SHOW CREATE TABLE a.u")).containsExactly(sql.replace("a.t", "a.u"));
  }

  @Test
  void likeNeverCopiesADefinitionThatTheTransactionHasChanged() {
    run("CREATE TABLE a.t (id INT)");
    for (String change :
        List.of(
            "ALTER TABLE a.t ADD COLUMN n INT",
            "ALTER TABLE a.t WRITE ORDERED BY id",
            "CREATE OR REPLACE TABLE a.t (n INT)")) {
      run("BEGIN; INSERT INTO a.t VALUES (1); CREATE TABLE a.u LIKE a.t; " + change);
      for (String table : List.of("a.t", "a.u")) {
        assertThatThrownBy(() -> run("CREATE TABLE a.v LIKE " + table))
            .hasMessageContaining("has made or altered " + table + ". COMMIT first.");
      }
      run("ROLLBACK");
    }
  }

  @Test
  void partitionFieldsKeepTheirNames() {
    run(
        """
        CREATE TABLE a.t (id INT, ts TIMESTAMP, town STRING)
          PARTITIONED BY (day(ts) AS "the day", bucket(4, id), bucket(8, id), town);
        ALTER TABLE a.t RENAME COLUMN town TO city;
        CREATE TABLE a.u LIKE a.t
        """);
    run(query("SHOW CREATE TABLE a.t").get(0).replace("a.t", "a.v"));
    for (String table : List.of("a.t", "a.u", "a.v")) {
      Type partition = catalog.table(table).inspect("files").schema().field("partition").type();
      assertThat(partition.fields())
          .extracting(Field::name)
          .containsExactly("the day", "id_bucket", "id_bucket_8", "town");
    }
  }

  @Test
  void anyTableComesBackTheSame() {
    for (int round = 0; round < 40; round++) {
      String name = Identifiers.tableName("my ns." + round, pick(AWKWARD));
      Table original = catalog.createTable(name, definition());
      List<Object> expected = shape(original);
      String script = query("SHOW CREATE TABLE " + quoted(Identifiers.split(name))).get(0);
      catalog.dropTable(name);
      run(script);
      assertThat(shape(catalog.table(name))).as(script).isEqualTo(expected);
    }
  }

  private static List<Object> shape(Table table) {
    return List.of(
        table.schema(),
        table.partitionFields(),
        table.sortFields(),
        table.properties(),
        table.formatVersion());
  }

  private TableDefinition definition() {
    List<String> names = names(3 + random.nextInt(5));
    List<Field> fields = new ArrayList<>();
    names.subList(2, names.size()).forEach(name -> fields.add(field(name, 0)));
    fields.add(random.nextInt(fields.size()), Field.required(names.get(0), Type.STRING));
    fields.add(Field.required(names.get(1), Type.DATE));
    String text = Identifiers.quote(names.get(0));
    String date = Identifiers.quote(names.get(1));
    return TableDefinition.of(Schema.of(fields).withIdentifierFields(some(text, date)))
        .formatVersion(3)
        .partitionBy(some(text, "bucket(4, " + text + ")", "month(" + date + ")"))
        .sortBy(
            some(
                "truncate(2, " + text + ") desc nulls first", date + " nulls last", text + " desc"))
        .property(pick(AWKWARD), pick(AWKWARD))
        .property("comment", pick(AWKWARD));
  }

  /** A new table has no rows for an initial default to describe, so a nested field gets none. */
  private Field field(String name, int depth) {
    Field field = unnamed(depth).withName(name);
    List<Object> values = DEFAULTS.getOrDefault(field.type().toString(), List.of());
    if (!values.isEmpty() && random.nextBoolean()) {
      field = depth == 0 ? field.withDefault(pick(values)) : field.withWriteDefault(pick(values));
    }
    return random.nextBoolean() ? field : field.withComment(pick(AWKWARD));
  }

  private Field unnamed(int depth) {
    Type type =
        switch (depth > 2 ? 9 : random.nextInt(9)) {
          case 0 -> Type.list(unnamed(depth + 1));
          case 1 -> Type.map(Field.required("key", Type.STRING), unnamed(depth + 1));
          case 2 -> Type.struct(names(2).stream().map(name -> field(name, depth + 1)).toList());
          default -> Type.parse(pick(List.copyOf(DEFAULTS.keySet())));
        };
    return Field.optional("field", type).withRequired(random.nextBoolean());
  }

  private List<String> names(int count) {
    List<String> names = new ArrayList<>(AWKWARD);
    Collections.shuffle(names, random);
    return names.subList(0, count);
  }

  private String[] some(String... items) {
    return Stream.of(items).filter(item -> random.nextBoolean()).toArray(String[]::new);
  }

  private <T> T pick(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }

  private static String quoted(List<String> parts) {
    return parts.stream().map(Identifiers::quote).collect(Collectors.joining("."));
  }
}
