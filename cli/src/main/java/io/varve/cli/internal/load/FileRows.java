package io.varve.cli.internal.load;

import io.varve.internal.vector.VectorBatch;
import java.util.stream.Stream;

/** One file's rows on their way into a table. */
interface FileRows {
  /** Some rows, each with the number by which its file knows it. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Numbered(VectorBatch batch, long[] numbers) {}

  String name();

  /** The good rows, from the top. */
  Stream<Numbered> stream();

  /** A row's place, for a message. */
  String place(long number);
}
