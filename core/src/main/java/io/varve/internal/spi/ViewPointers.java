package io.varve.internal.spi;

import io.varve.internal.metadata.TableName;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The pointers from view names to metadata files, as stored. A view and a table share no name. */
public interface ViewPointers {
  Map<TableName, String> all();

  Optional<String> pointer(TableName view);

  /**
   * Moves a pointer, provided that it is at the base. A null base adds the view, provided that its
   * name is free, and its namespace if need be.
   *
   * @throws io.varve.error.CommitUnknownException if that may or may not have happened
   */
  boolean swap(TableName view, @Nullable String base, String next);

  /** Creates the new namespace if need be. False if there is no such view. */
  boolean rename(TableName from, TableName to);

  /** False if there is no such view. */
  boolean drop(TableName view);
}
