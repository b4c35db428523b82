package io.varve.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.varve.data.Row;
import io.varve.error.InvalidInputException;
import io.varve.error.VarveException;
import io.varve.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SyntaxTest extends SqlFixture {
  private static final List<String> STATEMENTS =
      List.of(
          "SELECT t.id , [ 1 , ? ] FROM a.t VERSION AS OF 0 t JOIN a.t AT ( OFFSET => -1 ) u USING ( id ) WHERE t.id IN ( 1 )",
          "WITH c AS ( FROM a.\"t$files\" ) SELECT count ( * ) FROM c , a.t BEFORE ( STATEMENT => '1' )",
          "INSERT INTO a.t ( id , s ) VALUES ( 1 , DEFAULT ) , ( 2 , 'x' )",
          "UPDATE a.t u SET s = s || 'x' , id = 2 WHERE id BETWEEN 7 AND 9",
          "DELETE FROM a.t WHERE NOT s LIKE 'z%' AND id > 7",
          "CREATE TABLE b.t ( id DECIMAL ( 9 , 2 ) NOT NULL DEFAULT 1 , m MAP < INT , STRUCT < x INT > > ) PARTITIONED BY ( bucket ( 8 , id ) ) TBLPROPERTIES ( 'k' = 'v' )",
          "ALTER TABLE a.t ADD COLUMN id FIXED ( 2 ) COMMENT 'c' AFTER s",
          "ALTER TABLE a.t EXECUTE expire_snapshots ( retention_threshold => '7d' , dry_run => true )",
          "ALTER TABLE a.t CREATE TAG main AS OF VERSION 0",
          "VACUUM a.t RETAIN 200 HOURS DRY RUN",
          "RESTORE TABLE a.t TO TIMESTAMP AS OF '2020-01-01'");

  @Test
  void aScriptIsSplitAtSemicolonsOutsideQuotesAndComments() {
    List<SqlStatement> statements =
        SqlScript.parse(
            "\uFEFFSELECT ';', \";\" -- ;\r\n;;\r\n/* ; */ DROP\u00A0TABLE a.t;\nSELECT $x$;$x$");
    assertThat(statements)
        .extracting(SqlStatement::text)
        .containsExactly("SELECT ';', \";\"", "DROP\u00A0TABLE a.t", "SELECT $x$;$x$");
    assertThat(statements).extracting(SqlStatement::line).containsExactly(1, 3, 4);
    assertThat(statements).extracting(SqlStatement::writes).containsExactly(false, true, false);
    assertThat(SqlScript.parse("BEGIN").get(0).writes()).isTrue();
    assertThatThrownBy(() -> query("SELECT 1; SELECT 2")).hasMessageContaining("one statement");
  }

  @Test
  void aPromptKnowsWhenAStatementIsComplete() {
    assertThat(List.of("SELECT 1;", "SELECT 1; -- done", "", "-- nothing", "SELECT $0;"))
        .allMatch(SqlScript::isComplete);
    assertThat(
            List.of(
                "SELECT 1",
                "SELECT ';",
                "SELECT 1 -- ;",
                "SELECT 1; /* ;",
                "SELECT 1; SELECT",
                "SELECT $$;"))
        .noneMatch(SqlScript::isComplete);
  }

  /** The bar marks the place. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "|SELEC 1",
        "SELECT * FROM a.t VERSION AS |0",
        "SELECT * FROM a.t TIMESTAMP AS OF |'last week'",
        "SELECT 'ñ\uD83C\uDF0B' FROM a.t VERSION AS OF 0 WHERE id = |ORDER BY 1",
        "SELECT 'ñ\uD83C\uDF0B', /* note */ |nope(id) FROM a.t",
        "SELECT * FROM a.t WHERE|",
        "SELECT (1|]",
        "SELECT 1|)",
        "SELECT |'open",
        "SELECT * FROM |orders",
        "CREATE TABLE a.u (id |NUMBER)",
        "CREATE TABLE a.u (id INT |UNIQUE)",
        "CREATE TABLE a.u (id INT) USING |delta",
        "CREATE TABLE a.u (id INT DEFAULT |'x')",
        "ALTER TABLE a.t EXECUTE |optimise",
        "ALTER TABLE a.t EXECUTE expire_snapshots(|retention => '7d')",
        "ALTER TABLE a.t EXECUTE erase_column|",
        "UPDATE a.t SET id = 1 +| WHERE true",
        "INSERT INTO a.t VALUES (1, |)",
        "DROP TABLE a.t |CASCADE"
      })
  void anErrorPointsToItsPlace(String marked) {
    catalog.createTable("a.t", Schema.parse("id int")).append(List.of(Row.of("id", 1)));
    int column = marked.codePointCount(0, marked.indexOf('|'));
    String sql = marked.replace("|", "");
    assertThatThrownBy(() -> run("SHOW TABLES;\n" + sql))
        .isInstanceOf(VarveException.class)
        .hasMessageContaining("at line 2, column " + (column + 1) + ":")
        .hasMessageEndingWith("\n  " + " ".repeat(column) + "^");
  }

  @Test
  void nestingPastTheLimitIsRefused() {
    assertThat(query("SELECT " + "(".repeat(200) + "1" + ")".repeat(200))).containsExactly("1");
    assertThatThrownBy(() -> query("SELECT " + "(".repeat(1_000_000)))
        .hasMessageContaining("at most 200");
    assertThatThrownBy(() -> query("CREATE TABLE a.t (x " + "ARRAY<".repeat(100_000)))
        .hasMessageContaining("at most 100");
    assertThatThrownBy(() -> query("SELECT 1" + " + 1".repeat(5_000)))
        .isInstanceOf(InvalidInputException.class);
  }

  @Test
  void aMutatedStatementRunsOrFailsWithOneOfVarvesErrors() {
    run("CREATE TABLE a.t (id INT, s STRING); INSERT INTO a.t VALUES (1, 'x')");
    List<String> words = new ArrayList<>(List.of(String.join(" ", STATEMENTS).split(" ", -1)));
    words.addAll(
        List.of("'", "\"\"", "/*", ".", "-1", "NULL", "99999999999999999999", "1e999", "$1", "''"));
    Random random = new Random(6);
    int refused = 0;
    for (int round = 0; round < 1500; round++) {
      List<String> mutant =
          new ArrayList<>(List.of(STATEMENTS.get(round % STATEMENTS.size()).split(" ", -1)));
      int at = random.nextInt(mutant.size());
      switch (random.nextInt(4)) {
        case 0 -> mutant.remove(at);
        case 1 -> mutant.add(at, words.get(random.nextInt(words.size())));
        case 2 -> mutant.set(at, words.get(random.nextInt(words.size())));
        default -> mutant.subList(at, mutant.size()).clear();
      }
      String sql = String.join(" ", mutant);
      Throwable thrown =
          catchThrowable(() -> query(sql, sql.contains("?") ? new Object[] {1} : new Object[0]));
      if (thrown != null) {
        assertThat(thrown).as(sql).isInstanceOf(VarveException.class);
        refused++;
      }
    }
    assertThat(refused).isBetween(750, 1499);
  }
}
