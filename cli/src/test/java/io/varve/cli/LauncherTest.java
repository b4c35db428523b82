package io.varve.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.fixtures.Checkout;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class LauncherTest {
  private static final String VARVE = Checkout.root().resolve("bin/varve").toString();

  private Shell shell;

  @BeforeEach
  void start(@TempDir Path directory) {
    shell = new Shell(directory);
  }

  @Test
  void speaksUtf8ThroughASymlinkUnderAnAsciiLocale() throws IOException {
    Orders.create(shell);
    Path absolute =
        Files.createSymbolicLink(shell.directory().resolve("absolute link"), Path.of(VARVE));
    Path relative =
        Files.createSymbolicLink(shell.directory().resolve("varve"), absolute.getFileName());
    // In a script, because this JVM's own locale may not let it pass such an argument.
    ProcessBuilder process =
        shell.process(
            "sh",
            shell.file(
                "run.sh",
                "./varve scan sales.orders --version 0 --where \"city = 'Bogotá'\" --format jsonl"));
    process.environment().put("LC_ALL", "C");
    assertThat(shell.finish(process, ""))
        .isEqualTo(new Shell.Result(0, Orders.VERSION_0.get(1) + "\n", ""));
    // JUnit warns of links that it has to delete.
    Files.delete(relative);
    Files.delete(absolute);
  }

  @Test
  void importsMoreThanItsHeapAndStopsQuietlyAtAClosedPipe() throws IOException {
    Random random = new Random(1);
    try (Writer csv = Files.newBufferedWriter(shell.directory().resolve("big.csv"))) {
      csv.write("id,text\n");
      for (int id = 0; id < 100_000; id++) {
        csv.write(id + "," + ("w" + random.nextInt()).repeat(100) + "\n");
      }
    }
    ProcessBuilder load = shell.process(VARVE, "import", "a.b", "big.csv", "--create");
    load.environment().put("JAVA_OPTS", "-Xmx96m -XX:TieredStopAtLevel=1");
    assertThat(shell.finish(load, "").error(0)).contains("100000 rows added");

    ProcessBuilder head =
        shell.process(
            "bash", "-o", "pipefail", "-c", "\"$0\" scan a.b --format csv | head -1", VARVE);
    assertThat(shell.finish(head, "")).isEqualTo(new Shell.Result(0, "id,text\n", ""));
  }

  @Test
  void wrongUsageAndAWrongJavaHomeAreExplained() {
    assertThat(shell.launch("", "scan").error(2)).contains("TABLE");
    ProcessBuilder process = shell.process(VARVE, "tables");
    process.environment().put("JAVA_HOME", shell.directory().toString());
    assertThat(shell.finish(process, "").error(1)).contains("JAVA_HOME");
  }

  @Test
  @Tag("interop")
  void aFreshCheckoutIsBuiltOnceWhenTwoStartTogetherAndAgainAfterAChange() throws IOException {
    String copy =
        "mkdir 'a checkout' && (cd \"$0\" && tar -cf - bin .mvn pom.xml */pom.xml */src/main src/*/pom.xml src/*/src/main) | tar -xf - -C 'a checkout'";
    shell.finish(shell.process("sh", "-c", copy, Checkout.root().toString()), "").lines();
    Supplier<Shell.Result> tables =
        () -> {
          ProcessBuilder process =
              shell.process(
                  shell.directory() + "/a checkout/bin/varve", "tables", "--format", "csv");
          process.environment().remove("VARVE_CLASSPATH");
          return shell.finish(process, "");
        };
    CompletableFuture<Shell.Result> other = CompletableFuture.supplyAsync(tables);
    List<Shell.Result> both = List.of(tables.get(), other.join());
    assertThat(both).allSatisfy(result -> assertThat(result.lines()).containsExactly("name"));
    assertThat(both).filteredOn(result -> result.err().contains("building")).hasSize(1);
    assertThat(tables.get().err()).isEmpty();
    try (Stream<Path> built = Files.walk(shell.directory().resolve("a checkout/target"))) {
      assertThat(built.map(file -> file.getFileName().toString()))
          .containsOnlyOnce("classes.jsa", System.mapLibraryName("sqlitejdbc"));
    }

    shell.file("a checkout/core/src/main/java/Broken.java", "not Java");
    assertThat(tables.get().error(1)).contains("Broken.java", "the build failed");
  }

  @Test
  @Tag("interop")
  void thePromptSurvivesAnErrorAndKeepsItsHistory() throws IOException {
    Orders.create(shell);
    String typist =
        """
        import os, pty, signal, sys, termios
        pid, tty = pty.fork()
        if pid == 0:
            os.execv(sys.argv[1], [sys.argv[1], "sql"])
        termios.tcsetwinsize(tty, (24, 80))
        signal.alarm(120)
        def expect(text, seen=b""):
            while text not in seen:
                seen += os.read(tty, 1)
        for prompt, typed, answer in [
            (b"varve> ", b"DESCRIBE no.where;\\r", b"varve: "),
            (b"varve> ", b"SHOW\\r", b"...> "),
            (b"", b"TABLES;\\r", b"orders"),
            (b"varve> ", b"\\x10\\r", b"orders"),
            (b"varve> ", b"\\x04", b""),
        ]:
            expect(prompt)
            os.write(tty, typed)
            expect(answer)
        sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
        """;
    ProcessBuilder process = shell.process(Checkout.peer("python"), "-c", typist, VARVE);
    process.environment().put("HOME", shell.directory().toString());
    process.environment().put("TERM", "xterm");
    shell.finish(process, "").lines();
    assertThat(Files.readString(shell.directory().resolve(".varve_history")))
        .contains("DESCRIBE no.where;", "TABLES;");
  }
}
