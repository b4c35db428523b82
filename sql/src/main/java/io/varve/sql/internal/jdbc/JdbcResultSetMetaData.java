package io.varve.sql.internal.jdbc;

import static java.util.Objects.requireNonNull;

import io.varve.schema.Field;
import io.varve.schema.Type;
import java.lang.reflect.Method;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@link ResultSetMetaData}. A result does not know from which table a column came. */
final class JdbcResultSetMetaData extends Facade<ResultSetMetaData> {
  private final List<Field> columns;

  JdbcResultSetMetaData(List<Field> columns) {
    super(ResultSetMetaData.class);
    this.columns = columns;
  }

  public int getColumnCount() {
    return columns.size();
  }

  @Override
  @Nullable Object other(Method method, @Nullable Object[] arguments) throws SQLException {
    int index = (Integer) requireNonNull(arguments[0]);
    Field column = columns.get(SqlErrors.position("column", index, columns.size()));
    Type type = column.type();
    return switch (method.getName()) {
      case "getColumnName", "getColumnLabel" -> column.name();
      case "getColumnType" -> JdbcTypes.code(type);
      case "getColumnTypeName" -> JdbcTypes.name(type);
      case "getColumnClassName" -> JdbcTypes.javaClass(type).getName();
      case "getColumnDisplaySize" -> JdbcTypes.displaySize(type);
      case "getPrecision" -> JdbcTypes.precision(type);
      case "getScale" -> JdbcTypes.scale(type);
      case "isSigned" -> JdbcTypes.isNumber(type);
      case "isCaseSensitive" -> type.equals(Type.STRING);
      case "isNullable" ->
          column.isRequired()
              ? ResultSetMetaData.columnNoNulls
              : ResultSetMetaData.columnNullableUnknown;
      case "getCatalogName", "getSchemaName", "getTableName" -> "";
      case "isSearchable", "isReadOnly" -> true;
      case "isAutoIncrement", "isCurrency", "isWritable", "isDefinitelyWritable" -> false;
      default -> super.other(method, arguments);
    };
  }
}
