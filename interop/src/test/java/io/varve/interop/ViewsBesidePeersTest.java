package io.varve.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Catalog;
import io.varve.embedded.Varve;
import io.varve.error.AlreadyExistsException;
import io.varve.error.NotFoundException;
import io.varve.fixtures.PostgresServer;
import io.varve.fixtures.RestServer;
import io.varve.interop.rest.OnRest;
import io.varve.schema.Schema;
import io.varve.sql.SqlSession;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.view.View;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Views that Varve and Iceberg Java take turns to define. */
class ViewsBesidePeersTest {
  private static final Namespace SHOP = Namespace.of("shop");
  private static final TableIdentifier OURS = TableIdentifier.of(SHOP, "ours");
  private static final TableIdentifier THEIRS = TableIdentifier.of(SHOP, "theirs");

  @TempDir Path dir;

  @Test
  void inSqlite() {
    inDatabase("jdbc:sqlite:" + dir.resolve("catalog.db"));
  }

  @Tag("interop")
  @Test
  void inPostgres() {
    inDatabase(PostgresServer.shared().newDatabase());
  }

  @Tag("interop")
  @Test
  void inApachesRestServer() throws IOException {
    try (Catalog varve = OnRest.open();
        RESTCatalog java = JavaPeer.rest(RestServer.shared().uri())) {
      begin(varve);
      takeTurns(varve, java);
    } finally {
      RestServer.shared().clear();
    }
  }

  @Tag("interop")
  @Test
  void pyIcebergGoesOnWithItsTables() {
    try (Catalog varve = Varve.open(dir)) {
      begin(varve);
      List<String> lines =
          PyPeer.run(
              dir,
              """
              print(('shop', 'items') in catalog.list_tables('shop'))
              append('shop.items', [{'id': 3}])
              show('shop.items')
              catalog.create_table('shop.more', catalog.load_table('shop.items').schema())
              """);
      assertThat(lines).containsExactly("True", "{\"id\":1} {\"id\":2} {\"id\":3}");
      assertThat(varve.tables()).containsExactly("shop.items", "shop.more");
    }
  }

  /** The database begins without the column that marks views. */
  private void inDatabase(String url) {
    try (JdbcCatalog earlier = java(url);
        Catalog varve = Varve.builder().warehouse(dir).jdbcUrl(url).name("lake").open()) {
      begin(varve);
      try (JdbcCatalog java = java(url)) {
        takeTurns(varve, java);
        assertThat(java.listTables(SHOP)).containsExactly(TableIdentifier.of(SHOP, "items"));
      }
      var items = earlier.loadTable(TableIdentifier.of(SHOP, "items"));
      earlier.createTable(TableIdentifier.of(SHOP, "more"), items.schema());
      assertThat(varve.tables()).containsExactly("shop.items", "shop.more");
    }
  }

  private JdbcCatalog java(String url) {
    JdbcCatalog java = new JdbcCatalog();
    java.setConf(new Configuration());
    java.initialize("lake", Map.of("uri", url, "warehouse", "file://" + dir));
    return java;
  }

  private static void begin(Catalog varve) {
    try (SqlSession sql = SqlSession.open(varve)) {
      sql.execute("CREATE TABLE shop.items AS FROM (VALUES (1), (2)) v(id)");
      sql.execute(
          "CREATE VIEW shop.ours (n COMMENT 'an ID') COMMENT 'All' AS SELECT \"id\" FROM items");
    }
  }

  private static void takeTurns(Catalog varve, ViewCatalog java) {
    View ours = java.loadView(OURS);
    assertThat(ours.sqlFor("spark").sql()).isEqualTo("SELECT `id` FROM items");
    assertThat(ours.schema().columns())
        .containsExactly(Types.NestedField.optional(1, "n", Types.IntegerType.get(), "an ID"));
    assertThat(ours.currentVersion().defaultNamespace()).isEqualTo(SHOP);
    assertThat(ours.properties()).containsEntry("comment", "All");
    java.buildView(THEIRS)
        .withSchema(ours.schema())
        .withDefaultNamespace(SHOP)
        .withQuery("spark", "SELECT max(n) FROM ours")
        .withProperty("owner", "ops")
        .create();

    try (SqlSession sql = SqlSession.open(varve)) {
      assertThat(sql.execute("SELECT n FROM shop.theirs").toList().get(0).get(0)).isEqualTo(2);
      // The same columns, then others, and then a definition that it has had.
      for (String query :
          List.of(
              "(n COMMENT 'an ID') AS SELECT 5",
              "AS SELECT 'x' s",
              "(n COMMENT 'an ID') AS SELECT 5")) {
        sql.execute("CREATE OR REPLACE VIEW shop.theirs " + query);
      }
      sql.execute("CREATE OR REPLACE VIEW shop.ours AS SELECT 1 n");
    }
    View theirs = java.loadView(THEIRS);
    assertThat(theirs.history()).map(entry -> entry.versionId()).containsExactly(1, 2, 3, 2);
    assertThat(theirs.schemas()).hasSize(2);
    assertThat(theirs.sqlFor("spark").sql()).isEqualTo("SELECT 5");
    assertThat(theirs.properties()).containsEntry("owner", "ops");
    assertThat(java.loadView(OURS).properties()).doesNotContainKey("comment");

    assertThat(varve.views()).containsExactly("shop.ours", "shop.theirs");
    assertThat(varve.tables()).containsExactly("shop.items");
    for (Runnable clash :
        List.<Runnable>of(
            () -> varve.createTable("shop.ours", Schema.parse("id int")),
            () -> varve.createView("shop.ours", varve.view("shop.theirs")),
            () -> varve.replaceView("shop.items", varve.view("shop.theirs")),
            () -> varve.renameView("shop.ours", "shop.items"))) {
      assertThatThrownBy(clash::run).isInstanceOf(AlreadyExistsException.class);
    }
    varve.renameView("shop.ours", "other.ours");
    assertThat(java.listViews(Namespace.of("other"))).hasSize(1);
    assertThatThrownBy(() -> varve.dropNamespace("other")).hasMessageContaining("views");
    varve.dropView("other.ours");
    assertThatThrownBy(() -> varve.dropView("shop.items")).isInstanceOf(NotFoundException.class);
    assertThat(varve.views()).containsExactly("shop.theirs");
  }
}
