package io.varve.internal.evolve;

import io.varve.error.UnsupportedFeatureException;
import io.varve.error.VarveException;
import io.varve.internal.metadata.MetadataColumns;
import io.varve.internal.metadata.TableMetadata;
import io.varve.internal.metadata.TableProperties;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The first metadata of a table. */
public final class NewTables {
  private NewTables() {}

  /**
   * Checks a definition. The schema keeps its field IDs, unless some are not ones a table may use.
   */
  public static TableMetadata metadata(
      String table,
      String uuid,
      String location,
      int formatVersion,
      Schema schema,
      List<String> partitionFields,
      List<String> sortFields,
      Map<String, String> properties) {
    Map<String, String> stored = new LinkedHashMap<>(properties);
    stored.remove(TableProperties.FORMAT_VERSION.key());
    // Other engines write gzip to a table that does not name its codec.
    stored.putIfAbsent(
        TableProperties.PARQUET_CODEC.key(), TableProperties.PARQUET_CODEC.fallback());
    TableMetadata bare;
    try {
      bare =
          TableMetadata.create(
              formatVersion, uuid, location, admitted(schema, formatVersion), stored);
    } catch (VarveException e) {
      throw SchemaRules.refusal("create table " + table, e);
    }
    SchemaEditor layout = new SchemaEditor(table);
    partitionFields.forEach(layout::addPartitionField);
    layout.sortBy(sortFields.toArray(String[]::new));
    TableMetadata laidOut = layout.apply(bare);

    return TableMetadata.create(
        formatVersion,
        uuid,
        location,
        bare.schema(),
        laidOut.spec().fields(),
        laidOut.sortOrder().fields(),
        stored);
  }

  static Schema admitted(Schema schema, int formatVersion) {
    if (formatVersion < 1 || formatVersion > TableMetadata.MAX_FORMAT_VERSION) {
      throw new UnsupportedFeatureException(
          "Varve does not write format version " + formatVersion + ". Use 1, 2 or 3");
    }
    List<Field> fields =
        schema.fields().stream().map(field -> SchemaRules.admit(field, formatVersion)).toList();
    Schema admitted = Schema.withIds(0, fields, schema.identifierFieldIds());
    SchemaRules.checkWhole(admitted);
    SchemaRules.checkIdentifiers(admitted);
    if (admitted.allFields().stream()
        .allMatch(field -> field.id() > 0 && field.id() <= MetadataColumns.LAST_TABLE_FIELD_ID)) {
      return admitted;
    }
    return Schema.of(fields)
        .withIdentifierFields(
            schema.identifierFieldIds().stream().map(schema::nameOf).toArray(String[]::new));
  }
}
