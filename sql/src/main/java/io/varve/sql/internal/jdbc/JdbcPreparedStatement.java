package io.varve.sql.internal.jdbc;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.sql.SQLType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A {@link PreparedStatement}: text that is parsed once, and its parameters. */
final class JdbcPreparedStatement extends JdbcStatement {
  private static final Object UNSET = new Object();

  /** Each takes an index, a value, and then perhaps a calendar or a length. */
  private static final Set<String> SETTERS =
      Set.of(
          "setBoolean",
          "setByte",
          "setShort",
          "setInt",
          "setLong",
          "setFloat",
          "setDouble",
          "setBigDecimal",
          "setString",
          "setNString",
          "setBytes",
          "setDate",
          "setTime",
          "setTimestamp",
          "setArray",
          "setBinaryStream",
          "setCharacterStream",
          "setNCharacterStream",
          "setBlob",
          "setClob",
          "setNClob");

  private final Command command;
  private final @Nullable Object[] values;

  JdbcPreparedStatement(JdbcConnection connection, Command command) {
    super(PreparedStatement.class, connection);
    this.command = command;
    this.values = new Object[command.parsed().parameterCount()];
    Arrays.fill(values, UNSET);
  }

  public boolean execute() throws SQLException {
    return run(command, parameters());
  }

  public ResultSet executeQuery() throws SQLException {
    return query(command, parameters());
  }

  public long executeLargeUpdate() throws SQLException {
    return update(command, parameters());
  }

  public int executeUpdate() throws SQLException {
    return narrow(executeLargeUpdate());
  }

  public void addBatch() throws SQLException {
    List<@Nullable Object> parameters = parameters();
    if (batch.isEmpty()) {
      batch.add(new Transactions.Entry(command, new ArrayList<>()));
    }
    batch.get(0).parameters().add(parameters);
  }

  public void clearParameters() {
    Arrays.fill(values, UNSET);
  }

  public void setNull(int index, int sqlType) throws SQLException {
    set(index, null);
  }

  public void setNull(int index, int sqlType, @Nullable String typeName) throws SQLException {
    set(index, null);
  }

  public void setObject(int index, @Nullable Object value) throws SQLException {
    set(index, Parameters.of(value, null));
  }

  public void setObject(int index, @Nullable Object value, int sqlType) throws SQLException {
    set(index, Parameters.as(value, sqlType));
  }

  public void setObject(int index, @Nullable Object value, SQLType sqlType) throws SQLException {
    setObject(index, value, sqlType.getVendorTypeNumber());
  }

  public void setObject(int index, @Nullable Object value, int sqlType, int scaleOrLength)
      throws SQLException {
    set(index, Parameters.as(value, sqlType, scaleOrLength));
  }

  public void setObject(int index, @Nullable Object value, SQLType sqlType, int scaleOrLength)
      throws SQLException {
    setObject(index, value, sqlType.getVendorTypeNumber(), scaleOrLength);
  }

  /** The columns depend on the parameters' types, so they are known only once it has run. */
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    ResultSet result = getResultSet();
    return result == null || result.isClosed() ? null : result.getMetaData();
  }

  public ParameterMetaData getParameterMetaData() {
    return new JdbcParameterMetaData(values.length).self;
  }

  @Override
  @Nullable Object other(Method method, @Nullable Object[] arguments) throws SQLException {
    if (!SETTERS.contains(method.getName())) {
      return super.other(method, arguments);
    }
    Object detail = arguments.length > 2 ? arguments[2] : null;
    set(
        (Integer) requireNonNull(arguments[0]),
        detail instanceof Number length
            ? Parameters.read(arguments[1], length.longValue())
            : Parameters.of(arguments[1], (Calendar) detail));
    return null;
  }

  @Override
  Command parse(String sql) throws SQLException {
    throw SqlErrors.misuse("A prepared statement takes no other SQL. Use a Statement.");
  }

  private void set(int index, @Nullable Object value) throws SQLException {
    values[SqlErrors.position("parameter", index, values.length)] = value;
  }

  private List<@Nullable Object> parameters() throws SQLException {
    List<@Nullable Object> parameters = Arrays.asList(values.clone());
    int unset = parameters.indexOf(UNSET);
    if (unset >= 0) {
      throw new SQLNonTransientException("Parameter " + (unset + 1) + " has no value.", "07001");
    }
    return parameters;
  }
}
