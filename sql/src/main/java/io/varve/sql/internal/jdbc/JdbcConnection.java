package io.varve.sql.internal.jdbc;

import static java.util.Objects.requireNonNull;

import io.varve.sql.internal.session.Session;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLNonTransientException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.sql.Struct;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A {@link Connection}: one session, and the statements that are open on it. */
public final class JdbcConnection extends Facade<Connection> {
  /**
   * Each table is read at one snapshot, and a commit fails if what it read has changed. But each is
   * pinned when it is first used, so a transaction that only reads several is not serializable.
   */
  static final int ISOLATION = Connection.TRANSACTION_REPEATABLE_READ;

  final Session session;
  final Transactions transactions;
  private final @Nullable String url;
  private final Runnable release;
  private final Set<JdbcStatement> statements = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean closed = new AtomicBoolean();
  private @Nullable SQLWarning warnings;

  private JdbcConnection(Session session, @Nullable String url, Runnable release) {
    super(Connection.class, new ReentrantLock());
    this.session = session;
    this.url = url;
    this.release = release;
    this.transactions =
        new Transactions(session, () -> statements.forEach(JdbcStatement::closeResult));
  }

  /** Closing the connection closes the session, and then runs {@code release}. */
  public static Connection open(Session session, @Nullable String url, Runnable release) {
    return new JdbcConnection(session, url, release).self;
  }

  public Statement createStatement() {
    return track(new JdbcStatement(Statement.class, this));
  }

  public Statement createStatement(int type, int concurrency) throws SQLException {
    requireCursor(type, concurrency);
    return createStatement();
  }

  public Statement createStatement(int type, int concurrency, int holdability) throws SQLException {
    setHoldability(holdability);
    return createStatement(type, concurrency);
  }

  public PreparedStatement prepareStatement(String sql) throws SQLException {
    return (PreparedStatement) track(new JdbcPreparedStatement(this, Command.parse(sql)));
  }

  public PreparedStatement prepareStatement(String sql, int keys) throws SQLException {
    JdbcStatement.requireNoKeys(keys);
    return prepareStatement(sql);
  }

  public PreparedStatement prepareStatement(String sql, int type, int concurrency)
      throws SQLException {
    requireCursor(type, concurrency);
    return prepareStatement(sql);
  }

  public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    setHoldability(holdability);
    return prepareStatement(sql, type, concurrency);
  }

  public String nativeSQL(String sql) {
    return sql;
  }

  public DatabaseMetaData getMetaData() {
    return new JdbcMetaData(this, url).self;
  }

  public boolean getAutoCommit() {
    return transactions.isAutoCommit();
  }

  public void setAutoCommit(boolean value) throws SQLException {
    warnings = SqlErrors.warn(warnings, transactions.setAutoCommit(value));
  }

  public void commit() throws SQLException {
    warnings = SqlErrors.warn(warnings, transactions.end(true));
  }

  public void rollback() throws SQLException {
    transactions.end(false);
  }

  public boolean isReadOnly() {
    return transactions.isReadOnly();
  }

  public void setReadOnly(boolean value) {
    transactions.setReadOnly(value);
  }

  public int getTransactionIsolation() {
    return ISOLATION;
  }

  /** JDBC lets a stricter level stand in for the one that is asked for. */
  public void setTransactionIsolation(int level) throws SQLException {
    if (!meets(level)) {
      throw SqlErrors.unsupported(
          (level == Connection.TRANSACTION_SERIALIZABLE
                  ? "TRANSACTION_SERIALIZABLE"
                  : "isolation level " + level)
              + ". Use TRANSACTION_REPEATABLE_READ, under which a commit fails if rows that it read"
              + " have changed");
    }
  }

  static boolean meets(int level) {
    return level == Connection.TRANSACTION_READ_UNCOMMITTED
        || level == Connection.TRANSACTION_READ_COMMITTED
        || level == ISOLATION;
  }

  public int getHoldability() {
    return ResultSet.CLOSE_CURSORS_AT_COMMIT;
  }

  public void setHoldability(int holdability) throws SQLException {
    if (holdability != getHoldability()) {
      throw SqlErrors.unsupported("results that stay open after a commit");
    }
  }

  public String getCatalog() {
    return session.catalog().name();
  }

  public void setCatalog(@Nullable String name) throws SQLException {
    if (name != null && !name.equals(getCatalog())) {
      throw new SQLNonTransientException(
          "This connection reaches only the catalog " + getCatalog() + ", not " + name + ".",
          "3D000");
    }
  }

  public @Nullable String getSchema() {
    return session.namespace().orElse(null);
  }

  public void setSchema(@Nullable String namespace) {
    session.use(namespace);
  }

  public Array createArrayOf(String typeName, @Nullable Object[] elements) throws SQLException {
    return JdbcArray.of(typeName, elements);
  }

  public Struct createStruct(String typeName, @Nullable Object[] attributes) throws SQLException {
    return JdbcStruct.of(typeName, attributes);
  }

  public Map<String, Class<?>> getTypeMap() {
    return new HashMap<>();
  }

  public Properties getClientInfo() {
    return new Properties();
  }

  public @Nullable String getClientInfo(String name) {
    return null;
  }

  public void setClientInfo(String name, @Nullable String value) {
    warn("Varve keeps no client info, and ignores " + name + ".");
  }

  public void setClientInfo(Properties properties) {
    properties.stringPropertyNames().forEach(name -> setClientInfo(name, null));
  }

  public void beginRequest() {}

  public void endRequest() {}

  public @Nullable SQLWarning getWarnings() {
    return warnings;
  }

  public void clearWarnings() {
    warnings = null;
  }

  public boolean isValid(int seconds) throws SQLException {
    SqlErrors.requireNotNegative("timeout", seconds);
    return !isClosed();
  }

  public boolean isClosed() {
    return closed.get();
  }

  public void close() {
    if (closed.compareAndSet(false, true)) {
      end();
    }
  }

  public void abort(Executor executor) {
    requireNonNull(executor, "executor");
    if (closed.compareAndSet(false, true)) {
      statements.forEach(JdbcStatement::cancel);
      executor.execute(this::end);
    }
  }

  @Override
  void requireOpen() throws SQLException {
    if (isClosed()) {
      throw new SQLNonTransientConnectionException("The connection is closed.", "08003");
    }
  }

  void warn(String text) {
    warnings = SqlErrors.warn(warnings, text);
  }

  void forget(JdbcStatement statement) {
    statements.remove(statement);
  }

  private Statement track(JdbcStatement statement) {
    statements.add(statement);
    return statement.self;
  }

  private void end() {
    lock.lock();
    try (session) {
      statements.forEach(JdbcStatement::close);
    } finally {
      lock.unlock();
      release.run();
    }
  }

  private static void requireCursor(int type, int concurrency) throws SQLException {
    if (type != ResultSet.TYPE_FORWARD_ONLY || concurrency != ResultSet.CONCUR_READ_ONLY) {
      throw SqlErrors.unsupported("scrollable or updatable results");
    }
  }
}
