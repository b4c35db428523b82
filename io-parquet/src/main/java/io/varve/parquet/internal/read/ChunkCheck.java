package io.varve.parquet.internal.read;

import static java.util.Objects.requireNonNull;

import io.varve.internal.condition.Ranges;
import io.varve.internal.condition.ValueRange;
import io.varve.internal.value.StoredValues;
import io.varve.internal.vector.BytesColumn;
import io.varve.internal.vector.Cells;
import io.varve.internal.vector.Column;
import io.varve.internal.vector.DoubleColumn;
import io.varve.internal.vector.IntColumn;
import io.varve.internal.vector.LongColumn;
import io.varve.parquet.internal.file.BloomFilter;
import io.varve.parquet.internal.file.Chunk;
import io.varve.parquet.internal.file.FormatException;
import io.varve.schema.Type;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.IntBinaryOperator;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** Compares all that a file says of a primitive column's chunk with the values that it holds. */
final class ChunkCheck {
  private static final Set<CompressionCodec> COMMON_CODECS =
      Set.of(
          CompressionCodec.UNCOMPRESSED,
          CompressionCodec.SNAPPY,
          CompressionCodec.GZIP,
          CompressionCodec.ZSTD,
          CompressionCodec.LZ4_RAW);

  private final Chunk chunk;
  private final Source.Stored stored;
  private final Type type;
  private final @Nullable BloomProbe bloom;
  private boolean missesValue;
  private @Nullable Object lowest;
  private @Nullable Object highest;
  private long nulls;

  ChunkCheck(Chunk chunk, Source.Stored stored) {
    this.chunk = chunk;
    this.stored = stored;
    this.type = stored.type();
    try {
      BloomFilter filter = chunk.bloomFilter();
      this.bloom = filter == null ? null : new BloomProbe(stored, filter);
    } catch (FormatException e) {
      throw e.in(chunk.file().location(), stored.leaf().name());
    }
  }

  void add(Column column) {
    IntBinaryOperator order = order(column);
    boolean[] isNull = column.nulls();
    int low = -1;
    int high = -1;
    for (int row = 0, size = column.size(); row < size; row++) {
      if (isNull != null && isNull[row]) {
        nulls++;
      } else if (low < 0) {
        low = row;
        high = row;
      } else if (order.applyAsInt(row, high) > 0) {
        high = row;
      } else if (order.applyAsInt(row, low) < 0) {
        low = row;
      }
    }
    if (low >= 0) {
      add(value(column, low));
      add(value(column, high));
    }
    if (bloom != null) {
      findAll(column, bloom);
    }
  }

  private void findAll(Column column, BloomProbe filter) {
    for (int row = 0; row < column.size() && !missesValue; row++) {
      missesValue = !column.isNull(row) && !filter.mayHoldAny(List.of(value(column, row)));
    }
  }

  private void add(Object value) {
    lowest = lowest == null || StoredValues.compare(value, lowest) < 0 ? value : lowest;
    highest = highest == null || StoredValues.compare(value, highest) > 0 ? value : highest;
  }

  private Object value(Column column, int row) {
    return requireNonNull(Cells.stored(type, column, row));
  }

  /** Compares two rows, without making objects where that is common. */
  private IntBinaryOperator order(Column column) {
    if (column instanceof IntColumn ints) {
      return (a, b) -> Integer.compare(ints.values()[a], ints.values()[b]);
    }
    if (column instanceof LongColumn longs) {
      return (a, b) -> Long.compare(longs.values()[a], longs.values()[b]);
    }
    if (column instanceof DoubleColumn doubles) {
      return (a, b) -> Double.compare(doubles.values()[a], doubles.values()[b]);
    }
    if (column instanceof BytesColumn bytes && type.kind() != Type.Kind.DECIMAL) {
      return (a, b) -> bytes.id(a) == bytes.id(b) ? 0 : compare(bytes, a, b);
    }
    return (a, b) -> StoredValues.compare(value(column, a), value(column, b));
  }

  private static int compare(BytesColumn bytes, int a, int b) {
    int left = bytes.offset(a);
    int right = bytes.offset(b);
    return Arrays.compareUnsigned(
        bytes.array(), left, left + bytes.length(a), bytes.array(), right, right + bytes.length(b));
  }

  /** To be asked once every value has been added. */
  boolean passes() {
    ColumnMetaData meta = chunk.metadata();
    // The two zeros are equal, as are all NaNs, but their hashes are not.
    // And DuckDB looks for bytes by the hash of the escaped text that it would print for them.
    boolean bytes = type.kind() == Type.Kind.BINARY || type.kind() == Type.Kind.FIXED;
    boolean soundFilter = bloom != null && !missesValue && !Ranges.isFloating(type) && !bytes;
    return COMMON_CODECS.contains(meta.codec)
        && (meta.dictionary_page_offset == 0 || meta.dictionary_page_offset == chunk.start())
        && (soundFilter || !meta.isSetBloom_filter_offset())
        && !reachesEndOfTime()
        && isDeclared(lowest)
        && isDeclared(highest)
        && (meta.statistics == null || isTrue(meta.statistics));
  }

  private boolean isTrue(Statistics stated) {
    if (stated.isSetNull_count() && stated.null_count != nulls) {
      return false;
    }
    if (!(stated.isSetMin()
        || stated.isSetMax()
        || stated.isSetMin_value()
        || stated.isSetMax_value())) {
      return true;
    }
    ValueRange range = new Bounds(chunk.file(), stored).of(chunk);
    if (range.lower() == null || range.upper() == null || lowest == null || highest == null) {
      return false;
    }
    // NaN is the highest value here as it is in SQL, so bounds that leave it out are not true.
    int below = StoredValues.compare(range.lower(), lowest);
    int above = StoredValues.compare(range.upper(), highest);
    return (stated.is_min_value_exact ? below == 0 : below <= 0)
        && (stated.is_max_value_exact ? above == 0 : above >= 0)
        && isDeclared(range.lower())
        && isDeclared(range.upper());
  }

  /** False for a decimal with more digits than the file declares, which a reader may cut off. */
  private boolean isDeclared(@Nullable Object value) {
    return !(value instanceof BigDecimal decimal)
        || decimal.precision() <= stored.leaf().annotation().precision();
  }

  /** Whether there is a date or timestamp that some readers take for an infinite one. */
  private boolean reachesEndOfTime() {
    long end =
        switch (type.kind()) {
          case DATE -> Integer.MAX_VALUE;
          case TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS -> Long.MAX_VALUE;
          default -> 0;
        };
    return end != 0
        && lowest instanceof Number low
        && highest instanceof Number high
        && (low.longValue() <= -end || high.longValue() == end);
  }
}
