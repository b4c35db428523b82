package io.varve.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.varve.Catalog;
import io.varve.data.Row;
import io.varve.embedded.Varve;
import io.varve.error.CommitUnknownException;
import io.varve.error.TimedOutException;
import io.varve.sql.internal.jdbc.SqlErrors;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.dao.QueryTimeoutException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import org.springframework.jdbc.core.namedparam.SqlParameterSourceUtils;
import org.springframework.jdbc.core.simple.SimpleJdbcInsert;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Jdbi, and Spring's templates, over HikariCP and a URL. */
class JdbcFrameworksTest {
  private static final LocalDateTime PLACED = LocalDateTime.of(2026, 10, 20, 22, 31, 8);

  private static HikariDataSource pool;
  private static JdbcTemplate spring;
  private static TransactionTemplate transaction;
  private static Catalog beside;

  public record Order(long id, String city, BigDecimal amount, LocalDateTime placed, UUID ref) {}

  @BeforeAll
  static void open(@TempDir Path warehouse) {
    beside = Varve.open(warehouse);
    beside.createNamespace("shop");
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl("jdbc:varve:" + warehouse);
    config.setSchema("shop");
    config.setMaximumPoolSize(2);
    config.addDataSourceProperty("threads", 1);
    pool = new HikariDataSource(config);
    spring = new JdbcTemplate(pool);
    transaction = new TransactionTemplate(new JdbcTransactionManager(pool));
  }

  @AfterAll
  static void close() {
    pool.close();
    beside.close();
  }

  private static List<Order> create(String table, int orders) {
    spring.execute(
        "CREATE TABLE "
            + table
            + " (id long NOT NULL, city string, amount decimal(9, 2), placed timestamp, ref uuid)");
    return IntStream.range(0, orders)
        .mapToObj(
            i ->
                new Order(
                    i,
                    i % 2 == 0 ? "Lima" : null,
                    BigDecimal.valueOf(i, 2),
                    PLACED.plusDays(i),
                    new UUID(i, i)))
        .toList();
  }

  @Test
  void jdbiBindsBatchesMapsAndRollsBack() {
    List<Order> orders = create("by_jdbi", 5);
    Jdbi jdbi = Jdbi.create(pool).registerRowMapper(ConstructorMapper.factory(Order.class));
    jdbi.useTransaction(
        handle -> {
          PreparedBatch batch =
              handle.prepareBatch(
                  "INSERT INTO by_jdbi VALUES (:id, :city, :amount, :placed, :ref)");
          orders.forEach(order -> batch.bindMethods(order).add());
          assertThat(batch.execute()).containsExactly(1, 1, 1, 1, 1);
        });
    assertThatThrownBy(
            () ->
                jdbi.useTransaction(
                    handle -> {
                      assertThat(handle.execute("DELETE FROM by_jdbi WHERE id < ?", 3))
                          .isEqualTo(3);
                      throw new IllegalStateException("changed my mind");
                    }))
        .hasMessage("changed my mind");

    assertThat(beside.table("shop.by_jdbi").scan().toList(Order.class))
        .containsExactlyInAnyOrderElementsOf(orders);
    jdbi.useHandle(
        handle ->
            assertThat(
                    handle
                        .createQuery(
                            "FROM by_jdbi WHERE id IN (<ids>) AND city IN :cities AND placed > :since ORDER BY id")
                        .bindList("ids", 0, 2, 3, 4)
                        .bindArray("cities", String.class, "Lima", "Cali")
                        .bind("since", PLACED)
                        .mapTo(Order.class)
                        .list())
                .containsExactly(orders.get(2), orders.get(4)));
  }

  @Test
  void springBindsBatchesMapsAndRollsBack() {
    List<Order> orders = create("by_spring", 5);
    NamedParameterJdbcTemplate named = new NamedParameterJdbcTemplate(spring);
    transaction.executeWithoutResult(
        status ->
            assertThat(
                    named.batchUpdate(
                        "INSERT INTO by_spring VALUES (:id, :city, :amount, :placed, :ref)",
                        SqlParameterSourceUtils.createBatch(orders)))
                .containsExactly(1, 1, 1, 1, 1));
    transaction.executeWithoutResult(
        status -> {
          assertThat(
                  spring.batchUpdate(
                      "DELETE FROM by_spring WHERE id <= ?",
                      List.of(new Object[] {0}, new Object[] {2})))
              .containsExactly(1, 2);
          assertThat(spring.queryForObject("SELECT count(*) FROM by_spring", Integer.class))
              .isEqualTo(2);
          status.setRollbackOnly();
        });

    assertThat(beside.table("shop.by_spring").scan().toList(Order.class))
        .containsExactlyInAnyOrderElementsOf(orders);
    assertThat(
            named.query(
                "FROM by_spring WHERE id IN (:ids) ORDER BY id",
                Map.of("ids", List.of(1, 4)),
                new DataClassRowMapper<>(Order.class)))
        .containsExactly(orders.get(1), orders.get(4));
    new SimpleJdbcInsert(spring)
        .withSchemaName("shop")
        .withTableName("by_spring")
        .execute(Map.of("id", 9, "city", "Cali"));
    assertThat(spring.queryForMap("FROM by_spring WHERE id = ?", 9))
        .containsEntry("city", "Cali")
        .containsEntry("amount", null);
  }

  @Test
  void aBatchOfMergesUpsertsInOneTransaction() {
    spring.execute("CREATE TABLE stock (id long, n int, PRIMARY KEY (id))");
    String upsert =
        """
        MERGE INTO stock t USING (VALUES (?, ?)) s(id, n) ON t.id = s.id
        WHEN MATCHED THEN UPDATE SET n = t.n + s.n WHEN NOT MATCHED THEN INSERT *""";
    assertThat(
            spring.batchUpdate(
                upsert, List.of(new Object[] {1, 5}, new Object[] {1, 2}, new Object[] {1, 0})))
        .containsExactly(1, 1, 1);
    assertThat(beside.table("shop.stock").scan().toList())
        .containsExactly(Row.of("id", 1L, "n", 7));
  }

  @Test
  void springTellsFailuresApart() {
    create("failing", 0);
    spring.update("INSERT INTO failing (id) VALUES (1)");
    for (String wrong :
        List.of("SELEC 1", "FROM nowhere", "SELECT nothing FROM failing", "SELECT upper(1, 2)")) {
      assertThatThrownBy(() -> spring.execute(wrong))
          .as(wrong)
          .isInstanceOf(BadSqlGrammarException.class);
    }
    for (Object id : Arrays.asList(null, "x", 1e30)) {
      String insert = "INSERT INTO failing (id) VALUES (?)";
      assertThatThrownBy(() -> spring.update(insert, id))
          .isInstanceOf(DataIntegrityViolationException.class);
      assertThatThrownBy(
              () -> spring.batchUpdate(insert, List.of(new Object[] {2}, new Object[] {id})))
          .isInstanceOf(DataIntegrityViolationException.class);
    }
    assertThatThrownBy(
            () ->
                transaction.executeWithoutResult(
                    status -> {
                      spring.update("UPDATE failing SET city = 'Lima'");
                      beside.table("shop.failing").delete("id = 1");
                    }))
        .isInstanceOf(ConcurrencyFailureException.class);
    assertThat(spring.queryForList("FROM failing")).isEmpty();

    assertThat(translated(new TimedOutException("slow"))).isInstanceOf(QueryTimeoutException.class);
    // A kind of NonTransientDataAccessException, which no retry policy repeats.
    assertThat(translated(new CommitUnknownException("lost")))
        .isInstanceOf(DataAccessResourceFailureException.class);
  }

  private static Throwable translated(RuntimeException failure) {
    return spring.getExceptionTranslator().translate("task", null, SqlErrors.translate(failure));
  }
}
