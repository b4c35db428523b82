package io.varve.cli.internal.load;

import io.varve.error.InvalidInputException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A row that cannot be imported, among others that may.
 *
 * @param line the line on which it starts or, in Parquet, its number; from 1
 * @param advice what else the user can do than correct the row, as sentences that each follow a
 *     space
 * @param text the row as its file has it
 */
public record BadRow(
    String file,
    String unit,
    long line,
    @Nullable String column,
    String reason,
    String advice,
    Supplier<String> text) {
  /** The error that ends an import which has nowhere to put the row. */
  public InvalidInputException error() {
    return new InvalidInputException(describe() + " --rejects FILE sets bad rows aside.");
  }

  /** Its place, the reason and the advice. */
  public String describe() {
    return file
        + ", "
        + unit
        + " "
        + line
        + (column == null ? "" : ", column '" + column + "'")
        + ": "
        + sentences();
  }

  /** The reason and the advice. */
  String sentences() {
    return reason + (reason.endsWith(".") ? "" : ".") + advice;
  }
}
