package io.varve.sql.internal.statement;

import io.varve.Table;
import io.varve.arrow.internal.ArrowBatches;
import io.varve.data.Batch;
import io.varve.data.Row;
import io.varve.history.At;
import io.varve.history.Diff;
import io.varve.history.RowChange;
import io.varve.history.Snapshot;
import io.varve.internal.text.Cursor;
import io.varve.internal.text.Identifiers;
import io.varve.internal.value.Bytes;
import io.varve.internal.value.JavaValues;
import io.varve.internal.value.NestedValues;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import io.varve.sql.internal.export.ChangeLabels;
import io.varve.sql.internal.session.Call;
import io.varve.sql.internal.session.Points;
import io.varve.sql.internal.syntax.Relation;
import io.varve.sql.internal.syntax.Travel;
import io.varve.sql.internal.syntax.Value;
import java.time.Instant;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The function table_changes: the rows that each commit of a range changed. */
final class TableChanges {
  private static final long BATCH_BYTES = 4 << 20;
  private static final Pattern STARTS_WITH_DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

  private final Diff diff;
  private final Schema schema;
  private final List<Field> columns;
  private final Map<Long, Instant> times = new HashMap<>();

  private TableChanges(Table table, At from, At to) {
    diff = table.diff(from, to, keys(table.schema(), table.scan(to).schema())).byCommit();
    table.snapshots().forEach(snapshot -> times.put(snapshot.id(), snapshot.committedAt()));
    Schema changed = diff.schema();
    columns = changed.fields();
    List<Field> all = new ArrayList<>(columns);
    all.add(Field.required(ChangeLabels.freeName(ChangeLabels.COLUMN, changed), Type.STRING));
    all.add(Field.optional(ChangeLabels.freeName("_version", changed), Type.LONG));
    all.add(Field.optional(ChangeLabels.freeName("_committed_at", changed), Type.TIMESTAMPTZ));
    schema = Schema.of(all);
  }

  /**
   * The query's columns and filter are not passed on, since either would change what an update is.
   */
  static Relation.Computed parse(Cursor cursor, Call call) {
    Arguments arguments = Arguments.parse(cursor, 2, "table", "first", "last");
    Table table = call.readable(Identifiers.split(arguments.text("table", call)));
    At to = arguments.find("last").map(last -> point(last, table, call)).orElse(At.current());
    TableChanges changes =
        new TableChanges(table, start(arguments.get("first"), table, to, call), to);
    return new Relation.Computed(changes.schema, (columns, filter) -> changes.batches());
  }

  /** The point before the first commit. A ref names a state, so its own commit is not included. */
  private static At start(Value first, Table table, At to, Call call) {
    At at = point(first, table, call);
    if (at instanceof At.Time time) {
      if (to instanceof At.Time end && end.instant().isBefore(time.instant())) {
        throw first.error("the first time is after the last");
      }
      List<Snapshot> history = table.snapshots();
      if (history.isEmpty()) {
        return to;
      }
      Snapshot oldest = history.get(0);
      return oldest.parentId() == null && !oldest.committedAt().isBefore(time.instant())
          ? before(oldest, first, table, to)
          : At.time(time.instant().minusNanos(1));
    }
    if (at instanceof At.Named) {
      return at;
    }
    Snapshot commit = Points.snapshot(first, table, call.parameters());
    if (table.scan(to).snapshot().filter(end -> isBefore(end, commit)).isPresent()) {
      throw first.error("the first version is after the last");
    }
    return before(commit, first, table, to);
  }

  /** A tag can keep a commit while later ones expire, whose changes would pass for the next's. */
  private static At before(Snapshot commit, Value first, Table table, At to) {
    Map<Long, Snapshot> kept = new HashMap<>();
    table.snapshots().forEach(snapshot -> kept.put(snapshot.id(), snapshot));
    Snapshot step = table.scan(to).snapshot().orElse(commit);
    while (isBefore(commit, step) && step.parentId() != null) {
      Snapshot parent = kept.remove(step.parentId());
      if (parent == null) {
        throw first.error(
            "some commits since then have expired. Start at "
                + (step.version() == null ? "snapshot " + step.id() : "version " + step.version()));
      }
      step = parent;
    }
    return At.before(commit.id());
  }

  private static boolean isBefore(Snapshot one, Snapshot other) {
    return (one.version() != null && other.version() != null)
        ? one.version() < other.version()
        : one.committedAt().isBefore(other.committedAt());
  }

  private static At point(Value value, Table table, Call call) {
    Object given = value.given(call.parameters());
    boolean isTime =
        given instanceof Temporal
            || (given instanceof String text
                && STARTS_WITH_DATE.matcher(text).lookingAt()
                && table.refs().stream().noneMatch(ref -> ref.name().equals(text)));
    return Points.resolve(
        new Travel(isTime ? Travel.Kind.TIMESTAMP : Travel.Kind.VERSION, value),
        table,
        call.parameters());
  }

  /** Today's key also pairs the rows from before it was declared. */
  private static String[] keys(Schema today, Schema last) {
    Set<Integer> ids = today.identifierFieldIds();
    boolean applies = !ids.isEmpty() && ids.stream().allMatch(id -> last.find(id).isPresent());
    return (applies ? ids : last.identifierFieldIds())
        .stream().map(last::nameOf).toArray(String[]::new);
  }

  private Stream<Batch> batches() {
    Stream<RowChange> changes = diff.rows();
    Iterator<RowChange> remaining = changes.iterator();
    return ArrowBatches.stream(() -> next(remaining)).onClose(changes::close);
  }

  private @Nullable VectorBatch next(Iterator<RowChange> remaining) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    long bytes = 0;
    while (rows.size() < VectorBatch.TARGET_ROWS && bytes < BATCH_BYTES && remaining.hasNext()) {
      RowChange change = remaining.next();
      int before = rows.size();
      ChangeLabels.forEachRow(change, (label, row) -> rows.add(stored(change, label, row)));
      bytes += size(rows.subList(before, rows.size()));
    }
    return rows.isEmpty() ? null : VectorBatch.of(schema, rows);
  }

  private List<@Nullable Object> stored(RowChange change, String label, Row row) {
    List<@Nullable Object> values = new ArrayList<>();
    for (Field column : columns) {
      values.add(NestedValues.toStored(column, row.get(values.size())));
    }
    Instant time = times.get(change.snapshotId());
    values.add(Bytes.utf8(label));
    values.add(change.version() < 0 ? null : change.version());
    values.add(time == null ? null : JavaValues.toStored(Type.TIMESTAMPTZ, time));
    return values;
  }

  private static long size(@Nullable Object stored) {
    if (stored instanceof Collection<?> parts) {
      return parts.stream().mapToLong(TableChanges::size).sum();
    }
    if (stored instanceof Map<?, ?> map) {
      return size(map.keySet()) + size(map.values());
    }
    return Long.BYTES + (stored instanceof Bytes text ? text.array().length : 0L);
  }
}
