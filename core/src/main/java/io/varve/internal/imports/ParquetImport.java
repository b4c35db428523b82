package io.varve.internal.imports;

import io.varve.internal.change.Evolution;
import io.varve.internal.commit.Draft;
import io.varve.internal.commit.SnapshotChange;
import io.varve.internal.condition.Condition;
import io.varve.internal.context.TableContext;
import io.varve.internal.metadata.ContentFile;
import io.varve.internal.metadata.NameMapping;
import io.varve.internal.metadata.OwnProperties;
import io.varve.internal.metadata.TableMetadata;
import io.varve.internal.spi.FileFormat.ReadRequest;
import io.varve.internal.storage.Locations;
import io.varve.internal.storage.RoutingStorage;
import io.varve.internal.vector.BatchSource;
import io.varve.internal.write.DataWriter;
import io.varve.schema.Schema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Brings Parquet files from elsewhere into a table, all in one snapshot. */
public final class ParquetImport {

  private ParquetImport() {}

  /** Writes the files' rows as an append would, matching columns by name. */
  public static void copy(Draft draft, List<String> files, boolean mergeSchema) {
    List<ForeignFile> sources =
        prepare(draft, asUser(draft.context()).decrypting(), files, mergeSchema);
    TableMetadata metadata = draft.metadata();
    SnapshotChange change = new SnapshotChange("import");
    try (DataWriter writer = new DataWriter(draft.context(), metadata, metadata.schema())) {
      for (ForeignFile file : sources) {
        file.read(byName(file, metadata.schema()), metadata.schema(), writer::write);
      }
      writer.finish().forEach(change::add);
    }
    if (!change.isEmpty()) {
      draft.stage(change);
    }
  }

  /** A file's rows in its own columns, as a copy into a table of this schema reads them. */
  public static BatchSource read(TableContext context, String location, Schema table) {
    ForeignFile file = new ForeignFile(context, Locations.absolute(location));
    return file.open(byName(file, table));
  }

  private static ReadRequest byName(ForeignFile file, Schema table) {
    Schema own = Schema.of(file.footer().fields(table.fields()));
    return new ReadRequest(
        own, Condition.TRUE, Map.of(), NameMapping.of(own.fields()), true, false);
  }

  /** Adds the files themselves as data files. */
  public static void inPlace(Draft draft, List<String> files, boolean mergeSchema) {
    List<ForeignFile> sources = prepare(draft, draft.context(), files, mergeSchema);
    files.forEach(file -> requireVisibleToItsOwner(draft, Locations.absolute(file)));
    Adoption adoption = new Adoption(draft.metadata());
    List<ContentFile> added = new ArrayList<>();
    for (ForeignFile file : sources) {
      ContentFile described = adoption.describe(file);
      if (described.recordCount() > 0) {
        added.add(described);
      }
    }
    if (added.isEmpty()) {
      return;
    }
    NewPaths paths = new NewPaths(draft.context(), added);
    NameMapping names = adoption.names();
    String branch = draft.branch();
    draft.stage(
        (latest, context) -> {
          paths.requireNew(latest, branch);
          return marked(MappingMerge.into(context.name(), latest, names));
        });
    SnapshotChange change = new SnapshotChange("import");
    added.forEach(change::add);
    draft.stage(change);
  }

  /** The credentials that a catalog vends for a table open that table's files only. */
  private static TableContext asUser(TableContext context) {
    return context.withStorage(context.storage().withoutTable());
  }

  /**
   * A process that cleans up the file's owner may lack this table's storage, and would then never
   * learn that the file is in use.
   */
  private static void requireVisibleToItsOwner(Draft draft, String file) {
    String home = draft.metadata().metadataPath("");
    if (!RoutingStorage.isBuiltIn(home) && !Locations.scheme(home).equals(Locations.scheme(file))) {
      throw new ForeignFile(draft.context(), file)
          .refusal(
              "the table is on another storage, "
                  + Locations.scheme(home)
                  + ", where clean-up may not see that it needs the file. Import it by copying.");
    }
  }

  private static TableMetadata marked(TableMetadata metadata) {
    if (metadata.properties().containsKey(OwnProperties.IMPORTS_IN_PLACE)) {
      return metadata;
    }
    return metadata.edit().setProperty(OwnProperties.IMPORTS_IN_PLACE, "true").build();
  }

  private static List<ForeignFile> prepare(
      Draft draft, TableContext reader, List<String> files, boolean mergeSchema) {
    draft.requireWritable(draft.branch());
    List<ForeignFile> sources =
        files.stream().map(file -> new ForeignFile(reader, Locations.absolute(file))).toList();
    Set<Schema> merged = new HashSet<>();
    for (ForeignFile file : mergeSchema ? sources : List.<ForeignFile>of()) {
      Schema incoming = Schema.of(file.footer().fields(draft.metadata().schema().fields()));
      if (merged.add(incoming)) {
        file.blaming(() -> Evolution.merge(draft, incoming));
      }
    }
    sources.forEach(file -> file.requireColumnsOfItsPath(draft.metadata().schema()));
    return sources;
  }
}
