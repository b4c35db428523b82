package io.varve.parquet.internal.read;

import io.varve.internal.value.Bytes;
import io.varve.internal.value.JavaValues;
import io.varve.parquet.internal.file.Annotation.Kind;
import io.varve.parquet.internal.file.BloomFilter;
import io.varve.parquet.internal.file.Leaf;
import io.varve.parquet.internal.file.TwosComplement;
import io.varve.parquet.internal.file.XxHash64;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;

/**
 * Looks for a table's values in a Bloom filter, which holds hashes of the file's physical ones. It
 * undoes {@link Conversion}. A value that the file could not hold is cut to one that it could,
 * since a false "present" costs only time.
 */
record BloomProbe(Source.Stored source, BloomFilter filter) {
  /** False only if the chunk has none of these stored values. */
  boolean mayHoldAny(List<Object> values) {
    for (Object value : values) {
      if (mayHold(value)) {
        return true;
      }
    }
    return false;
  }

  private boolean mayHold(Object value) {
    Leaf leaf = source.leaf();
    return switch (leaf.physical()) {
      case INT32, INT64 -> mayHoldWhole(unscaled(value).longValue());
      case FLOAT, DOUBLE -> mayHoldFloating(((Number) value).doubleValue());
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> {
        if (value instanceof Bytes bytes) {
          yield mayHoldBytes(bytes.array());
        }
        // A decimal of no fixed width may have any number of leading bytes.
        yield !leaf.is(Kind.DECIMAL) || leaf.width() == 0 || mayHoldDecimal(unscaled(value));
      }
      case BOOLEAN, INT96 -> true;
    };
  }

  private static BigInteger unscaled(Object value) {
    return value instanceof BigDecimal decimal
        ? decimal.unscaledValue()
        : BigInteger.valueOf(((Number) value).longValue());
  }

  private boolean mayHoldWhole(long value) {
    long step = unitsPerStoredUnit();
    // Many nanoseconds are read as one microsecond.
    return step == 0
        || filter.mayHold(
            source.leaf().width() == Integer.BYTES
                ? XxHash64.ofInt((int) (value / step))
                : XxHash64.ofLong(value / step));
  }

  /** How many of the type's units make one of the file's; 0 if the file's are finer. */
  private long unitsPerStoredUnit() {
    Leaf leaf = source.leaf();
    return switch (source.type().kind()) {
      case TIME, TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS -> {
        long perSecond = JavaValues.unitsPerSecond(source.type());
        if (leaf.is(Kind.DATE)) {
          yield perSecond * Times.SECONDS_PER_DAY;
        }
        yield leaf.is(Kind.NONE) ? 1 : perSecond / leaf.annotation().unitsPerSecond();
      }
      default -> 1;
    };
  }

  /** The two zeros are equal in a filter, and so are NaN's many forms. */
  private boolean mayHoldFloating(double value) {
    return Double.isNaN(value) || mayHoldBits(value) || (value == 0 && mayHoldBits(-value));
  }

  private boolean mayHoldBits(double value) {
    return filter.mayHold(
        source.leaf().width() == Float.BYTES
            ? XxHash64.ofInt(Float.floatToRawIntBits((float) value))
            : XxHash64.ofLong(Double.doubleToRawLongBits(value)));
  }

  private boolean mayHoldDecimal(BigInteger unscaled) {
    byte[] shortest = unscaled.toByteArray();
    byte[] plain = new byte[source.leaf().width()];
    TwosComplement.resize(shortest, 0, shortest.length, plain, 0, plain.length);
    return mayHoldBytes(plain);
  }

  private boolean mayHoldBytes(byte[] plain) {
    return filter.mayHold(XxHash64.of(plain, 0, plain.length));
  }
}
