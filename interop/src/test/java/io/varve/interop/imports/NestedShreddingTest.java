package io.varve.interop.imports;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Catalog;
import io.varve.Table;
import io.varve.TableDefinition;
import io.varve.data.Row;
import io.varve.data.Variant;
import io.varve.embedded.Varve;
import io.varve.schema.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Shredded variants inside structs, lists and maps, laid out by hand and written by Parquet. */
class NestedShreddingTest {
  private static final String TYPED =
      """
      optional group typed_value {
        required group tags { optional binary value;
          optional group typed_value (LIST) { repeated group list {
            required group element { optional binary value; optional binary typed_value (STRING); }
          } }
        }
        required group n { optional binary value; optional int64 typed_value; }
      }
      """;
  private static final String PLAIN = "required binary metadata; optional binary value;";
  private static final String FILE =
      """
      message m {
        required int32 id;
        optional group s { required group must { %1$s } optional group may { %1$s } }
        optional group l (LIST) { repeated group list { optional group element { %1$s } } }
        optional group m (MAP) { repeated group key_value {
          required binary key (STRING); optional group value { %1$s }
        } }
      }
      """;
  private static final String COLUMNS =
      "id int, s struct<must variant not null, may variant>, l list<variant>, m map<string, variant>";
  private static final int INT8 = 3 << 2;

  @TempDir Path directory;
  private final Random random = new Random(17);

  @ParameterizedTest
  @ValueSource(strings = {PLAIN + TYPED, TYPED + PLAIN})
  void everyValueIsPutTogetherInItsPlace(String variant) throws IOException {
    MessageType type = MessageTypeParser.parseMessageType(FILE.formatted(variant));
    Path file = directory.resolve("nested.parquet");
    List<Row> rows = new ArrayList<>();
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(file))
            .withType(type)
            .withPageRowCountLimit(700)
            .build()) {
      for (int id = 0; id < 9_000; id++) {
        Group group = new SimpleGroup(type);
        rows.add(row(group, id));
        writer.write(group);
      }
    }

    try (Catalog catalog = Varve.open(directory.resolve("warehouse"))) {
      Table table =
          catalog.createTable("a.t", TableDefinition.of(Schema.parse(COLUMNS)).formatVersion(3));
      table.importParquetInPlace(List.of(file.toString()));

      assertThat(table.scan().toList()).isEqualTo(rows);
      assertThat(table.scan().where("id >= 8500").toList()).isEqualTo(rows.subList(8500, 9000));
      assertThat(table.scan().where("s.may IS NULL").count())
          .isEqualTo(
              rows.stream()
                  .map(row -> row.get("s", Row.class))
                  .filter(struct -> struct == null || struct.get("may") == null)
                  .count());
    }
  }

  private Row row(Group group, int id) {
    group.add("id", id);
    Row struct = null;
    if (mostly()) {
      Group parts = group.addGroup("s");
      struct = Row.of("must", variant(parts.addGroup("must")), "may", perhaps(parts, "may"));
    }
    List<Variant> list = mostly() ? new ArrayList<>() : null;
    if (list != null) {
      Group elements = group.addGroup("l");
      while (random.nextBoolean()) {
        list.add(perhaps(elements.addGroup("list"), "element"));
      }
    }
    Map<String, Variant> map = mostly() ? new HashMap<>() : null;
    if (map != null) {
      Group entries = group.addGroup("m");
      while (random.nextBoolean()) {
        String key = "k" + map.size();
        map.put(key, perhaps(entries.addGroup("key_value").append("key", key), "value"));
      }
    }
    return Row.of("id", id, "s", struct, "l", list, "m", map);
  }

  private Variant perhaps(Group parent, String name) {
    return mostly() ? variant(parent.addGroup(name)) : null;
  }

  private Variant variant(Group group) {
    char other = (char) ('a' + random.nextInt(3));
    group.add("metadata", bytes(1, 1, 0, 1, other));
    if (!mostly()) {
      return Variant.of(unshredded(group));
    }
    Map<String, Object> members = new HashMap<>();
    if (random.nextBoolean()) {
      // An object of one member, which has the metadata's only key.
      group.add("value", bytes(2, 1, 0, 0, 2, INT8, 5));
      members.put(String.valueOf(other), 5);
    }
    Group typed = group.addGroup("typed_value");
    Group n = typed.addGroup("n");
    if (random.nextBoolean()) {
      long number = random.nextLong();
      n.add("typed_value", number);
      members.put("n", number);
    } else if (mostly()) {
      members.put("n", unshredded(n));
    }
    Group tags = typed.addGroup("tags");
    if (mostly()) {
      members.put("tags", tags(tags.addGroup("typed_value")));
    }
    return Variant.of(members);
  }

  private List<Object> tags(Group list) {
    List<Object> tags = new ArrayList<>();
    while (random.nextBoolean()) {
      Group element = list.addGroup("list").addGroup("element");
      if (mostly()) {
        String tag = "t" + random.nextInt(50);
        element.add("typed_value", tag);
        tags.add(tag);
      } else {
        tags.add(unshredded(element));
      }
    }
    return tags;
  }

  private Integer unshredded(Group pair) {
    Integer value = mostly() ? Integer.valueOf(random.nextInt(100)) : null;
    pair.add("value", value == null ? bytes(0) : bytes(INT8, value));
    return value;
  }

  private boolean mostly() {
    return random.nextInt(4) > 0;
  }

  private static Binary bytes(int... values) {
    byte[] bytes = new byte[values.length];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) values[i];
    }
    return Binary.fromConstantByteArray(bytes);
  }
}
