package io.varve.sql;

import static java.util.Objects.requireNonNull;

import io.varve.Catalog;
import io.varve.sql.internal.jdbc.JdbcConnection;
import io.varve.sql.internal.jdbc.SqlErrors;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * JDBC connections to a catalog that the app has opened, and goes on owning. Thread-safe. Each
 * connection is a session that starts its own DuckDB, so put a pool in front.
 */
public final class VarveDataSource implements DataSource {
  private final Catalog catalog;
  private final SqlOptions options;
  private volatile @Nullable PrintWriter logWriter;
  private volatile int loginTimeout;

  private VarveDataSource(Catalog catalog, SqlOptions options) {
    this.catalog = requireNonNull(catalog, "catalog");
    this.options = requireNonNull(options, "options");
  }

  /** Connections that reach nothing but the catalog's tables. */
  public static VarveDataSource of(Catalog catalog) {
    return of(catalog, SqlOptions.defaults());
  }

  /** Connections with these options. */
  public static VarveDataSource of(Catalog catalog, SqlOptions options) {
    return new VarveDataSource(catalog, options);
  }

  @Override
  public Connection getConnection() {
    return JdbcConnection.open(options.newSession(catalog), null, () -> {});
  }

  /** Varve has no users, so both are ignored. */
  @Override
  public Connection getConnection(@Nullable String user, @Nullable String password) {
    return getConnection();
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return logWriter;
  }

  /** Nothing is written to it: Varve logs through SLF4J. */
  @Override
  public void setLogWriter(@Nullable PrintWriter writer) {
    logWriter = writer;
  }

  @Override
  public int getLoginTimeout() {
    return loginTimeout;
  }

  /** Connecting never waits, so this has no effect. */
  @Override
  public void setLoginTimeout(int seconds) {
    loginTimeout = seconds;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw SqlErrors.unsupported("java.util.logging. It logs through SLF4J");
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    if (!isWrapperFor(type)) {
      throw SqlErrors.misuse("This DataSource is no " + type.getName() + ".");
    }
    return type.cast(this);
  }
}
