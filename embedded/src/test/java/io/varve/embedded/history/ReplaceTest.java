package io.varve.embedded.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Catalog;
import io.varve.Table;
import io.varve.TableDefinition;
import io.varve.data.Row;
import io.varve.embedded.Varve;
import io.varve.error.CommitConflictException;
import io.varve.error.InvalidInputException;
import io.varve.history.At;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Giving a table another definition and other rows. */
class ReplaceTest {
  private final Catalog catalog = Varve.inMemory();

  @AfterEach
  void close() {
    catalog.close();
  }

  /** The IDs are those of the column and the fields in it; the old ones end at its last. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          c int                     | c int                      | 1
          c int                     | c long not null            | 1
          c long                    | c int                      | 2
          c int                     | C int                      | 2
          c decimal(9, 2)           | c decimal(12, 2)           | 1
          c decimal(9, 2)           | c decimal(12, 3)           | 2
          c date                    | c timestamp                | 2
          c list<int>               | c list<long>               | 1 2
          c list<int>               | c list<string>             | 3 4
          c map<int, int>           | c map<int, long>           | 1 2 3
          c map<int, int>           | c map<long, int>           | 4 5 6
          c struct<a int, b int>    | c struct<b long, a string> | 1 3 4
          c struct<a int>           | c struct<a string>         | 3 4
          c struct<element int>     | c list<int>                | 3 4
          """)
  void aFieldKeepsItsIdOnlyIfItsNameMatchesAndItsTypeIsEqualOrPromoted(
      String before, String after, String ids) {
    Table table = catalog.createTable("a.t", Schema.parse(before));
    table.replace(definition(after), Stream.empty());
    assertThat(table.schema()).hasToString(after);
    assertThat(table.schema().allFields())
        .extracting(field -> Integer.toString(field.id()))
        .containsExactly(ids.split(" ", -1));
    assertThat(table.snapshots()).hasSize(1);
  }

  @Test
  void aFailureChangesNothing() {
    Table table = filled();
    String before = table.metadataLocation();
    assertThatThrownBy(() -> table.replace(definition("n int"), Stream.of(Row.of("n", "x"))))
        .isInstanceOf(InvalidInputException.class);
    assertThatThrownBy(() -> table.replace(definition("n int").partitionBy("id"), Stream.empty()))
        .hasMessageContaining("Cannot replace table a.t");
    assertThatThrownBy(() -> table.replace(definition("n int").location("/else"), Stream.empty()))
        .hasMessageContaining("stays there");
    assertThat(table.metadataLocation()).isEqualTo(before);
  }

  @Test
  void aCommitMeanwhileIsAConflict() {
    Table table = filled();
    for (Runnable other :
        List.<Runnable>of(
            () -> table.append(List.of(Row.of("id", 2))),
            () -> table.evolve(update -> update.add("x", Type.INT)))) {
      assertThatThrownBy(
              () ->
                  table.transaction(
                      tx -> {
                        tx.replace(definition("n int"), Stream.empty());
                        other.run();
                      }))
          .isInstanceOf(CommitConflictException.class);
    }
    assertThat(table.scan().count()).isEqualTo(2);
  }

  @Test
  void rowsWrittenForTheOldColumnsAreNotCommittedToTheNew() {
    Table table = filled();
    assertThatThrownBy(
            () ->
                table.transaction(
                    tx -> {
                      tx.append(List.of(Row.of("id", 2)));
                      table.replace(definition("id string"), Stream.empty());
                    }))
        .isInstanceOf(CommitConflictException.class)
        .hasMessageContaining("replaced the table");
    assertThat(table.scan().count()).isZero();
  }

  @Test
  void otherBranchesMustStayReadable() {
    Table table = filled();
    table.createBranch("side", At.current());
    assertThatThrownBy(() -> table.replace(definition("n int not null"), Stream.empty()))
        .hasMessageContainingAll("branch 'side'", "column 'n' is required");
    assertThatThrownBy(() -> table.onBranch("side").replace(definition("n int"), Stream.empty()))
        .hasMessageContaining("share one schema");
    table.replace(definition("id long not null"), Stream.empty());
    assertThat(table.onBranch("side").scan().toList()).containsExactly(Row.of("id", 1L));
  }

  @Test
  void theFormatRisesFirstAndAnInitialDefaultStaysWithItsField() {
    Table table = filled();
    Field id = Field.optional("id", Type.INT).withDefault(9);
    table.replace(TableDefinition.of(Schema.of(id)).formatVersion(3), Stream.of(Map.of()));
    assertThat(table.schema().field("id").initialDefault()).isNull();
    assertThat(table.scan().toList()).containsExactly(Row.of("id", 9));
  }

  private Table filled() {
    Table table = catalog.createTable("a.t", Schema.parse("id int"));
    table.append(List.of(Row.of("id", 1)));
    return table;
  }

  private static TableDefinition definition(String columns) {
    return TableDefinition.of(Schema.parse(columns));
  }
}
