package io.varve.parquet.internal.write;

import static org.apache.parquet.format.Type.BOOLEAN;
import static org.apache.parquet.format.Type.BYTE_ARRAY;
import static org.apache.parquet.format.Type.DOUBLE;
import static org.apache.parquet.format.Type.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.format.Type.FLOAT;
import static org.apache.parquet.format.Type.INT32;
import static org.apache.parquet.format.Type.INT64;

import io.varve.error.UnsupportedFeatureException;
import io.varve.internal.value.Bytes;
import io.varve.internal.value.StoredValues;
import io.varve.internal.vector.Layout;
import io.varve.parquet.internal.file.TwosComplement;
import io.varve.schema.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Objects;
import java.util.UUID;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.EdgeInterpolationAlgorithm;
import org.apache.parquet.format.GeographyType;
import org.apache.parquet.format.GeometryType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MapType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.UUIDType;
import org.apache.parquet.format.VariantType;
import org.jspecify.annotations.Nullable;

/** How the table spec says that each type is stored in Parquet. */
final class ParquetTypes {
  private ParquetTypes() {}

  static org.apache.parquet.format.Type physical(Type type) {
    return switch (Layout.of(type)) {
      case BOOLEAN -> BOOLEAN;
      case INT -> INT32;
      case LONG -> type.kind() == Type.Kind.DECIMAL && type.precision() <= 9 ? INT32 : INT64;
      case FLOAT -> FLOAT;
      case DOUBLE -> DOUBLE;
      case BYTES -> fixedLength(type) > 0 ? FIXED_LEN_BYTE_ARRAY : BYTE_ARRAY;
      case STRUCT, LIST -> throw new IllegalArgumentException(type + " is not primitive");
    };
  }

  /** The length of every value of a type that is stored as bytes, or 0 if it varies. */
  static int fixedLength(Type type) {
    return switch (type.kind()) {
      case UUID -> 16;
      case DECIMAL -> type.precision() > 18 ? StoredValues.decimalBytes(type.precision()) : 0;
      default -> type.length();
    };
  }

  /** A stored value as statistics spell it. */
  static byte[] plain(Type type, Object stored) {
    if (!(stored instanceof BigDecimal decimal)) {
      return StoredValues.toBinary(stored).array();
    }
    BigInteger unscaled = decimal.unscaledValue();
    return switch (physical(type)) {
      case INT32 -> StoredValues.toBinary(unscaled.intValue()).array();
      case INT64 -> StoredValues.toBinary(unscaled.longValue()).array();
      default -> {
        byte[] shortest = unscaled.toByteArray();
        byte[] padded = new byte[fixedLength(type)];
        TwosComplement.resize(shortest, 0, shortest.length, padded, 0, padded.length);
        yield padded;
      }
    };
  }

  /** The reverse of {@link #plain}. Null if the bytes are no value of the type. */
  static @Nullable Object stored(Type type, byte[] plain) {
    if (type.kind() != Type.Kind.DECIMAL || fixedLength(type) > 0) {
      return StoredValues.fromBinary(type, Bytes.wrap(plain));
    }
    return StoredValues.fromBinary(Type.LONG, Bytes.wrap(plain)) instanceof Long unscaled
        ? BigDecimal.valueOf(unscaled, type.scale())
        : null;
  }

  /** Sets an element's type, with the older annotation too where there is one. */
  static SchemaElement describe(SchemaElement element, Type type) {
    if (!type.isNested() && type.kind() != Type.Kind.VARIANT) {
      element.setType(physical(type));
      if (fixedLength(type) > 0) {
        element.setType_length(fixedLength(type));
      }
    }
    return switch (type.kind()) {
      case STRING -> annotate(element, LogicalType.STRING(new StringType()), ConvertedType.UTF8);
      case DATE -> annotate(element, LogicalType.DATE(new DateType()), ConvertedType.DATE);
      case LIST -> annotate(element, LogicalType.LIST(new ListType()), ConvertedType.LIST);
      case MAP -> annotate(element, LogicalType.MAP(new MapType()), ConvertedType.MAP);
      case UUID -> element.setLogicalType(LogicalType.UUID(new UUIDType()));
      case VARIANT ->
          element.setLogicalType(
              LogicalType.VARIANT(new VariantType().setSpecification_version((byte) 1)));
      case GEOMETRY ->
          element.setLogicalType(LogicalType.GEOMETRY(new GeometryType().setCrs(crs(type))));
      case GEOGRAPHY -> element.setLogicalType(LogicalType.GEOGRAPHY(geography(type)));
      case DECIMAL ->
          annotate(
                  element,
                  LogicalType.DECIMAL(new DecimalType(type.scale(), type.precision())),
                  ConvertedType.DECIMAL)
              .setScale(type.scale())
              .setPrecision(type.precision());
      case TIME ->
          annotate(
              element, LogicalType.TIME(new TimeType(false, micros())), ConvertedType.TIME_MICROS);
      case TIMESTAMP, TIMESTAMPTZ ->
          annotate(
              element,
              timestamp(type.kind() == Type.Kind.TIMESTAMPTZ, micros()),
              ConvertedType.TIMESTAMP_MICROS);
      case TIMESTAMP_NS, TIMESTAMPTZ_NS ->
          element.setLogicalType(
              timestamp(
                  type.kind() == Type.Kind.TIMESTAMPTZ_NS, TimeUnit.NANOS(new NanoSeconds())));
      default -> element;
    };
  }

  /** Parquet leaves the default unset. */
  private static @Nullable String crs(Type type) {
    return Objects.equals(type.crs(), Type.GEOMETRY.crs()) ? null : type.crs();
  }

  private static GeographyType geography(Type type) {
    for (EdgeInterpolationAlgorithm edges : EdgeInterpolationAlgorithm.values()) {
      if (edges.name().equalsIgnoreCase(type.edgeAlgorithm())) {
        return new GeographyType().setCrs(crs(type)).setAlgorithm(edges);
      }
    }
    throw new UnsupportedFeatureException(
        "Parquet does not know the edge algorithm of " + type + ".");
  }

  private static SchemaElement annotate(
      SchemaElement element, LogicalType logical, ConvertedType converted) {
    return element.setLogicalType(logical).setConverted_type(converted);
  }

  private static LogicalType timestamp(boolean zoned, TimeUnit unit) {
    return LogicalType.TIMESTAMP(new TimestampType(zoned, unit));
  }

  private static TimeUnit micros() {
    return TimeUnit.MICROS(new MicroSeconds());
  }
}
