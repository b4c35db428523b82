package io.varve.sql.internal.jdbc;

import static java.util.Objects.requireNonNull;

import io.varve.error.CommitUnknownException;
import io.varve.sql.internal.query.Rows;
import io.varve.sql.internal.session.Outcome;
import java.lang.reflect.Method;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@link Statement}: its settings, its batch and its one current result. */
class JdbcStatement extends Facade<Statement> {
  final List<Transactions.Entry> batch = new ArrayList<>();
  private final JdbcConnection connection;
  private volatile @Nullable Run run;
  private volatile boolean closed;
  private @Nullable JdbcResultSet result;
  private @Nullable SQLWarning warnings;
  private long count = -1;
  private long maxRows;
  private int timeoutSeconds;
  private int fetchSize;
  private boolean poolable;
  private boolean closeOnCompletion;

  JdbcStatement(Class<? extends Statement> api, JdbcConnection connection) {
    super(api, connection.lock);
    this.connection = connection;
    this.poolable = api == PreparedStatement.class;
  }

  public boolean execute(String sql) throws SQLException {
    return run(parse(sql), List.of());
  }

  public boolean execute(String sql, int keys) throws SQLException {
    requireNoKeys(keys);
    return execute(sql);
  }

  public ResultSet executeQuery(String sql) throws SQLException {
    return query(parse(sql), List.of());
  }

  public long executeLargeUpdate(String sql) throws SQLException {
    return update(parse(sql), List.of());
  }

  public long executeLargeUpdate(String sql, int keys) throws SQLException {
    requireNoKeys(keys);
    return executeLargeUpdate(sql);
  }

  public int executeUpdate(String sql) throws SQLException {
    return narrow(executeLargeUpdate(sql));
  }

  public int executeUpdate(String sql, int keys) throws SQLException {
    return narrow(executeLargeUpdate(sql, keys));
  }

  public void addBatch(String sql) throws SQLException {
    batch.add(new Transactions.Entry(parse(sql), List.of(List.of())));
  }

  public void clearBatch() {
    batch.clear();
  }

  public int[] executeBatch() throws SQLException {
    return Arrays.stream(executeLargeBatch()).mapToInt(JdbcStatement::narrow).toArray();
  }

  public long[] executeLargeBatch() throws SQLException {
    List<Transactions.Entry> entries = List.copyOf(batch);
    batch.clear();
    Run started = start(true);
    try {
      return started.perform(() -> connection.transactions.runBatch(entries, started, this::note));
    } catch (SQLException e) {
      throw batchFailure(e, entries);
    } catch (RuntimeException e) {
      throw batchFailure(SqlErrors.translate(e), entries);
    }
  }

  public @Nullable ResultSet getResultSet() {
    return result == null ? null : result.self;
  }

  public long getLargeUpdateCount() {
    return count;
  }

  public int getUpdateCount() {
    return narrow(count);
  }

  public boolean getMoreResults() {
    closeResult();
    count = -1;
    return false;
  }

  public boolean getMoreResults(int current) throws SQLException {
    if (current == Statement.KEEP_CURRENT_RESULT) {
      throw SqlErrors.unsupported("KEEP_CURRENT_RESULT");
    }
    return getMoreResults();
  }

  public void cancel() {
    Run current = run;
    if (current != null) {
      current.cancel();
    }
  }

  public int getQueryTimeout() {
    return timeoutSeconds;
  }

  public void setQueryTimeout(int seconds) throws SQLException {
    SqlErrors.requireNotNegative("timeout", seconds);
    timeoutSeconds = seconds;
  }

  public long getLargeMaxRows() {
    return maxRows;
  }

  public void setLargeMaxRows(long rows) throws SQLException {
    SqlErrors.requireNotNegative("most rows", rows);
    maxRows = rows;
  }

  public int getMaxRows() {
    return narrow(maxRows);
  }

  public void setMaxRows(int rows) throws SQLException {
    setLargeMaxRows(rows);
  }

  public int getFetchSize() {
    return fetchSize;
  }

  public void setFetchSize(int rows) throws SQLException {
    SqlErrors.requireNotNegative("fetch size", rows);
    fetchSize = rows;
  }

  public int getFetchDirection() {
    return ResultSet.FETCH_FORWARD;
  }

  public void setFetchDirection(int direction) throws SQLException {
    JdbcResultSet.requireForward(direction);
  }

  public int getMaxFieldSize() {
    return 0;
  }

  public void setMaxFieldSize(int bytes) throws SQLException {
    if (bytes != 0) {
      throw SqlErrors.unsupported("cutting values to a maximum field size");
    }
  }

  /** Braces are struct literals, so there are no escapes to turn on or off. */
  public void setEscapeProcessing(boolean enabled) {}

  public int getResultSetType() {
    return ResultSet.TYPE_FORWARD_ONLY;
  }

  public int getResultSetConcurrency() {
    return ResultSet.CONCUR_READ_ONLY;
  }

  public int getResultSetHoldability() {
    return connection.getHoldability();
  }

  public boolean isPoolable() {
    return poolable;
  }

  public void setPoolable(boolean value) {
    poolable = value;
  }

  public Connection getConnection() {
    return connection.self;
  }

  public @Nullable SQLWarning getWarnings() {
    return warnings;
  }

  public void clearWarnings() {
    warnings = null;
  }

  public void closeOnCompletion() {
    closeOnCompletion = true;
  }

  public boolean isCloseOnCompletion() {
    return closeOnCompletion;
  }

  public boolean isClosed() {
    return closed || connection.isClosed();
  }

  public void close() {
    closed = true;
    connection.forget(this);
    closeResult();
  }

  @Override
  void requireOpen() throws SQLException {
    connection.requireOpen();
    if (closed) {
      throw SqlErrors.misuse("The statement is closed.");
    }
  }

  @Override
  @Nullable Object other(Method method, @Nullable Object[] arguments) throws SQLException {
    return method.getName().startsWith("enquote") || method.getName().equals("isSimpleIdentifier")
        ? inherited(method, arguments)
        : super.other(method, arguments);
  }

  Command parse(String sql) throws SQLException {
    return Command.parse(sql);
  }

  final boolean run(Command command, List<@Nullable Object> parameters) throws SQLException {
    Run started = start(command.parsed().writes());
    Transactions.Done done =
        started.perform(() -> connection.transactions.run(command, parameters));
    warnings = SqlErrors.warn(null, done.outcome());
    Rows rows = done.outcome().rows();
    if (rows == null) {
      count = done.count();
      return false;
    }
    // What a write reports is in memory, and must not fail once the write has committed.
    result = JdbcResultSet.open(rows, this, command.parsed().writes() ? null : started, lock);
    return true;
  }

  final ResultSet query(Command command, List<@Nullable Object> parameters) throws SQLException {
    if (command.parsed().writes() || command.endsTransaction() || !run(command, parameters)) {
      throw SqlErrors.misuse("The statement is not a query. Use execute or executeUpdate.");
    }
    return requireNonNull(result).self;
  }

  final long update(Command command, List<@Nullable Object> parameters) throws SQLException {
    if (run(command, parameters)) {
      closeResult();
      if (!command.parsed().writes()) {
        throw SqlErrors.misuse("The statement is a query. Use execute or executeQuery.");
      }
      count = 0;
    }
    return count;
  }

  final void closeResult() {
    JdbcResultSet current = result;
    result = null;
    if (current != null) {
      current.release();
    }
  }

  /** The app has closed the result. */
  final void completed() {
    if (closeOnCompletion) {
      close();
    }
  }

  static void requireNoKeys(int keys) throws SQLException {
    if (keys != Statement.NO_GENERATED_KEYS) {
      throw SqlErrors.unsupported("generated keys");
    }
  }

  /** The write has happened, so a count too large for an int must not fail it. */
  static int narrow(long count) {
    return (int) Math.min(count, Integer.MAX_VALUE);
  }

  private Run start(boolean writes) {
    closeResult();
    count = -1;
    warnings = null;
    Duration timeout = timeoutSeconds == 0 ? null : Duration.ofSeconds(timeoutSeconds);
    Run started = new Run(connection.session.engine(), timeout, writes);
    run = started;
    return started;
  }

  private void note(Outcome outcome) {
    warnings = SqlErrors.warn(warnings, outcome);
    if (outcome.rows() != null) {
      outcome.rows().close();
    }
  }

  private static SQLException batchFailure(SQLException cause, List<Transactions.Entry> entries) {
    if (cause instanceof SQLTimeoutException
        || cause.getCause() instanceof CommitUnknownException) {
      return cause;
    }
    long[] counts = new long[entries.stream().mapToInt(entry -> entry.parameters().size()).sum()];
    Arrays.fill(counts, Statement.EXECUTE_FAILED);
    SQLException failure =
        new BatchUpdateException(cause.getMessage(), cause.getSQLState(), 0, counts, cause);
    failure.setNextException(cause);
    return failure;
  }
}
