package io.varve.cli.internal.load;

import io.varve.schema.Field;
import io.varve.schema.Schema;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What rows must fit, and what becomes of those that do not.
 *
 * @param keys the columns of an upsert's key
 * @param rejects takes each bad row; without it, the first one ends the import
 */
public record RowRules(Schema schema, List<String> keys, @Nullable Consumer<BadRow> rejects) {
  void reject(BadRow row) {
    if (rejects == null) {
      throw row.error();
    }
    rejects.accept(row);
  }

  /** Why the column must have a value, or null if it need not. */
  @Nullable String whyNotNull(Field column) {
    if (keys.contains(column.name())) {
      return "there is no value, but the column is required as the key of the upsert";
    }
    return column.isRequired() ? "there is no value, but the column is required" : null;
  }
}
