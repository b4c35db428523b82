package io.varve.internal.change;

import io.varve.data.Batch;
import io.varve.data.RowEdit;
import io.varve.error.InvalidInputException;
import io.varve.filter.Filter;
import io.varve.internal.commit.Draft;
import io.varve.internal.condition.Condition;
import io.varve.internal.context.TableContext;
import io.varve.internal.metadata.MetadataColumns;
import io.varve.internal.metadata.TableMetadata;
import io.varve.internal.scan.FileTask;
import io.varve.internal.scan.Projections;
import io.varve.internal.scan.TaskReader;
import io.varve.internal.vector.BatchStream;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Collects an app's changes by address, and then makes them file by file. An address is the index
 * of a file in the plan, and a position in that file.
 */
public final class AddressedEdit implements RowEdit {
  private static final int POSITION_BITS = 36;

  private final Draft draft;
  private final TableContext context;
  private final TableMetadata metadata;
  private final Kind kind;
  private final Condition condition;
  private final Rewrite rewrite;
  private final List<FileTask> files;

  /** Also its own lock, since any thread may read candidates. */
  private final Roaring64NavigableMap shown = new Roaring64NavigableMap();

  private final Roaring64NavigableMap changed = new Roaring64NavigableMap();
  private final Map<Integer, Roaring64NavigableMap> deletedByFile = new HashMap<>();

  /** By the columns that they set. */
  private final Map<List<Field>, PendingUpdates> updates = new HashMap<>();

  private boolean open = true;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Shown(Batch batch, long[] addresses) implements Candidates {}

  private AddressedEdit(Draft draft, Kind kind, Condition condition, Rewrite rewrite) {
    this.draft = draft;
    this.context = draft.context();
    this.metadata = draft.metadata();
    this.kind = kind;
    this.condition = condition;
    this.rewrite = rewrite;
    this.files = rewrite.plan(condition);
  }

  public static void stage(Draft draft, Kind kind, Filter candidates, Consumer<RowEdit> body) {
    Condition condition = RowChanges.bind(draft, candidates);
    String action = kind.name().toLowerCase(Locale.ROOT);
    try (Rewrite rewrite = new Rewrite(draft, action, ChangeKind.valueOf(kind.name()))) {
      AddressedEdit edit = new AddressedEdit(draft, kind, condition, rewrite);
      try {
        body.accept(edit);
        edit.apply();
      } finally {
        edit.end();
      }
      rewrite.stage();
    }
  }

  @Override
  public Schema schema() {
    return metadata.schema();
  }

  @Override
  public Stream<Candidates> candidates(String... columns) {
    require(true, "read");
    Schema table = metadata.schema();
    List<Integer> ids =
        RowChanges.inTable(
            draft, () -> Stream.of(columns).map(table::field).map(Field::id).toList());
    Schema selected = Projections.select(table, ids);
    IdentityHashMap<FileTask, Integer> indexes = new IdentityHashMap<>();
    files.forEach(file -> indexes.put(file, indexes.size()));
    return BatchStream.of(
        TaskReader.read(
            context,
            metadata,
            files,
            MetadataColumns.append(selected, MetadataColumns.POSITION),
            condition,
            (file, batch) -> addressed(indexes.getOrDefault(file, -1), batch, selected)),
        Long.MAX_VALUE,
        batch -> List.of(show(batch, selected)));
  }

  @Override
  public void delete(long... addresses) {
    require(kind != Kind.UPDATE, "delete");
    claim(addresses);
    for (long address : addresses) {
      deletedByFile
          .computeIfAbsent(file(address), file -> new Roaring64NavigableMap())
          .addLong(address - first(file(address)));
    }
  }

  @Override
  public void update(long[] addresses, Batch values) {
    require(kind != Kind.DELETE, "update");
    if (addresses.length != values.size()) {
      throw refusal("was given " + values.size() + " rows for " + addresses.length + " addresses");
    }
    if (addresses.length == 0) {
      return;
    }
    List<Field> fields = new ArrayList<>(RowChanges.settable(draft, values.names()));
    fields.sort(Comparator.comparingInt(Field::id));
    VectorBatch converted = RowChanges.convert(draft, fields, List.of(values));
    claim(addresses);
    updates
        .computeIfAbsent(fields, set -> new PendingUpdates(set, updates.size()))
        .add(addresses, converted);
  }

  @Override
  public void insert(Batch rows) {
    require(kind == Kind.MERGE, "insert");
    if (rows.size() > 0) {
      rewrite.insert(RowChanges.convert(draft, metadata.schema().fields(), List.of(rows)));
    }
  }

  private static VectorBatch addressed(int file, VectorBatch batch, Schema selected) {
    long[] addresses = PendingUpdates.addresses(batch).clone();
    Arrays.setAll(addresses, row -> first(file) + addresses[row]);
    return PendingUpdates.withAddresses(batch.select(selected), addresses);
  }

  private Candidates show(VectorBatch batch, Schema selected) {
    long[] addresses = PendingUpdates.addresses(batch);
    synchronized (shown) {
      shown.add(addresses);
    }
    return new Shown(batch.select(selected), addresses);
  }

  /** Notes that these rows change: all of them, or none if one cannot. */
  private void claim(long[] addresses) {
    synchronized (shown) {
      for (int i = 0; i < addresses.length; i++) {
        boolean known = shown.contains(addresses[i]);
        if (!known || changed.contains(addresses[i])) {
          LongStream.of(addresses).limit(i).forEach(changed::removeLong);
          throw refusal(
              known
                  ? "cannot change a row twice, as it would the one at address " + addresses[i]
                  : "has read no candidate with the address " + addresses[i]);
        }
        changed.addLong(addresses[i]);
      }
    }
  }

  private void apply() {
    open = false;
    for (int file = 0; file < files.size(); file++) {
      Roaring64NavigableMap deleted = deletedByFile.getOrDefault(file, new Roaring64NavigableMap());
      long end = first(file + 1);
      List<PendingUpdates> pending =
          updates.values().stream().filter(some -> some.hasBelow(end)).toList();
      if (!pending.isEmpty()) {
        change(file, deleted, pending);
      } else if (!deleted.isEmpty()) {
        rewrite.delete(files.get(file), deleted);
      }
    }
  }

  private void change(int file, Roaring64NavigableMap deleted, List<PendingUpdates> pending) {
    rewrite.editByPosition(
        files.get(file),
        condition,
        (batch, edits) -> {
          long[] positions = PendingUpdates.addresses(batch);
          edits.accept(
              RowEditor.Edit.delete(
                  IntStream.range(0, positions.length)
                      .filter(row -> deleted.contains(positions[row]))
                      .toArray()));
          if (pending.size() == 1) {
            take(
                pending.get(0),
                file,
                positions,
                (rows, values) -> edits.accept(RowEditor.Edit.replace(rows, values)));
          } else {
            // Edits must come in the order of their rows, and these interleave.
            BatchEdit gathered = new BatchEdit(draft, batch.select(schema()));
            pending.forEach(some -> take(some, file, positions, gathered::update));
            edits.accept(gathered.build());
          }
        });
  }

  /** Passes on the new values for the rows at some positions, with their indexes among those. */
  private static void take(
      PendingUpdates pending, int file, long[] positions, BiConsumer<int[], VectorBatch> consumer) {
    pending.takeBelow(
        first(file) + positions[positions.length - 1] + 1,
        (addresses, values) -> {
          int[] rows = new int[addresses.length];
          Arrays.setAll(rows, i -> Arrays.binarySearch(positions, addresses[i] - first(file)));
          consumer.accept(rows, values);
        });
  }

  private void end() {
    open = false;
    updates.values().forEach(PendingUpdates::close);
  }

  private void require(boolean allowed, String verb) {
    if (!open) {
      throw refusal("has ended. Use it only inside its body");
    }
    if (!allowed) {
      throw refusal("is of kind " + kind + ", so it cannot " + verb + ". Use MERGE");
    }
  }

  private InvalidInputException refusal(String problem) {
    return new InvalidInputException("This edit of table " + context.name() + " " + problem + ".");
  }

  private static int file(long address) {
    return (int) (address >>> POSITION_BITS);
  }

  private static long first(int file) {
    return (long) file << POSITION_BITS;
  }
}
