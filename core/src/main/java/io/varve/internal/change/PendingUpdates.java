package io.varve.internal.change;

import io.varve.internal.metadata.MetadataColumns;
import io.varve.internal.vector.BatchSource;
import io.varve.internal.vector.Column;
import io.varve.internal.vector.Columns;
import io.varve.internal.vector.LongColumn;
import io.varve.internal.vector.VectorBatch;
import io.varve.internal.write.ExternalSorter;
import io.varve.internal.write.SortKeys;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * New values for some columns: added in any order, and then taken in the order of their addresses.
 */
final class PendingUpdates implements AutoCloseable {
  private static final Field ADDRESS = MetadataColumns.POSITION;

  private final Schema values;
  private final ExternalSorter sorter;
  private @Nullable BatchSource sorted;
  private @Nullable VectorBatch current;
  private int taken;

  /** Each of an edit's holds less than the {@code earlier} ones, so that together they fit. */
  PendingUpdates(List<Field> fields, int earlier) {
    values = Schema.withIds(0, fields, Set.of());
    sorter =
        new ExternalSorter(
            MetadataColumns.append(values, ADDRESS),
            SortKeys.ascending(List.of(ADDRESS.id())),
            ExternalSorter.DEFAULT_BUDGET >> Math.min(earlier, 8),
            Path.of(System.getProperty("java.io.tmpdir")));
  }

  /** A batch carries addresses in the place of positions. */
  static VectorBatch withAddresses(VectorBatch batch, long[] addresses) {
    List<Column> columns = new ArrayList<>(batch.columns());
    columns.add(new LongColumn(addresses, null));
    return new VectorBatch(MetadataColumns.append(batch.schema(), ADDRESS), batch.size(), columns);
  }

  static long[] addresses(VectorBatch batch) {
    return ((LongColumn) batch.column(ADDRESS.id())).values();
  }

  void add(long[] addresses, VectorBatch rows) {
    sorter.add(withAddresses(rows, addresses));
  }

  boolean hasBelow(long limit) {
    return nextBelow(limit) != null;
  }

  /** Passes on the addresses below a limit with their values, some at a time. */
  void takeBelow(long limit, BiConsumer<long[], VectorBatch> consumer) {
    for (VectorBatch batch = nextBelow(limit); batch != null; batch = nextBelow(limit)) {
      int found = Arrays.binarySearch(addresses(batch), limit);
      int end = found < 0 ? -found - 1 : found;
      VectorBatch part = batch.take(Columns.range(taken, end));
      taken = end;
      consumer.accept(addresses(part), part.select(values));
    }
  }

  @Override
  public void close() {
    sorter.close();
  }

  private @Nullable VectorBatch nextBelow(long limit) {
    if (sorted == null) {
      sorted = sorter.sorted();
      current = sorted.next();
    } else if (current != null && taken == current.size()) {
      current = sorted.next();
      taken = 0;
    }
    return current != null && addresses(current)[taken] < limit ? current : null;
  }
}
