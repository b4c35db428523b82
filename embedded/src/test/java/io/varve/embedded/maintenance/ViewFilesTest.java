package io.varve.embedded.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.varve.Catalog;
import io.varve.TableDefinition;
import io.varve.embedded.Varve;
import io.varve.error.AlreadyExistsException;
import io.varve.schema.Schema;
import io.varve.schema.View;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What replacing, clean-up, copying and relocation do to a view's files. */
class ViewFilesTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Schema SCHEMA = Schema.parse("n int");

  @TempDir Path dir;

  private static View view(int n) {
    return View.of(SCHEMA, "varve", "SELECT " + n);
  }

  private static String query(Catalog catalog) {
    return catalog.view("s.v").sql().get("varve");
  }

  private static List<Path> files(Path root) throws IOException {
    try (Stream<Path> all = Files.walk(root)) {
      return all.filter(file -> file.toString().endsWith(".json"))
          .sorted(Comparator.comparing(Path::getFileName))
          .toList();
    }
  }

  private static JsonNode latest(Path root) throws IOException {
    List<Path> files = files(root);
    return JSON.readTree(files.get(files.size() - 1).toFile());
  }

  @Test
  void replacingKeepsVersionsAndWhatVarveDoesNotKnow() throws IOException {
    try (Catalog catalog = Varve.open(dir)) {
      catalog.createView(
          "s.v",
          view(1).withProperty("comment", "one").withProperty("version.history.num-entries", "3"));
      ObjectNode edited = ((ObjectNode) latest(dir)).put("future", 1.25);
      ((ObjectNode) edited.at("/versions/0")).put("storage-table", "x");
      ((ObjectNode) edited.at("/versions/0"))
          .withArray("representations")
          .addObject()
          .put("type", "substrait");
      JSON.writeValue(files(dir).get(0).toFile(), edited);

      catalog.replaceView("s.v", view(2));
      JsonNode second = latest(dir);
      assertThat(second.at("/future").asDouble()).isEqualTo(1.25);
      assertThat(second.at("/versions/0")).isEqualTo(edited.at("/versions/0"));
      assertThat(second.at("/view-uuid")).isEqualTo(edited.at("/view-uuid"));
      assertThat(second.at("/schemas")).hasSize(1);
      assertThat(catalog.view("s.v").properties()).containsOnlyKeys("version.history.num-entries");

      Stream.of(3, 4, 3).forEach(n -> catalog.replaceView("s.v", view(n)));
      assertThat(latest(dir).at("/versions").findValuesAsText("version-id"))
          .containsExactly("2", "3", "4");
      assertThat(latest(dir).at("/version-log").findValuesAsText("version-id"))
          .containsExactly("2", "3", "4", "3");
      assertThatThrownBy(() -> catalog.replaceView("s.v", View.of(SCHEMA, "trino", "SELECT 1")))
          .hasMessageContaining("has a query for varve");
      assertThat(query(catalog)).isEqualTo("SELECT 3");
    }
  }

  @Test
  void replacementsAtOnceAllLand() throws IOException {
    try (Catalog catalog = Varve.open(dir)) {
      IntStream.range(0, 8).parallel().forEach(n -> catalog.replaceView("s.v", view(n)));
    }
    assertThat(files(dir)).hasSize(8);
    assertThat(latest(dir).at("/versions")).hasSize(8);
  }

  @Test
  void cleanUpAndPurgeSpareAViewInsideATablesDirectory() throws IOException {
    try (Catalog catalog = Varve.open(dir)) {
      catalog.createTable("o.t", TableDefinition.of(SCHEMA).location(dir.resolve("s").toString()));
      catalog.createView("s.v", view(1));
      catalog.replaceView("s.v", view(2));
      catalog.table("o.t").maintenance().force().vacuum(Duration.ZERO);
      catalog.maintenance().purgeTable("o.t");
      assertThat(query(catalog)).isEqualTo("SELECT 2");
      assertThat(files(dir)).hasSize(2);
    }
  }

  @Test
  void aCopyTakesViewsAndOverwritesNoneOfItsOwn() throws IOException {
    try (Catalog source = Varve.open(dir.resolve("a"));
        Catalog copy = Varve.open(dir.resolve("b"))) {
      source.createView("s.v", view(1));
      assertThat(source.maintenance().dryRun().copyTo(copy.maintenance()).summary())
          .contains("1 view: s.v");
      assertThat(copy.views()).isEmpty();
      source.maintenance().copyTo(copy.maintenance());
      assertThat(source.maintenance().copyTo(copy.maintenance()).summary()).doesNotContain("view");
      source.replaceView("s.v", view(2));
      source.maintenance().copyTo(copy.maintenance());
      assertThat(query(copy)).isEqualTo("SELECT 2");
      assertThat(latest(dir.resolve("b")).at("/location").asText()).contains("/b/s/v-");

      copy.replaceView("s.v", view(3));
      assertThatThrownBy(() -> source.maintenance().copyTo(copy.maintenance()))
          .isInstanceOf(AlreadyExistsException.class);
      assertThat(query(copy)).isEqualTo("SELECT 3");
    }
  }

  @Test
  void aViewFollowsItsWarehouseAndNeverWritesToTheOriginal() throws IOException {
    Path old = dir.resolve("old");
    try (Catalog catalog = Varve.open(old)) {
      catalog.createView("s.v", view(1));
    }
    Path twin = dir.resolve("twin");
    try (Stream<Path> all = Files.walk(old)) {
      for (Path file : all.toList()) {
        Files.copy(file, twin.resolve(old.relativize(file)));
      }
    }
    try (Catalog catalog = Varve.open(twin)) {
      catalog.replaceView("s.v", view(2));
    }
    assertThat(latest(twin).at("/location").asText()).contains("/twin/s/v-");
    assertThat(files(old)).hasSize(1);

    Path moved = Files.move(old, dir.resolve("moved"));
    try (Catalog catalog = Varve.open(moved)) {
      assertThat(query(catalog)).isEqualTo("SELECT 1");
      assertThat(catalog.maintenance().relocate().summary()).contains("Relocated 1 view: s.v");
      assertThat(catalog.maintenance().relocate().summary()).doesNotContain("view");
    }
    assertThat(latest(moved).at("/location").asText()).contains("/moved/s/v-");
  }
}
