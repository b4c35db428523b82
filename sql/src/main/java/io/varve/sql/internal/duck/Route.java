package io.varve.sql.internal.duck;

/** How a table's rows reach DuckDB. Only tests choose, to compare the two ways. */
public enum Route {
  FASTER,
  /** Through Varve's scan. */
  SCAN,
  /** From the files, wherever that is safe. */
  FILES
}
