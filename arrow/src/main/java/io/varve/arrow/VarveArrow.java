package io.varve.arrow;

import io.varve.Scan;
import io.varve.Transaction;
import io.varve.arrow.internal.ArrowBatches;
import io.varve.arrow.internal.ArrowSchemas;
import io.varve.arrow.internal.BatchReader;
import io.varve.data.Batch;
import io.varve.history.Commit;
import io.varve.schema.Schema;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;

/**
 * Moves rows between Varve and Apache Arrow. Arrow needs the JVM flag {@code
 * --add-opens=java.base/java.nio=ALL-UNNAMED}.
 */
public final class VarveArrow {
  private VarveArrow() {}

  /**
   * Streams a scan. Each field carries its ID in the metadata key {@code PARQUET:field_id}. The
   * reader belongs to one thread at a time; close it to release its files and memory.
   *
   * <p>Every field, at any depth, also has its nullability, and any comment under {@code doc}. A
   * batch holds about 32,000 rows or 8 MB, whichever is less. A reader that has failed cannot go
   * on.
   */
  public static ArrowReader read(Scan scan, BufferAllocator allocator) {
    return new BatchReader(scan.schema(), /* forQuery= */ false, scan::batches, allocator);
  }

  /**
   * Appends all that is left in a reader as one commit, matching columns by name. The reader stays
   * open.
   *
   * <p>Field IDs in the Arrow schema are ignored. Arrow does not enforce its own schema, so this
   * refuses a null in a required column, a decimal with more digits than its type, text that is not
   * UTF-8, a map with a key twice, and an index outside its dictionary.
   */
  public static Commit append(Transaction table, ArrowReader reader) {
    return table.append(batches(reader));
  }

  /** What is left in a reader, as batches that any write accepts. The reader stays open. */
  public static Stream<Batch> batches(ArrowReader reader) {
    return ArrowBatches.stream(ArrowBatches.of(reader));
  }

  /** The columns of a table that would hold a reader's rows, numbered afresh. */
  public static Schema schemaOf(ArrowReader reader) {
    return ArrowSchemas.fromArrow(reader);
  }
}
