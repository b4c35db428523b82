package io.varve.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Finding the driver, and what its URL and properties do. */
class JdbcDriverTest {
  @TempDir Path directory;

  private String url(String properties) {
    return "jdbc:varve:" + directory.resolve("my lake") + properties;
  }

  @Test
  void takesPropertiesFromTheUrlAndBeside() throws Exception {
    Path csv = Files.writeString(directory.resolve("a.csv"), "n\n7\n");
    String read = "CREATE TABLE s.t AS FROM read_csv('" + csv + "')";
    Properties properties = new Properties();
    properties.put("name", "ice");
    properties.put("fileAccess", true);
    try (Connection confined = DriverManager.getConnection(url("?file-access=false"), properties);
        Connection free =
            DriverManager.getConnection(url("?memoryLimit=64MB&token=secret"), properties)) {
      assertThatThrownBy(() -> confined.createStatement().execute(read))
          .hasMessageContaining("may not reach files");
      assertThat(free.createStatement().executeUpdate(read)).isEqualTo(1);
      assertThat(free.getCatalog()).isEqualTo("ice");
      assertThat(free.getMetaData().getURL()).isEqualTo(url(""));
    }
    try (Connection reader = DriverManager.getConnection(url("?readOnly=true&schema=s"))) {
      reader.setAutoCommit(false);
      assertThat(JdbcFixture.lines(reader.createStatement().executeQuery("FROM t"), "n"))
          .containsExactly("7");
      reader.commit();
      reader.setReadOnly(false);
      JdbcFixture.fails("25006", () -> reader.createStatement().execute("DELETE FROM t"));
    }
  }

  @Test
  void namesTheBadProperty() throws SQLException {
    for (String key : List.of("readOnly", "threads", "memoryLimit", "timeout")) {
      assertThat(
              JdbcFixture.fails(
                      "08001", () -> DriverManager.getConnection(url("?" + key + "=lots")))
                  .getMessage())
          .contains(key);
    }
    JdbcFixture.fails("08001", () -> DriverManager.getConnection("jdbc:varve:"));
    assertThat(directory).isEmptyDirectory();
    assertThat(new VarveDriver().connect("jdbc:sqlite::memory:", null)).isNull();
  }

  /** Two catalogs on a database in memory would each have their own. */
  @Test
  void connectionsShareACatalogUntilTheLastCloses() throws SQLException {
    String url = url("?catalog=jdbc:sqlite::memory:");
    Connection one = DriverManager.getConnection(url);
    try (Connection two = DriverManager.getConnection(url + "&threads=1")) {
      one.createStatement().execute("CREATE SCHEMA s");
      one.close();
      one.close();
      JdbcFixture.fails("08003", one::createStatement);
      JdbcFixture.fails("08003", () -> one.setClientInfo("ApplicationName", "shop"));
      assertThat(JdbcFixture.lines(two.getMetaData().getSchemas(), "TABLE_SCHEM"))
          .containsExactly("s");
    }
    try (Connection later = DriverManager.getConnection(url)) {
      assertThat(later.getMetaData().getSchemas().next()).isFalse();
    }
  }

  @Test
  void theFlagInTheErrorMakesQueriesWorkOnTheClassPath() throws Exception {
    String classPath = System.getProperty("java.class.path");
    assertWorksWithTheFlagThatItNames(List.of("-cp", classPath + File.pathSeparator + directory));
  }

  @Test
  void theFlagInTheErrorMakesQueriesWorkOnTheModulePath() throws Exception {
    String modulePath =
        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(
                entry ->
                    !entry.matches(
                        ".*(test-classes|test-fixtures|hadoop|springframework|parquet-(column|common|encoding|jackson)).*"))
            .collect(Collectors.joining(File.pathSeparator));
    assertWorksWithTheFlagThatItNames(
        List.of("--module-path", modulePath, "-cp", directory.toString()));
  }

  private void assertWorksWithTheFlagThatItNames(List<String> path) throws Exception {
    Path app =
        Files.writeString(
            directory.resolve("App.java"),
            """
            public class App {
              public static void main(String[] args) throws Exception {
                try (var connection = java.sql.DriverManager.getConnection(args[0])) {
                  connection.createStatement().execute("CREATE TABLE s.t AS SELECT 42");
                  var result = connection.createStatement().executeQuery("SELECT sum(#1) FROM s.t");
                  System.out.println(result.next() + " " + result.getInt(1));
                }
              }
            }
            """);
    assertThat(
            ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(System.out, System.out, "-proc:none", app.toString()))
        .isZero();
    String refused = run(path, List.of());
    Matcher flag = Pattern.compile("--add-opens=[\\w./=,-]*\\w").matcher(refused);
    assertThat(flag.find()).as(refused).isTrue();
    assertThat(refused).contains("SQLFeatureNotSupportedException");
    assertThat(run(path, List.of(flag.group()))).contains("true 42");
  }

  private String run(List<String> path, List<String> flags) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1"));
    command.addAll(path);
    command.addAll(flags);
    command.addAll(List.of("App", url("")));
    return new String(
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .start()
            .getInputStream()
            .readAllBytes(),
        UTF_8);
  }
}
