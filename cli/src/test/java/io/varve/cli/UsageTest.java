package io.varve.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.fixtures.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UsageTest {
  private Shell shell;

  @BeforeEach
  void start(@TempDir Path directory) {
    shell = new Shell(directory);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "scna a.b",
        "scan",
        "scan a.b extra",
        "scan a.b --format xml",
        "scan a.b --version one",
        "scan a.b --version 0 --ref main",
        "scan a.b --as-of soon",
        "scan a.b --limit -1",
        "alter-column a.b c",
        "import a.b rows.xls",
        "import a.b a.csv --upsert --overwrite",
        "import a.b a.csv --key id",
        "import a.b a.jsonl --no-header",
        "export a.b rows.xlsx",
        "import a.b a.csv --in-place",
        "import a.b a.csv b.parquet",
        "import a.b a.csv --date-format %d",
        "export a.b - --format parquet",
        "vacuum a.b --retention soon"
      })
  void wrongUsageExitsWithTwoAndPrintsNoResult(String line) {
    Shell.Result result = shell.run(line.isEmpty() ? new String[0] : line.split(" "));
    assertThat(result.error(2)).contains("varve");
    assertThat(result.out()).isEmpty();
  }

  @Test
  void aMistypedCommandGetsASuggestion() {
    assertThat(shell.run("histroy").error(2)).contains("Did you mean", "history");
  }

  @Test
  void everyCommandHasAnExampleACompletionAndAPlaceInTheManual() throws IOException {
    List<String> commands =
        shell.ok("--help").stream()
            .dropWhile(line -> !line.equals("Commands:"))
            .skip(1)
            .takeWhile(line -> !line.isEmpty())
            .filter(line -> line.matches("  [a-z].*"))
            .map(line -> line.strip().split(" ")[0])
            .filter(name -> !name.equals("help"))
            .toList();
    assertThat(commands).contains("scan", "sql", "verify", "relocate", "report");
    String completion = shell.run("completion").out();
    String manual = Files.readString(Checkout.root().resolve("docs/cli.md"));
    for (String command : commands) {
      assertThat(shell.run(command, "--help").out()).contains("Usage: varve " + command, "Example");
      assertThat(completion).contains(command);
      assertThat(manual).contains("`" + command);
    }
  }

  @Test
  void globalOptionsGoBeforeOrAfterTheCommandAndBeatTheEnvironment() {
    String other = shell.directory().resolve("other").toString();
    String url = "jdbc:sqlite:" + shell.directory().resolve("apart.db");
    shell.ok(
        "--warehouse",
        other,
        "--catalog",
        url,
        "import",
        "a.b",
        shell.file("a.csv", "n\n1\n"),
        "--create",
        "--name",
        "ice");
    assertThat(shell.ok("tables", "--catalog", url, "--format", "csv"))
        .containsExactly("name", "a.b");
    assertThat(
            shell.ok(
                "--catalog", url, "sql", "SHOW TABLES", "--name", "other", "--format", "jsonl"))
        .isEmpty();
    assertThat(shell.warehouse()).doesNotExist();
  }

  @Test
  void commandsThatReadOrNameNoTableCreateNothing() {
    assertThat(shell.ok("tables", "--format", "jsonl")).isEmpty();
    assertThat(shell.ok("sql", "SELECT 1 AS one", "--format", "csv")).containsExactly("one", "1");
    for (String line :
        List.of(
            "scan a.b",
            "schema a.b",
            "history a.b",
            "diff a.b 0",
            "verify a.b",
            "export a.b x.csv",
            "drop-column a.b c",
            "relocate",
            "import a.b x.csv --create",
            "import a.b x.parquet --create")) {
      shell.run(line.split(" ")).error(1);
    }
    assertThat(shell.directory()).isEmptyDirectory();
  }

  @Test
  void sqlMayStartWithAComment() {
    assertThat(shell.ok("sql", "-- what is there?\nSHOW TABLES", "--format", "jsonl")).isEmpty();
    shell.run("sql", "--formt").error(2);
  }

  @Test
  void onlyDebugPrintsAStackTrace() {
    assertThat(shell.run("scan", "a.b").error(1)).hasLineCount(1);
    assertThat(shell.run("scan", "a.b", "--debug").err()).contains("\tat io.varve");
  }

  @Test
  void argumentsAreTakenAsTyped() {
    shell.ok("import", "a.b", shell.file("a.csv", "n\n1\n"), "--create");
    shell.ok("add-column", "a.b", "@" + "a", "string", "--comment", "${user.home} 100%n");
    assertThat(shell.ok("schema", "a.b", "--format", "csv", "--raw"))
        .contains("2,@a,string,true,${user.home} 100%n");
  }
}
