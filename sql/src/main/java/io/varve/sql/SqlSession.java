package io.varve.sql;

import io.varve.Catalog;
import io.varve.error.InvalidInputException;
import io.varve.schema.Converter;
import io.varve.sql.internal.duck.Engine;
import io.varve.sql.internal.session.Session;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Runs SQL on a catalog. A session belongs to one thread at a time; open one for each thread.
 *
 * <p>DuckDB starts at the first statement that has a query or an expression. Such statements need
 * the JVM flag {@code --add-opens=java.base/java.nio=ALL-UNNAMED}.
 */
public final class SqlSession implements AutoCloseable {
  private final Session session;
  private final List<Converter<?>> converters;
  private boolean closed;

  private SqlSession(List<Converter<?>> converters, Session session) {
    this.converters = converters;
    this.session = session;
  }

  /** A session that reaches nothing but the catalog's tables. */
  public static SqlSession open(Catalog catalog) {
    return open(catalog, SqlOptions.defaults());
  }

  /** A session with these options. */
  public static SqlSession open(Catalog catalog, SqlOptions options) {
    return new SqlSession(catalog.converters(), options.newSession(catalog));
  }

  /**
   * Runs one statement. For several, use {@link SqlScript#parse}.
   *
   * @param parameters the values of {@code ?}, or of {@code $1}, {@code $2} and so on: null,
   *     strings, numbers, booleans, {@code java.time} values, UUIDs, byte arrays, lists, maps, and
   *     rows for structs
   */
  public SqlResult execute(String statement, @Nullable Object... parameters) {
    List<SqlStatement> statements = SqlScript.parse(statement);
    if (statements.size() != 1) {
      throw new InvalidInputException(
          "execute runs one statement, but the text has "
              + statements.size()
              + ". Split a script with SqlScript.parse.");
    }
    return execute(statements.get(0), parameters);
  }

  /** Runs a parsed statement; see {@link #execute(String, Object...)}. */
  public SqlResult execute(SqlStatement statement, @Nullable Object... parameters) {
    if (closed) {
      throw new IllegalStateException("The session has been closed.");
    }
    return new SqlResult(
        statement.parsed().run(session, Arrays.asList(parameters.clone())), converters);
  }

  /** The namespace of bare table names, if {@code USE} has chosen one. */
  public Optional<String> namespace() {
    return session.namespace();
  }

  /** Takes on the namespace and the temporary views of another session, which may be closed. */
  public void adopt(SqlSession other) {
    session.adopt(other.session);
  }

  /** Whether there has been a {@code BEGIN} and no {@code COMMIT} or {@code ROLLBACK} since. */
  public boolean inTransaction() {
    return session.inTransaction();
  }

  /**
   * Makes running queries, open results and maintenance stop with a {@link
   * java.util.concurrent.CancellationException}. A write that is stopped commits nothing. May be
   * called from any thread, and has no effect on later statements.
   */
  public void cancel() {
    session.cancel();
  }

  /**
   * Rolls back an open transaction, closes open results and stops DuckDB. The catalog stays open.
   */
  @Override
  public void close() {
    closed = true;
    session.close();
  }

  Engine engine() {
    return session.engine();
  }

  boolean hasStartedDuckDb() {
    return session.engine().isStarted();
  }
}
