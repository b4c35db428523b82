package io.varve.cli.internal.imports;

import io.varve.cli.internal.load.BadRow;
import io.varve.cli.internal.load.FileKind;
import io.varve.cli.internal.load.InputFile;
import io.varve.error.InvalidInputException;
import io.varve.internal.value.Bytes;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.sql.internal.export.CsvSink;
import io.varve.sql.internal.export.JsonSink;
import io.varve.sql.internal.export.OutputFiles;
import io.varve.sql.internal.export.RowSink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The bad rows of one run, as CSV or, if the name says so, JSON Lines. */
final class RejectsFile {
  private static final List<Field> COLUMNS =
      Schema.parse("file string, line long, column string, reason string, row string").fields();

  private final Writer out;
  private final RowSink sink;
  private @Nullable BadRow first;
  private long count;

  private RejectsFile(Path path, Writer out) throws IOException {
    this.out = out;
    sink =
        FileKind.of(path.toString()).orElse(null) == FileKind.JSONL
            ? new JsonSink(COLUMNS, out)
            : new CsvSink(COLUMNS, out, false, false, note -> {});
  }

  /** Replaces the file if the body succeeds. */
  static void during(Path path, Consumer<RejectsFile> body) {
    OutputFiles.writeText(path, out -> body.accept(new RejectsFile(path, out)));
  }

  /** Refuses a name that promises another format, or compression. */
  static void requireText(Path path) {
    String name = path.toString();
    if (FileKind.ofInput(name).isPresent()
        && FileKind.of(name)
            .filter(kind -> kind == FileKind.CSV || kind == FileKind.JSONL)
            .isEmpty()) {
      throw new InvalidInputException(
          "--rejects writes plain text, so " + path + " should end in .csv or .jsonl.");
    }
  }

  static void requireApart(Path path, List<InputFile> inputs) {
    try {
      for (InputFile input : Files.exists(path) ? inputs : List.<InputFile>of()) {
        if (input.isLocal() && Files.isSameFile(path, input.path())) {
          throw new InvalidInputException(
              "--rejects "
                  + path
                  + " would replace a file that is being imported. Keep rejects elsewhere.");
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void add(BadRow row) {
    first = first == null ? row : first;
    count++;
    try {
      sink.write(
          Arrays.asList(
              Bytes.utf8(row.file()),
              row.line(),
              row.column() == null ? null : Bytes.utf8(row.column()),
              Bytes.utf8(row.reason()),
              Bytes.utf8(row.text().get())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Comes before the commit, which must not happen if the rows cannot be kept. */
  void finish() {
    try {
      sink.finish();
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  long count() {
    return count;
  }

  @Nullable BadRow first() {
    return first;
  }
}
