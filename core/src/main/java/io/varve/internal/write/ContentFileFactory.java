package io.varve.internal.write;

import io.varve.error.UnsupportedFeatureException;
import io.varve.internal.avro.RawMetrics;
import io.varve.internal.context.TableContext;
import io.varve.internal.metadata.ContentFile;
import io.varve.internal.metadata.ContentFile.Content;
import io.varve.internal.metadata.Partition;
import io.varve.internal.metadata.TableMetadata;
import io.varve.internal.metadata.TableProperties;
import io.varve.internal.spi.FileFormat;
import io.varve.internal.vector.BatchSource;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Starts the Parquet files of one write, and describes them once they are finished. */
final class ContentFileFactory {
  private final TableContext context;
  private final TableMetadata metadata;
  private final Schema schema;
  private final Content content;
  private final @Nullable Integer sortOrderId;
  private final MetricsModes modes;
  private final Map<String, String> properties;

  ContentFileFactory(
      TableContext context,
      TableMetadata metadata,
      Schema schema,
      Content content,
      @Nullable Integer sortOrderId) {
    if (metadata.property(TableProperties.ENCRYPTION_KEY).isPresent()) {
      throw new UnsupportedFeatureException(
          "Cannot write to "
              + context.name()
              + ": it asks for encryption, which Varve does not support.");
    }
    this.context = context;
    this.metadata = metadata;
    this.schema = Schema.withIds(schema.id(), withoutDots(schema.fields()), Set.of());
    this.content = content;
    this.sortOrderId = sortOrderId;
    modes = new MetricsModes(metadata, schema);
    properties =
        content == Content.DATA
            ? withKeyFilters(metadata, this.schema)
            : TableProperties.forDeletes(metadata.properties());
  }

  Open start(Partition partition) {
    return new Open(partition);
  }

  /** Opens a file from which these may copy. */
  FileFormat.Original original(ContentFile file) {
    return context
        .format()
        .original(
            context.storage().open(file.path(), file.sizeInBytes()),
            schema,
            properties,
            modes::boundLength);
  }

  /**
   * Spells dots in names as the other engines do in their files. Readers go by field ID, but
   * PyIceberg filters by the stored name, and takes a dot there for a step into a struct.
   */
  private static List<Field> withoutDots(List<Field> fields) {
    Set<String> taken = new HashSet<>();
    fields.forEach(field -> taken.add(field.name()));
    List<Field> stored = new ArrayList<>();
    for (Field field : fields) {
      String name = field.name().replace(".", "_x2E");
      while (!name.equals(field.name()) && !taken.add(name)) {
        name += "_";
      }
      stored.add(
          field
              .withName(name)
              .withType(field.type().withFields(withoutDots(field.type().fields()))));
    }
    return stored;
  }

  /**
   * Asks for a Bloom filter on each identifier field, unless the table says otherwise of it. Not on
   * bytes, which DuckDB hashes wrongly, so that it would find no row by such a key.
   *
   * @param stored has the names by which the format knows the columns
   */
  private static Map<String, String> withKeyFilters(TableMetadata metadata, Schema stored) {
    Schema table = metadata.schema();
    if (table.identifierFieldIds().isEmpty()) {
      return metadata.properties();
    }
    Map<String, String> properties = new HashMap<>(metadata.properties());
    for (int id : table.identifierFieldIds()) {
      Field field = stored.find(id).orElse(null);
      if (field != null) {
        Type.Kind kind = field.type().kind();
        boolean wanted = kind != Type.Kind.BINARY && kind != Type.Kind.FIXED;
        properties.put(
            TableProperties.BLOOM_FILTER.forColumn(stored.nameOf(id)).key(),
            properties.getOrDefault(
                TableProperties.BLOOM_FILTER.forColumn(table.nameOf(id)).key(),
                String.valueOf(wanted)));
      }
    }
    return properties;
  }

  /** A file being written. Closing it unfinished removes it. */
  final class Open implements AutoCloseable {
    private final Partition partition;
    private final String path;
    private final FileFormat.Writer writer;

    private Open(Partition partition) {
      this.partition = partition;
      path =
          FileNames.next(
              metadata, partition, content == Content.DATA ? ".parquet" : "-deletes.parquet");
      writer =
          context
              .format()
              .create(context.storage().create(path), schema, properties, context.executor());
    }

    void write(VectorBatch batch) {
      writer.write(new VectorBatch(schema, batch.size(), batch.columns()));
    }

    boolean copy(FileFormat.StoredGroup group, Set<Integer> fieldIds, BatchSource others) {
      return writer.copy(group, fieldIds, others);
    }

    boolean isFull() {
      return writer.isFull();
    }

    long estimatedSize() {
      return writer.estimatedSize();
    }

    /** Completes the file, which for position deletes may name the one data file they are about. */
    ContentFile finish(@Nullable String referencedDataFile) {
      FileFormat.FileStats stats = writer.finish();
      List<Integer> equalityIds = content == Content.EQUALITY_DELETES ? primitiveIds() : List.of();
      // Packed, since a write may hold the metrics of thousands of files until it commits.
      return new ContentFile(
          content,
          path,
          ContentFile.PARQUET,
          partition,
          stats.recordCount(),
          stats.sizeInBytes(),
          RawMetrics.pack(modes.apply(stats.metrics())),
          stats.splitOffsets(),
          equalityIds,
          sortOrderId,
          null,
          referencedDataFile,
          null,
          null);
    }

    @Override
    public void close() {
      writer.close();
    }

    private List<Integer> primitiveIds() {
      return schema.allFields().stream()
          .filter(field -> !field.type().isNested())
          .map(Field::id)
          .toList();
    }
  }
}
