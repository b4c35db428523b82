package io.varve.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImportOnceTest {
  private Shell shell;

  @BeforeEach
  void start(@TempDir Path directory) {
    shell = new Shell(directory);
  }

  @Test
  void aFileIsKnownByItsContentAndItsDirectoriesValues() throws IOException {
    once(day(1), "--create");
    Path packed = shell.directory().resolve("archived.csv.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packed))) {
      out.write("id\n1\n".getBytes(StandardCharsets.UTF_8));
    }
    assertThat(once(packed.toString())).contains("already loaded", "nothing to import");
    assertThat(once(day(1), day(2), shell.file("copy.csv", "id\n2\n")))
        .contains("version 1,", "1 row added", "copy.csv, which has the content of");
    assertThat(once(shell.file("1.csv", "id\n3\n"))).contains("has changed");
    assertThat(shell.csv("a.t")).containsExactlyInAnyOrder("1", "2", "3");

    String[] same = {shell.file("n=1/a.csv", "id\n4\n"), shell.file("n=2/a.csv", "id\n4\n")};
    assertThat(once(same[0], "--evolve")).contains("1 row added");
    assertThat(once(same)).contains("skipped " + same[0], "1 row added");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER TABLE a.t EXECUTE rollback_to_snapshot(%d)",
        "RESTORE TABLE a.t TO VERSION AS OF %d"
      })
  void aLoadThatWasTakenBackIsForgottenAndOneThatExpiredIsNot(String undo) {
    long first =
        Long.parseLong(once(day(1), "--create").replaceAll("(?s).*snapshot (\\d+).*", "$1"));
    once(day(2));
    shell.ok("sql", undo.formatted(first));
    expire();
    assertThat(once(day(1), day(2))).contains("skipped " + day(1), "1 row added");

    shell.ok("import", "a.t", day(3));
    shell.ok("import", "a.t", day(4));
    expire();
    assertThat(once(day(1), day(2))).contains("nothing to import");
    assertThat(shell.csv("a.t")).containsExactlyInAnyOrder("1", "2", "3", "4");
  }

  @Test
  void aLoadCountsOnTheBranchesThatHaveIt() {
    once(day(1), "--create");
    shell.ok("sql", "ALTER TABLE a.t CREATE BRANCH bad; ALTER TABLE a.t CREATE BRANCH good");
    once(day(2), "--branch=bad");
    assertThat(once(day(1), day(2), "--branch=good")).contains("1 row added");
    shell.ok("sql", "ALTER TABLE a.t EXECUTE fast_forward('good')");
    once(day(3), "--branch=bad");
    assertThat(once(day(2), day(3))).contains("skipped " + day(2), "1 row added");
    assertThat(shell.csv("a.t")).containsExactlyInAnyOrder("1", "2", "3");
  }

  @Test
  void anOverwriteSkipsAllItsFilesOrNone() {
    once(day(1), "--create");
    once(day(1), day(2), "--overwrite");
    assertThat(once(day(1), day(2), "--overwrite")).contains("nothing to import");
    assertThat(shell.csv("a.t")).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void aFailedRunRecordsNothingAndASkippedOneKeepsTheRejects() {
    once(day(1), "--create");
    String file = shell.file("mixed.csv", "id\n2\nx\n");
    Path bad = shell.directory().resolve("bad.csv");
    shell.run("import", "a.t", file, "--once").error(1);
    assertThat(once(file, "--rejects=" + bad)).contains("1 row added");
    assertThat(once(file, "--rejects=" + bad)).contains("nothing to import");
    assertThat(bad).content().contains("'x'");
  }

  @Test
  void racingRunsLoadEachFileOnceHoweverTheyOverlap() throws Exception {
    shell.ok("import", "a.other", day(0), "--create");
    List<String> days = Stream.of(1, 2, 3, 4, 5).map(this::day).toList();
    List<Callable<String>> runs =
        Stream.of(0, 1, 2, 3)
            .<Callable<String>>map(i -> () -> once(days.get(i), days.get(i + 1), "--create"))
            .toList();
    ExecutorService threads = Executors.newFixedThreadPool(runs.size());
    try {
      for (Future<String> run : threads.invokeAll(runs)) {
        run.get();
      }
    } finally {
      threads.shutdown();
    }
    assertThat(shell.csv("a.t")).containsExactlyInAnyOrder("1", "2", "3", "4", "5");
  }

  private String day(int number) {
    return shell.file(number + ".csv", "id\n" + number + "\n");
  }

  private String once(String... args) {
    return shell.notes(
        Stream.concat(Stream.of("import", "a.t", "--once"), Stream.of(args))
            .toArray(String[]::new));
  }

  private void expire() {
    shell.ok("expire-snapshots", "a.t", "--retention", "0s", "--min-snapshots", "1", "--force");
    assertThat(shell.rows("a.t$snapshots")).hasSize(1);
  }
}
