package io.varve;

import io.varve.schema.Schema;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a new table should be like. Immutable: each method returns a copy. */
public final class TableDefinition {
  private final Schema schema;
  private final List<String> partitionFields;
  private final List<String> sortFields;
  private final Map<String, String> properties;
  private final @Nullable String location;

  private TableDefinition(
      Schema schema,
      List<String> partitionFields,
      List<String> sortFields,
      Map<String, String> properties,
      @Nullable String location) {
    this.schema = schema;
    this.partitionFields = partitionFields;
    this.sortFields = sortFields;
    this.properties = properties;
    this.location = location;
  }

  /** An unpartitioned, unsorted table in format v2, inside the warehouse. */
  public static TableDefinition of(Schema schema) {
    return new TableDefinition(schema, List.of(), List.of(), Map.of(), null);
  }

  /**
   * Partitions by fields such as {@code region}, {@code day(ts)}, {@code bucket(8, id)} or {@code
   * truncate(2, code)}.
   *
   * <p>{@code bucket} takes any primitive but a boolean, float or double; {@code truncate} an int,
   * long, decimal, string or binary; {@code year}, {@code month} and {@code day} a date or
   * timestamp; and {@code hour} a timestamp. A source may be inside a struct, but not a list or
   * map. Null has a partition of its own. Directory names are for people only: they are
   * percent-encoded, and each name and value is cut at 64 characters.
   *
   * <p>Each partition gets as few files as the target size allows, with one file open at a time. A
   * write that has a sort order or several partitions sorts its rows in about a fifth of the heap,
   * and its open file holds up to a quarter. The rest spills to one temporary file, which needs the
   * rows' uncompressed size, and that again for each 64 times that they outgrow a tenth of the
   * heap. A write over 10,000 partitions fits in a 256 MB heap.
   */
  public TableDefinition partitionBy(String... fields) {
    return new TableDefinition(schema, List.of(fields), sortFields, properties, location);
  }

  /**
   * Sorts the rows of each file by fields such as {@code id} or {@code ts desc nulls last}.
   *
   * <p>A field is a column or a transform, then optionally {@code asc} or {@code desc}, then {@code
   * nulls first} or {@code nulls last}. Equal rows keep their order. Strings sort by code point,
   * -0.0 comes before 0.0, and NaN is last. Another engine's order with an unknown transform is not
   * followed, and the files then claim none.
   */
  public TableDefinition sortBy(String... fields) {
    return new TableDefinition(schema, partitionFields, List.of(fields), properties, location);
  }

  /** Sets a table property. */
  public TableDefinition property(String key, String value) {
    Map<String, String> more = new LinkedHashMap<>(properties);
    more.put(key, value);
    return new TableDefinition(
        schema, partitionFields, sortFields, Collections.unmodifiableMap(more), location);
  }

  /** Chooses Iceberg format 1, 2 or 3, as the property {@code format-version} does. */
  public TableDefinition formatVersion(int version) {
    return property("format-version", Integer.toString(version));
  }

  /** Puts the table's files in this directory or under this URI. */
  public TableDefinition location(String directory) {
    return new TableDefinition(schema, partitionFields, sortFields, properties, directory);
  }

  /** The location given, if any. */
  public Optional<String> location() {
    return Optional.ofNullable(location);
  }

  /** The columns. */
  public Schema schema() {
    return schema;
  }

  /** The partition fields. */
  public List<String> partitionFields() {
    return partitionFields;
  }

  /** The sort fields. */
  public List<String> sortFields() {
    return sortFields;
  }

  /** The properties. */
  public Map<String, String> properties() {
    return properties;
  }
}
