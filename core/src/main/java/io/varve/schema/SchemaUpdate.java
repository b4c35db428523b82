package io.varve.schema;

import io.varve.error.UnsupportedFeatureException;
import org.jspecify.annotations.Nullable;

/**
 * Changes to a table's shape, collected in {@code evolve} and committed together. They apply in the
 * order given, so a later change uses the name that an earlier one gave. Only {@link #makeRequired}
 * touches data files. Varve implements this interface; apps only call it.
 *
 * <p>A name is taken if a sibling has it in any letter case. Nothing inside a map key can be added,
 * dropped or made optional. A schema identical to an earlier one gets that one's ID back.
 * Properties that name a column follow its rename and leave with its drop. If a column takes the
 * name of a partition field that is not made from it, that field gets its ID as a suffix, because
 * Iceberg Java cannot open a table in which the two clash.
 */
public interface SchemaUpdate {
  /** Adds an optional column at the end. A path such as {@code address.zip} adds it to a struct. */
  SchemaUpdate add(String name, Type type);

  /** Adds an optional column with a comment at the end. */
  SchemaUpdate add(String name, Type type, String comment);

  /** Adds a top-level column at the end. A required one needs a default. */
  SchemaUpdate add(Field field);

  /** Adds a field at the end of the struct with this path. */
  SchemaUpdate addTo(String parent, Field field);

  /** Puts the column just added first among its siblings. */
  SchemaUpdate first();

  /** Puts the column just added after a sibling. */
  SchemaUpdate after(String sibling);

  /** Renames a column. It keeps its field ID, and so its values. */
  SchemaUpdate rename(String name, String newName);

  /**
   * Drops a column. Older snapshots still have it.
   *
   * <p>Refused if the table is partitioned, sorted or identified by it, if the table is in format
   * v1 and ever was partitioned by it, or if it is the last field of its struct.
   */
  SchemaUpdate drop(String name);

  /** Moves a column to the front of its siblings. */
  SchemaUpdate moveFirst(String name);

  /** Moves a column behind a sibling. */
  SchemaUpdate moveAfter(String name, String sibling);

  /** Lets a required column hold null. */
  SchemaUpdate makeOptional(String name);

  /**
   * Forbids null in a column, provided that every row of every branch has a value, also at the
   * commit. Files in which only deleted rows have none are rewritten, in a snapshot.
   */
  default SchemaUpdate makeRequired(String name) {
    throw new UnsupportedFeatureException(
        getClass().getName() + " does not pass SchemaUpdate.makeRequired on.");
  }

  /** Sets a column's comment, or removes it. */
  SchemaUpdate comment(String name, @Nullable String comment);

  /**
   * Widens a column: int to long, float to double, a decimal's precision, and v3's promotions.
   *
   * <p>A decimal keeps its scale. Format v3 promotes {@code unknown} to any type, and {@code date}
   * to {@code timestamp} or {@code timestamp_ns} unless the table was ever partitioned by that
   * date's value or bucket.
   */
  SchemaUpdate promote(String name, Type type);

  /** Sets the value written when a row leaves the column out. Needs format v3. */
  SchemaUpdate writeDefault(String name, @Nullable Object value);

  /**
   * Replaces the columns that identify a row.
   *
   * <p>A column is refused if it is optional, of a nested type, a float or a double, or lies in a
   * list, map or optional struct.
   */
  SchemaUpdate identifierFields(String... names);

  /**
   * Adds, widens and relaxes columns by name until data of the other schema fits.
   *
   * <p>New columns are optional, and nothing is dropped or narrowed.
   */
  SchemaUpdate unionByName(Schema other);

  /**
   * Partitions new files by one more field, such as {@code region}, {@code day(ts)} or {@code
   * bucket(8, id)}.
   */
  SchemaUpdate addPartitionField(String field);

  /** Stops partitioning new files by a field, given as it was added or by its name. */
  SchemaUpdate dropPartitionField(String field);

  /** Sorts new files by fields such as {@code ts desc nulls last}; none means unsorted. */
  SchemaUpdate sortBy(String... fields);
}
