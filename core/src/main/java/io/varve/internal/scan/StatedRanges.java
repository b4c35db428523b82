package io.varve.internal.scan;

import io.varve.internal.codec.OwnNames;
import io.varve.internal.condition.Ranges;
import io.varve.internal.condition.ValueRange;
import io.varve.internal.metadata.ContentFile;
import io.varve.internal.metadata.ManifestFile;
import io.varve.internal.metadata.Metrics;
import io.varve.internal.value.Bytes;
import io.varve.internal.value.JavaValues;
import io.varve.internal.value.StoredValues;
import io.varve.schema.Type;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads the statistics in manifests as ranges, trusting only what every writer gets right.
 *
 * <p>Bounds for a float or double are used only with a NaN count, or in a file of one row group.
 */
final class StatedRanges {
  /** The fewest bytes to which a known writer cuts text. */
  private static final int SHORTEST_CUT = 16;

  private StatedRanges() {}

  /** The range of a field in a data file. */
  static ValueRange of(ContentFile file, int fieldId, Type type) {
    Metrics.ColumnMetrics column = file.metrics().column(fieldId);
    if (column == null || type.isNested()) {
      return ValueRange.UNKNOWN;
    }
    Long nulls = column.nulls();
    Long nans = Ranges.isFloating(type) ? column.nans() : Long.valueOf(0);
    Long values = column.values();
    // Iceberg Java's counts for a float leave out the rows in which a struct around it is null.
    boolean uncounted = values == null ? Ranges.isFloating(type) : values != file.recordCount();
    long others = Objects.requireNonNullElse(nulls, 0L) + Objects.requireNonNullElse(nans, 0L);
    // It also merges the bounds of row groups with UUIDs compared as signed numbers.
    // And from a footer, which it shows by counting no NaNs, it leaves out row groups with NaN.
    boolean ordered =
        (type.kind() != Type.Kind.UUID && nans != null) || file.splitOffsets().size() == 1;
    Object lower = ordered ? bound(type, column.lower()) : null;
    Object upper = ordered ? bound(type, column.upper()) : null;
    if (mayBeCut(type) && !OwnNames.wrote(file.path())) {
      lower = lower instanceof Bytes bytes ? unpadded(bytes) : lower;
      upper = uncut(type, upper);
    }
    return new ValueRange(
        lower,
        upper,
        values == null || uncounted || others != values,
        nulls == null || nulls != 0 || uncounted,
        nans == null || nans != 0);
  }

  /** The range of a partition field in a manifest. */
  static ValueRange of(ManifestFile.FieldSummary summary, Type type) {
    Bytes lower = summary.lower();
    Bytes upper = summary.upper();
    boolean mayHaveNaNs = Ranges.isFloating(type) && !Boolean.FALSE.equals(summary.containsNaN());
    // No bounds mean no values, unless that would leave the manifest with nothing at all.
    boolean mayHaveValues =
        lower != null
            || upper != null
            || !(summary.containsNull() || Boolean.TRUE.equals(summary.containsNaN()));
    boolean ordered = type.kind() != Type.Kind.UUID || Objects.equals(lower, upper);
    return new ValueRange(
        ordered ? bound(type, lower) : null,
        ordered ? bound(type, upper) : null,
        mayHaveValues,
        summary.containsNull(),
        mayHaveNaNs);
  }

  private static boolean mayBeCut(Type type) {
    return switch (type.kind()) {
      case STRING, TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS -> true;
      default -> false;
    };
  }

  /** Beam has left zero bytes after a bound, which put it above the lowest value. */
  private static Bytes unpadded(Bytes lower) {
    int end = lower.length();
    while (end > 0 && lower.array()[end - 1] == 0) {
      end--;
    }
    return end == lower.length() ? lower : Bytes.copyOf(lower.array(), 0, end);
  }

  /**
   * Delta's statistics cut times down to milliseconds and text to a prefix, and UniForm copies
   * them. No UTF-8 has the byte FF, so that is above whatever was cut off.
   */
  private static @Nullable Object uncut(Type type, @Nullable Object upper) {
    if (upper instanceof Long time) {
      long millisecond = JavaValues.unitsPerSecond(type) / 1000;
      return time % millisecond != 0
          ? upper
          : (Object) (Math.min(time, Long.MAX_VALUE - millisecond + 1) + millisecond - 1);
    }
    if (upper instanceof Bytes text && text.length() >= SHORTEST_CUT) {
      byte[] above = Arrays.copyOf(text.array(), text.length() + 1);
      above[text.length()] = (byte) 0xFF;
      return Bytes.wrap(above);
    }
    return upper;
  }

  private static @Nullable Object bound(Type type, @Nullable Bytes bytes) {
    return bytes == null ? null : StoredValues.fromBinary(type, bytes);
  }
}
