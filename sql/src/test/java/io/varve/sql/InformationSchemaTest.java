package io.varve.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Catalog;
import io.varve.embedded.Varve;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class InformationSchemaTest extends SqlFixture {
  @BeforeEach
  void create() {
    run(
        """
        CREATE TABLE s.t (id BIGINT NOT NULL COMMENT 'key', price DECIMAL(9, 2) DEFAULT 1.5)
          TBLPROPERTIES ('comment' = 'Prices', 'format-version' = '3');
        CREATE TABLE s.x."a.b" (id INT);
        CREATE VIEW s.v AS SELECT id FROM t;
        """);
  }

  @Test
  void listsNamespacesTablesViewsAndColumns() {
    assertThat(query("FROM information_schema.schemata")).containsExactly("ice s", "ice s.x");
    assertThat(query("FROM ice.INFORMATION_SCHEMA.TABLES ORDER BY ALL"))
        .containsExactly(
            "ice s t BASE TABLE Prices", "ice s v VIEW null", "ice s.x a.b BASE TABLE null");
    assertThat(query("FROM information_schema.views"))
        .containsExactly("ice s v SELECT id FROM t varve");
    assertThat(query("FROM information_schema.columns WHERE table_schema = ? ORDER BY 3, 5", "s"))
        .containsExactly(
            "ice s t id 1 null NO long null null key",
            "ice s t price 2 1.50 YES decimal(9, 2) 9 2 null",
            "ice s v id 1 null YES long null null null");
    assertThat(
            query(
                "SELECT table_name, count(*) FROM information_schema.tables JOIN"
                    + " information_schema.columns USING (table_name) WHERE table_type = 'VIEW' GROUP BY 1"))
        .containsExactly("v 1");
    assertThatThrownBy(() -> run("FROM information_schema.triggers"))
        .hasMessageContaining("has schemata");
  }

  @Test
  void loadsOnlyTheTablesThatAQueryNeeds() throws IOException {
    Files.delete(Path.of(URI.create(catalog.table("s.t").metadataLocation())));
    try (Catalog fresh = Varve.open(warehouse);
        SqlSession sql = SqlSession.open(fresh)) {
      assertThat(
              sql.execute("SELECT t.table_name, table_type FROM information_schema.tables t")
                  .toList())
          .hasSize(3);
      for (String filter : new String[] {"table_name IN ('v', 'w')", "table_schema = 's.x'"}) {
        assertThat(sql.execute("FROM information_schema.columns WHERE " + filter).toList())
            .hasSize(1);
      }
      assertThatThrownBy(() -> sql.execute("FROM information_schema.columns").toList())
          .hasMessageContaining("s.t");
    }
  }
}
