package io.varve.internal.imports;

import io.varve.error.InvalidInputException;
import io.varve.internal.context.TableContext;
import io.varve.internal.mapping.RowBatches;
import io.varve.internal.spi.FileFormat;
import io.varve.internal.spi.FileFormat.ReadRequest;
import io.varve.internal.vector.BatchSource;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Schema;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.NoSuchElementException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A file that is being imported into a table. It is open only during each call. */
record ForeignFile(TableContext context, String location) {

  FileFormat.Footer footer() {
    return context.format().inspect(context.storage().open(location, -1));
  }

  /** Passes on its rows, fitted to the target and checked as any written rows are. */
  void read(ReadRequest request, Schema target, Consumer<VectorBatch> consumer) {
    try (FileFormat.Reader reader =
        context.format().open(context.storage().open(location, -1), request)) {
      BatchSource fitted = RowBatches.of(context.name(), target, new Batches(reader));
      for (VectorBatch batch = blaming(fitted::next);
          batch != null;
          batch = blaming(fitted::next)) {
        consumer.accept(batch);
      }
    }
  }

  /** Its rows as they are stored. */
  BatchSource open(ReadRequest request) {
    FileFormat.Reader reader = context.format().open(context.storage().open(location, -1), request);
    Batches batches = new Batches(reader);
    BatchSource source = () -> blaming(batches::hasNext) ? batches.next() : null;
    return source.onClose(reader::close);
  }

  /** Runs a step whose complaints about the input may not say which file they mean. */
  <T extends @Nullable Object> T blaming(Supplier<T> step) {
    try {
      return step.get();
    } catch (InvalidInputException e) {
      String message = String.valueOf(e.getMessage());
      throw message.contains(location)
          ? e
          : new InvalidInputException("Cannot import " + location + ". " + message, e);
    }
  }

  /**
   * Hive's layout keeps a column's value in a directory's name, where null would be a wrong one.
   */
  void requireColumnsOfItsPath(Schema table) {
    String path = location.toLowerCase(Locale.ROOT);
    for (String column : path.contains("=") ? table.names() : List.<String>of()) {
      Pattern directory =
          Pattern.compile(
              "/"
                  + Pattern.quote(column.toLowerCase(Locale.ROOT))
                  + "=(?!__hive_default_partition__/)[^/]*/");
      if (directory.matcher(path).find()
          && footer().fields().stream().noneMatch(field -> field.name().equalsIgnoreCase(column))) {
        throw new InvalidInputException(
            "Cannot import "
                + location
                + " into table "
                + context.name()
                + ": its value of '"
                + column
                + "' is only in a directory's name, which an import does not read. Use SQL: INSERT INTO "
                + context.name()
                + " SELECT ... FROM read_parquet(..., hive_partitioning = true).");
      }
    }
  }

  /** The error for a file that cannot join the table as it is. */
  InvalidInputException refusal(String reason) {
    return new InvalidInputException(
        "Cannot import " + location + " into table " + context.name() + " in place: " + reason);
  }

  /** Every row group's batches in turn. Closing the reader releases all that they hold. */
  private static final class Batches implements Iterator<VectorBatch> {
    private final Iterator<FileFormat.RowGroup> groups;
    private BatchSource group = BatchSource.of(List.of());
    private @Nullable VectorBatch ready;

    Batches(FileFormat.Reader reader) {
      groups = reader.rowGroups().iterator();
    }

    @Override
    public boolean hasNext() {
      ready = ready == null ? group.next() : ready;
      while (ready == null && groups.hasNext()) {
        group = groups.next().read();
        ready = group.next();
      }
      return ready != null;
    }

    @Override
    public VectorBatch next() {
      VectorBatch batch = hasNext() ? ready : null;
      if (batch == null) {
        throw new NoSuchElementException();
      }
      ready = null;
      return batch;
    }
  }
}
