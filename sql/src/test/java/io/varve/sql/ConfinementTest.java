package io.varve.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.data.Row;
import io.varve.error.InvalidInputException;
import io.varve.internal.storage.Locations;
import io.varve.internal.text.Identifiers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfinementTest extends SqlFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "two words",
        "it's \"so\"",
        "a.b",
        "x$y",
        "..",
        "../../up",
        "/root\\x",
        "select",
        "año ?;--",
        "t#1"
      })
  void anyNameWorksAndStaysInsideTheWarehouse(String name) throws IOException {
    String quoted = Identifiers.quote(name);
    // A dot in a namespace separates its levels.
    String table = Identifiers.quote(name.replace('.', '-')) + "." + quoted;
    run(
        """
        CREATE TABLE %1$s (%2$s STRING, n INT) PARTITIONED BY (%2$s);
        INSERT INTO %1$s (%2$s, n) VALUES ('../../../x', 1), ('y', 2);
        UPDATE %1$s SET %2$s = %2$s || '/..' WHERE %2$s <> 'y';
        DELETE FROM %1$s WHERE %2$s = 'y';
        ALTER TABLE %1$s DROP COLUMN n
        """
            .formatted(table, quoted));
    assertThat(session.execute("SELECT %s.%s FROM %s".formatted(quoted, quoted, table)).toList())
        .containsExactly(Row.of(name, "../../../x/.."));
    try (Stream<Path> files = Files.walk(directory)) {
      assertThat(files.filter(Files::isRegularFile)).allMatch(file -> file.startsWith(warehouse));
    }
    assertThat(Locations.path(catalog.table(catalog.tables().get(0)).location()).normalize())
        .startsWith(warehouse);
  }

  @Test
  void keywordsAndBackticksCanNameATable() {
    run("CREATE TABLE default.`order by` AS SELECT 1 AS `a b`");
    assertThat(query("SELECT `a b` FROM default.`order by`")).containsExactly("1");
  }

  @Test
  void filesAreOutOfReachUnlessAllowed() throws IOException {
    Path csv = Files.writeString(directory.resolve("prices.csv"), "n\n7\n");
    String elsewhere = "CREATE TABLE a.t (n INT) LOCATION '" + directory.resolve("elsewhere") + "'";
    for (String sql :
        List.of(
            "FROM read_csv('" + csv + "')",
            "FROM '" + csv + "'",
            "FROM read_text('" + csv + "')",
            "FROM glob('" + directory + "/*')",
            "CREATE TABLE a.t AS FROM read_blob('" + warehouse.resolve("catalog.db") + "')",
            elsewhere,
            "CREATE TABLE a.t (n INT) TBLPROPERTIES ('write.data.path' = '" + directory + "')")) {
      assertThatThrownBy(() -> query(sql))
          .as(sql)
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContaining(
              sql.startsWith("CREATE TABLE a.t (") ? "withLocations" : "withFileAccess");
    }
    try (SqlSession trusted =
        SqlSession.open(catalog, SqlOptions.defaults().withFileAccess(true))) {
      trusted.execute(elsewhere);
      trusted.execute("INSERT INTO a.t FROM read_csv(?)", csv.toString());
    }
    assertThat(stored("a.t")).containsExactly("7");
    assertThat(directory.resolve("elsewhere/metadata")).isDirectory();
  }

  @Test
  void duckDbsSettingsAreLockedAndExtensionsAreOff() {
    assertThat(
            query(
                "SELECT current_setting('lock_configuration'), current_setting('enable_external_access'),"
                    + " current_setting('autoinstall_known_extensions'),"
                    + " current_setting('autoload_known_extensions'), current_setting('TimeZone')"))
        .containsExactly("true false false false UTC");
    assertThatThrownBy(() -> query("SELECT excel_text(1, '0')"))
        .hasMessageContaining("Varve loads no extensions");
    for (String sql :
        List.of(
            "SET enable_external_access = true",
            "INSTALL x",
            "LOAD x",
            "PRAGMA version",
            "ATTACH ':memory:'",
            "FROM enable_logging()",
            "FROM main.\"ENABLE_PROFILING\" /* */ ()",
            "FROM query('SELECT 1')")) {
      assertThatThrownBy(() -> query(sql)).as(sql).hasMessageStartingWith("Syntax error");
    }
  }
}
