package io.varve.data;

import io.varve.schema.Schema;
import java.util.stream.Stream;

/**
 * Changes to rows that the app picks itself, where no filter can. It reads the candidates, each
 * with an address, and names the addresses of those to change, in any order and each at most once.
 *
 * <p>An edit is valid only inside the body that was given it, and belongs to that thread. A call
 * that throws changes nothing. Varve implements this interface; apps only call it.
 */
public interface RowEdit {
  /**
   * What an edit may do. It is also the operation in the table's history, and picks among the table
   * properties {@code write.delete.*}, {@code write.update.*} and {@code write.merge.*}.
   */
  enum Kind {
    /** Only deletes. */
    DELETE,
    /** Only updates. */
    UPDATE,
    /** Deletes, updates and inserts. */
    MERGE
  }

  /** Some of the rows that may be changed. */
  interface Candidates {
    /** Their values. */
    Batch batch();

    /** Each row's address, which means nothing outside this edit. Never change the array. */
    long[] addresses();
  }

  /** The table's columns when the edit began. */
  Schema schema();

  /**
   * Reads these columns of the candidates, as they were when the edit began. Any thread may consume
   * the stream; close one that you may not finish.
   */
  Stream<Candidates> candidates(String... columns);

  /** Deletes candidates. */
  void delete(long... addresses);

  /**
   * Sets top-level columns of candidates. New values that do not fit in memory go to a temporary
   * file.
   *
   * @param values a row for each address
   */
  void update(long[] addresses, Batch values);

  /** Adds rows, as an append would without a schema merge. */
  void insert(Batch rows);
}
