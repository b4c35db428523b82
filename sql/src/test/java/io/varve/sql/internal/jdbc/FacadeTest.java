package io.varve.sql.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.Statement;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Stands in for the {@code @Override} that a facade's methods cannot have. */
class FacadeTest {
  @Test
  void everyPublicMethodIsOneOfItsInterface() throws NoSuchMethodException {
    Map<Class<?>, Class<?>> facades =
        Map.of(
            JdbcConnection.class, Connection.class,
            JdbcStatement.class, Statement.class,
            JdbcPreparedStatement.class, PreparedStatement.class,
            JdbcParameterMetaData.class, ParameterMetaData.class,
            JdbcResultSet.class, ResultSet.class,
            JdbcResultSetMetaData.class, ResultSetMetaData.class,
            JdbcMetaData.class, DatabaseMetaData.class,
            JdbcArray.class, Array.class);
    for (Map.Entry<Class<?>, Class<?>> facade : facades.entrySet()) {
      for (Method method : facade.getKey().getDeclaredMethods()) {
        if (method.getModifiers() == Modifier.PUBLIC && !method.getName().equals("toString")) {
          Method declared =
              facade.getValue().getMethod(method.getName(), method.getParameterTypes());
          assertThat(method.getReturnType())
              .as(method.toString())
              .isEqualTo(declared.getReturnType());
        }
      }
    }
  }
}
