package io.varve.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.schema.Schema;
import java.lang.reflect.Method;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What a tool sees when it browses. */
class JdbcMetaDataTest extends JdbcFixture {
  private DatabaseMetaData metadata;

  @BeforeAll
  void create() throws SQLException {
    catalog.createTable(
        "a.b.line_items",
        Schema.parse("z long not null, a int not null").withIdentifierFields("z", "a"));
    catalog.createTable("a.b.lineXitems", Schema.parse("id int"));
    catalog.createTable("a.\"x.y\"", Schema.parse("id int"));
    update(
        "CREATE TABLE shop.orders (id long NOT NULL COMMENT 'key', price decimal(9, 2), city string DEFAULT 'it''s') TBLPROPERTIES ('format-version' = '3')");
    metadata = connection.getMetaData();
  }

  @Test
  void listsWhatMatchesAPattern() throws SQLException {
    assertThat(lines(metadata.getCatalogs(), "TABLE_CAT")).containsExactly("ice");
    assertThat(lines(metadata.getSchemas(), "TABLE_SCHEM")).containsExactly("a", "a.b", "shop");
    assertThat(tables(null, "a%", null))
        .containsExactly("a x.y", "a.b lineXitems", "a.b line_items");
    assertThat(tables("ice", null, "line_items")).hasSize(2);
    assertThat(tables("ice", null, "%e\\_%s")).containsExactly("a.b line_items");
    assertThat(tables("ice", null, "line.items")).isEmpty();
    assertThat(tables("ice", "", "%")).isEmpty();
    assertThat(tables("other", null, null)).isEmpty();
    assertThat(update("DELETE FROM \"ice\".\"a.b\".\"line_items\"")).isZero();
  }

  private List<String> tables(String catalogName, String schemas, String names)
      throws SQLException {
    return lines(
        metadata.getTables(catalogName, schemas, names, new String[] {"TABLE"}),
        "TABLE_SCHEM",
        "TABLE_NAME");
  }

  @Test
  void describesColumnsAndKeys() throws SQLException {
    assertThat(
            lines(
                metadata.getColumns(null, "shop", "orders", "%"),
                "ORDINAL_POSITION",
                "COLUMN_NAME",
                "DATA_TYPE",
                "TYPE_NAME",
                "COLUMN_SIZE",
                "DECIMAL_DIGITS",
                "IS_NULLABLE",
                "REMARKS",
                "COLUMN_DEF"))
        .containsExactly(
            "1 id -5 long 19 0 NO key null",
            "2 price 3 decimal 9 2 YES null null",
            "3 city 12 string 2147483647 null YES null 'it''s'");
    assertThat(lines(metadata.getPrimaryKeys(null, "a.b", "line_items"), "COLUMN_NAME", "KEY_SEQ"))
        .containsExactly("a 2", "z 1");
    assertThat(lines(metadata.getTypeInfo(), "DATA_TYPE", "TYPE_NAME"))
        .startsWith("-5 long", "-3 binary")
        .contains("12 string", "2014 timestamptz");
  }

  /** The widths are those of {@link DatabaseMetaData}'s Javadoc. */
  @Test
  void answersEveryQuestion() throws Exception {
    Map<String, Integer> widths = new TreeMap<>();
    for (Method method : DatabaseMetaData.class.getDeclaredMethods()) {
      Object[] arguments =
          Arrays.stream(method.getParameterTypes())
              .map(
                  type ->
                      type == int.class
                          ? (Object) 0
                          : type == boolean.class ? (Object) false : null)
              .toArray();
      if (method.invoke(metadata, arguments) instanceof ResultSet result) {
        int width = result.getMetaData().getColumnCount();
        widths.put(method.getName().substring(3), width);
        while (result.next()) {
          for (int i = 1; i <= width; i++) {
            result.getObject(i);
          }
        }
      }
    }
    assertThat(widths.toString())
        .isEqualTo(
            "{Attributes=21, BestRowIdentifier=8, Catalogs=1, ClientInfoProperties=4, ColumnPrivileges=8,"
                + " Columns=24, CrossReference=14, ExportedKeys=14, FunctionColumns=17, Functions=6,"
                + " ImportedKeys=14, IndexInfo=13, PrimaryKeys=6, ProcedureColumns=20, Procedures=9,"
                + " PseudoColumns=12, Schemas=2, SuperTables=4, SuperTypes=6, TablePrivileges=7,"
                + " TableTypes=1, Tables=10, TypeInfo=18, UDTs=7, VersionColumns=8}");
    assertThat(metadata.supportsBatchUpdates()).isTrue();
    assertThat(metadata.supportsSavepoints()).isFalse();
  }
}
