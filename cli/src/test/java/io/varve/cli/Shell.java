package io.varve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.cli.internal.command.Commands;
import io.varve.cli.internal.terminal.Terminal;
import io.varve.fixtures.Checkout;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Runs the command line on one warehouse, in this process or through {@code bin/varve}.
 *
 * @param directory holds {@code warehouse/} and the files that a test writes
 */
record Shell(Path directory) {
  /** How a run ended. */
  record Result(int status, String out, String err) {
    /** The lines of standard output, once the run is known to have succeeded. */
    List<String> lines() {
      assertThat(status).as("exit status; standard error was: %s", err).isZero();
      return out.lines().toList();
    }

    /**
     * Standard error, once the run is known to have failed in this way and without a stack trace.
     */
    String error(int expectedStatus) {
      assertThat(status).as("exit status; standard error was: %s", err).isEqualTo(expectedStatus);
      assertThat(err).doesNotContain("\tat ", "Unexpected failure");
      return err;
    }
  }

  Path warehouse() {
    return directory.resolve("warehouse");
  }

  /** Writes a file, and returns its path. */
  String file(String name, String content) {
    try {
      Files.createDirectories(directory.resolve(name).getParent());
      return Files.writeString(directory.resolve(name), content).toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs in this process, with no input. */
  Result run(String... args) {
    return runWith("", "", args);
  }

  /** Runs in this process and expects success. */
  List<String> ok(String... args) {
    return run(args).lines();
  }

  /** A table's rows as JSON Lines. */
  List<String> rows(String table) {
    return ok("scan", table, "--format", "jsonl");
  }

  /** A table's rows as CSV, without the header. */
  List<String> csv(String table) {
    List<String> lines = ok("scan", table, "--format", "csv", "--raw");
    return lines.subList(1, lines.size());
  }

  /** Expects success, and returns standard error. */
  String notes(String... args) {
    Result result = run(args);
    result.lines();
    return result.err();
  }

  /** The arguments, then the words that a message gives after a marker, as a shell splits them. */
  static String[] following(String message, String marker, String... args) {
    assertThat(message).contains(marker);
    String advice = message.substring(message.indexOf(marker) + marker.length());
    Stream<String> words =
        Pattern.compile("'([^']*)'|(\\S+)")
            .matcher(advice.split("\\.?\\n|\\. ", 2)[0])
            .results()
            .map(word -> word.group(1) == null ? word.group(2) : word.group(1));
    return Stream.concat(Stream.of(args), words).toArray(String[]::new);
  }

  /** Runs in this process, with these descriptors taken to be terminals. */
  Result runWith(String input, String terminals, String... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Terminal terminal =
        new Terminal(
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            out,
            err,
            Map.of("VARVE_WAREHOUSE", warehouse().toString()),
            terminals);
    return new Result(Commands.run(terminal, args), out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Runs {@code bin/varve} on the classes under test. */
  Result launch(String input, String... args) {
    return finish(process(Checkout.root().resolve("bin/varve").toString(), args), input);
  }

  /** A process in this directory, in which any {@code bin/varve} uses the classes under test. */
  ProcessBuilder process(String program, String... args) {
    ProcessBuilder builder = new ProcessBuilder(program).directory(directory.toFile());
    builder.command().addAll(List.of(args));
    Map<String, String> environment = builder.environment();
    environment.keySet().removeIf(name -> name.matches("VARVE_.*|JAVA_.*|JDK_JAVA_OPTIONS"));
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put("JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    environment.put("VARVE_CLASSPATH", System.getProperty("java.class.path"));
    return builder;
  }

  Result finish(ProcessBuilder builder, String input) {
    try {
      Path streams = Files.createTempDirectory(directory, "streams");
      Process process =
          builder
              .redirectInput(Files.writeString(streams.resolve("in"), input).toFile())
              .redirectOutput(streams.resolve("out").toFile())
              .redirectError(streams.resolve("err").toFile())
              .start();
      int status = process.onExit().join().exitValue();
      return new Result(
          status,
          Files.readString(streams.resolve("out")),
          Files.readString(streams.resolve("err")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
