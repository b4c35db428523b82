package io.varve.internal.json;

import com.fasterxml.jackson.core.JsonGenerator;
import io.varve.internal.codec.Damage;
import io.varve.internal.metadata.PartitionSpec;
import io.varve.internal.metadata.SnapshotMetadata;
import io.varve.internal.metadata.SnapshotRef;
import io.varve.internal.metadata.SortOrder;
import io.varve.internal.metadata.TableMetadata;
import io.varve.internal.metadata.TableMetadata.SnapshotLogEntry;
import io.varve.schema.Schema;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** A table's metadata as JSON. Whatever Varve does not interpret is written back as it was read. */
public final class MetadataJson {
  private static final EncodedRuns<SnapshotMetadata> SNAPSHOTS =
      new EncodedRuns<>(SnapshotMetadata::id, SnapshotJson::write);
  private static final EncodedRuns<SnapshotLogEntry> SNAPSHOT_LOG =
      new EncodedRuns<>(
          entry -> entry.snapshotId() + entry.timestampMs(), MetadataJson::writeEntry);

  private MetadataJson() {}

  /** Reads uncompressed JSON; the location names it in errors. */
  public static TableMetadata parse(byte[] json, String location) {
    return Damage.decoding(
        MetadataFiles.KIND,
        location,
        () -> {
          Damage.checkSize(json.length, Damage.MAX_METADATA_BYTES);
          return new MetadataReader(Json.object(Json.parse(json), "the table")).read();
        });
  }

  public static byte[] toBytes(TableMetadata metadata) {
    return toPieces(metadata).toBytes();
  }

  static JsonPieces toPieces(TableMetadata metadata) {
    JsonPieces json = new JsonPieces();
    return json.add(
        out -> {
          out.writeStartObject();
          out.writeNumberField("format-version", metadata.formatVersion());
          Json.optional(out, "table-uuid", metadata.uuid());
          out.writeStringField("location", metadata.location());
          if (metadata.formatVersion() > 1) {
            out.writeNumberField("last-sequence-number", metadata.lastSequenceNumber());
          }
          out.writeNumberField("last-updated-ms", metadata.lastUpdatedMs());
          EarlierSchemas listed = EarlierSchemas.toWrite(metadata);
          writeSchemas(out, metadata, listed.schemas());
          writeLayouts(out, metadata);
          Json.strings(out, "properties", listed.properties());
          writeRefs(out, metadata);
          json.array(out, "snapshots", SNAPSHOTS.encode(metadata.snapshots().values()));
          json.array(out, "snapshot-log", SNAPSHOT_LOG.encode(metadata.snapshotLog()));
          writeMetadataLog(out, metadata);
          Carried.writeTopLevel(out, metadata.carried());
          out.writeEndObject();
        });
  }

  private static void writeSchemas(JsonGenerator out, TableMetadata metadata, List<Schema> listed)
      throws IOException {
    SchemaJson schemas = new SchemaJson(metadata.carried());
    out.writeNumberField("last-column-id", metadata.lastColumnId());
    if (metadata.formatVersion() == 1) {
      out.writeFieldName("schema");
      schemas.write(out, metadata.schema());
    }
    out.writeNumberField("current-schema-id", metadata.currentSchemaId());
    out.writeArrayFieldStart("schemas");
    for (Schema schema : listed) {
      schemas.write(out, schema);
    }
    out.writeEndArray();
  }

  private static void writeLayouts(JsonGenerator out, TableMetadata metadata) throws IOException {
    LayoutJson layouts = new LayoutJson(metadata.carried());
    if (metadata.formatVersion() == 1) {
      out.writeFieldName("partition-spec");
      layouts.writeFields(out, metadata.spec());
    }
    out.writeNumberField("default-spec-id", metadata.defaultSpecId());
    out.writeArrayFieldStart("partition-specs");
    for (PartitionSpec spec : metadata.specs()) {
      layouts.write(out, spec);
    }
    out.writeEndArray();
    out.writeNumberField("last-partition-id", metadata.lastPartitionId());
    out.writeNumberField("default-sort-order-id", metadata.defaultSortOrderId());
    out.writeArrayFieldStart("sort-orders");
    for (SortOrder order : metadata.sortOrders()) {
      layouts.write(out, order);
    }
    out.writeEndArray();
  }

  private static void writeRefs(JsonGenerator out, TableMetadata metadata) throws IOException {
    SnapshotRef main = metadata.refs().get(SnapshotRef.MAIN);
    if (main == null && metadata.formatVersion() >= 3) {
      out.writeNullField("current-snapshot-id");
    } else {
      // Old readers require the member, and know "none" only as -1.
      out.writeNumberField("current-snapshot-id", main == null ? -1 : main.snapshotId());
    }
    if (metadata.formatVersion() >= 3) {
      out.writeNumberField("next-row-id", metadata.nextRowId());
    }
    out.writeObjectFieldStart("refs");
    for (Map.Entry<String, SnapshotRef> ref : metadata.refs().entrySet()) {
      out.writeObjectFieldStart(ref.getKey());
      SnapshotJson.writeRefMembers(out, ref.getValue());
      Carried.write(out, metadata.carried(), "refs", ref.getKey());
      out.writeEndObject();
    }
    out.writeEndObject();
  }

  private static void writeEntry(JsonGenerator out, SnapshotLogEntry entry) throws IOException {
    out.writeStartObject();
    out.writeNumberField("timestamp-ms", entry.timestampMs());
    out.writeNumberField("snapshot-id", entry.snapshotId());
    out.writeEndObject();
  }

  private static void writeMetadataLog(JsonGenerator out, TableMetadata metadata)
      throws IOException {
    out.writeArrayFieldStart("metadata-log");
    for (TableMetadata.MetadataLogEntry entry : metadata.metadataLog()) {
      out.writeStartObject();
      out.writeNumberField("timestamp-ms", entry.timestampMs());
      out.writeStringField("metadata-file", entry.file());
      out.writeEndObject();
    }
    out.writeEndArray();
  }
}
