package io.varve.internal.table;

import io.varve.internal.context.Span;
import io.varve.internal.context.TableContext;
import io.varve.internal.scan.FileTask;
import io.varve.internal.time.Deadline;
import io.varve.internal.vector.BatchSource;
import io.varve.internal.vector.VectorBatch;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One reading of a scan, with its deadline and the one event that ends it. */
final class ScanRun {
  private final Span span = new Span();
  private final AtomicBoolean ended = new AtomicBoolean();
  private final TableContext context;
  private long rows;
  private long files;
  private long bytes;

  ScanRun(TableContext table, @Nullable Duration timeout) {
    context = timeout == null ? table : table.withDeadline(Deadline.after(timeout, table.name()));
  }

  /** Work through it stops at the deadline. */
  TableContext context() {
    return context;
  }

  List<FileTask> planned(List<FileTask> tasks) {
    files = tasks.size();
    bytes = tasks.stream().mapToLong(task -> task.file().contentBytes()).sum();
    return tasks;
  }

  long count(LongSupplier counting) {
    rows = orFail("count", counting::getAsLong);
    end("count", null);
    return rows;
  }

  /** The caller takes no more rows of the batches than the limit. */
  BatchSource read(long limit, Supplier<BatchSource> opening) {
    BatchSource source = orFail("read", opening);
    return new BatchSource() {
      @Override
      public @Nullable VectorBatch next() {
        return orFail(
            "read",
            () -> {
              VectorBatch batch = source.next();
              if (batch != null) {
                context.deadline().check();
                rows = Math.min(limit, rows + batch.size());
              }
              return batch;
            });
      }

      @Override
      public void close() {
        try {
          source.close();
        } finally {
          end("read", null);
        }
      }
    };
  }

  /** A step before the rows, whose failure ends the run. */
  <T> T reading(Supplier<T> step) {
    return orFail("read", step);
  }

  /** Ends a run whose files another reader has read. */
  void readElsewhere(long given) {
    rows = given;
    end("read", null);
  }

  private <T extends @Nullable Object> T orFail(String operation, Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException | Error e) {
      end(operation, e);
      throw e;
    }
  }

  private void end(String operation, @Nullable Throwable failure) {
    if (ended.compareAndSet(false, true)) {
      context
          .listeners()
          .tell(span.scan(context, operation, new Span.Size(rows, files, bytes), failure));
    }
  }
}
