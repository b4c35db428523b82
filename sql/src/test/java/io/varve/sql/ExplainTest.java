package io.varve.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Table;
import io.varve.TableDefinition;
import io.varve.data.Row;
import io.varve.schema.Schema;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExplainTest extends SqlFixture {
  @Test
  void eachTableSaysWhichFilesItSkips() {
    Table table =
        catalog.createTable(
            "a.t", TableDefinition.of(Schema.parse("id int, p int, s string")).partitionBy("p"));
    table.append(List.of(Row.of("id", 1, "p", 1), Row.of("id", 2, "p", 3)));
    table.append(List.of(Row.of("id", 7, "p", 1)));
    table.append(List.of(Row.of("id", 9, "p", 9)));

    List<String> plan =
        query("EXPLAIN SELECT u.id FROM a.t JOIN a.t u USING (id) WHERE t.p = ? AND t.id < 5", 1);

    assertThat(plan)
        .containsSubsequence(
            "a.t: 1 of 4 files may match",
            "  columns: id, p",
            "  manifest summary: skipped 1 of 3 manifests",
            "  partition: skipped 1 of 3 files",
            "  file metrics: skipped 1 of 2 files",
            "a.t AS u: 4 of 4 files may match")
        .anyMatch(line -> line.endsWith("HASH_JOIN (INNER, id = id)"));
    assertThat(query("EXPLAIN FROM a.\"t$files\", table_changes('a.t', 0)")).isNotEmpty();
    assertThatThrownBy(() -> query("EXPLAIN SELECT nope FROM a.t"))
        .hasMessageContaining("no column 'nope'");
  }
}
