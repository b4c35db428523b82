package io.varve.sql.internal.export;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes rows of stored values and spells them as text. */
public interface RowSink {
  void write(List<@Nullable Object> row) throws IOException;

  /** Writes what is still held back. The output stays open. */
  void finish() throws IOException;
}
