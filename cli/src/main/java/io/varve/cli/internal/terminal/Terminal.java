package io.varve.cli.internal.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.internal.text.Printable;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Map;
import java.util.Optional;

/** The standard streams and the environment of one run. Text is always UTF-8. */
public final class Terminal {
  private final InputStream in;
  private final Writer out;
  private final PrintWriter err;
  private final Map<String, String> environment;
  private final String terminals;

  /**
   * Wraps a run's streams.
   *
   * @param terminals the descriptors that are terminals, such as "012"
   */
  public Terminal(
      InputStream in,
      OutputStream out,
      OutputStream err,
      Map<String, String> environment,
      String terminals) {
    this.in = in;
    this.out = new BufferedWriter(new OutputStreamWriter(out, UTF_8), 1 << 16);
    this.err = new PrintWriter(err, false, UTF_8);
    this.environment = environment;
    this.terminals = terminals;
  }

  /** This process's. Java cannot tell which streams are terminals, so the launcher says. */
  @SuppressWarnings("SystemConsoleNull") // Console.isTerminal needs JDK 22.
  public static Terminal system() {
    String terminals = System.getProperty("varve.terminals");
    if (terminals == null) {
      terminals = System.console() == null ? "" : "01";
    }
    // System.out would swallow the error of a closed pipe or a full disk.
    return new Terminal(
        System.in,
        new FileOutputStream(FileDescriptor.out),
        new FileOutputStream(FileDescriptor.err),
        System.getenv(),
        terminals);
  }

  public InputStream in() {
    return in;
  }

  /** Standard output, buffered. It is flushed when the command ends. */
  public Writer out() {
    return out;
  }

  /** Standard error, for text that holds nothing of the user's. */
  public PrintWriter err() {
    return err;
  }

  /** A variable that is set and not empty. */
  public Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
  }

  public boolean isInteractive() {
    return terminals.contains("0") && showsOutput();
  }

  /** Whether standard output is a screen, not a file or a pipe. */
  public boolean showsOutput() {
    return terminals.contains("1");
  }

  /** Writes a line of results. */
  public void print(String line) {
    try {
      out.write(Printable.line(line));
      out.write('\n');
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void flush() {
    try {
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes a message that is not a result. */
  public void note(String message) {
    err.print(Printable.lines(message) + "\n");
    err.flush();
  }

  /** Starts a progress line, which appears only on a screen and only if the work is slow. */
  public Progress progress(String activity) {
    return new Progress(terminals.contains("2") ? err : null, activity);
  }

  /** Whether a failure only means that the reader of the output, such as {@code head}, has left. */
  public static boolean isClosedPipe(Throwable failure) {
    // Java gives no error code, only the system's text.
    return failure instanceof UncheckedIOException wrapper
        && String.valueOf(wrapper.getMessage())
            .matches(".*(Broken pipe|pipe is being closed|pipe has been ended).*");
  }
}
