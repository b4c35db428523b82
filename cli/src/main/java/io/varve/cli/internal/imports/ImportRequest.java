package io.varve.cli.internal.imports;

import io.varve.cli.internal.load.TextOptions;
import io.varve.schema.Type;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the user asked of an import.
 *
 * @param keys an upsert's key; none means the table's identifier fields
 */
public record ImportRequest(
    Mode mode,
    List<String> keys,
    boolean evolve,
    boolean once,
    Map<String, Type> types,
    TextOptions text,
    @Nullable Path rejects) {
  /** How the rows join the table's. */
  public enum Mode {
    APPEND,
    IN_PLACE,
    UPSERT,
    OVERWRITE
  }
}
