package io.varve.sql.internal.query;

import io.varve.Scan;
import io.varve.arrow.internal.ArrowBatches;
import io.varve.data.Batch;
import io.varve.internal.value.JavaValues;
import io.varve.internal.vector.BatchSource;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows that a statement gives. They are read once, and release their source when they end. */
public final class Rows implements BatchSource {
  private final Schema schema;
  private final BatchSource source;
  private final Runnable release;
  private boolean exhausted;
  private boolean closed;

  Rows(Schema schema, BatchSource source, Runnable release) {
    this.schema = schema;
    this.source = source;
    this.release = release;
  }

  /** Rows of Java values, each in the order of the columns. */
  public static Rows of(String columns, Stream<List<@Nullable Object>> values) {
    Schema schema = Schema.parse(columns);
    List<List<@Nullable Object>> rows = values.map(row -> stored(schema, row)).toList();
    return new Rows(schema, BatchSource.of(List.of(VectorBatch.of(schema, rows))), () -> {});
  }

  /** The rows of a scan. */
  public static Rows of(Scan scan) {
    Stream<Batch> batches = scan.batches();
    Iterator<Batch> remaining = batches.iterator();
    return new Rows(
        scan.schema(),
        () -> remaining.hasNext() ? (VectorBatch) remaining.next() : null,
        batches::close);
  }

  private static List<@Nullable Object> stored(Schema schema, List<@Nullable Object> row) {
    List<@Nullable Object> stored = new ArrayList<>();
    for (Field field : schema.fields()) {
      Object value = row.get(stored.size());
      stored.add(value == null ? null : JavaValues.toStored(field.type(), value));
    }
    return stored;
  }

  public Schema schema() {
    return schema;
  }

  public Stream<Batch> stream() {
    return ArrowBatches.stream(this);
  }

  @Override
  public @Nullable VectorBatch next() {
    if (exhausted) {
      return null;
    }
    if (closed) {
      throw new IllegalStateException("The result has been closed.");
    }
    VectorBatch batch = null;
    try {
      batch = source.next();
      exhausted = batch == null;
      return batch;
    } finally {
      if (batch == null) {
        close();
      }
    }
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      release.run();
    }
  }
}
