package io.varve.internal.commit;

import io.varve.error.AlreadyExistsException;
import io.varve.error.UnsupportedFeatureException;
import io.varve.internal.metadata.TableMetadata;
import io.varve.internal.metadata.TableName;
import io.varve.internal.spi.DroppedTables;
import io.varve.internal.spi.Namespaces;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What every catalog does with its tables. Thread-safe, and safe beside other processes and
 * engines. A failure certainly changed nothing, unless it is a {@link CommitUnknownException}.
 */
public interface TableStore extends AutoCloseable {
  /** The first metadata of a table, for the UUID and the directory that the store gives it. */
  @FunctionalInterface
  interface NewTable {
    TableMetadata metadata(String uuid, String location);
  }

  String name();

  Namespaces namespaces();

  /** Every table, without views, in order. */
  List<TableName> tables();

  default List<TableName> tables(String namespace) {
    return tables().stream().filter(table -> table.namespace().equals(namespace)).toList();
  }

  boolean exists(TableName table);

  /**
   * The table's latest commit; empty if no table has the name.
   *
   * @param known an earlier result, which is returned again if it is still the latest
   */
  Optional<TableState> load(TableName table, @Nullable TableState known);

  /**
   * The state on which a table's first commit builds.
   *
   * @param location null leaves the choice to the store
   */
  TableState stage(TableName table, @Nullable String location, NewTable first);

  /** Refuses, before any file is written, tables that it could not change in one commit. */
  default void requireWritable(List<TableName> together) {}

  /**
   * Commits the changes, provided that no table has moved on from its base.
   *
   * @return the new state of each table that was committed: all, or none if another writer came
   *     first. Only a server whose transactions are not atomic gives some.
   * @throws CommitUnknownException if even looking at the tables did not show the outcome
   */
  Map<TableName, TableState> commit(List<TableChange> changes);

  /** Adds a table that exists as files. */
  void register(TableName table, String metadataFile);

  /** Renames a table, creating the new namespace if need be. */
  void rename(TableName from, TableName to);

  /** Takes a table out of the catalog, and leaves its files. */
  void drop(TableName table);

  Owners owners();

  /**
   * Drops a table, and has the catalog delete its files. For one without {@link #pointerAccess}.
   */
  default void purge(TableName table) {
    throw refusal(name(), "purge table " + table, "it deletes no files itself");
  }

  /** Present if the catalog stores views. */
  Optional<Views> views();

  /** Present if a dropped table can be brought back. */
  Optional<DroppedTables> droppedTables();

  /** Present if Varve writes the metadata files, and can see every table's. */
  Optional<PointerAccess> pointerAccess();

  /** {@code operation} completes "cannot ...". */
  default DroppedTables requireDroppedTables(String operation) {
    return droppedTables()
        .orElseThrow(() -> refusal(name(), operation, "it keeps no dropped tables"));
  }

  /** {@code operation} completes "cannot ...". */
  default PointerAccess requirePointerAccess(String operation) {
    return pointerAccess()
        .orElseThrow(
            () ->
                refusal(
                    name(),
                    operation,
                    "its server writes the metadata files, and takes no change to what is already committed"));
  }

  static UnsupportedFeatureException refusal(String catalog, String operation, String reason) {
    return new UnsupportedFeatureException(
        "Catalog " + catalog + " cannot " + operation + ", because " + reason + ".");
  }

  static AlreadyExistsException taken(TableName name) {
    return new AlreadyExistsException(
        "Table " + name + " already exists. Load it, drop it, or choose another name.");
  }

  @Override
  void close();
}
