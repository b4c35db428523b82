package io.varve.cli.internal.load;

import io.varve.cli.internal.load.FileRows.Numbered;
import io.varve.data.Batch;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The good rows of several files, read once, with one file open at a time. */
public final class Rows implements AutoCloseable {
  private final Iterator<? extends FileRows> files;
  private @Nullable FileRows current;

  // Stream.flatMap would hold a whole file in memory for a consumer that iterates.
  private Stream<Numbered> open = Stream.empty();
  private Iterator<Numbered> batches = Collections.emptyIterator();
  private @Nullable Numbered last;
  private long passed;

  Rows(List<? extends FileRows> files) {
    this.files = files.iterator();
  }

  public Stream<Batch> batches() {
    return TextFile.<Batch>pull(() -> advance() == null ? null : batch()).onClose(this::close);
  }

  /** The file that is being read, if any is. */
  public Optional<String> file() {
    return Optional.ofNullable(current).map(FileRows::name);
  }

  /** Reads on to a row, counted from 1 over all files, and says where it is. */
  public String place(long row) {
    while (passed < row) {
      if (advance() == null) {
        break;
      }
    }
    return current == null || last == null
        ? "row " + row
        : current.place(last.numbers()[(int) (last.batch().size() - 1 - (passed - row))]);
  }

  private @Nullable Batch batch() {
    return last == null ? null : last.batch();
  }

  private @Nullable Numbered advance() {
    while (!batches.hasNext() && files.hasNext()) {
      close();
      current = files.next();
      open = current.stream();
      batches = open.iterator();
    }
    last = batches.hasNext() ? batches.next() : null;
    if (last == null) {
      current = null;
    } else {
      passed += last.batch().size();
    }
    return last;
  }

  @Override
  public void close() {
    open.close();
  }
}
