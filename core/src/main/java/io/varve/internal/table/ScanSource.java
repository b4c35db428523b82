package io.varve.internal.table;

import io.varve.Explanation;
import io.varve.ScanPlan;
import io.varve.ScanTask;
import io.varve.internal.condition.Condition;
import io.varve.internal.context.TableContext;
import io.varve.internal.metadata.SnapshotMetadata;
import io.varve.internal.vector.BatchSource;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows behind a {@link RefinedScan}: a snapshot or a metadata table. */
interface ScanSource {
  /** The columns that a scan gives unless others are selected. */
  Schema schema();

  /** The columns that may be selected or tested. */
  Schema addressable();

  /** Finds a field of {@link #addressable}, or says why there is none. */
  Field field(String name);

  @Nullable SnapshotMetadata snapshot();

  default List<String> warnings() {
    return List.of();
  }

  ScanSource withCurrentSchema();

  /** Its name is that of what is read. */
  TableContext context();

  BatchSource read(ScanRun run, Schema schema, Condition condition);

  /** Like {@link #read}, but rows that fail the condition may come too. */
  default BatchSource readLoosely(ScanRun run, Schema schema, Condition condition) {
    return read(run, schema, condition);
  }

  long count(ScanRun run, Condition condition, long limit);

  Explanation explain(Condition condition);

  /** {@code selected} are the IDs of the fields to give. */
  List<ScanTask> tasks(List<Integer> selected, Condition condition, long limit, long targetBytes);

  default Optional<ScanPlan> plan(ScanRun run, Schema schema, Condition condition) {
    return Optional.empty();
  }
}
