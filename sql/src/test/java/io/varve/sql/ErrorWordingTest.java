package io.varve.sql;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.error.VarveException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ErrorWordingTest extends SqlFixture {
  @Test
  void noErrorShowsAnInternalNameOrAdvisesWhatSqlCannotDo() {
    run("CREATE TABLE a.t AS FROM (VALUES (1, 'x'), (2, 'y')) v(id, s); ALTER TABLE a.t ADD z INT");
    for (String line :
        List.of(
            "SELECT (SELECT id FROM a.t) | More than one row",
            "SELECT id FROM a.t ORDER BY 'x' | has no effect",
            "SELECT 1" + " + 1".repeat(2_000) + " | depth limit",
            "SELECT z FROM a.t VERSION AS OF 0 | It did not exist then. The columns then were: id, s.",
            "UPDATE a.t SET id = sum(id) | cannot be an aggregate",
            "UPDATE a.t SET id = s | Could not convert string",
            "UPDATE a.t SET id = 1 WHERE t + 1 > 0 | STRUCT(id INTEGER, s VARCHAR, z INTEGER)",
            "UPDATE a.t SET id = 1 RETURNING id | table_changes",
            "WITH s(id) AS (SELECT 1), u AS (FROM s) INSERT INTO a.t (id) FROM u | WITH before INSERT",
            "WITH s AS (SELECT 1 id) MERGE INTO a.t USING s ON true WHEN MATCHED THEN DELETE | WITH before MERGE",
            "WITH s AS (SELECT 1) SELECT (nope) AS delete FROM s | nope",
            "DELETE FROM a.t WHERE COLUMNS('zz') = 1 | No matching columns",
            "MERGE INTO a.t USING a.t u ON t.id = u.id WHEN MATCHED THEN UPDATE SET id = max(u.id) | an aggregate")) {
      String[] parts = line.split(" \\| ", -1);
      assertThatThrownBy(() -> query(parts[0]))
          .isInstanceOf(VarveException.class)
          .hasMessageContaining(parts[1])
          .message()
          .doesNotContain("#", "Java", "TINYINT")
          .doesNotContainPattern("SET [a-z]+_");
    }
    assertThatThrownBy(() -> query("SELECT 'Use SET a_b=1'::INT"))
        .hasMessageContaining("string 'Use SET a_b=1'");
  }
}
