package io.varve.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Table;
import io.varve.data.Row;
import io.varve.internal.storage.Locations;
import io.varve.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CopyTest extends SqlFixture {
  @BeforeEach
  void allowFiles() {
    session.close();
    session = SqlSession.open(catalog, SqlOptions.defaults().withFileAccess(true));
    catalog
        .createTable("a.t", Schema.parse("id int, s string, tags list<int>"))
        .append(
            List.of(Row.of("id", 1, "s", "=1+1", "tags", List.of(7)), Row.of("id", 2, "s", "a,b")));
  }

  @Test
  void eachFormatHoldsTheRows() {
    assertThat(run("COPY a.t TO " + file("t.csv"))).first().asString().startsWith("2 rows written");
    assertThat(directory.resolve("t.csv")).hasContent("id,s,tags\n1,'=1+1,[7]\n2,\"a,b\",\n");
    run("COPY a.t VERSION AS OF 0 (s) TO " + file("t.txt") + " WITH (FORMAT csv, HEADER, RAW)");
    assertThat(directory.resolve("t.txt")).hasContent("s\n=1+1\n\"a,b\"\n");
    query("COPY (FROM a.t WHERE id = ?) TO ?", 1, directory.resolve("t.jsonl").toString());
    assertThat(directory.resolve("t.jsonl")).hasContent("{\"id\":1,\"s\":\"=1+1\",\"tags\":[7]}\n");
    run("COPY (SELECT id * 10, s FROM a.t) TO " + file("t.parquet"));
    assertThat(query("FROM read_parquet(" + file("t.parquet") + ")"))
        .containsExactly("10 =1+1", "20 a,b");

    try (SqlSession confined = SqlSession.open(catalog)) {
      assertThatThrownBy(() -> confined.execute("COPY a.t TO " + file("no.csv")))
          .hasMessageContaining("may not reach files");
    }
    assertThat(directory.resolve("no.csv")).doesNotExist();
  }

  @Test
  void aFileIsReplacedOnlyWhenAskedAndOnlyByAWholeOne() throws IOException {
    Path old = Files.writeString(directory.resolve("old.csv"), "old");
    assertThatThrownBy(() -> run("COPY a.t TO " + file("old.csv")))
        .hasMessageContaining("OVERWRITE");
    String failing = "(SELECT CASE WHEN i = 300000 THEN error('late') END FROM range(300001) r(i))";
    assertThatThrownBy(() -> run("COPY " + failing + " TO " + file("old.csv") + " (OVERWRITE)"))
        .hasMessageContaining("late");
    assertThat(old).hasContent("old");
    run("COPY (SELECT 1 AS n) TO " + file("old.csv") + " (OVERWRITE true)");
    assertThat(old).hasContent("n\n1\n");
    assertThat(directory).isDirectoryNotContaining("glob:**.varve-*");
  }

  @Test
  void theFilesOfTablesAreNeverWritten() throws IOException {
    Table table = catalog.table("a.t");
    Path data = Locations.path((String) table.inspect("files").toList().get(0).get("file_path"));
    Path link = Files.createSymbolicLink(directory.resolve("link.parquet"), data);
    Path imported = directory.resolve("in place.parquet");
    catalog.parquetFiles().write(imported.toString(), table.scan());
    table.importParquetInPlace(List.of(imported.toString()));
    table.setProperties(Map.of("write.data.path", directory.resolve("apart").toString()));
    table.overwrite(List.of(Row.of("id", 3)));
    Path apart = Locations.path((String) table.inspect("files").toList().get(0).get("file_path"));

    for (Path path :
        List.of(
            data,
            data.resolveSibling("new.parquet"),
            link,
            imported,
            apart,
            warehouse.resolve("catalog.db"))) {
      assertThatThrownBy(
              () -> query("COPY (SELECT 1) TO ? (FORMAT parquet, OVERWRITE)", path.toString()))
          .hasMessageContaining("Write somewhere else");
    }
    assertThat(table.maintenance().verifyDeep().problems()).isEmpty();
  }

  private String file(String name) {
    return "'" + directory.resolve(name) + "'";
  }
}
