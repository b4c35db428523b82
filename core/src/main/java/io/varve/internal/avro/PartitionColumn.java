package io.varve.internal.avro;

import io.varve.error.InvalidInputException;
import io.varve.error.UnsupportedFeatureException;
import io.varve.internal.metadata.ManifestFile;
import io.varve.internal.value.StoredValues;
import io.varve.schema.Type;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Writes one partition field of a manifest's entries, and keeps its summary.
 *
 * <p>A {@code fixed} value is written as Avro {@code bytes}, which Iceberg Java and PyIceberg both
 * read; Java 1.12 misreads the spec's {@code fixed}.
 */
final class PartitionColumn {
  private Type type;
  private final int decimalBytes;
  private boolean containsNull;
  private boolean containsNaN;
  private @Nullable Object lower;
  private @Nullable Object upper;

  PartitionColumn(Type type) {
    this.type = type;
    this.decimalBytes =
        type.kind() == Type.Kind.DECIMAL ? StoredValues.decimalBytes(type.precision()) : 0;
  }

  /** Where the table does not tell the type, that of the values written. */
  Type type() {
    return type;
  }

  void write(AvroOutput out, @Nullable Object given) {
    out.writePresent(given != null);
    if (given == null) {
      containsNull = true;
      return;
    }
    if (type.kind() == Type.Kind.UNKNOWN) {
      type = physicalType(given);
    }
    Object value = StoredValues.widen(type, given);
    if (!StoredValues.isOf(type, value)) {
      throw new UnsupportedFeatureException(
          "A file is from before its table was replaced, and its partition value is not of the column's present type, "
              + type
              + ". Copy the rows of that snapshot to a new table, or expire it.");
    }
    summarize(value);
    switch (type.kind()) {
      case BOOLEAN -> out.writeBoolean((boolean) value);
      case FLOAT, DOUBLE, UUID -> out.writeRaw(StoredValues.toBinary(value).array());
      case STRING, BINARY, FIXED -> out.writeBytes(StoredValues.toBinary(value).array());
      case DECIMAL -> out.writeRaw(signExtended((BigDecimal) value));
      default -> out.writeLong(((Number) value).longValue());
    }
  }

  ManifestFile.FieldSummary summary() {
    return new ManifestFile.FieldSummary(
        containsNull,
        containsNaN,
        lower == null ? null : StoredValues.toBinary(lower),
        upper == null ? null : StoredValues.toBinary(upper));
  }

  private void summarize(Object value) {
    if (StoredValues.isNaN(value)) {
      containsNaN = true;
      return;
    }
    if (lower == null || StoredValues.compare(value, lower) < 0) {
      lower = value;
    }
    if (upper == null || StoredValues.compare(value, upper) > 0) {
      upper = value;
    }
  }

  private byte[] signExtended(BigDecimal value) {
    byte[] minimal = value.unscaledValue().toByteArray();
    if (minimal.length > decimalBytes) {
      throw new InvalidInputException(
          "The partition value "
              + value.toPlainString()
              + " does not fit its type, "
              + type
              + ". Widen the column, or truncate it by less.");
    }
    byte[] fixed = new byte[decimalBytes];
    Arrays.fill(fixed, (byte) (value.signum() < 0 ? -1 : 0));
    System.arraycopy(minimal, 0, fixed, decimalBytes - minimal.length, minimal.length);
    return fixed;
  }

  private static Type physicalType(Object value) {
    if (value instanceof Integer || value instanceof Long) {
      return value instanceof Long ? Type.LONG : Type.INT;
    }
    if (value instanceof Float || value instanceof Double) {
      return value instanceof Double ? Type.DOUBLE : Type.FLOAT;
    }
    return value instanceof Boolean ? Type.BOOLEAN : Type.BINARY;
  }
}
