package io.varve.sql.internal.jdbc;

import io.varve.data.Row;
import io.varve.internal.value.JavaValues;
import io.varve.internal.value.TextValues;
import io.varve.schema.Field;
import io.varve.schema.Type;
import java.sql.DatabaseMetaData;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@code getColumns} and {@code getTypeInfo} say of types. */
final class TypeRows {
  /** Of those with one JDBC type, the closest to it comes first. */
  private static final List<Type> DECLARABLE =
      List.of(
          Type.BOOLEAN,
          Type.INT,
          Type.LONG,
          Type.FLOAT,
          Type.DOUBLE,
          Type.decimal(38, 38),
          Type.DATE,
          Type.TIME,
          Type.TIMESTAMP,
          Type.TIMESTAMP_NS,
          Type.TIMESTAMPTZ,
          Type.TIMESTAMPTZ_NS,
          Type.STRING,
          Type.BINARY,
          Type.GEOMETRY,
          Type.GEOGRAPHY,
          Type.fixed(Integer.MAX_VALUE),
          Type.UUID,
          Type.VARIANT);

  private TypeRows() {}

  static Row column(Field field, int position) {
    Type type = field.type();
    boolean bytes = type.equals(Type.STRING) || isBinary(type);
    return Row.of(
        "COLUMN_NAME",
        field.name(),
        "DATA_TYPE",
        JdbcTypes.code(type),
        "TYPE_NAME",
        JdbcTypes.name(type),
        "COLUMN_SIZE",
        JdbcTypes.precision(type) == 0 ? null : JdbcTypes.precision(type),
        "DECIMAL_DIGITS",
        JdbcTypes.isNumber(type) || JdbcTypes.scale(type) > 0 ? JdbcTypes.scale(type) : null,
        "NUM_PREC_RADIX",
        JdbcTypes.isNumber(type) ? 10 : null,
        "NULLABLE",
        field.isRequired() ? DatabaseMetaData.columnNoNulls : DatabaseMetaData.columnNullable,
        "REMARKS",
        field.comment(),
        "COLUMN_DEF",
        literal(type, field.writeDefault()),
        "CHAR_OCTET_LENGTH",
        bytes ? JdbcTypes.precision(type) : null,
        "ORDINAL_POSITION",
        position,
        "IS_NULLABLE",
        field.isRequired() ? "NO" : "YES",
        "IS_AUTOINCREMENT",
        "NO",
        "IS_GENERATEDCOLUMN",
        "NO");
  }

  static List<Row> all() {
    return DECLARABLE.stream()
        .sorted(Comparator.comparing(JdbcTypes::code))
        .map(TypeRows::info)
        .toList();
  }

  private static Row info(Type type) {
    boolean decimal = type.kind() == Type.Kind.DECIMAL;
    return Row.of(
        "TYPE_NAME",
        JdbcTypes.name(type),
        "DATA_TYPE",
        JdbcTypes.code(type),
        "PRECISION",
        JdbcTypes.precision(type),
        "LITERAL_PREFIX",
        prefix(type),
        "LITERAL_SUFFIX",
        prefix(type) == null ? null : "'",
        "CREATE_PARAMS",
        decimal ? "precision,scale" : type.kind() == Type.Kind.FIXED ? "length" : null,
        "NULLABLE",
        DatabaseMetaData.typeNullable,
        "CASE_SENSITIVE",
        type.equals(Type.STRING),
        "SEARCHABLE",
        type.equals(Type.STRING) ? DatabaseMetaData.typeSearchable : DatabaseMetaData.typePredBasic,
        "UNSIGNED_ATTRIBUTE",
        false,
        "FIXED_PREC_SCALE",
        decimal,
        "AUTO_INCREMENT",
        false,
        "MINIMUM_SCALE",
        decimal ? 0 : JdbcTypes.scale(type),
        "MAXIMUM_SCALE",
        JdbcTypes.scale(type),
        "NUM_PREC_RADIX",
        JdbcTypes.isNumber(type) ? 10 : null);
  }

  private static @Nullable String literal(Type type, @Nullable Object value) {
    if (value == null || type.isNested()) {
      return null;
    }
    String text = TextValues.format(type, JavaValues.toStored(type, value));
    return prefix(type) == null ? text : prefix(type) + text.replace("'", "''") + "'";
  }

  private static @Nullable String prefix(Type type) {
    return JdbcTypes.isNumber(type) || type.equals(Type.BOOLEAN)
        ? null
        : isBinary(type) ? "X'" : "'";
  }

  private static boolean isBinary(Type type) {
    return JdbcTypes.javaClass(type) == byte[].class;
  }
}
