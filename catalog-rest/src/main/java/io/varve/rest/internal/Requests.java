package io.varve.rest.internal;

import com.fasterxml.jackson.core.JsonGenerator;
import io.varve.internal.commit.TableChange;
import io.varve.internal.json.Json;
import io.varve.internal.json.PartsJson;
import io.varve.internal.metadata.Requirement;
import io.varve.internal.metadata.Requirement.AssertCurrentSchemaId;
import io.varve.internal.metadata.Requirement.AssertDefaultSortOrderId;
import io.varve.internal.metadata.Requirement.AssertDefaultSpecId;
import io.varve.internal.metadata.Requirement.AssertLastAssignedFieldId;
import io.varve.internal.metadata.Requirement.AssertLastAssignedPartitionId;
import io.varve.internal.metadata.Requirement.AssertRefSnapshotId;
import io.varve.internal.metadata.Requirement.AssertTableUuid;
import io.varve.internal.metadata.TableMetadata;
import io.varve.internal.metadata.TableName;
import io.varve.schema.Schema;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The bodies of requests. */
final class Requests {
  private Requests() {}

  static byte[] createNamespace(String namespace, Map<String, String> properties) {
    return object(
        out -> {
          Json.optional(out, "namespace", Server.levels(namespace));
          Json.strings(out, "properties", properties);
        });
  }

  static byte[] createTable(
      TableName table, @Nullable String location, TableMetadata proposed, boolean staged) {
    // A clone's parts have its source's numbers, and Nessie takes only the first ones.
    Schema schema = proposed.schema();
    TableMetadata metadata =
        TableMetadata.create(
            proposed.formatVersion(),
            "",
            proposed.location(),
            Schema.withIds(0, schema.fields(), schema.identifierFieldIds()),
            proposed.spec().fields(),
            proposed.sortOrder().fields(),
            proposed.properties());
    PartsJson parts = new PartsJson(metadata);
    Map<String, String> properties = new LinkedHashMap<>(metadata.properties());
    properties.put("format-version", Integer.toString(metadata.formatVersion()));
    return object(
        out -> {
          out.writeStringField("name", table.name());
          Json.optional(out, "location", location);
          parts.write(out, "schema", metadata.schema());
          parts.write(out, "partition-spec", metadata.spec());
          parts.write(out, "write-order", metadata.sortOrder());
          out.writeBooleanField("stage-create", staged);
          Json.strings(out, "properties", properties);
        });
  }

  static byte[] register(TableName table, String metadataFile) {
    return object(
        out -> {
          out.writeStringField("name", table.name());
          out.writeStringField("metadata-location", metadataFile);
        });
  }

  static byte[] rename(TableName from, TableName to) {
    return object(
        out -> {
          identifier(out, "source", from);
          identifier(out, "destination", to);
        });
  }

  static byte[] commit(TableChange change) {
    return Json.bytes(out -> change(out, change));
  }

  static byte[] transaction(List<TableChange> changes) {
    return object(
        out -> {
          out.writeArrayFieldStart("table-changes");
          for (TableChange change : changes) {
            change(out, change);
          }
          out.writeEndArray();
        });
  }

  private static void change(JsonGenerator out, TableChange change) throws IOException {
    out.writeStartObject();
    identifier(out, "identifier", change.table());
    out.writeArrayFieldStart("requirements");
    for (Requirement requirement : change.requirements()) {
      out.writeStartObject();
      requirement(out, requirement);
      out.writeEndObject();
    }
    out.writeEndArray();
    out.writeArrayFieldStart("updates");
    new UpdatesJson(out, change).write();
    out.writeEndArray();
    out.writeEndObject();
  }

  private static void requirement(JsonGenerator out, Requirement requirement) throws IOException {
    if (requirement instanceof AssertRefSnapshotId ref) {
      assertion(out, "ref-snapshot-id", "snapshot-id", ref.snapshotId());
      out.writeStringField("ref", ref.ref());
    } else if (requirement instanceof AssertTableUuid table) {
      assertion(out, "table-uuid", "uuid", table.uuid());
    } else if (requirement instanceof AssertCurrentSchemaId schema) {
      assertion(out, "current-schema-id", schema.schemaId());
    } else if (requirement instanceof AssertLastAssignedFieldId last) {
      assertion(out, "last-assigned-field-id", last.fieldId());
    } else if (requirement instanceof AssertDefaultSpecId spec) {
      assertion(out, "default-spec-id", spec.specId());
    } else if (requirement instanceof AssertLastAssignedPartitionId last) {
      assertion(out, "last-assigned-partition-id", last.partitionId());
    } else if (requirement instanceof AssertDefaultSortOrderId order) {
      assertion(out, "default-sort-order-id", order.orderId());
    } else {
      out.writeStringField("type", "assert-create");
    }
  }

  private static void assertion(JsonGenerator out, String key, int value) throws IOException {
    assertion(out, key, key, value);
  }

  private static void assertion(JsonGenerator out, String type, String key, @Nullable Object value)
      throws IOException {
    out.writeStringField("type", "assert-" + type);
    out.writeObjectField(key, value);
  }

  private static void identifier(JsonGenerator out, String key, TableName table)
      throws IOException {
    out.writeObjectFieldStart(key);
    Json.optional(out, "namespace", Server.levels(table.namespace()));
    out.writeStringField("name", table.name());
    out.writeEndObject();
  }

  static byte[] object(Json.Body members) {
    return Json.bytes(
        out -> {
          out.writeStartObject();
          members.write(out);
          out.writeEndObject();
        });
  }
}
