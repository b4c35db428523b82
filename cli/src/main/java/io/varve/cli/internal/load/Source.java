package io.varve.cli.internal.load;

import io.varve.schema.Schema;
import io.varve.schema.Type;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;

/** Files of one family of formats, on their way into one table. */
public interface Source {
  /** Adds a file, and reads enough of it to know its columns. */
  void add(InputFile file, PathValues values);

  /**
   * The columns that a table needs to hold every row, as schemas to be united by name.
   *
   * @param chosen types for new columns, in place of those that their values suggest
   */
  List<Schema> survey(Map<String, Type> chosen, LongConsumer onRows);

  /** Starts from the top of the first file. */
  Rows rows(RowRules rules);

  /** The columns of a table that some file is known to lack. */
  List<String> lacking(Schema table);

  /** The table's text columns for which the rows read so far held only values of another type. */
  default Map<String, Type> mistypedText() {
    return Map.of();
  }
}
