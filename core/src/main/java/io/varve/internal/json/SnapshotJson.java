package io.varve.internal.json;

import com.fasterxml.jackson.core.JsonGenerator;
import io.varve.internal.codec.Damage;
import io.varve.internal.metadata.SnapshotMetadata;
import io.varve.internal.metadata.SnapshotRef;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Snapshots and refs in the spec's JSON form. */
final class SnapshotJson {
  private SnapshotJson() {}

  static SnapshotMetadata read(JsonObject json) {
    String manifestList = json.optionalString("manifest-list");
    Object inline = json.take("manifests");
    List<String> manifests = new ArrayList<>();
    if (manifestList == null) {
      for (Object path : Json.list(inline, "manifest-list")) {
        manifests.add(Json.string(path, "manifests"));
      }
    }
    long sequenceNumber = json.whole("sequence-number", 0);
    Damage.check(sequenceNumber >= 0, "a snapshot's sequence number is negative");
    return new SnapshotMetadata(
        json.whole("snapshot-id"),
        optionalId(json, "parent-snapshot-id"),
        sequenceNumber,
        json.whole("timestamp-ms"),
        manifestList,
        List.copyOf(manifests),
        json.strings("summary"),
        json.optionalInteger("schema-id"),
        json.optionalWhole("first-row-id"),
        json.optionalWhole("added-rows"),
        json.rest());
  }

  /** Some writers say "none" with -1. */
  static @Nullable Long optionalId(JsonObject json, String key) {
    Long id = json.optionalWhole(key);
    return id == null || id == -1 ? null : id;
  }

  static SnapshotRef readRef(JsonObject json) {
    return new SnapshotRef(
        json.whole("snapshot-id"),
        LayoutJson.isFirstOf(json, "type", "branch", "tag"),
        json.optionalInteger("min-snapshots-to-keep"),
        json.optionalWhole("max-snapshot-age-ms"),
        json.optionalWhole("max-ref-age-ms"));
  }

  static void writeRefMembers(JsonGenerator out, SnapshotRef ref) throws IOException {
    out.writeNumberField("snapshot-id", ref.snapshotId());
    out.writeStringField("type", ref.isBranch() ? "branch" : "tag");
    Json.optional(out, "min-snapshots-to-keep", ref.minSnapshotsToKeep());
    Json.optional(out, "max-snapshot-age-ms", ref.maxSnapshotAgeMs());
    Json.optional(out, "max-ref-age-ms", ref.maxRefAgeMs());
  }

  static void write(JsonGenerator out, SnapshotMetadata snapshot) throws IOException {
    out.writeStartObject();
    if (snapshot.sequenceNumber() > 0) {
      out.writeNumberField("sequence-number", snapshot.sequenceNumber());
    }
    out.writeNumberField("snapshot-id", snapshot.id());
    Json.optional(out, "parent-snapshot-id", snapshot.parentId());
    out.writeNumberField("timestamp-ms", snapshot.timestampMs());
    if (!snapshot.summary().isEmpty()) {
      Json.strings(out, "summary", snapshot.summary());
    }
    if (snapshot.manifestList() != null) {
      out.writeStringField("manifest-list", snapshot.manifestList());
    } else {
      Json.optional(out, "manifests", snapshot.inlineManifests());
    }
    Json.optional(out, "schema-id", snapshot.schemaId());
    Json.optional(out, "first-row-id", snapshot.firstRowId());
    Json.optional(out, "added-rows", snapshot.addedRows());
    for (Map.Entry<String, String> member : snapshot.carried().entrySet()) {
      out.writeFieldName(member.getKey());
      out.writeRawValue(member.getValue());
    }
    out.writeEndObject();
  }
}
