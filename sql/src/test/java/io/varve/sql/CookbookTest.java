package io.varve.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.fixtures.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class CookbookTest extends SqlFixture {
  @Test
  void eachRecipeGivesTheTableShownUnderIt() throws IOException {
    session = SqlSession.open(catalog, SqlOptions.defaults().withLocations(true));
    String page =
        Files.readString(Checkout.root().resolve("docs/cookbook.md"))
            .replace("'warehouse/", "'" + warehouse + "/");
    List<String> blocks = List.of(page.split("```sql", -1));
    for (String block : blocks.subList(1, blocks.size())) {
      String script = block.substring(0, block.indexOf("```"));
      List<String> given = new ArrayList<>();
      for (SqlStatement statement : SqlScript.parse(script)) {
        SqlResult result = session.execute(statement);
        if (result.hasRows()) {
          given.add(line(result.schema().names()));
          result.toList().forEach(row -> given.add(line(row.values())));
        }
      }
      assertThat(given)
          .as(script)
          .isEqualTo(
              block
                  .lines()
                  .filter(line -> line.startsWith("| ") && !line.startsWith("| ---"))
                  .toList());
    }
    assertThat(blocks).hasSizeGreaterThan(12);
  }

  private static String line(List<?> cells) {
    return cells.stream().map(String::valueOf).collect(Collectors.joining(" | ", "| ", " |"));
  }
}
