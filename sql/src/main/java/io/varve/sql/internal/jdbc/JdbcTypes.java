package io.varve.sql.internal.jdbc;

import io.varve.data.Row;
import io.varve.internal.text.Cursor;
import io.varve.internal.value.JavaValues;
import io.varve.schema.Type;
import io.varve.sql.internal.syntax.TypeParser;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.UUID;

/** How Iceberg's types appear in JDBC. */
final class JdbcTypes {
  private JdbcTypes() {}

  /** One of {@link Types}. */
  static int code(Type type) {
    return switch (type.kind()) {
      case BOOLEAN -> Types.BOOLEAN;
      case INT -> Types.INTEGER;
      case LONG -> Types.BIGINT;
      case FLOAT -> Types.REAL;
      case DOUBLE -> Types.DOUBLE;
      case DECIMAL -> Types.DECIMAL;
      case DATE -> Types.DATE;
      case TIME -> Types.TIME;
      case TIMESTAMP, TIMESTAMP_NS -> Types.TIMESTAMP;
      case TIMESTAMPTZ, TIMESTAMPTZ_NS -> Types.TIMESTAMP_WITH_TIMEZONE;
      case STRING -> Types.VARCHAR;
      case FIXED -> Types.BINARY;
      case BINARY, GEOMETRY, GEOGRAPHY -> Types.VARBINARY;
      case STRUCT -> Types.STRUCT;
      case LIST -> Types.ARRAY;
      case MAP -> Types.JAVA_OBJECT;
      case UNKNOWN -> Types.NULL;
      case UUID, VARIANT, UNSUPPORTED -> Types.OTHER;
    };
  }

  /** As CREATE TABLE spells it, but for a size, which JDBC gives apart. */
  static String name(Type type) {
    return switch (type.kind()) {
      case DECIMAL -> "decimal";
      case FIXED -> "fixed";
      default -> type.toString();
    };
  }

  /** What {@code getObject} gives. A time is no {@link Time}, which would lose its microseconds. */
  static Class<?> javaClass(Type type) {
    return switch (type.kind()) {
      case DATE -> Date.class;
      case TIMESTAMP, TIMESTAMP_NS -> Timestamp.class;
      case TIMESTAMPTZ, TIMESTAMPTZ_NS -> OffsetDateTime.class;
      case STRUCT -> Struct.class;
      case LIST -> Array.class;
      case UNKNOWN, UNSUPPORTED -> Object.class;
      default -> JavaValues.javaClass(type);
    };
  }

  /** Digits of a number, characters of a time or text, or bytes; 0 if there is no such size. */
  static int precision(Type type) {
    return switch (type.kind()) {
      case BOOLEAN -> 1;
      case INT, DATE -> 10;
      case LONG -> 19;
      case FLOAT -> 9;
      case DOUBLE -> 17;
      case DECIMAL -> type.precision();
      case TIME -> 15;
      case TIMESTAMP, TIMESTAMP_NS -> 20 + scale(type);
      case TIMESTAMPTZ, TIMESTAMPTZ_NS -> 26 + scale(type);
      case UUID -> 36;
      case FIXED -> type.length();
      case STRING, BINARY, GEOMETRY, GEOGRAPHY -> Integer.MAX_VALUE;
      case STRUCT, LIST, MAP, VARIANT, UNKNOWN, UNSUPPORTED -> 0;
    };
  }

  static int scale(Type type) {
    return switch (type.kind()) {
      case DECIMAL -> type.scale();
      case TIME, TIMESTAMP, TIMESTAMPTZ -> 6;
      case TIMESTAMP_NS, TIMESTAMPTZ_NS -> 9;
      default -> 0;
    };
  }

  /** The most characters that {@code getString} gives. */
  static int displaySize(Type type) {
    return switch (type.kind()) {
      case BOOLEAN -> 5;
      case INT, LONG -> precision(type) + 1;
      case DECIMAL -> precision(type) + 3;
      case FLOAT, DOUBLE -> precision(type) + 7;
      case FIXED -> (int) Math.min(Integer.MAX_VALUE, 2L * type.length());
      default -> precision(type) == 0 ? Integer.MAX_VALUE : precision(type);
    };
  }

  static boolean isNumber(Type type) {
    return Number.class.isAssignableFrom(JavaValues.javaClass(type));
  }

  /** The class of a parameter that is set as one of {@link Types}; {@code Object} for any. */
  static Class<?> parameterClass(int code) throws SQLException {
    return switch (code) {
      case Types.BIT, Types.BOOLEAN -> Boolean.class;
      case Types.TINYINT -> Byte.class;
      case Types.SMALLINT -> Short.class;
      case Types.INTEGER -> Integer.class;
      case Types.BIGINT -> Long.class;
      case Types.REAL -> Float.class;
      case Types.FLOAT, Types.DOUBLE -> Double.class;
      case Types.NUMERIC, Types.DECIMAL -> BigDecimal.class;
      case Types.CHAR,
          Types.VARCHAR,
          Types.LONGVARCHAR,
          Types.CLOB,
          Types.NCHAR,
          Types.NVARCHAR,
          Types.LONGNVARCHAR,
          Types.NCLOB ->
          String.class;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> byte[].class;
      case Types.DATE -> LocalDate.class;
      case Types.TIME -> LocalTime.class;
      case Types.ARRAY -> List.class;
      case Types.STRUCT -> Row.class;
      case Types.OTHER, Types.JAVA_OBJECT, Types.NULL -> Object.class;
      default -> throw SqlErrors.unsupported("parameters of JDBC type " + JDBCType.valueOf(code));
    };
  }

  /** A type as SQL spells it. */
  static Type parse(String name) {
    Cursor cursor = Cursor.over("type", name);
    Type type = TypeParser.column(cursor);
    cursor.expectEnd();
    return type;
  }
}
