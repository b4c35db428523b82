package io.varve.sql;

import io.varve.error.VarveException;
import io.varve.sql.internal.jdbc.JdbcConnection;
import io.varve.sql.internal.jdbc.Release;
import io.varve.sql.internal.jdbc.SqlErrors;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLNonTransientConnectionException;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The JDBC driver, for URLs such as {@code jdbc:varve:/data/lake?schema=sales}. {@link
 * DriverManager} finds it by itself. Connections with the same warehouse and catalog properties
 * share one open catalog, which closes with the last of them.
 */
public final class VarveDriver implements Driver {
  private static final SharedCatalogs CATALOGS = new SharedCatalogs();

  static {
    try {
      DriverManager.registerDriver(new VarveDriver());
    } catch (SQLException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  /** For {@link java.util.ServiceLoader}, and pools that are given this class's name. */
  public VarveDriver() {}

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties properties)
      throws SQLException {
    if (!acceptsURL(url)) {
      return null;
    }
    try {
      ConnectionSettings settings = new ConnectionSettings(url, properties);
      SqlOptions options = settings.sessionOptions();
      SharedCatalogs.Lease lease = CATALOGS.acquire(settings.catalogKey(), settings::openCatalog);
      Connection connection =
          JdbcConnection.open(
              options.newSession(lease.catalog()), settings.address(), lease.release());
      try {
        settings.applyTo(connection);
        return connection;
      } catch (SQLException e) {
        connection.close();
        throw e;
      }
    } catch (VarveException | IllegalArgumentException e) {
      throw new SQLNonTransientConnectionException(e.getMessage(), "08001", e);
    }
  }

  @Override
  public boolean acceptsURL(@Nullable String url) throws SQLException {
    if (url == null) {
      throw SqlErrors.misuse("The URL is null.");
    }
    return url.startsWith(ConnectionSettings.PREFIX);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties properties) {
    return ConnectionSettings.describe(properties);
  }

  @Override
  public int getMajorVersion() {
    return Release.part(0);
  }

  @Override
  public int getMinorVersion() {
    return Release.part(1);
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw SqlErrors.unsupported("java.util.logging. It logs through SLF4J");
  }
}
