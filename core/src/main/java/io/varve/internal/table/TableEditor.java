package io.varve.internal.table;

import io.varve.TableDefinition;
import io.varve.Transaction;
import io.varve.data.RowEdit;
import io.varve.error.InvalidInputException;
import io.varve.filter.Filter;
import io.varve.history.Commit;
import io.varve.internal.change.AddressedEdit;
import io.varve.internal.change.Evolution;
import io.varve.internal.change.Inserts;
import io.varve.internal.change.MergeClauses;
import io.varve.internal.change.MergeOperation;
import io.varve.internal.change.RowChanges;
import io.varve.internal.change.TableSettings;
import io.varve.internal.commit.Draft;
import io.varve.internal.history.Replace;
import io.varve.internal.imports.ParquetImport;
import io.varve.internal.metadata.Portability;
import io.varve.internal.metadata.SnapshotMetadata;
import io.varve.internal.spi.Storage;
import io.varve.merge.Merge;
import io.varve.schema.Schema;
import io.varve.schema.SchemaUpdate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The operations that a table and a transaction share. They differ only in when a draft is
 * committed.
 */
@SuppressWarnings({"overloads", "FunctionalInterfaceClash"}) // As in Transaction.
public abstract class TableEditor implements Transaction {
  /** Runs an operation that makes no snapshot, so that no idempotency key stands for it. */
  public abstract <T> T run(Function<Draft, T> operation);

  /** Runs an operation that stages at most one snapshot, and says what it did. */
  public abstract Commit write(Consumer<Draft> operation);

  /**
   * Like {@link #write}, for an operation that calls no user code and so may start over after a
   * conflict.
   */
  Commit writeRepeatably(Consumer<Draft> operation) {
    return write(operation);
  }

  /** Like {@link #run}, for an operation without a result. */
  void alter(Consumer<Draft> operation) {
    run(
        draft -> {
          operation.accept(draft);
          return draft;
        });
  }

  @Override
  public Commit append(Stream<?> rows) {
    return consume(rows, draft -> Inserts.append(draft, rows));
  }

  @Override
  public Commit overwrite(Filter filter, Stream<?> rows) {
    return consume(rows, draft -> Inserts.overwrite(draft, filter, rows));
  }

  @Override
  public Commit overwritePartitions(Stream<?> rows) {
    return consume(rows, draft -> Inserts.overwritePartitions(draft, rows));
  }

  @Override
  public Commit replace(TableDefinition definition, Stream<?> rows) {
    return consume(
        rows,
        draft -> {
          definition.location().ifPresent(location -> requireAt(draft, location));
          Replace.stage(
              draft,
              definition.schema(),
              definition.partitionFields(),
              definition.sortFields(),
              definition.properties(),
              rows);
        });
  }

  @Override
  public Commit delete(Filter filter) {
    return writeRepeatably(draft -> RowChanges.delete(draft, filter));
  }

  @Override
  public Commit update(Filter filter, Map<String, ? extends @Nullable Object> values) {
    return writeRepeatably(draft -> RowChanges.update(draft, filter, values));
  }

  @Override
  public <T extends Record> Commit update(Filter filter, Class<T> type, UnaryOperator<T> function) {
    return write(draft -> RowChanges.update(draft, filter, type, function));
  }

  @Override
  public <T> Commit update(Filter filter, Class<T> type, Function<T, T> function) {
    return write(draft -> RowChanges.update(draft, filter, type, function));
  }

  @Override
  public Commit edit(RowEdit.Kind kind, Filter candidates, Consumer<RowEdit> body) {
    return write(draft -> AddressedEdit.stage(draft, kind, candidates, body));
  }

  @Override
  public Commit upsert(Stream<?> rows, String... keys) {
    return merge(rows, () -> MergeClauses.ofUpsert(keys));
  }

  @Override
  public Commit merge(Stream<?> rows, Consumer<Merge> clauses) {
    return merge(rows, () -> MergeClauses.of(clauses));
  }

  @Override
  public Commit importParquet(List<String> files) {
    return write(draft -> ParquetImport.copy(draft, files, draft.options().mergeSchema()));
  }

  @Override
  public Commit importParquetInPlace(List<String> files) {
    return write(draft -> ParquetImport.inPlace(draft, files, draft.options().mergeSchema()));
  }

  @Override
  public Schema evolve(Consumer<SchemaUpdate> changes) {
    List<Schema> results = new ArrayList<>();
    alter(
        draft -> {
          results.add(Evolution.stage(draft, changes));
          // Applied on top of another writer's evolution, the same changes give another schema.
          draft.afterCommit((before, after) -> results.add(Portability.schema(after)));
        });
    return results.get(results.size() - 1);
  }

  @Override
  public void setProperties(Map<String, String> properties) {
    alter(draft -> TableSettings.set(draft, properties));
  }

  @Override
  public void removeProperties(String... keys) {
    alter(draft -> TableSettings.remove(draft, List.of(keys)));
  }

  /** The result of a write that changed nothing. */
  static Commit unchanged(@Nullable SnapshotMetadata head) {
    return new Commit(
        false,
        head == null ? -1 : head.sequenceNumber() - 1,
        head == null ? -1 : head.id(),
        0,
        0,
        0);
  }

  private static void requireAt(Draft draft, String location) {
    Storage storage = draft.context().storage();
    String current = draft.metadata().location();
    if (!storage.canonical(location).equals(storage.canonical(current))) {
      throw new InvalidInputException(
          "Table %s is at %s, and stays there when it is replaced. Leave the location out."
              .formatted(draft.context().name(), current));
    }
  }

  private Commit merge(Stream<?> rows, Supplier<MergeClauses> given) {
    try (rows) {
      MergeClauses clauses = given.get();
      try (MergeOperation merge = new MergeOperation(rows, clauses)) {
        return clauses.isRepeatable() ? writeRepeatably(merge::apply) : write(merge::apply);
      }
    }
  }

  private Commit consume(Stream<?> rows, Consumer<Draft> operation) {
    try (rows) {
      return write(operation);
    }
  }
}
