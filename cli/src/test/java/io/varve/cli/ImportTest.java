package io.varve.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportTest {
  private Shell shell;

  @BeforeEach
  void start(@TempDir Path directory) {
    shell = new Shell(directory);
  }

  @Test
  void severalFilesAreOneCommit() {
    Shell.Result result =
        shell.run(
            "import",
            "a.b",
            shell.file("a.csv", "id,city\n1,Lima\n"),
            shell.file("b.JSONL", "{\"ID\":2,\"open\":true}\n"),
            "--create");
    assertThat(result.lines()).isEmpty();
    assertThat(result.err())
        .startsWith("Created a.b with the columns:\n  id long\n  city string\n  open boolean\n")
        .matches("(?s).*\nversion 0, snapshot \\d+, 2 rows added\n");
    assertThat(shell.rows("a.b"))
        .containsExactly(
            "{\"id\":1,\"city\":\"Lima\",\"open\":null}", "{\"id\":2,\"city\":null,\"open\":true}");
  }

  @Test
  void aBadRowAfterManyGoodOnesLeavesNoTableAndNoFile() throws IOException {
    String file = shell.file("a.csv", "id\n" + "1\n".repeat(10_000) + "x\n");
    assertThat(shell.run("import", "a.b", file, "--create", "--type", "id=int").error(1))
        .contains("a.csv, line 10002, column 'id'", "'x'");
    assertThat(shell.ok("tables", "--format", "jsonl")).isEmpty();
    try (Stream<Path> files = Files.walk(shell.warehouse())) {
      assertThat(files.filter(Files::isRegularFile))
          .allMatch(left -> left.getFileName().toString().startsWith("catalog.db"));
    }
  }

  @Test
  void aFieldWhoseShapeVariesIsOfferedVariantAndComesBackAsItWas() {
    String[] lines = {
      "{\"id\":1,\"payload\":{\"a\":{\"\":[1,2.50,\"007\",null]}},\"at\":\"0101000000000000000000F03F0000000000000040\"}",
      "{\"id\":2,\"payload\":{\"a\":[true,12345678901234567890]},\"at\":null}",
      "{\"id\":3,\"payload\":\"{not json\",\"at\":null}",
      "{\"id\":4,\"payload\":" + "[".repeat(500) + "]".repeat(500) + ",\"at\":null}",
      "{\"id\":5,\"payload\":null,\"at\":null}"
    };
    String file = shell.file("a.jsonl", String.join("\n", lines));
    assertThat(shell.run("import", "a.b", file, "--create").error(1))
        .contains("line 2", "--type 'payload=variant'");
    shell.ok(
        "import", "a.b", file, "--create", "--type", "payload=variant", "--type", "at=geometry");
    assertThat(shell.rows("a.b")).containsExactly(lines);

    for (String format : new String[] {"csv", "parquet"}) {
      String exported = shell.directory().resolve("out." + format).toString();
      shell.ok("export", "a.b", exported);
      shell.ok("import", "a.b", exported);
    }
    assertThat(shell.rows("a.b")).hasSize(20).containsOnly(lines);
    shell.ok("import", "a.c", shell.directory().resolve("out.parquet").toString(), "--create");
    assertThat(shell.rows("a.c")).hasSize(10).containsOnly(lines);
  }

  @Test
  void anErrorNamesTheOptionThatMendsIt() {
    String commas = shell.file("commas.csv", "amount\n1,5\n2,25\n");
    assertThat(shell.run("import", "a.b", commas, "--create").error(1)).contains("--delimiter");
    shell.ok("import", "a.b", commas, "--create", "--delimiter", ";");
    assertThat(shell.rows("a.b")).containsExactly("{\"amount\":1.5}", "{\"amount\":2.25}");

    String noted = shell.file("noted.csv", "id,name\n1,Ana\n\nExported by admin\n");
    assertThat(shell.run("import", "a.c", noted, "--create").error(1)).contains("--footer-rows");
    shell.ok("import", "a.c", noted, "--create", "--footer-rows", "1");
    assertThat(shell.rows("a.c")).containsExactly("{\"id\":1,\"name\":\"Ana\"}");

    String parquet = shell.directory().resolve("c.parquet").toString();
    shell.ok("export", "a.c", parquet);
    assertThat(shell.run("import", "a.b", parquet).error(1)).contains("--evolve");
    shell.ok("import", "a.b", parquet, "--evolve");

    assertThat(shell.run("import", "a.b", shell.directory().toString()).error(1))
        .contains("is a directory");
  }

  @Test
  void newColumnsNeedEvolveWhichAlsoWidens() {
    Orders.create(shell);
    String file = shell.file("a.csv", "ID,Note\n5000000000,late\n");
    assertThat(shell.run("import", Orders.NAME, file).error(1)).contains("'Note'", "--evolve");
    shell.ok("import", Orders.NAME, file, "--evolve");
    assertThat(Orders.with(shell, Table::schema))
        .hasToString("id long not null, city string, amount double, Note string");
    assertThat(shell.rows(Orders.NAME))
        .contains("{\"id\":5000000000,\"city\":null,\"amount\":null,\"Note\":\"late\"}");
  }

  @Test
  void aFailedImportTakesBackItsEvolution() {
    Orders.create(shell);
    assertThat(
            shell
                .run("import", Orders.NAME, shell.file("a.csv", "id,note\n4,a\n,b\n"), "--evolve")
                .error(1))
        .contains("line 3, column 'id'", "required");
    assertThat(Orders.with(shell, Table::schemas)).hasSize(1);
  }

  @Test
  void evolveReachesInsideStructs() {
    shell.ok(
        "import", "a.b", shell.file("a.jsonl", "{\"at\":{\"x\":1},\"tags\":[\"a\"]}"), "--create");
    String more = shell.file("b.jsonl", "{\"at\":{\"x\":2,\"y\":0.5}}");
    assertThat(shell.run("import", "a.b", more).error(1))
        .contains("line 1, column 'at'", "'y'", "--evolve");
    shell.ok("import", "a.b", more, "--evolve");
    assertThat(shell.rows("a.b"))
        .containsExactlyInAnyOrder(
            "{\"at\":{\"x\":1,\"y\":null},\"tags\":[\"a\"]}",
            "{\"at\":{\"x\":2,\"y\":0.5},\"tags\":null}");
  }

  @Test
  void standardInputIsImported() {
    shell
        .runWith(
            "day;price\n01/02/2024;1.234\n25/02/2024;2,5\n",
            "",
            "import",
            "a.b",
            "-",
            "--format",
            "csv",
            "--create")
        .lines();
    assertThat(shell.rows("a.b"))
        .containsExactly(
            "{\"day\":\"2024-02-01\",\"price\":1234.0}", "{\"day\":\"2024-02-25\",\"price\":2.5}");
  }

  @Test
  void optionsSettleWhatAFileLeavesOpen() throws IOException {
    Path file =
        Files.write(
            shell.directory().resolve("a.txt"),
            "Día~2024\n01/02/24 3:04 PM~1,234\n02/02/24 1:00 AM~-\nSum~1\n"
                .getBytes("windows-1252"));
    shell.ok(
        "import",
        "a.b",
        file.toString(),
        "--create",
        "--encoding",
        "windows-1252",
        "--delimiter",
        "~",
        "--header-line",
        "1",
        "--footer-rows",
        "1",
        "--date-format",
        "MM/dd/yy h:mm a",
        "--decimal-mark",
        ".",
        "--null",
        "-");
    assertThat(shell.rows("a.b"))
        .containsExactly(
            "{\"Día\":\"2024-01-02T15:04:00.000000\",\"2024\":1234}",
            "{\"Día\":\"2024-02-02T01:00:00.000000\",\"2024\":null}");
  }

  @Test
  void aHeaderAloneCreatesAnEmptyTable() {
    assertThat(shell.run("import", "a.b", shell.file("a.csv", "id,city\n"), "--create").err())
        .contains("no rows");
    assertThat(shell.ok("scan", "a.b", "--format", "csv")).containsExactly("id,city");
  }

  @Test
  void aMissingTableOrFileIsNamed() {
    assertThat(shell.run("import", "a.b", shell.file("a.csv", "n\n1\n")).error(1))
        .contains("a.b", "--create");
    assertThat(shell.run("import", "a.b", "gone.csv", "--create").error(1))
        .contains("gone.csv", "no such file");
  }

  @Test
  void parquetIsCopiedOrUsedInPlace() {
    Orders.create(shell);
    String file = shell.directory().resolve("orders.parquet").toString();
    shell.ok("export", Orders.NAME, file, "--version", "0");
    shell.ok("import", "a.copy", file, "--create");
    shell.ok("import", "a.linked", file, "--create", "--in-place");
    assertThat(shell.rows("a.copy")).isEqualTo(Orders.VERSION_0);
    assertThat(shell.rows("a.linked")).isEqualTo(Orders.VERSION_0);
    assertThat(shell.rows("a.linked$files").get(0)).contains(file);
    assertThat(shell.run("import", "a.linked", file, "--in-place").error(1))
        .contains("orders.parquet");
    shell.ok("drop-column", "a.copy", "city");
    shell.run("import", "a.copy", file).error(1);
    shell.ok("import", "a.copy", file, "--evolve");
    assertThat(shell.ok("scan", "a.copy", "--where", "city = 'Lima'", "--format", "jsonl"))
        .hasSize(1);
  }
}
