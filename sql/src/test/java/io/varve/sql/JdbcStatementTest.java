package io.varve.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Catalog;
import io.varve.Table;
import io.varve.data.Row;
import io.varve.embedded.Varve;
import io.varve.history.At;
import io.varve.schema.Schema;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransactionRollbackException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Statements, batches and transactions, and how each fails. */
class JdbcStatementTest extends JdbcFixture {
  private static final String ENDLESS = "SELECT sum(range % 7) FROM range(100000000000000)";

  @Test
  void countsRowsInAndOutOfATransaction() throws SQLException {
    assertThat(update("CREATE TABLE s.counts (id int)")).isZero();
    for (boolean autoCommit : List.of(true, false)) {
      connection.setAutoCommit(autoCommit);
      assertThat(update("INSERT INTO s.counts VALUES (1), (2), (?)", 3)).isEqualTo(3);
      assertThat(update("INSERT OVERWRITE s.counts FROM range(4)")).isEqualTo(4);
      assertThat(update("UPDATE s.counts SET id = id + 10 WHERE id < ?", 2)).isEqualTo(2);
      assertThat(update("UPDATE s.counts SET id = 10 WHERE id >= 10")).isEqualTo(2);
      assertThat(update("UPDATE s.counts SET id = id")).isEqualTo(4);
      assertThat(update("DELETE FROM s.counts WHERE id = 99")).isZero();
      assertThat(update("DELETE FROM s.counts")).isEqualTo(4);
    }
  }

  @Test
  void refusesAWriteAsAQueryBeforeItRuns() throws SQLException {
    update("CREATE TABLE s.asked (id int)");
    Statement statement = connection.createStatement();
    fails("HY010", () -> statement.executeQuery("INSERT INTO s.asked VALUES (1)"));
    fails("HY010", () -> statement.executeUpdate("FROM s.asked"));
    fails("42601", () -> statement.execute("INSERT INTO s.asked VALUES (1); SELECT 1"));
    fails("0A000", () -> statement.execute("BEGIN"));
    fails("07001", () -> prepare("SELECT ?, ?", 1).execute());
    fails("07009", () -> prepare("SELECT ?", 1, 2));
    assertThat(stored("s.asked")).isEmpty();

    assertThat(statement.execute("SELECT 1;")).isTrue();
    ResultSet result = statement.getResultSet();
    assertThat(statement.getUpdateCount()).isEqualTo(-1);
    assertThat(statement.getMoreResults()).isFalse();
    assertThat(result.isClosed()).isTrue();
    assertThat(statement.enquoteLiteral("it's")).isEqualTo("'it''s'");
    statement.closeOnCompletion();
    statement.executeQuery("SELECT 1").close();
    assertThat(statement.isClosed()).isTrue();
  }

  @Test
  void streamsAResultThatCouldNotBeHeld() throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setMaxRows(10_000);
      ResultSet result = statement.executeQuery("FROM range(100000000000000)");
      assertThat(result.isBeforeFirst()).isTrue();
      fails("24000", () -> result.getLong(1));
      for (int i = 0; i < 10_000; i++) {
        assertThat(result.next()).isTrue();
        assertThat(result.getLong(1)).isEqualTo(i);
        assertThat(result.isLast()).isEqualTo(i == 9_999);
      }
      assertThat(result.next()).isFalse();
      assertThat(result.isAfterLast()).isTrue();
      assertThat(fails("0A000", result::previous).getMessage()).contains("ResultSet.previous()");
    }
  }

  @Test
  void aResultThatFailedDoesNotSeemToEnd() throws SQLException {
    ResultSet result =
        first("SELECT CASE WHEN range < 2000000 THEN 1 ELSE error('late') END FROM range(3000000)");
    assertThatThrownBy(() -> lines(result)).hasMessageContaining("late");
    fails("HY010", result::next);
  }

  @Test
  void commitsABatchOnceOrNotAtAll() throws SQLException {
    update("CREATE TABLE s.batch AS SELECT range::int AS id, 0 AS n FROM range(3)");
    PreparedStatement set = prepare("UPDATE s.batch SET n = ? WHERE id >= ?");
    add(set, 1, 0);
    add(set, "x", 1);
    BatchUpdateException failure = (BatchUpdateException) fails("22000", set::executeBatch);
    assertThat(failure.getUpdateCounts())
        .containsExactly(Statement.EXECUTE_FAILED, Statement.EXECUTE_FAILED);
    assertThat(stored("s.batch")).containsExactly("0 0", "1 0", "2 0");

    add(set, 1, 0);
    add(set, 2, 2);
    assertThat(set.executeBatch()).containsExactly(3, 1);
    assertThat(set.executeBatch()).isEmpty();
    assertThat(stored("s.batch")).containsExactly("0 1", "1 1", "2 2");
    assertThat(
            catalog.table("s.batch").audit().stream()
                .flatMap(entry -> entry.transactionId().stream()))
        .hasSize(2)
        .containsOnly(transactionOfHead("s.batch"));
  }

  private String transactionOfHead(String table) {
    return catalog
        .table(table)
        .scan()
        .snapshot()
        .orElseThrow()
        .summary()
        .get("varve.transaction-id");
  }

  @Test
  void aBatchOfInsertsIsOneSnapshotAndOneFile() throws SQLException {
    update("CREATE TABLE s.many (id long NOT NULL, code fixed(1), note string)");
    PreparedStatement plain = prepare("INSERT INTO s.many (code, id) VALUES (?, ?)");
    for (int i = 0; i < 5000; i++) {
      add(plain, new byte[1], i == 2500 ? "2500" : i);
    }
    assertThat(plain.executeBatch()).hasSize(5000).containsOnly(1);
    Table table = catalog.table("s.many");
    assertThat(table.audit()).hasSize(1);
    assertThat(table.inspect("files", At.current()).count()).isEqualTo(1);
    assertThat(table.scan().toList().stream().map(row -> row.get("id")))
        .containsExactlyElementsOf(LongStream.range(0, 5000).boxed().toList());

    connection.setAutoCommit(false);
    update("DELETE FROM s.many");
    PreparedStatement computed =
        prepare("INSERT INTO s.many VALUES ($1, NULL, upper($2)), (-$1, DEFAULT, 'b')");
    add(computed, 1, "x");
    add(computed, 2.25, "y");
    assertThat(computed.executeBatch()).containsExactly(2, 2);
    assertThat(computed.getWarnings().getMessage()).contains("rounded");
    for (int i = 0; i < 5000; i++) {
      add(plain, null, i == 4999 ? null : i);
    }
    fails("23502", plain::executeBatch);
    connection.commit();
    assertThat(stored("s.many")).containsExactly("-1 null b", "-2 null b", "1 null X", "2 null Y");
  }

  @Test
  void halfABatchCannotBeCommitted() throws SQLException {
    update("CREATE TABLE s.half (id int NOT NULL)");
    connection.setAutoCommit(false);
    Statement statement = connection.createStatement();
    statement.addBatch("INSERT INTO s.half VALUES (1)");
    statement.addBatch("INSERT INTO s.half VALUES (NULL)");
    fails("23502", statement::executeBatch);
    fails("25000", () -> update("INSERT INTO s.half VALUES (2)"));
    fails("25000", connection::commit);
    update("INSERT INTO s.half VALUES (3)");
    connection.commit();
    assertThat(stored("s.half")).containsExactly("3");
  }

  @Test
  void aTransactionSeesItselfAndCommitsWhole() throws SQLException {
    update("CREATE TABLE s.tx (id int)");
    fails("25000", connection::commit);
    connection.setAutoCommit(false);
    update("INSERT INTO s.tx VALUES (1)");
    ResultSet open = first("FROM s.tx");
    assertThat(stored("s.tx")).isEmpty();
    connection.rollback();
    assertThat(open.isClosed()).isTrue();
    update("INSERT INTO s.tx VALUES (2)");
    fails("22000", () -> update("INSERT INTO s.tx VALUES (3), ('x')"));
    connection.setAutoCommit(true);
    assertThat(stored("s.tx")).containsExactly("2");

    try (Connection abandoned = VarveDataSource.of(catalog).getConnection()) {
      abandoned.setAutoCommit(false);
      abandoned.createStatement().execute("DELETE FROM s.tx");
    }
    connection.setReadOnly(true);
    fails("25006", () -> update("DELETE FROM s.tx"));
    assertThat(stored("s.tx")).containsExactly("2");
  }

  @Test
  void readsRepeatablyAndFailsACommitThatWasOvertaken() throws SQLException {
    connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
    assertThat(connection.getTransactionIsolation())
        .isEqualTo(Connection.TRANSACTION_REPEATABLE_READ);
    fails("0A000", () -> connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE));
    update("CREATE TABLE s.race AS SELECT 1 AS n");
    connection.setAutoCommit(false);
    assertThat(first("FROM s.race").getInt(1)).isEqualTo(1);
    catalog.table("s.race").update("n = 1", Map.of("n", 5));
    assertThat(first("FROM s.race").getInt(1)).isEqualTo(1);
    update("UPDATE s.race SET n = n + 1");
    assertThat((Throwable) fails("40001", connection::commit))
        .isInstanceOf(SQLTransactionRollbackException.class);
    assertThat(stored("s.race")).containsExactly("5");
  }

  @Test
  void timesOutAQueryAndAWrite() throws SQLException {
    update("CREATE TABLE s.slow (n long)");
    Statement statement = connection.createStatement();
    statement.setQueryTimeout(1);
    for (String sql : List.of(ENDLESS, "INSERT INTO s.slow " + ENDLESS)) {
      assertThat((Throwable) fails("HYT00", () -> statement.execute(sql)))
          .isInstanceOf(SQLTimeoutException.class);
      assertThat(Thread.interrupted()).isFalse();
    }
    assertThat(stored("s.slow")).isEmpty();
    assertThat(update("INSERT INTO s.slow VALUES (1)")).isEqualTo(1);
  }

  @Test
  void cancelsOnlyItsOwnStatement() throws Exception {
    ResultSet other = first("FROM range(20000)");
    Statement statement = connection.createStatement();
    CompletableFuture<SQLException> stopped =
        CompletableFuture.supplyAsync(() -> fails("57014", () -> statement.execute(ENDLESS)));
    while (!stopped.isDone()) {
      statement.cancel();
      Thread.sleep(20);
    }
    stopped.join();
    assertThat(lines(other)).hasSize(19_999);
    ResultSet endless = statement.executeQuery("FROM range(100000000000000)");
    statement.cancel();
    fails("57014", () -> lines(endless));
    assertThat(lines(statement.executeQuery("SELECT 1 AS n"), "n")).containsExactly("1");
  }

  /** The cancellation comes after DuckDB's part, while files are rewritten. */
  @Test
  void cancelsAWriteThatHasNoQueryRunning() throws SQLException {
    AtomicReference<Statement> running = new AtomicReference<>();
    Executor cancelling =
        task -> {
          try {
            if (running.get() != null) {
              running.get().cancel();
            }
          } catch (SQLException e) {
            throw new AssertionError(e);
          }
          task.run();
        };
    try (Catalog own = Varve.builder().inMemory().executor(cancelling).open();
        Connection writer = VarveDataSource.of(own).getConnection()) {
      Table table = own.createTable("s.t", Schema.parse("id int"));
      for (int file = 0; file < 3; file++) {
        table.append(List.of(Row.of("id", 1), Row.of("id", 2)));
      }
      running.set(writer.createStatement());
      fails("57014", () -> running.get().execute("DELETE FROM s.t WHERE id = 1"));
      running.set(null);
      assertThat(Thread.interrupted()).isFalse();
      assertThat(table.scan().count()).isEqualTo(6);
    }
  }

  @Test
  void passesWarningsOn() throws SQLException {
    Statement statement = connection.createStatement();
    statement.execute(
        "CREATE TABLE s.warned (x double DEFAULT 'NaN') TBLPROPERTIES ('format-version' = 3)");
    assertThat(statement.getWarnings().getMessage()).startsWith("Iceberg Java");
    statement.execute("SELECT 1");
    assertThat((Throwable) statement.getWarnings()).isNull();
  }

  static void add(PreparedStatement statement, Object... parameters) throws SQLException {
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(i + 1, parameters[i]);
    }
    statement.addBatch();
  }
}
