package io.varve.parquet.internal.read;

import io.varve.internal.condition.Condition;
import io.varve.internal.spi.FileCache;
import io.varve.internal.spi.FileFormat;
import io.varve.internal.spi.FileFormat.Pruning;
import io.varve.internal.spi.FileFormat.ReadRequest;
import io.varve.internal.spi.FileFormat.RowGroup;
import io.varve.internal.spi.InputFile;
import io.varve.internal.vector.BatchSource;
import io.varve.parquet.internal.file.ChunkWindow;
import io.varve.parquet.internal.file.Fallback;
import io.varve.parquet.internal.file.ParquetFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** A file opened for one request. What it works out once serves all row groups and threads. */
public final class ParquetReader implements FileFormat.Reader {
  private final ParquetFile file;
  private final ReadRequest request;
  private final Map<Integer, Source> sources;
  private final ReadPlan plan;

  private ParquetReader(ParquetFile file, ReadRequest request) {
    this.file = file;
    this.request = request;
    sources = new Resolver(file, request).sources();
    plan = ReadPlan.of(request.schema(), request.filter(), sources);
  }

  /** Takes ownership of the input, also on failure. */
  public static ParquetReader open(
      InputFile input, ReadRequest request, Fallback fallback, @Nullable FileCache cache) {
    ParquetFile file = ParquetFile.open(input, fallback, cache);
    try {
      return new ParquetReader(file, request);
    } catch (RuntimeException e) {
      file.close();
      throw e;
    }
  }

  @Override
  public long recordCount() {
    return file.rowCount();
  }

  @Override
  public List<RowGroup> rowGroups() {
    List<RowGroup> groups = new ArrayList<>();
    for (int index = 0; index < file.groupCount(); index++) {
      groups.add(new Group(index, 0, file.rowCount(index)));
    }
    return groups;
  }

  @Override
  public FileFormat.Plain plain(Executor executor, Runnable meanwhile) {
    return new PlainColumns(file, sources)
        .find(request.schema().fields(), rowGroups(), executor, meanwhile);
  }

  @Override
  public void close() {
    file.close();
  }

  /** A row group's rows, or some consecutive ones of them. */
  private final class Group implements RowGroup {
    private final int index;
    private final long from;
    private final long to;

    Group(int index, long from, long to) {
      this.from = from;
      this.to = to;
      this.index = index;
    }

    @Override
    public long offset() {
      return file.offset(index);
    }

    @Override
    public long firstRow() {
      return file.firstRow(index) + from;
    }

    @Override
    public long rowCount() {
      return to - from;
    }

    @Override
    public long heapBytes() {
      return ChunkWindow.heapBytes(plan.tested().chunks(file, index))
          + ChunkWindow.heapBytes(plan.rest().chunks(file, index));
    }

    @Override
    public Pruning pruning() {
      Pruner pruner = pruner();
      if (pruner == null) {
        return new Pruning(false, false, 0);
      }
      boolean byStatistics = !pruner.passesStatistics();
      if (byStatistics || !pruner.passesDictionaries()) {
        return new Pruning(byStatistics, !byStatistics, 0);
      }
      long left = pruner.candidates().rowCount();
      return new Pruning(false, false, rowCount() - left, left > 0 && !pruner.passesBloomFilters());
    }

    @Override
    public List<RowGroup> pieces(int most) {
      // Each piece would fetch the same bytes from an object store.
      Pruner pruner =
          file.isRemote() || request.filter().tests().noneMatch(Condition.Test::isEquality)
              ? null
              : pruner();
      if (pruner == null) {
        return List.of(this);
      }
      if (!pruner.passesBloomFilters()) {
        return List.of();
      }
      List<RowGroup> pieces = new ArrayList<>();
      long start = from;
      for (long cut : pruner.cuts(most)) {
        pieces.add(new Group(index, start, cut));
        start = cut;
      }
      pieces.add(new Group(index, start, to));
      return pieces;
    }

    @Override
    public BatchSource read() {
      Pruner pruner = pruner();
      RowSpans rows = RowSpans.between(from, to);
      if (pruner != null) {
        boolean passes = pruner.passesBloomFilters() && pruner.passesDictionaries();
        rows = passes ? rows.combine(pruner.candidates(), true) : RowSpans.NONE;
      }
      return new RowGroupScan(file, index, plan, rows, request.loose());
    }

    private @Nullable Pruner pruner() {
      return request.prune() && plan.matcher() != null && rowCount() > 0
          ? new Pruner(file, index, request, sources)
          : null;
    }
  }
}
