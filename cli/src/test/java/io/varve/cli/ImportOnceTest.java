package io.varve.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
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
  void anOverwriteIsSkippedOnlyIfItRepeatsALoad() {
    String first = day(1);
    String second = day(2);
    once(first, second, "--create", "--overwrite");
    once(first, "--overwrite");
    assertThat(shell.csv("a.t")).containsExactly("1");

    once(second, "--overwrite");
    assertThat(once(first, "--overwrite")).contains("nothing to import");
    assertThat(shell.csv("a.t")).containsExactly("2");

    once(writtenAgain(first), "--overwrite");
    assertThat(shell.csv("a.t")).containsExactly("1");
    assertThat(once(first, "--overwrite")).contains("nothing to import");
  }

  @Test
  void anUpsertThatChangesNothingIsNotRunAgainOverLaterOnes() {
    String first = shell.file("1.csv", "id,v\n1,a\n2,a\n");
    String same = shell.file("2.csv", "id,v\n1,a\n");
    String later = shell.file("3.csv", "id,v\n1,b\n");
    once(first, "--create", "--upsert", "--key=id");
    once(same, "--upsert", "--key=id");
    once(later, "--upsert", "--key=id");
    assertThat(once(first, same, later, "--upsert", "--key=id"))
        .contains("nothing to import")
        .doesNotContain("warning");
    expire();
    assertThat(once(writtenAgain(same), "--upsert", "--key=id"))
        .contains("warning: " + same, "without --once", "nothing to import");
    assertThat(shell.csv("a.t")).containsExactlyInAnyOrder("1,b", "2,a");
  }

  @Test
  void anUpsertWhoseEveryRowWasRejectedIsNotRecorded() {
    once(day(1), "--create");
    String file = shell.file("text.csv", "id\nx\n");
    once(file, "--upsert", "--key=id", "--rejects=" + shell.directory().resolve("bad.csv"));
    once(file, "--upsert", "--key=id", "--evolve", "--type=id=string");
    assertThat(shell.csv("a.t")).containsExactlyInAnyOrder("1", "x");
  }

  @Test
  void theFirstRunOnATableWithRowsSaysThatItKnowsNoneOfTheirFiles() {
    shell.ok("import", "a.t", day(1), "--create");
    assertThat(once(day(2))).contains("warning: --once knows only");
    assertThat(once(day(3))).doesNotContain("warning");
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

  private static String writtenAgain(String file) {
    assertThat(new File(file).setLastModified(System.currentTimeMillis() + 60_000)).isTrue();
    return file;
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
