package io.varve.internal.spi;

import io.varve.error.DamagedFileException;
import io.varve.internal.condition.Condition;
import io.varve.internal.metadata.MetadataColumns;
import io.varve.internal.metadata.Metrics;
import io.varve.internal.metadata.NameMapping;
import io.varve.internal.vector.BatchSource;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Data files to and from batches. Thread-safe. A file that cannot be decoded is a {@link
 * DamagedFileException} naming it.
 */
public interface FileFormat {
  /**
   * What to read from a file.
   *
   * @param schema the batches' fields, found by ID and widened to these types. {@link
   *     MetadataColumns#POSITION} gives each row's position. A field that the file lacks takes its
   *     constant, else its initial default, else null.
   * @param filter applied exactly, unless {@code loose}, so that only matching rows return. The
   *     schema has every field that it tests.
   * @param constants stored identity partition values, possibly null, by source field ID. They win
   *     over the name mapping.
   * @param mapping gives IDs to a file that has none
   * @param ignoreFileIds use the mapping even if the file has IDs, as a copying import does
   * @param prune whether to skip by statistics, filters, dictionaries and page indexes; off only to
   *     show that the rows are the same
   * @param loose whether rows that fail the filter may return too, where leaving them out would
   *     cost more than it saves
   */
  record ReadRequest(
      Schema schema,
      Condition filter,
      Map<Integer, @Nullable Object> constants,
      @Nullable NameMapping mapping,
      boolean ignoreFileIds,
      boolean prune,
      boolean loose) {
    /** A request whose filter is applied exactly. */
    public ReadRequest(
        Schema schema,
        Condition filter,
        Map<Integer, @Nullable Object> constants,
        @Nullable NameMapping mapping,
        boolean ignoreFileIds,
        boolean prune) {
      this(schema, filter, constants, mapping, ignoreFileIds, prune, false);
    }

    public static ReadRequest all(Schema schema) {
      return new ReadRequest(schema, Condition.TRUE, Map.of(), null, false, true);
    }
  }

  /**
   * What a file holds.
   *
   * @param splitOffsets where its row groups start
   */
  record FileStats(long recordCount, long sizeInBytes, Metrics metrics, List<Long> splitOffsets) {}

  /**
   * This format, reading encrypted files too. Varve writes none, so it is only for rows that are
   * shown or that the user copies, never for those that a table stores again.
   */
  default FileFormat decrypting() {
    return this;
  }

  /** Reads the footer. The reader owns the file from here on, also if this fails. */
  Reader open(InputFile file, ReadRequest request);

  /** The same, for a read that is likely to be repeated, and to skip most of the file. */
  default Reader open(InputFile file, ReadRequest request, FileCache cache) {
    return open(file, request);
  }

  /**
   * Starts a file. The writer owns it from here on.
   *
   * @param properties the table's, for its {@code write.parquet.*} settings
   * @param executor may encode columns in parallel; the calling thread works too, so it never waits
   *     on a busy pool
   */
  Writer create(OutputFile file, Schema schema, Map<String, String> properties, Executor executor);

  /** Reads the footer of a file from elsewhere, and closes it. */
  Footer inspect(InputFile file);

  /**
   * Reads the footer of a file that is to be written again, with this schema and these properties.
   * The result owns the file, also if this fails.
   *
   * @param boundLengths by field ID, how much of a string or binary bound the new file's metrics
   *     must have right
   */
  Original original(
      InputFile file, Schema schema, Map<String, String> properties, IntUnaryOperator boundLengths);

  /** An open file. Several threads may read its row groups at once. */
  interface Reader extends AutoCloseable {
    /** The rows in the whole file. */
    long recordCount();

    /** Every row group, in order. */
    List<RowGroup> rowGroups();

    /**
     * Reads every row, to find the requested top-level fields that any reader would take alike. The
     * request has no filter.
     *
     * @param meanwhile is called for each batch, on any thread
     */
    default Plain plain(Executor executor, Runnable meanwhile) {
      return new Plain("", Map.of());
    }

    @Override
    void close();
  }

  /**
   * See {@link Reader#plain}.
   *
   * @param layout spells the file's whole schema
   * @param columns by field ID
   */
  record Plain(String layout, Map<Integer, PlainColumn> columns) {}

  /** A place among a file's top-level columns, or else -1 and the stored value of every row. */
  record PlainColumn(int position, @Nullable Object constant) {}

  /** A part of a file that is read by one thread at a time. */
  interface RowGroup {
    /** Where it starts in the file. */
    long offset();

    /** The position of its first row. */
    long firstRow();

    long rowCount();

    /**
     * Roughly the heap that reading it holds at a time, beside the batches that it has returned.
     */
    long heapBytes();

    /** What pruning leaves of it. Only {@code explain} need ask: {@link #read} prunes by itself. */
    Pruning pruning();

    /**
     * Stretches of it for up to this many threads, in order, that hold all its matching rows. It is
     * cut where it is likely to be the only one that a lookup must search.
     */
    default List<RowGroup> pieces(int most) {
      return List.of(this);
    }

    /** Its matching rows, in order. */
    BatchSource read();
  }

  /**
   * Whether a row group is skipped whole, and otherwise how many of its rows the page index skips.
   *
   * @param byBloomFilter whether a Bloom filter rules out the rows that the others leave
   */
  record Pruning(
      boolean byStatistics, boolean byDictionary, long rowsByPageIndex, boolean byBloomFilter) {
    public Pruning(boolean byStatistics, boolean byDictionary, long rowsByPageIndex) {
      this(byStatistics, byDictionary, rowsByPageIndex, false);
    }
  }

  /** An open file from which a writer may copy columns without decoding them. */
  interface Original extends AutoCloseable {
    /** Every row group, in order; or none, if nothing in the file can be copied. */
    List<StoredGroup> rowGroups();

    @Override
    void close();
  }

  /** A row group of an {@link Original}. */
  interface StoredGroup {
    /** Where it starts in the file. */
    long offset();

    /** The position of its first row. */
    long firstRow();

    long rowCount();

    /** The IDs of the top-level fields that it stores just as the new file would. */
    Set<Integer> copyable();
  }

  /** A file being written by one thread at a time. */
  interface Writer extends AutoCloseable {
    /** Adds rows, which have the file's schema and have been checked against it. */
    void write(VectorBatch batch);

    /**
     * Adds the rows of another file's row group, verifying the checksums of what it copies.
     *
     * @param fieldIds the fields to copy: some or all of those that can be
     * @param others the same rows' values for the remaining fields, in the schema's order. They are
     *     drained or closed.
     * @return false, with no row added, if the other values make the row group too large
     */
    boolean copy(StoredGroup group, Set<Integer> fieldIds, BatchSource others);

    /** Roughly the file's size if it were finished now. */
    long estimatedSize();

    /** Whether its footer has grown so large, as with thousands of columns, that it should end. */
    boolean isFull();

    /** Roughly the heap that it holds. */
    long heapBytes();

    /** Completes the file. The metrics are full: the caller applies the table's metrics modes. */
    FileStats finish();

    /** Releases the file. One that was not finished is removed. */
    @Override
    void close();
  }

  /** A foreign file's description of itself. */
  interface Footer {
    long recordCount();

    /**
     * Its columns as Iceberg types, with the file's own field IDs, or 0 where it has none.
     *
     * @param expected a table's columns, whose types are taken, by name, where the file leaves a
     *     choice, as for bytes not marked as text or a timestamp with no stated zone
     */
    List<Field> fields(List<Field> expected);

    default List<Field> fields() {
      return fields(List.of());
    }

    /**
     * Its statistics for a table's fields, found by the file's IDs or, if it has none, by the
     * mapping. Refuses a column that other engines would misread as that field.
     */
    FileStats stats(Schema schema, NameMapping mapping);
  }
}
