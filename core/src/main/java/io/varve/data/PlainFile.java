package io.varve.data;

import java.nio.file.Path;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file, and where a scan's columns are in it. Varve implements this interface; apps only
 * call it.
 */
public interface PlainFile {
  /** Where it is. */
  Path path();

  /** The rows that it holds, deleted ones too. */
  long rows();

  /** Equal for files whose Parquet schemas are the same. */
  String layout();

  /**
   * Which of the file's top-level columns, counted from 0, holds one of the scan's, in its type or
   * one that was promoted to it; -1 if none does.
   */
  int position(String column);

  /** The value in every row of a column that the file does not hold. */
  @Nullable Object constant(String column);

  /** The positions of the rows that must be left out. */
  BitSet deletedRows();
}
