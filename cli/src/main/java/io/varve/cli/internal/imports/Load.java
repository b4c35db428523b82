package io.varve.cli.internal.imports;

import io.varve.CatalogTransaction;
import io.varve.ParquetFiles;
import io.varve.Table;
import io.varve.Transaction;
import io.varve.cli.internal.imports.ImportRequest.Mode;
import io.varve.cli.internal.load.BadRow;
import io.varve.cli.internal.load.FileKind;
import io.varve.cli.internal.load.InputFile;
import io.varve.cli.internal.load.ParquetSource;
import io.varve.cli.internal.load.PathValues;
import io.varve.cli.internal.load.RowRules;
import io.varve.cli.internal.load.Rows;
import io.varve.cli.internal.load.Source;
import io.varve.cli.internal.load.TextImport;
import io.varve.cli.internal.terminal.Progress;
import io.varve.cli.internal.terminal.Terminal;
import io.varve.data.Batch;
import io.varve.error.InvalidInputException;
import io.varve.history.Commit;
import io.varve.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stages some files' rows, and the columns that they need, in a transaction. */
final class Load {
  private static final Pattern DUPLICATE =
      Pattern.compile(
          "(?s)Rows (\\d+) and (\\d+) of the upsert .*? (have the duplicate key .*)\\.");

  private final ImportRequest request;
  private final @Nullable RejectsFile rejects;
  private final Terminal terminal;
  private final Consumer<String> notes;
  private final ColumnPlan columns;
  private final TextImport text;
  private final ParquetSource parquet;
  private final List<String> parquetFiles = new ArrayList<>();
  private final AtomicLong goodRows = new AtomicLong();

  Load(
      ParquetFiles reader,
      Destination destination,
      ImportRequest request,
      @Nullable RejectsFile rejects,
      Terminal terminal,
      Consumer<String> notes) {
    this.request = request;
    this.rejects = rejects;
    this.terminal = terminal;
    this.notes = notes;
    columns = new ColumnPlan(destination, request, notes);
    text = new TextImport(columns.known(), request.text(), rejects != null, notes);
    parquet = new ParquetSource(reader, columns.known(), request.text(), notes);
  }

  void add(InputFile file, PathValues values) {
    if (file.kind() == FileKind.PARQUET) {
      parquetFiles.add(file.location());
    }
    source().add(file, values);
  }

  /**
   * Stages everything.
   *
   * @param table null if it is to be created
   * @param then runs in the transaction, after the write
   */
  void stage(
      CatalogTransaction transaction, @Nullable Table table, BiConsumer<Transaction, Commit> then) {
    boolean grows = table == null || request.evolve();
    boolean whole = takesWholeFiles(grows);
    List<Schema> needed = new ArrayList<>();
    if (table == null && !parquetFiles.isEmpty()) {
      needed.addAll(parquet.schemas());
    } else if (grows && !whole) {
      needed.addAll(parquet.schemasForTable());
    }
    if (grows) {
      try (Progress progress = terminal.progress("Finding types")) {
        needed.addAll(source().survey(columns.chosen(), progress::addRows));
      }
    }
    try (Progress progress = terminal.progress("Importing")) {
      Transaction target =
          table == null
              ? columns.create(transaction, needed)
              : columns.evolve(
                  transaction, whole && request.evolve() ? table.withSchemaMerge() : table, needed);
      Commit commit =
          !whole
              ? write(target, progress)
              : request.mode() == Mode.IN_PLACE
                  ? target.importParquetInPlace(parquetFiles)
                  : target.importParquet(parquetFiles);
      columns.review(table, target.schema(), source().mistypedText());
      then.accept(target, commit);
    } catch (InvalidInputException e) {
      throw parquetFiles.isEmpty() ? e : columns.withAdvice(e, parquet::schemas);
    }
  }

  /** Whether a row passed through here to the table, even if that already had it. */
  boolean hasGoodRows() {
    return goodRows.get() > 0;
  }

  /** Says, once they are committed, which columns are new. */
  void report() {
    columns.report();
  }

  private Source source() {
    return parquetFiles.isEmpty() ? text : parquet;
  }

  /** Whether core can take the files as they are, with no row passing through here. */
  private boolean takesWholeFiles(boolean grows) {
    if (request.mode() == Mode.IN_PLACE && parquet.hasPathValues()) {
      throw new InvalidInputException(
          "The values of "
              + String.join(", ", parquet.pathColumns())
              + " are only in directory names, and a file imported in place must hold its own."
              + " Leave out --in-place to copy the rows"
              + (grows ? " with those columns." : "."));
    }
    return request.mode() == Mode.IN_PLACE
        || (request.mode() == Mode.APPEND
            && !parquetFiles.isEmpty()
            && rejects == null
            && parquet.pathColumns().isEmpty());
  }

  private Commit write(Transaction target, Progress progress) {
    Schema schema = target.schema();
    List<String> keys = request.mode() == Mode.UPSERT ? columns.keys(schema) : List.of();
    Rows rows = source().rows(new RowRules(schema, keys, rejects == null ? null : rejects::add));
    Stream<Batch> batches =
        rows.batches()
            .peek(
                batch -> {
                  goodRows.addAndGet(batch.size());
                  progress.addRows(batch.size());
                });
    Commit commit;
    try {
      commit =
          switch (request.mode()) {
            case UPSERT -> target.upsert(batches, keys.toArray(String[]::new));
            case OVERWRITE -> target.overwrite(batches);
            case APPEND, IN_PLACE -> target.append(batches);
          };
    } catch (InvalidInputException e) {
      throw placed(e, rows, new RowRules(schema, keys, bad -> {}));
    }
    BadRow first = rejects == null ? null : rejects.first();
    if (first != null && request.mode() == Mode.OVERWRITE && commit.rowsAdded() == 0) {
      throw new InvalidInputException(
          "Every row is bad, so --overwrite would empty the table. The first is "
              + first.describe());
    }
    if (rejects != null) {
      rejects.finish();
    }
    List<String> lacking = commit.rowsUpdated() > 0 ? source().lacking(schema) : List.of();
    if (!lacking.isEmpty()) {
      notes.accept(
          "warning: an upsert replaces whole rows, so those from a file without "
              + String.join(", ", lacking)
              + " lose that value. SQL's MERGE can keep it.");
    }
    return commit;
  }

  /** Core counts rows over all files, and users need a file and a line. */
  private InvalidInputException placed(InvalidInputException failure, Rows rows, RowRules rules) {
    String message = String.valueOf(failure.getMessage());
    Matcher duplicate = DUPLICATE.matcher(message);
    if (duplicate.matches()) {
      try (Rows again = source().rows(rules)) {
        return new InvalidInputException(
            again.place(Long.parseLong(duplicate.group(1)))
                + " and "
                + again.place(Long.parseLong(duplicate.group(2)))
                + " "
                + duplicate.group(3)
                + ", or import files one at a time so that the last wins.",
            failure);
      }
    }
    return rows.file()
        .filter(file -> !message.contains(file))
        .map(file -> new InvalidInputException("Cannot import " + file + ". " + message, failure))
        .orElse(failure);
  }
}
