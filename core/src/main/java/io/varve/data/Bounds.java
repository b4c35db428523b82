package io.varve.data;

/**
 * The ends of a column's values, as a row would give them. Varve implements this interface; apps
 * only call it.
 */
public interface Bounds {
  /** Near the lowest value. */
  Object lower();

  /** Near the highest value. */
  Object upper();

  /** Whether they are just the lowest and highest value of a scan's rows, none of them NaN. */
  boolean isExact();
}
