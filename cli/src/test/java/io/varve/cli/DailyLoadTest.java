package io.varve.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Catalog;
import io.varve.data.Row;
import io.varve.embedded.Varve;
import io.varve.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DailyLoadTest {
  private Shell shell;

  @BeforeEach
  void start(@TempDir Path directory) {
    shell = new Shell(directory);
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "parquet"})
  void upsertOverwriteAndBranchAreOneCommitEach(String format) throws IOException {
    String first = cities("1." + format, 1L, "Lima", 2L, "Oslo");
    String second = cities("2." + format, 2L, "Bern");
    String third = cities("3." + format, 3L, "Rome");
    shell.ok("import", "a.t", first, "--create");
    assertThat(shell.run("import", "a.t", second, "--upsert").error(1)).contains("--key id");

    assertThat(shell.notes("import", "a.t", second, third, "--upsert", "--key", "ID"))
        .contains("version 1,", "1 row added, 1 updated");
    assertThat(shell.csv("a.t")).containsExactlyInAnyOrder("1,Lima", "2,Bern", "3,Rome");

    String missing = shell.run("import", "a.t", third, "--branch", "audit").error(1);
    shell.ok(Shell.following(missing, "with: varve"));
    assertThat(shell.notes("import", "a.t", third, second, "--branch", "audit", "--overwrite"))
        .contains("branch audit, version 2,", "2 rows added, 3 removed");
    assertThat(shell.csv("a.t.branch_audit")).containsExactlyInAnyOrder("2,Bern", "3,Rome");
    assertThat(shell.csv("a.t")).hasSize(3);
    assertThat(shell.rows("a.t$snapshots")).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "parquet"})
  void anUpsertNamesTheFilesAndLinesOfBadKeys(String format) throws IOException {
    String first = cities("1." + format, 1L, "Lima", 2L, "Oslo");
    String second = cities("2." + format, 2L, "Bern", null, "Rome");
    shell.ok("import", "a.t", first, "--create");
    String[] places =
        format.equals("csv") ? new String[] {"line 2", "line 3"} : new String[] {"row 1", "row 2"};
    assertThat(shell.run("import", "a.t", second, "--upsert", "--key", "id").error(1))
        .contains(second + ", " + places[1] + ", column 'id'", "key");

    Path bad = shell.directory().resolve("bad.jsonl");
    String[] keyed = {"import", "a.t", first, second, "--upsert", "--key=id", "--rejects=" + bad};
    assertThat(shell.run(keyed).error(1))
        .contains(first + ", " + places[1] + " and " + second + ", " + places[0], "duplicate key");
    assertThat(bad).doesNotExist();

    shell.ok("import", "a.t", second, "--upsert", "--key=id", "--rejects=" + bad);
    assertThat(shell.csv("a.t")).containsExactlyInAnyOrder("1,Lima", "2,Bern");
    assertThat(Files.readAllLines(bad)).singleElement().asString().contains("Rome", second);
  }

  @Test
  void anUpsertUsesThePrimaryKeyAndWarnsOfAColumnThatItBlanks() {
    try (Catalog catalog = Varve.open(shell.warehouse())) {
      catalog
          .createTable(
              "a.t", Schema.parse("id int not null, city string").withIdentifierFields("id"))
          .append(Stream.of(Row.of("id", 1, "city", "Lima")));
    }
    assertThat(shell.notes("import", "a.t", shell.file("a.csv", "id\n1\n"), "--upsert"))
        .contains("warning", "without city");
    assertThat(shell.csv("a.t")).containsExactly("1,");

    String codes = shell.file("b.csv", "id,city\nA7,Oslo\n1,Bern\n");
    String error = shell.run("import", "a.t", codes, "--upsert").error(1);
    shell.ok(Shell.following(error, "type, pass", "import", "a.t", codes, "--upsert"));
    assertThat(shell.csv("a.t")).containsExactlyInAnyOrder("A7,Oslo", "1,Bern");
    assertThat(shell.ok("schema", "a.t", "--format", "csv").get(1)).contains("id,string,false");
  }

  @Test
  void aBranchsNameWritesTheBranchAndNeverMakesATable() {
    String file = shell.file("a.csv", "id\n1\n");
    assertThat(shell.run("import", "a.t.branch_audit", file, "--create").error(1))
        .contains("first import into a.t");
    shell.ok("import", "a.t", file, "--create");
    assertThat(shell.run("import", "a.t.branch_audit", file, "--create").error(1))
        .contains("CREATE BRANCH");
    assertThat(shell.run("import", "a.t$files", file).error(1)).doesNotContain("--create");
    shell.ok("sql", "ALTER TABLE a.t CREATE BRANCH audit");

    shell.ok("import", "a.t.branch_audit", shell.file("b.csv", "id\n2\n"), "--create");
    assertThat(shell.ok("tables", "--format", "jsonl")).hasSize(1);
    assertThat(shell.csv("a.t")).containsExactly("1");
    shell.ok("sql", "ALTER TABLE a.t EXECUTE fast_forward('audit')");
    assertThat(shell.csv("a.t")).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void rejectsKeepEachBadRowWithItsPlaceAndStayText() throws IOException {
    shell.ok("sql", "CREATE TABLE a.t (id INT NOT NULL, city STRING)");
    String csv =
        shell.file("a.csv", "id;city\n1;\"Li\nma\"\n=1+1;Oslo\n3\n4;Bern;x\n;Rome\n6;Rio\n");
    String json = shell.file("b.jsonl", "{\"id\":7}\n{\"id\":\n\n{\"id\":8.5}\n{\"id\":9}");
    Path bad = shell.directory().resolve("bad.csv");
    assertThat(shell.run("import", "a.t", csv).error(1)).contains("line 4", "--rejects");
    assertThat(shell.notes("import", "a.t", csv, json, "--rejects", bad.toString()))
        .contains("4 rows added", "6 rows rejected");
    assertThat(shell.ok("scan", "a.t", "--columns", "id", "--format", "csv"))
        .containsExactly("id", "1", "6", "7", "9");

    shell.ok("import", "a.bad", bad.toString(), "--create");
    assertThat(shell.ok("scan", "a.bad", "--columns", "file,line,column,row", "--format", "csv"))
        .containsExactly(
            "file,line,column,row",
            csv + ",4,id,\"'=1+1;Oslo\"",
            csv + ",5,city,3",
            csv + ",6,,\"4;Bern;x\"",
            csv + ",7,id,\";Rome\"",
            json + ",2,,\"{\"\"id\"\":\"",
            json + ",4,id,\"{\"\"id\"\":8.5}\"");
    assertThat(Files.readString(bad)).contains("is not a number", "the row ends", "required");
    assertThat(shell.run("import", "a.t", csv, "--rejects", csv).error(1))
        .contains("would replace");
  }

  @Test
  void rejectsHideNoFaultOfAWholeFile() {
    shell.ok("import", "a.t", shell.file("a.csv", "day\n2024-01-05\n"), "--create");
    String rejects = "--rejects=" + shell.directory().resolve("bad.csv");
    assertThat(
            shell.run("import", "a.t", shell.file("b.csv", "day\n01/02/2024\n"), rejects).error(1))
        .contains("--date-format");
    assertThat(
            shell
                .run("import", "a.t", shell.file("c.csv", "day\nsoon\n"), rejects, "--overwrite")
                .error(1))
        .contains("would empty the table");
    assertThat(shell.csv("a.t")).containsExactly("2024-01-05");
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "parquet"})
  void directoriesGiveColumns(String format) throws IOException {
    String root = shell.directory().resolve("in").toString();
    String first = cities("in/dt=2024-01-05/shop=a%2Fb+%C3%A9%/0." + format, 1L, "Lima");
    cities("in/dt=2024-01-06/shop=__HIVE_DEFAULT_PARTITION__/0." + format, 2L, "Oslo");
    shell.file("in/_SUCCESS", "");
    assertThat(shell.notes("import", "a.t", root, "--create")).contains("dt date", "shop string");
    assertThat(shell.csv("a.t")).containsExactly("1,Lima,2024-01-05,a/b+é%", "2,Oslo,2024-01-06,");

    shell.ok("sql", "CREATE TABLE a.p (dt DATE, id INT, city STRING) PARTITIONED BY (dt)");
    assertThat(shell.notes("import", "a.p", first)).contains("'shop=...'", "--evolve");
    shell.ok("import", "a.p", first, "--evolve", "--upsert", "--key", "dt,id");
    assertThat(shell.csv("a.p")).containsExactly("2024-01-05,1,Lima,a/b+é%");
    assertThat(shell.run("import", "a.p", first, "--evolve", "--type", "dt=string").error(1))
        .contains("Drop partition field dt");
    assertThat(shell.run("import", "a.p", cities("dt=soon/0." + format, 3L, "Rome")).error(1))
        .contains("dt=soon", "'dt'");
  }

  @Test
  void aFilesOwnColumnWinsAndInPlaceDropsNoDirectory() throws IOException {
    String own = cities("city=Rome/0.parquet", 1L, "Lima");
    shell.ok("import", "a.t", own, "--create", "--in-place");
    shell.ok(
        "import", "a.t", shell.file("city=Rome/0.jsonl", "{\"id\":2}{\"id\":3,\"city\":\"Rio\"}"));
    assertThat(shell.csv("a.t")).containsExactlyInAnyOrder("1,Lima", "2,Rome", "3,Rio");
    String bare = cities("dt=1/0.parquet", 1L, "Lima");
    assertThat(shell.run("import", "a.u", bare, "--create", "--in-place").error(1))
        .contains("dt", "Leave out --in-place");

    shell.file("dt=1/_delta_log/0.json", "{}");
    assertThat(
            shell.run("import", "a.u", Path.of(bare).getParent().toString(), "--create").error(1))
        .contains("Delta");
  }

  @Test
  void theAdviceLeadsOnWhenTheSecondDayDoesNotFitTheFirst() {
    assertThat(
            shell.notes("import", "a.t", shell.file("1.csv", "price,fee,n\n10,,1\n"), "--create"))
        .contains("price long", "fee string", "warning: column 'fee' has no values");
    String second = shell.file("2.csv", "price,fee,n\n10.75,9,2\n3,10,3\n");
    String error = shell.run("import", "a.t", second).error(1);
    String warning = shell.notes(Shell.following(error, "type, pass", "import", "a.t", second));
    shell.ok(Shell.following(warning, "run: varve"));

    assertThat(shell.rows("a.t"))
        .containsExactlyInAnyOrder(
            "{\"price\":10.0,\"fee\":null,\"n\":1}",
            "{\"price\":10.75,\"fee\":9,\"n\":2}",
            "{\"price\":3.0,\"fee\":10,\"n\":3}");
    assertThat(shell.ok("scan", "a.t", "--version", "0", "--format", "jsonl"))
        .containsExactly("{\"price\":10,\"fee\":null,\"n\":1}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--once", "--evolve", "--overwrite"})
  void theSameAdviceWorksForParquet(String flag) {
    shell.ok("import", "a.t", shell.file("1.csv", "price\n10\n"), "--create");
    String file = shell.directory().resolve("2.parquet").toString();
    Varve.parquetFiles().write(file, Schema.parse("price double"), Stream.of(Row.of("price", 1.5)));
    String error = shell.run("import", "a.t", file, flag).error(1);
    shell.ok(Shell.following(error, "type, pass", "import", "a.t", file));
    assertThat(shell.csv("a.t")).containsExactlyInAnyOrder("10.0", "1.5");
  }

  @Test
  void aCodeThatLosesItsZerosInANumberColumnIsWarnedOf() {
    shell.ok("import", "z.t", shell.file("1.csv", "zip,month,n\n10001,12,0.5\n"), "--create");
    String notes =
        shell.notes("import", "z.t", shell.file("2.csv", "zip,month,n\n01234,01,0.25\n"));
    assertThat(notes).containsOnlyOnce("warning").contains("line 2", "'zip'", "'01234'");
  }

  @Test
  void rejectsAreNotWrittenAsTextUnderAnotherFormatsName() {
    String file = shell.file("1.csv", "id\n1\n");
    for (String name : new String[] {"bad.csv.gz", "bad.xlsx", "bad.parquet"}) {
      Path bad = shell.directory().resolve(name);
      assertThat(shell.run("import", "z.t", file, "--create", "--rejects=" + bad).error(1))
          .contains(".csv or .jsonl");
      assertThat(bad).doesNotExist();
    }
  }

  @Test
  void aViewIsNotTakenForAMissingTable() {
    shell.ok("sql", "CREATE VIEW z.v AS SELECT 1 id");
    assertThat(shell.run("import", "z.v", shell.file("1.csv", "id\n1\n")).error(1))
        .contains("z.v is a view")
        .doesNotContain("--create");
    assertThat(shell.run("scan", "z.v").error(1)).contains("It is a view");
  }

  @Test
  void aConversionThatWouldLoseAValueIsRefused() {
    shell.ok("import", "a.t", shell.file("1.csv", "n\n9007199254740993\n"), "--create");
    assertThat(shell.run("alter-column", "a.t", "n", "--type", "double").error(1))
        .contains("--rewrite");
    assertThat(shell.run("alter-column", "a.t", "n", "--type", "double", "--rewrite").error(1))
        .contains("'n'", "9007199254740993");
    shell.ok("sql", "ALTER TABLE a.t CREATE BRANCH audit");
    assertThat(shell.run("alter-column", "a.t", "n", "--type", "string", "--rewrite").error(1))
        .contains("audit");
    assertThat(shell.rows("a.t")).containsExactly("{\"n\":9007199254740993}");
  }

  /** A file in the format of its name, from pairs of an ID and a city. */
  private String cities(String name, Object... cells) throws IOException {
    StringBuilder text = new StringBuilder("id,city\n");
    Stream.Builder<Row> rows = Stream.builder();
    for (int i = 0; i < cells.length; i += 2) {
      text.append(cells[i] == null ? "" : cells[i]).append(',').append(cells[i + 1]).append('\n');
      rows.add(Row.of("id", cells[i], "city", cells[i + 1]));
    }
    String file = shell.file(name, text.toString());
    if (name.endsWith(".parquet")) {
      Files.delete(Path.of(file));
      Varve.parquetFiles().write(file, Schema.parse("id long, city string"), rows.build());
    }
    return file;
  }
}
