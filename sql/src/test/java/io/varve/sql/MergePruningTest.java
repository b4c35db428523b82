package io.varve.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Catalog;
import io.varve.embedded.Varve;
import io.varve.storage.FileStorage;
import io.varve.storage.StoredFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Counts the data files that a statement opens, of ten that hold ten ascending keys each. */
class MergePruningTest {
  private static final Counting STORAGE = new Counting();
  private static Catalog catalog;
  private static SqlSession session;

  @BeforeAll
  static void open(@TempDir Path directory) {
    catalog =
        Varve.builder()
            .warehouse("counted://lake/")
            .jdbcUrl("jdbc:sqlite:" + directory.resolve("catalog.db"))
            .storage("counted", STORAGE)
            .cacheSize(0)
            .open();
    session = SqlSession.open(catalog);
    session.execute(
        """
        CREATE TABLE a.t PARTITIONED BY (truncate(10, id)) AS
        SELECT range AS id, printf('k%02d', range) AS code, DATE '2024-01-01' + range::INT AS day,
          nullif(range, 77) AS other, 0 AS n FROM range(100)""");
  }

  @AfterAll
  static void close() {
    session.close();
    catalog.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT unnest([3, 95, 500, NULL]) AS k    | t.id = s.k                       | 2 | 2
          SELECT 3 AS k                             | id = k AND t.day = current_date  | 1 | 0
          SELECT 3 AS k WHERE false                 | t.id = s.k                       | 0 | 0
          SELECT '15' AS k                          | k::INT + 10 = id AND n < 9       | 1 | 1
          SELECT unnest([3.0, 95.0]) AS k           | t.id = s.k AND t.id > 50         | 1 | 1
          SELECT 'K42 ' AS k                        | code = lower(trim(s.k))          | 1 | 1
          SELECT TIMESTAMP '2024-01-02' AS k        | t.day = s.k                      | 1 | 1
          SELECT NULL::INT AS k                     | t.other IS NOT DISTINCT FROM s.k | 1 | 1
          SELECT range + 85 AS k FROM range(100001) | t.id = s.k                       | 2 | 15
          SELECT 'K42' COLLATE NOCASE AS k          | t.code = s.k                     | 10 | 1
          SELECT 'infinity'::DATE AS k              | t.day = s.k                      | 10 | 0
          SELECT 3 AS k                             | t.id = s.k OR t.id = 99          | 10 | 2
          """)
  void aMergeOpensOnlyTheFilesThatItsKeysCanTouch(String source, String on, int files, long rows) {
    assertOpens(
        files,
        rows,
        "MERGE INTO a.t t USING (%s) s ON %s WHEN MATCHED AND n >= 0 THEN UPDATE SET n = n + 1"
            .formatted(source, on));
  }

  @Test
  void soDoUpdateFromDeleteUsingAndAClauseForUnmatchedRows() {
    assertOpens(1, 1, "UPDATE a.t SET n = n + 1 FROM (VALUES (5)) s(k) WHERE id = k");
    assertOpens(1, 0, "DELETE FROM a.t USING (VALUES (5)) s(k) WHERE id = k AND n + k < 0");
    assertOpens(
        2,
        12,
        """
        MERGE INTO a.t USING (VALUES (5)) s(k) ON id = k
        WHEN NOT MATCHED BY SOURCE AND id < 13 THEN UPDATE SET n = n + 1""");
  }

  private static void assertOpens(int files, long rowsUpdated, String sql) {
    STORAGE.opened.clear();
    assertThat(session.execute(sql).commits().get(0).rowsUpdated()).isEqualTo(rowsUpdated);
    assertThat(STORAGE.opened).filteredOn(file -> file.endsWith(".parquet")).hasSize(files);
  }

  private static final class Counting implements FileStorage {
    final Set<String> opened = ConcurrentHashMap.newKeySet();
    private final Map<String, byte[]> files = new ConcurrentHashMap<>();

    @Override
    public InputStream read(String location, long position, int length) {
      opened.add(location);
      return new ByteArrayInputStream(files.get(location), (int) position, length);
    }

    @Override
    public OutputStream create(String location) {
      return new ByteArrayOutputStream() {
        @Override
        public void close() {
          files.put(location, toByteArray());
        }
      };
    }

    @Override
    public Optional<StoredFile> stat(String location) {
      return Optional.ofNullable(files.get(location))
          .map(bytes -> StoredFile.of(location, bytes.length, Instant.EPOCH));
    }

    @Override
    public void list(String directory, Consumer<StoredFile> visitor) {
      files.keySet().stream()
          .filter(file -> file.startsWith(directory))
          .flatMap(file -> stat(file).stream())
          .forEach(visitor);
    }

    @Override
    public void delete(String location) {
      files.remove(location);
    }
  }
}
