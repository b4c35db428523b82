package io.varve.parquet.internal.read;

import io.varve.internal.condition.Ranges;
import io.varve.internal.condition.ValueRange;
import io.varve.internal.value.StoredValues;
import io.varve.parquet.internal.file.Annotation.Kind;
import io.varve.parquet.internal.file.Chunk;
import io.varve.parquet.internal.file.FormatException;
import io.varve.parquet.internal.file.Leaf;
import io.varve.parquet.internal.file.NanCounts;
import io.varve.parquet.internal.file.ParquetFile;
import io.varve.parquet.internal.file.Physical;
import java.nio.ByteBuffer;
import java.util.regex.Pattern;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/**
 * Reads one column's statistics as stored values of its field, keeping only the trustworthy.
 *
 * <p>Writers are known to have got these wrong, so they are never used: bounds that are NaN or
 * inverted, text bounds in the old signed order or in no stated order, INT96, byte-array decimals
 * from parquet-cpp before Arrow 4, its strings and binaries before Arrow 12, and a page index that
 * lies outside its file or chunk.
 */
final class Bounds {
  /**
   * For a dictionary array, such as a categorical from pandas, these stated no nulls (ARROW-12513)
   * or the bounds of only some of its values (Arrow's issues 15042 and 34106).
   */
  private static final Pattern WRONG_ON_DICTIONARIES =
      Pattern.compile("parquet-cpp version|parquet-cpp-arrow version (\\d|10|11)\\.");

  private final Source.Stored source;
  private final Leaf leaf;
  private final boolean floating;
  private final boolean signed;
  private final boolean ordered;
  private final boolean trusted;

  Bounds(ParquetFile file, Source.Stored source) {
    this.source = source;
    leaf = source.leaf();
    floating = Ranges.isFloating(source.type());
    // The deprecated min and max fields always compared as signed, even bytes.
    signed =
        switch (leaf.physical()) {
          case BOOLEAN, FLOAT, DOUBLE -> true;
          case INT32, INT64 -> !leaf.is(Kind.UNSIGNED);
          case INT96, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> false;
        };
    trusted =
        leaf.physical() != Physical.BYTE_ARRAY
            || !WRONG_ON_DICTIONARIES.matcher(file.createdBy()).lookingAt();
    ordered =
        signed
            || (trusted
                && StoredValues.hasOrder(source.type())
                && file.hasTypeOrder(leaf)
                && hasOrder(leaf, file.createdBy()));
  }

  private static boolean hasOrder(Leaf leaf, String writer) {
    if (leaf.is(Kind.DECIMAL)) {
      // Before Arrow 4 its writer compared the bytes of decimals wrongly (PARQUET-1655).
      return !writer.startsWith("parquet-cpp version");
    }
    return leaf.physical() != Physical.INT96
        && !leaf.is(Kind.OPAQUE)
        && !leaf.is(Kind.GEOMETRY)
        && !leaf.is(Kind.GEOGRAPHY);
  }

  /** The nulls in a chunk, or -1 if that is not known. */
  long nulls(Chunk chunk) {
    Statistics statistics = chunk.statistics();
    if (leaf.levels().present() == 0) {
      return 0;
    }
    return trusted
            && statistics != null
            && statistics.isSetNull_count()
            && statistics.null_count <= chunk.valueCount()
        ? Math.max(-1, statistics.null_count)
        : -1;
  }

  /** The NaNs in a chunk of floats, or -1 if that is not known. */
  static long nans(Chunk chunk) {
    Statistics statistics = chunk.statistics();
    return NanCounts.AVAILABLE && statistics != null && statistics.isSetNan_count()
        ? Math.max(-1, statistics.nan_count)
        : -1;
  }

  ValueRange of(Chunk chunk) {
    Statistics statistics = chunk.statistics();
    ByteBuffer min = null;
    ByteBuffer max = null;
    if (statistics != null && (statistics.min_value != null || statistics.max_value != null)) {
      min = statistics.min_value;
      max = statistics.max_value;
    } else if (statistics != null && signed) {
      min = statistics.min;
      max = statistics.max;
    }
    return range(min, max, chunk.valueCount(), nulls(chunk), nans(chunk));
  }

  /** One page of an index whose lists all have an entry for it. */
  ValueRange of(ColumnIndex index, int page, long rows) {
    long nulls = index.null_counts == null ? -1 : index.null_counts.get(page);
    long nans = !NanCounts.AVAILABLE || index.nan_counts == null ? -1 : index.nan_counts.get(page);
    if (!index.null_pages.get(page)) {
      return range(index.min_values.get(page), index.max_values.get(page), rows, nulls, nans);
    }
    // Writers have marked pages of NaNs as null pages, and pages for which they had no statistics.
    return range(null, null, rows, nulls == rows ? rows : -1, nans);
  }

  private ValueRange range(
      @Nullable ByteBuffer min, @Nullable ByteBuffer max, long count, long nulls, long nans) {
    Object lower = value(min);
    Object upper = value(max);
    boolean values = nulls != count || lower != null || upper != null;
    if (StoredValues.isNaN(lower)
        || StoredValues.isNaN(upper)
        || (lower != null && upper != null && StoredValues.compare(lower, upper) > 0)) {
      lower = null;
      upper = null;
    }
    return new ValueRange(
        zeroAs(lower, -0.0),
        zeroAs(upper, 0.0),
        values,
        nulls != 0,
        floating && values && nans != 0);
  }

  /** A bound of zero may stand for either zero. */
  private static @Nullable Object zeroAs(@Nullable Object bound, double zero) {
    if (bound instanceof Double number && number == 0) {
      return zero;
    }
    return bound instanceof Float number && number == 0 ? (Object) (float) zero : bound;
  }

  private @Nullable Object value(@Nullable ByteBuffer stored) {
    int expected = leaf.physical() == Physical.BOOLEAN ? 1 : leaf.width();
    if (stored == null || !ordered || (expected > 0 && stored.remaining() != expected)) {
      return null;
    }
    byte[] bytes = new byte[stored.remaining()];
    stored.get(stored.position(), bytes);
    try {
      return source.value(bytes);
    } catch (FormatException e) {
      // A bound need not be a value that the type can hold. Without it the rows are read.
      return null;
    }
  }
}
