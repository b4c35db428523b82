package io.varve.embedded;

import static io.varve.filter.Filter.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Catalog;
import io.varve.Explanation;
import io.varve.Table;
import io.varve.TableDefinition;
import io.varve.filter.Filter;
import io.varve.fixtures.ParquetJava;
import io.varve.schema.Schema;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.parquet.column.ParquetProperties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Finding rows by a key whose values are in no order. */
class LookupTest {
  private static final Schema SCHEMA =
      Schema.parse("id long not null, n long").withIdentifierFields("id");

  private final HookedStorage storage = new HookedStorage();
  @TempDir Path directory;

  @Test
  void identifierFieldsHaveBloomFiltersUnlessAPropertyTurnsThemOff() {
    try (Catalog catalog = Varve.inMemory()) {
      Table table = filled(catalog, "db.on");
      assertThat(table.scan().where(col("id").eq(key(1234))).count()).isOne();
      assertThat(skippedByFilters(table, col("id").eq(key(1234)))).isEqualTo(3);
      assertThat(skippedByFilters(table, col("id").in(List.of(key(1), key(7000))))).isEqualTo(2);
      assertThat(skippedByFilters(table, col("n").eq(key(1234)))).isZero();

      Table plain = filled(catalog, "db.off", "write.parquet.bloom-filter-enabled.column.id");
      assertThat(skippedByFilters(plain, col("id").eq(key(1234)))).isZero();
    }
  }

  @Test
  void aKeyColumnThatAnUpsertCopiesKeepsItsFilter() {
    try (Catalog catalog = Varve.inMemory()) {
      Table table = filled(catalog, "db.t");
      table.upsert(List.of(Map.of("id", key(7), "n", 0L)));

      for (long n = 0; n < 20_000; n += 499) {
        assertThat(table.scan().where(col("id").eq(key(n))).count()).isOne();
      }
      assertThat(skippedByFilters(table, col("id").eq(key(7)))).isEqualTo(3);
    }
  }

  @Test
  void anAbsentKeyReadsNoDataFileOnceFiltersAreCached() {
    for (long cacheSize : new long[] {1 << 20, 0}) {
      try (Catalog catalog = storage.catalogIn(directory).cacheSize(cacheSize).open()) {
        Table table = filled(catalog, "db.t" + cacheSize);
        assertThat(table.scan().where(col("id").eq(key(-1))).count()).isZero();
        storage.opened.clear();

        assertThat(table.scan().where(col("id").eq(key(-2))).count()).isZero();
        assertThat(storage.opened.stream().anyMatch(file -> file.endsWith(".parquet")))
            .isEqualTo(cacheSize == 0);
      }
    }
  }

  /** The two files have the same length, bounds and footer. */
  @Test
  void aLocationThatIsUsedAgainIsNotAnsweredFromTheCache() throws IOException {
    String location = "hooked://elsewhere/part-0.parquet";
    try (Catalog catalog = storage.catalogIn(directory).open()) {
      for (long middle : new long[] {5, 6}) {
        Table table = catalog.createTable("db.t" + middle, Schema.parse("id long"));
        Path file =
            ParquetJava.of("required int64 id;")
                .with(
                    ParquetProperties.builder()
                        .withDictionaryEncoding(false)
                        .withBloomFilterEnabled(true))
                .write(directory.resolve("file"), List.of(List.of(1), List.of(middle), List.of(9)));
        storage.delete(location);
        try (OutputStream out = storage.create(location)) {
          Files.copy(file, out);
        }
        table.importParquetInPlace(List.of(location));

        assertThat(table.scan().where("id = 6").count()).isEqualTo(middle - 5);
      }
    }
  }

  private static long key(long number) {
    return number * 0x9E3779B97F4A7C15L;
  }

  /** With four row groups, and these properties false. */
  private static Table filled(Catalog catalog, String name, String... off) {
    TableDefinition definition =
        TableDefinition.of(SCHEMA).property("write.parquet.row-group-limit", "5000");
    for (String key : off) {
      definition = definition.property(key, "false");
    }
    Table table = catalog.createTable(name, definition);
    table.append(LongStream.range(0, 20_000).mapToObj(n -> Map.of("id", key(n), "n", key(n))));
    return table;
  }

  private static long skippedByFilters(Table table, Filter filter) {
    return table.scan().where(filter).explain().stages().stream()
        .filter(stage -> stage.name().equals("Bloom filter"))
        .mapToLong(Explanation.Stage::skipped)
        .sum();
  }
}
