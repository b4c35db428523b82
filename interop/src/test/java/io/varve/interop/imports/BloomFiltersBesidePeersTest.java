package io.varve.interop.imports;

import static io.varve.filter.Filter.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Catalog;
import io.varve.Table;
import io.varve.data.Row;
import io.varve.embedded.Varve;
import io.varve.interop.PyPeer;
import io.varve.schema.Schema;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("interop")
class BloomFiltersBesidePeersTest {
  private static final Schema SCHEMA =
      Schema.parse(
          """
          tiny int, small int, i long, l long, f double, d double, d4 decimal(4, 1),
          d12 decimal(12, 2), d30 decimal(30, 2), s string, c string, b binary, u uuid, day date,
          ms timestamp, us timestamptz""");

  @TempDir Path warehouse;

  /** DuckDB writes filters only beside dictionaries, so each value comes twenty times. */
  @Test
  void everyValueIsFoundThroughTheFiltersOfDuckDbAndPyarrow() {
    try (Catalog catalog = Varve.open(warehouse)) {
      PyPeer.run(
          warehouse,
          """
          import duckdb, pyarrow.parquet as pq
          db = duckdb.connect()
          db.execute('''CREATE TABLE t AS SELECT n::TINYINT tiny, (n * 300)::SMALLINT small, n::INT i,
            n * 10000000000 l, (n / 4)::FLOAT f, -(n / 3)::DOUBLE d, (n / 2)::DECIMAL(4, 1) d4,
            (n / 4)::DECIMAL(12, 2) d12, (n / 4)::DECIMAL(30, 2) d30, repeat('é', abs(n)) || n s,
            'c' || n c, ('b' || n)::BLOB b, md5(n::TEXT)::UUID u, DATE '1970-01-01' + n::INT AS day,
            epoch_ms(n * 1001)::TIMESTAMP_MS ms, to_timestamp(n) us
            FROM (SELECT (range % 20 - 10) * 2 n FROM range(400))''')
          db.execute(f"COPY t TO '{warehouse}/duckdb.parquet'")
          rows = pq.read_table(f"{warehouse}/duckdb.parquet")
          rows = rows.set_column(10, "c", rows["c"].dictionary_encode())
          pq.write_table(rows, f"{warehouse}/pyarrow.parquet", use_dictionary=["c"],
            bloom_filter_options={name: {"ndv": 100} for name in rows.column_names})
          """);
      for (String writer : List.of("duckdb", "pyarrow")) {
        Table table = catalog.createTable("db." + writer, SCHEMA);
        table.importParquetInPlace(List.of(warehouse + "/" + writer + ".parquet"));
        for (Row row : table.scan().limit(20).toList()) {
          for (String name : SCHEMA.names()) {
            assertThat(table.scan().where(col(name).eq(row.get(name))).count())
                .as("%s: %s = %s", writer, name, row.get(name))
                .isEqualTo(20);
          }
        }
      }
      assertThat(catalog.table("db.pyarrow").scan().where("d30 = 0.25").explain().toString())
          .contains("Bloom filter: skipped 1 of 1");
    }
  }

  @Test
  void duckDbFindsEveryKeyThroughOurFilters() {
    try (Catalog catalog = Varve.open(warehouse)) {
      catalog
          .createTable("db.t", Schema.parse("id string not null").withIdentifierFields("id"))
          .append(LongStream.range(0, 70).mapToObj(n -> Map.of("id", "k".repeat((int) n))));
    }
    assertThat(
            PyPeer.run(
                warehouse,
                """
                import duckdb
                probe = f"SELECT bloom_filter_excludes FROM parquet_bloom_probe('{warehouse}/db/*/data/*.parquet', 'id', ?)"
                print([sum(duckdb.execute(probe, [c * n]).fetchone()[0] for n in range(70)) > least for c, least in [("k", 0), ("j", 60)]])
                """))
        .containsExactly("[False, True]");
  }
}
