package io.varve.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.varve.Catalog;
import io.varve.embedded.Varve;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;

/** One catalog and connection for all of a class's tests, each of which makes its own tables. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class JdbcFixture {
  Catalog catalog;
  Connection connection;

  @BeforeAll
  void connect() throws SQLException {
    catalog = Varve.builder().inMemory().name("ice").open();
    connection = VarveDataSource.of(catalog).getConnection();
  }

  @AfterEach
  void reset() throws SQLException {
    if (!connection.getAutoCommit()) {
      connection.rollback();
      connection.setAutoCommit(true);
    }
    connection.setReadOnly(false);
    connection.setSchema(null);
  }

  @AfterAll
  void disconnect() throws SQLException {
    connection.close();
    catalog.close();
  }

  PreparedStatement prepare(String sql, Object... parameters) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(i + 1, parameters[i]);
    }
    return statement;
  }

  int update(String sql, Object... parameters) throws SQLException {
    try (PreparedStatement statement = prepare(sql, parameters)) {
      return statement.executeUpdate();
    }
  }

  /** A result that is on its first row. */
  ResultSet first(String sql, Object... parameters) throws SQLException {
    ResultSet result = prepare(sql, parameters).executeQuery();
    assertThat(result.next()).isTrue();
    return result;
  }

  /** Some columns of each row, with spaces between them. */
  static List<String> lines(ResultSet result, String... columns) throws SQLException {
    List<String> lines = new ArrayList<>();
    try (result) {
      while (result.next()) {
        List<String> values = new ArrayList<>();
        for (String column : columns) {
          values.add(result.getString(column));
        }
        lines.add(String.join(" ", values));
      }
    }
    return lines;
  }

  /** The committed rows as the Java API reads them, sorted as text. */
  List<String> stored(String table) {
    return SqlFixture.spell(catalog.table(table).scan().toList()).stream().sorted().toList();
  }

  static SQLException fails(String state, ThrowingCallable call) {
    SQLException failure = catchThrowableOfType(SQLException.class, call);
    assertThat((Throwable) failure).as("a failure in state " + state).isNotNull();
    assertThat(failure.getSQLState()).as(failure.toString()).isEqualTo(state);
    return failure;
  }
}
