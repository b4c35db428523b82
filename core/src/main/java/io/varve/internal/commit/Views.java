package io.varve.internal.commit;

import io.varve.error.AlreadyExistsException;
import io.varve.internal.json.ViewMetadata;
import io.varve.internal.metadata.TableName;
import io.varve.schema.View;
import java.util.List;
import java.util.Optional;

/** What a catalog that stores views does with them. A view and a table share no name. */
public interface Views {
  /** In order. */
  List<TableName> names();

  default List<TableName> names(String namespace) {
    return names().stream().filter(view -> view.namespace().equals(namespace)).toList();
  }

  boolean exists(TableName name);

  Optional<ViewMetadata> load(TableName name);

  /** Creates its namespace too, if need be. False if a table or view has the name. */
  boolean create(TableName name, View view, long nowMs);

  /** False if there is no such view, or another writer came first. */
  boolean replace(TableName name, View view, long nowMs);

  /** False if there is no such view. */
  boolean rename(TableName from, TableName to);

  /** Leaves its files to the catalog. False if there is no such view. */
  boolean drop(TableName name);

  static AlreadyExistsException taken(TableName name, String by) {
    return new AlreadyExistsException(
        "There is already a " + by + " " + name + ". Drop it, or choose another name.");
  }
}
