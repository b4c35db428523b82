package io.varve.sql.internal.jdbc;

import io.varve.data.Row;
import io.varve.error.UnsupportedFeatureException;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import java.sql.ResultSet;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The columns that JDBC prescribes for each of {@link DatabaseMetaData}'s listings. */
final class Layouts {
  private static final String TABLE = "TABLE_CAT TABLE_SCHEM TABLE_NAME ";
  private static final String TYPE = "TYPE_CAT TYPE_SCHEM TYPE_NAME ";
  private static final String GRANT = "GRANTOR GRANTEE PRIVILEGE IS_GRANTABLE";
  private static final String PARAMETER =
      "COLUMN_NAME COLUMN_TYPE# DATA_TYPE# TYPE_NAME PRECISION# LENGTH# SCALE# RADIX# NULLABLE# REMARKS ";
  private static final String POSITION = "CHAR_OCTET_LENGTH# ORDINAL_POSITION# IS_NULLABLE ";
  private static final String UNUSED = "SQL_DATA_TYPE# SQL_DATETIME_SUB# ";
  private static final String SCOPE = "SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE SOURCE_DATA_TYPE# ";

  private Layouts() {}

  /** The result of a method, given its rows. What a row leaves out is null. */
  static ResultSet result(String method, List<Row> rows) {
    Schema schema =
        Schema.of(Arrays.stream(columns(method).split(" ")).map(Layouts::field).toList());
    return JdbcResultSet.of(schema, rows.stream().map(row -> fill(schema, row)).toList());
  }

  private static Row fill(Schema schema, Row row) {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    schema.names().forEach(name -> values.put(name, null));
    values.putAll(row.toMap());
    return Row.from(values);
  }

  private static Field field(String column) {
    Type type =
        switch (column.charAt(column.length() - 1)) {
          case '#' -> Type.INT;
          case '+' -> Type.LONG;
          case '?' -> Type.BOOLEAN;
          default -> Type.STRING;
        };
    return Field.optional(column.replaceAll("\\W", ""), type);
  }

  /** A column is text unless it is marked: # for an int, + for a long and ? for a boolean. */
  private static String columns(String method) {
    return switch (method) {
      case "getCatalogs" -> "TABLE_CAT";
      case "getSchemas" -> "TABLE_SCHEM TABLE_CATALOG";
      case "getTableTypes" -> "TABLE_TYPE";
      case "getTables" ->
          TABLE + "TABLE_TYPE REMARKS " + TYPE + "SELF_REFERENCING_COL_NAME REF_GENERATION";
      case "getColumns" ->
          TABLE
              + "COLUMN_NAME DATA_TYPE# TYPE_NAME COLUMN_SIZE# BUFFER_LENGTH# DECIMAL_DIGITS#"
              + " NUM_PREC_RADIX# NULLABLE# REMARKS COLUMN_DEF "
              + UNUSED
              + POSITION
              + SCOPE
              + "IS_AUTOINCREMENT IS_GENERATEDCOLUMN";
      case "getPrimaryKeys" -> TABLE + "COLUMN_NAME KEY_SEQ# PK_NAME";
      case "getTypeInfo" ->
          "TYPE_NAME DATA_TYPE# PRECISION# LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS NULLABLE#"
              + " CASE_SENSITIVE? SEARCHABLE# UNSIGNED_ATTRIBUTE? FIXED_PREC_SCALE? AUTO_INCREMENT?"
              + " LOCAL_TYPE_NAME MINIMUM_SCALE# MAXIMUM_SCALE# "
              + UNUSED
              + "NUM_PREC_RADIX#";
      case "getImportedKeys", "getExportedKeys", "getCrossReference" ->
          "PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME"
              + " FKCOLUMN_NAME KEY_SEQ# UPDATE_RULE# DELETE_RULE# FK_NAME PK_NAME DEFERRABILITY#";
      case "getIndexInfo" ->
          TABLE
              + "NON_UNIQUE? INDEX_QUALIFIER INDEX_NAME TYPE# ORDINAL_POSITION# COLUMN_NAME"
              + " ASC_OR_DESC CARDINALITY+ PAGES+ FILTER_CONDITION";
      case "getBestRowIdentifier", "getVersionColumns" ->
          "SCOPE# COLUMN_NAME DATA_TYPE# TYPE_NAME COLUMN_SIZE# BUFFER_LENGTH# DECIMAL_DIGITS# PSEUDO_COLUMN#";
      case "getPseudoColumns" ->
          TABLE
              + "COLUMN_NAME DATA_TYPE# COLUMN_SIZE# DECIMAL_DIGITS# NUM_PREC_RADIX# COLUMN_USAGE"
              + " REMARKS CHAR_OCTET_LENGTH# IS_NULLABLE";
      case "getTablePrivileges" -> TABLE + GRANT;
      case "getColumnPrivileges" -> TABLE + "COLUMN_NAME " + GRANT;
      case "getProcedures" ->
          "PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME RESERVED1 RESERVED2 RESERVED3 REMARKS"
              + " PROCEDURE_TYPE# SPECIFIC_NAME";
      case "getProcedureColumns" ->
          "PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME "
              + PARAMETER
              + "COLUMN_DEF "
              + UNUSED
              + POSITION
              + "SPECIFIC_NAME";
      case "getFunctions" ->
          "FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME REMARKS FUNCTION_TYPE# SPECIFIC_NAME";
      case "getFunctionColumns" ->
          "FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME " + PARAMETER + POSITION + "SPECIFIC_NAME";
      case "getUDTs" -> TYPE + "CLASS_NAME DATA_TYPE# REMARKS BASE_TYPE#";
      case "getSuperTypes" -> TYPE + "SUPERTYPE_CAT SUPERTYPE_SCHEM SUPERTYPE_NAME";
      case "getSuperTables" -> TABLE + "SUPERTABLE_NAME";
      case "getAttributes" ->
          TYPE
              + "ATTR_NAME DATA_TYPE# ATTR_TYPE_NAME ATTR_SIZE# DECIMAL_DIGITS# NUM_PREC_RADIX#"
              + " NULLABLE# REMARKS ATTR_DEF "
              + UNUSED
              + POSITION
              + SCOPE;
      case "getClientInfoProperties" -> "NAME MAX_LEN# DEFAULT_VALUE DESCRIPTION";
      default -> throw new UnsupportedFeatureException("Varve does not support " + method + ".");
    };
  }
}
