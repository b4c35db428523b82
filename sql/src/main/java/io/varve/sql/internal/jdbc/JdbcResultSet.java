package io.varve.sql.internal.jdbc;

import io.varve.data.Row;
import io.varve.internal.text.Words;
import io.varve.internal.vector.BatchSource;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.sql.internal.query.Rows;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.Calendar;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A {@link ResultSet} that goes forward only, and holds one batch of rows at a time. */
final class JdbcResultSet extends Facade<ResultSet> {
  /** Each takes a column's index or label, and then perhaps a calendar, a class or a type map. */
  private static final Set<String> GETTERS =
      Set.of(
          "getBoolean",
          "getByte",
          "getShort",
          "getInt",
          "getLong",
          "getFloat",
          "getDouble",
          "getBigDecimal",
          "getString",
          "getNString",
          "getBytes",
          "getDate",
          "getTime",
          "getTimestamp",
          "getArray",
          "getObject",
          "getBinaryStream",
          "getCharacterStream",
          "getNCharacterStream");

  private static final ClassValue<Class<?>> BOXES =
      new ClassValue<>() {
        @Override
        protected Class<?> computeValue(Class<?> type) {
          return MethodType.methodType(type).wrap().returnType();
        }
      };

  private final List<Field> columns;
  private final BatchSource source;
  private final @Nullable JdbcStatement statement;
  private final @Nullable Run run;
  private final long maxRows;
  private final Map<String, Integer> labels = new HashMap<>();
  private Iterator<Row> ahead = Collections.emptyIterator();
  private @Nullable Row row;
  private long number;
  private int fetchSize;
  private boolean exhausted;
  private boolean wasNull;
  private volatile boolean closed;

  private JdbcResultSet(
      Schema schema,
      BatchSource source,
      @Nullable JdbcStatement statement,
      @Nullable Run run,
      Lock lock) {
    super(ResultSet.class, lock);
    this.columns = schema.fields();
    this.source = source;
    this.statement = statement;
    this.run = run;
    this.maxRows =
        statement == null || statement.getLargeMaxRows() == 0
            ? Long.MAX_VALUE
            : statement.getLargeMaxRows();
    this.fetchSize = statement == null ? 0 : statement.getFetchSize();
  }

  /** Reads the first batch, so that a query which cannot start fails in {@code execute}. */
  static JdbcResultSet open(Rows rows, JdbcStatement statement, @Nullable Run run, Lock lock)
      throws SQLException {
    JdbcResultSet result = new JdbcResultSet(rows.schema(), rows, statement, run, lock);
    result.hasNext();
    return result;
  }

  /** Rows in memory, which no statement made. */
  static ResultSet of(Schema schema, List<Row> rows) {
    JdbcResultSet result = new JdbcResultSet(schema, () -> null, null, null, new ReentrantLock());
    result.ahead = rows.iterator();
    return result.self;
  }

  public boolean next() throws SQLException {
    row = null;
    if (!hasNext()) {
      return false;
    }
    row = ahead.next();
    number++;
    return true;
  }

  public boolean wasNull() {
    return wasNull;
  }

  /** An exact match wins over one in another case. */
  public int findColumn(String label) throws SQLException {
    Integer known = labels.get(label);
    if (known != null) {
      return known;
    }
    List<String> names = columns.stream().map(Field::name).toList();
    int index = names.indexOf(label);
    for (int i = 0; index < 0 && i < names.size(); i++) {
      index = names.get(i).equalsIgnoreCase(label) ? i : -1;
    }
    if (index < 0) {
      throw new SQLSyntaxErrorException(
          "The result has no column '" + label + "'. Its columns are: " + Words.list(names) + ".",
          "42703");
    }
    labels.put(label, index + 1);
    return index + 1;
  }

  public ResultSetMetaData getMetaData() {
    return new JdbcResultSetMetaData(columns).self;
  }

  public int getRow() {
    return row == null ? 0 : JdbcStatement.narrow(number);
  }

  public boolean isBeforeFirst() throws SQLException {
    return number == 0 && hasNext();
  }

  public boolean isFirst() {
    return row != null && number == 1;
  }

  public boolean isLast() throws SQLException {
    return row != null && !hasNext();
  }

  public boolean isAfterLast() {
    return row == null && number > 0;
  }

  public int getType() {
    return ResultSet.TYPE_FORWARD_ONLY;
  }

  public int getConcurrency() {
    return ResultSet.CONCUR_READ_ONLY;
  }

  public int getHoldability() {
    return ResultSet.CLOSE_CURSORS_AT_COMMIT;
  }

  public int getFetchDirection() {
    return ResultSet.FETCH_FORWARD;
  }

  public void setFetchDirection(int direction) throws SQLException {
    requireForward(direction);
  }

  public int getFetchSize() {
    return fetchSize;
  }

  public void setFetchSize(int rows) throws SQLException {
    SqlErrors.requireNotNegative("fetch size", rows);
    fetchSize = rows;
  }

  public @Nullable Statement getStatement() {
    return statement == null ? null : statement.self;
  }

  public @Nullable SQLWarning getWarnings() {
    return null;
  }

  public void clearWarnings() {}

  public boolean isClosed() {
    return closed;
  }

  public void close() {
    if (!closed) {
      release();
      if (statement != null) {
        statement.completed();
      }
    }
  }

  void release() {
    closed = true;
    row = null;
    ahead = Collections.emptyIterator();
    source.close();
  }

  @Override
  void requireOpen() throws SQLException {
    if (closed) {
      throw SqlErrors.misuse(
          "The result is closed. A failure, a commit or its statement's next run closes it too.");
    }
  }

  @Override
  @Nullable Object other(Method method, @Nullable Object[] arguments) throws SQLException {
    Object detail = arguments.length == 2 ? arguments[1] : null;
    if (!GETTERS.contains(method.getName())
        || detail instanceof Integer
        || (detail instanceof Map<?, ?> classes && !classes.isEmpty())) {
      return super.other(method, arguments);
    }
    Class<?> wanted = detail instanceof Class<?> given ? given : method.getReturnType();
    Class<?> boxed = wanted.isPrimitive() ? BOXES.get(wanted) : wanted;
    Object value =
        get(
            arguments[0] instanceof Integer index
                ? index
                : findColumn(String.valueOf(arguments[0])),
            boxed,
            detail instanceof Calendar calendar ? calendar : null);
    return value == null && method.getReturnType().isPrimitive()
        ? Conversions.convert(0, boxed, null)
        : value;
  }

  static void requireForward(int direction) throws SQLException {
    if (direction != ResultSet.FETCH_FORWARD) {
      throw SqlErrors.unsupported("fetching in any direction but forward");
    }
  }

  private @Nullable Object get(int index, Class<?> type, @Nullable Calendar calendar)
      throws SQLException {
    Field column = columns.get(SqlErrors.position("column", index, columns.size()));
    if (row == null) {
      throw new SQLNonTransientException("The result is not on a row. Call next().", "24000");
    }
    Object value = row.get(index - 1);
    wasNull = value == null;
    try {
      return Conversions.read(column.type(), value, type, calendar);
    } catch (SQLDataException e) {
      throw new SQLDataException(
          "Column '" + column.name() + "': " + e.getMessage(), e.getSQLState(), e.getCause());
    }
  }

  /** A failure closes the result, which so cannot seem to have ended well. */
  private boolean hasNext() throws SQLException {
    if (number == maxRows) {
      source.close();
      return false;
    }
    while (!ahead.hasNext() && !exhausted) {
      try {
        VectorBatch batch =
            run == null
                ? source.next()
                : run.perform(() -> Optional.ofNullable(source.next())).orElse(null);
        exhausted = batch == null;
        ahead = batch == null ? ahead : batch.rows().iterator();
      } catch (RuntimeException e) {
        release();
        throw e;
      }
    }
    return ahead.hasNext();
  }
}
