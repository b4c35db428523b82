package io.varve.sql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Catalog;
import io.varve.embedded.Varve;
import io.varve.error.AlreadyExistsException;
import io.varve.error.DamagedFileException;
import io.varve.error.UnsupportedFeatureException;
import io.varve.schema.Schema;
import io.varve.schema.View;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Stored and temporary views. */
class ViewTest extends SqlFixture {
  @BeforeEach
  void createTable() {
    run("CREATE TABLE s.t AS FROM (VALUES (1, 'Lima'), (2, 'Cali')) v(id, city)");
  }

  private void refused(String sql, String... parts) {
    assertThatThrownBy(() -> run(sql), sql).hasMessageContainingAll(parts);
  }

  @Test
  void aViewIsCreatedReadReplacedRenamedAndDropped() {
    run(
        """
        CREATE VIEW r.v (n COMMENT 'it''s the ID', town) COMMENT 'Big' AS FROM s.t WHERE id > 1 -- end
        ;
        CREATE VIEW IF NOT EXISTS r.v AS SELECT 0;
        INSERT INTO s.t SELECT n + 1, town FROM r.v;
        """);
    assertThat(query("SELECT r.v.n, town FROM r.v ORDER BY 1")).containsExactly("2 Cali", "3 Cali");
    assertThat(query("DESCRIBE r.v"))
        .containsExactly("1 n int true it's the ID", "2 town string true null");
    String definition = query("SHOW CREATE VIEW r.v").get(0);
    assertThat(query("SHOW CREATE TABLE r.v")).containsExactly(definition);
    run("DROP VIEW r.v; DROP VIEW IF EXISTS r.v;" + definition);
    assertThat(catalog.view("r.v").properties()).containsEntry("comment", "Big");
    assertThat(catalog.view("r.v").schema().field("n").comment()).isEqualTo("it's the ID");

    run("DELETE FROM s.t WHERE id IN (SELECT max(n) FROM r.v)");
    run("MERGE INTO s.t USING r.v ON id = n WHEN MATCHED THEN DELETE");
    run("CREATE OR REPLACE VIEW r.v AS SELECT count(*) n FROM s.t; ALTER VIEW r.v RENAME TO w");
    assertThat(query("SELECT a.n + b.n FROM r.w a, ice.r.w b")).containsExactly("2");
    assertThat(query("FROM (DESCRIBE r.w) SELECT column_name")).containsExactly("n");
    assertThat(query("TABLE r.w")).containsExactly("1");
    assertThat(query("SHOW VIEWS")).containsExactly("r.w");
    assertThat(query("SHOW VIEWS IN s")).isEmpty();
    assertThat(query("SHOW TABLES")).containsExactly("s.t");
  }

  @Test
  void whatCannotBeDoneWithAViewIsRefusedByName() {
    run("CREATE VIEW r.v AS FROM s.t");
    for (String sql :
        new String[] {
          "CREATE VIEW r.v AS SELECT 1",
          "CREATE OR REPLACE VIEW s.t AS SELECT 1",
          "CREATE VIEW IF NOT EXISTS s.t AS SELECT 1",
          "CREATE TABLE r.v (id INT)",
          "ALTER TABLE s.t RENAME TO r.v",
          "ALTER VIEW r.v RENAME TO s.t"
        }) {
      assertThatThrownBy(() -> run(sql), sql).isInstanceOf(AlreadyExistsException.class);
    }
    refused("INSERT INTO r.v VALUES (1, 'x')", "r.v is a view");
    refused("DROP TABLE r.v", "r.v is a view");
    refused("DROP VIEW IF EXISTS s.t", "s.t is a table");
    refused("DROP NAMESPACE r", "still holds r.v");
    refused("FROM r.v VERSION AS OF 0", "is a view");
    refused("CREATE VIEW r.w (a) AS FROM s.t", "names 1 column(s)", "gives 2");
    refused("CREATE VIEW r.w AS SELECT nope FROM s.t", "nope");
    refused("CREATE VIEW r.w AS SELECT ?", "no parameters");
    refused("BEGIN; CREATE VIEW r.w AS SELECT 1", "cannot be part of a transaction");
    assertThat(catalog.views()).containsExactly("r.v");
  }

  @Test
  void aViewsNamesMeanWhatTheyDidForItsAuthor() {
    run(
        """
        CREATE TABLE o.t AS SELECT 9 id, 'Quito' city;
        USE s;
        CREATE VIEW o.v AS SELECT max(id) id FROM t WHERE city <> '';
        USE o;
        CREATE TEMPORARY VIEW t AS SELECT id + 1 id, city FROM t;
        """);
    assertThat(query("SELECT v.id, t.id FROM v, t")).containsExactly("2 10");
    assertThat(query("WITH t AS (SELECT 7 id, 'x' city) FROM v")).containsExactly("2");
    refused("DELETE FROM t", "t is a view");
    refused("DROP TABLE t", "t is a view");
    refused("CREATE VIEW w AS FROM t", "would outlive the temporary view t");

    run("ALTER TABLE s.t DROP COLUMN city");
    refused("SELECT (FROM v) FROM o.t", "View o.v cannot be read", "city");
    run("DROP TABLE s.t");
    refused("WITH t AS (SELECT 7 id, 'x' city) FROM v", "View o.v", "no table s.t");
  }

  @Test
  void aTemporaryViewBelongsToItsSession() {
    run("CREATE TEMP VIEW a (n) AS SELECT id FROM s.t; CREATE TEMP VIEW b AS SELECT sum(n) FROM a");
    run("BEGIN; INSERT INTO s.t VALUES (4, 'Quito')");
    assertThat(query("FROM b")).containsExactly("7");
    run("ROLLBACK");
    assertThat(query("SHOW VIEWS")).containsExactly("a", "b");
    assertThat(catalog.views()).isEmpty();
    try (SqlSession other = SqlSession.open(catalog)) {
      assertThat(other.execute("SHOW VIEWS").toList()).isEmpty();
      other.adopt(session);
      assertThat(spell(other.execute("FROM b").toList())).containsExactly("3");
    }
    refused("CREATE OR REPLACE TEMP VIEW a AS FROM b", "a reads b reads a");
    run("DROP VIEW a");
    refused("FROM b", "View b cannot be read");
  }

  @Test
  void aViewKeepsItsColumnsWhenItsTableChanges() {
    run(
        """
        CREATE VIEW s.v (a, b) AS SELECT * FROM s.t WHERE id = 1;
        ALTER TABLE s.t ADD COLUMN note STRING FIRST;
        ALTER TABLE s.t ALTER COLUMN id TYPE BIGINT;
        """);
    assertThat(session.execute("FROM s.v").toList().get(0).values()).containsExactly(1, "Lima");
    run("ALTER TABLE s.t DROP COLUMN city");
    refused("FROM s.v", "View s.v", "no column 'city'");
    run("ALTER TABLE s.t ADD COLUMN city DOUBLE");
    refused("FROM s.v", "View s.v", "as double, and not string");
  }

  @Test
  void cyclesAndRunawayNestingAreRefused() {
    run("CREATE VIEW s.a AS SELECT 1 n; CREATE VIEW s.b AS FROM s.a");
    refused("CREATE OR REPLACE VIEW s.a AS FROM s.b", "s.a reads s.b reads s.a");
    catalog.replaceView("s.a", view("FROM b").withSql("spark", "FROM b"));
    refused("FROM s.b", "s.b reads s.a reads s.b");

    catalog.createView("s.deep0", view("SELECT 1 n"));
    catalog.createView("s.wide0", view("SELECT 1 n"));
    for (int i = 1; i <= 32; i++) {
      catalog.createView("s.deep" + i, view("FROM deep" + (i - 1)));
    }
    for (int i = 1; i <= 12; i++) {
      catalog.createView("s.wide" + i, view("FROM wide%d UNION FROM wide%<d".formatted(i - 1)));
    }
    assertThat(query("FROM s.deep31")).containsExactly("1");
    refused("FROM s.deep32", "s.deep32", "32 deep");
    refused("FROM s.deep20, s.deep32", "s.deep32", "32 deep");
    refused("FROM s.wide12", "s.wide12", "200 times");
  }

  @Test
  void aFilterOnAViewSparesTheFilesThatCannotMatch() throws IOException {
    Path first = Path.of(URI.create(query("SELECT file_path FROM s.t.files").get(0)));
    run("INSERT INTO s.t VALUES (7, 'Quito')");
    run("CREATE VIEW s.v (n, town) AS FROM s.t; CREATE VIEW s.w AS SELECT * FROM s.v");
    Files.delete(first);
    assertThat(query("SELECT town FROM s.w WHERE n = 7")).containsExactly("Quito");
    assertThatThrownBy(() -> query("SELECT town FROM s.w")).hasMessageContaining(".parquet");
  }

  @Test
  void aColumnThatAViewOnlyHandsOnIsNotRead() throws IOException {
    run(
        """
        CREATE TABLE s.wide (id INT, note STRING NOT NULL, tags ARRAY<STRUCT<k INT NOT NULL>>)
          TBLPROPERTIES ('write.parquet.compression-codec' = 'uncompressed');
        INSERT INTO s.wide VALUES (1, 'aaa', [{k: 1}]), (2, 'marker', []), (3, 'zzz', NULL);
        CREATE VIEW s.v (n, words, tags) AS SELECT id, note, tags FROM wide;
        """);
    for (String sql :
        new String[] {
          "SELECT max(words) FROM s.v",
          "SELECT max(#2) FROM s.v",
          "SELECT max(COLUMNS('wor.*')) FROM s.v",
          "SELECT max(to_json(v) ->> '$.words') FROM s.v",
          "SELECT max(b) FROM s.v x(a, b)",
          "SELECT max(b) FROM (SELECT words AS 'b' FROM s.v)",
          "SELECT max(b) FROM (SELECT words AS b, n AS words FROM s.v)",
          "SELECT max(w) FROM s.v NATURAL JOIN (SELECT 'zzz' w, 'zzz' words)"
        }) {
      assertThat(query(sql)).as(sql).containsExactly("zzz");
    }
    assertThat(query("SELECT count(*) FROM (SELECT DISTINCT words FROM s.v)")).containsExactly("3");

    Path file = Path.of(URI.create(query("SELECT file_path FROM s.wide.files").get(0)));
    Files.writeString(
        file, Files.readString(file, ISO_8859_1).replace("marker", "broken"), ISO_8859_1);
    try (Catalog fresh = Varve.open(warehouse);
        SqlSession sql = SqlSession.open(fresh)) {
      assertThat(spell(sql.execute("SELECT sum(n) FROM s.v WHERE n > 1").toList()))
          .containsExactly("5");
      assertThat(spell(sql.execute("SELECT count(*) FROM s.v").toList())).containsExactly("3");
      assertThatThrownBy(() -> sql.execute("SELECT words FROM s.v").toList())
          .isInstanceOf(DamagedFileException.class);
    }
  }

  @Test
  void aViewReadsNoFileThatItsReaderMayNot() throws IOException {
    Path file = Files.writeString(directory.resolve("private.csv"), "word\nhidden\n");
    try (SqlSession trusted =
        SqlSession.open(catalog, SqlOptions.defaults().withFileAccess(true))) {
      trusted.execute("CREATE VIEW s.v AS FROM read_csv('" + file + "')");
      assertThat(spell(trusted.execute("FROM s.v").toList())).containsExactly("hidden");
    }
    refused("FROM s.v", "may not reach files");
    catalog.createView("s.q", view("FROM query('SELECT 1 n')"));
    refused("FROM s.q", "View s.q", "not available");
    catalog.createView("s.two", view("SELECT 1 n; SELECT 2 n"));
    refused("FROM s.two", "exactly one query");
    catalog.createView("s.out", view("SELECT 1 n) UNION (SELECT 2"));
    refused("FROM s.out", "closes nothing");
  }

  @Test
  void sparksQuotesAreTranslatedBothWays() {
    run("CREATE VIEW s.v AS SELECT \"city\" || 'it''s \\' AS \"a b\" FROM s.t");
    assertThat(catalog.view("s.v").sql())
        .containsEntry("spark", "SELECT `city` || 'it\\'s \\\\' AS `a b` FROM s.t");

    View theirs =
        View.of(
                Schema.parse("word string, n long, mean decimal(14, 2)"),
                "spark",
                "SELECT \"city\", count(1), avg(`id`) FROM t;")
            .withProperty("spark.query-column-names", "city,count(1),avg(id)");
    catalog.createView("s.theirs", theirs.withDefaultCatalog("ice"));
    try (SqlResult result = session.execute("FROM s.theirs")) {
      assertThat(spell(result.toList())).containsExactly("city 2 1.50");
      assertThat(result.messages()).singleElement().asString().contains("written for spark");
    }
    catalog.replaceView("s.theirs", theirs.withDefaultCatalog("other"));
    refused("FROM s.theirs", "from the catalog other");
    catalog.replaceView("s.theirs", theirs.withSql("spark", "SELECT '\\d', 1, 1"));
    assertThatThrownBy(() -> run("FROM s.theirs")).isInstanceOf(UnsupportedFeatureException.class);
  }

  @Test
  void aCatalogOfThePastHasTheDefinitionOfThatTime() throws InterruptedException {
    run("CREATE VIEW s.v AS SELECT max(id) FROM t");
    Thread.sleep(2);
    Instant then = Instant.now();
    Thread.sleep(2);
    run("INSERT INTO s.t VALUES (5, 'x'); CREATE OR REPLACE VIEW s.v AS SELECT 0");
    run("CREATE VIEW s.later AS SELECT 0");
    Catalog past = catalog.at(then);
    assertThat(past.views()).containsExactly("s.v");
    try (SqlSession old = SqlSession.open(past)) {
      assertThat(spell(old.execute("FROM s.v").toList())).containsExactly("2");
    }
  }

  @Test
  void jdbcToolsSeeAViewAndItsColumns() throws SQLException {
    run("CREATE VIEW s.v AS SELECT city FROM t");
    try (Connection connection = DriverManager.getConnection("jdbc:varve:" + warehouse);
        ResultSet views =
            connection.getMetaData().getTables(null, "s", "%", new String[] {"VIEW"});
        ResultSet columns = connection.getMetaData().getColumns(null, "s", "v", "%")) {
      assertThat(views.next() && columns.next()).isTrue();
      assertThat(views.getString("TABLE_NAME")).isEqualTo("v");
      assertThat(columns.getString("COLUMN_NAME")).isEqualTo("city");
    }
  }

  private static View view(String query) {
    return View.of(Schema.parse("n int"), "varve", query);
  }
}
