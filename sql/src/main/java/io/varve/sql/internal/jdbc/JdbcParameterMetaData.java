package io.varve.sql.internal.jdbc;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.sql.Types;
import org.jspecify.annotations.Nullable;

/** A {@link ParameterMetaData}. A parameter has no type until it is given a value. */
final class JdbcParameterMetaData extends Facade<ParameterMetaData> {
  private final int count;

  JdbcParameterMetaData(int count) {
    super(ParameterMetaData.class);
    this.count = count;
  }

  public int getParameterCount() {
    return count;
  }

  @Override
  @Nullable Object other(Method method, @Nullable Object[] arguments) throws SQLException {
    SqlErrors.position("parameter", (Integer) requireNonNull(arguments[0]), count);
    return switch (method.getName()) {
      case "getParameterType" -> Types.OTHER;
      case "getParameterTypeName" -> "unknown";
      case "getParameterClassName" -> Object.class.getName();
      case "getParameterMode" -> ParameterMetaData.parameterModeIn;
      case "isNullable" -> ParameterMetaData.parameterNullableUnknown;
      case "getPrecision", "getScale" -> 0;
      case "isSigned" -> false;
      default -> super.other(method, arguments);
    };
  }
}
