package io.varve.parquet.internal.file;

import io.varve.internal.spi.FileCache;
import io.varve.internal.spi.InputFile;
import io.varve.internal.storage.Locations;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** An open file with its footer parsed and checked. Thread-safe. */
public final class ParquetFile implements AutoCloseable {
  private static final int TAIL_BYTES = 64 << 10;
  private static final int MAGIC = 0x31524150; // PAR1
  private static final int ENCRYPTED_MAGIC = 0x45524150; // PARE

  private final InputFile input;
  private final Fallback fallback;
  private final @Nullable FileCache cache;
  private final long length;
  private final Footer parsed;
  private final FileMetaData footer;
  private final long[] firstRows;
  // Holds all of a small file, which so takes one read.
  private volatile byte @Nullable [] tail;
  private PageSupplier.@Nullable File supplier;

  private ParquetFile(InputFile input, Fallback fallback, @Nullable FileCache cache) {
    this.fallback = fallback;
    this.input = input;
    this.cache = cache;
    length = input.length();
    parsed = findFooter();
    footer = parsed.metadata();
    firstRows = parsed.firstRows();
  }

  /** Takes ownership of the input, also on failure. */
  public static ParquetFile open(InputFile input) {
    return open(input, Fallback.DEFAULT, null);
  }

  public static ParquetFile open(InputFile input, Fallback fallback, @Nullable FileCache cache) {
    boolean opened = false;
    try {
      ParquetFile file = new ParquetFile(input, fallback, cache);
      opened = true;
      return file;
    } catch (FormatException e) {
      throw e.in(input.location(), null);
    } finally {
      if (!opened) {
        input.close();
      }
    }
  }

  /**
   * A cached footer is compared with the file's, unless that takes a request and no other file can
   * be in this one's place.
   */
  private Footer findFooter() {
    Footer known =
        cache != null
                && cache.get(FileCache.FOOTER) instanceof Footer kept
                && kept.fileLength() == length
            ? kept
            : null;
    if (known != null
        && cache != null
        && cache.isLocationUnique()
        && !Locations.isLocal(location())) {
      return known;
    }
    int size = footerLength();
    ThriftInput stored = parse(length - 8 - size, size, "its footer");
    if (magic() == ENCRYPTED_MAGIC) {
      return Footer.of(length, stored.getBuffer(), decrypter().footer(stored.getBuffer()));
    }
    if (known != null && known.is(stored.getBuffer())) {
      return known;
    }
    Footer read =
        Footer.of(length, stored.getBuffer(), stored.fill(new FileMetaData(), "its footer"));
    if (cache != null) {
      cache.put(FileCache.FOOTER, read, read.heapBytes());
    }
    return read;
  }

  /** Threads may race to read it, since they get equal bytes. */
  private byte[] tail() {
    byte[] bytes = tail;
    if (bytes == null) {
      bytes = new byte[(int) Math.min(length, TAIL_BYTES)];
      input.read(length - bytes.length, bytes, 0, bytes.length);
      tail = bytes;
    }
    return bytes;
  }

  private int magic() {
    return length < 12 ? 0 : PageBuffer.intAt(tail(), tail().length - 4);
  }

  private int footerLength() {
    if (magic() != MAGIC && magic() != ENCRYPTED_MAGIC) {
      throw FormatException.damaged(
          "it does not end with Parquet's marker, so it is truncated or of another format");
    }
    int size = PageBuffer.intAt(tail(), tail().length - 8);
    if (size <= 0 || size > length - 12) {
      throw FormatException.damaged("its footer's length does not fit the file");
    }
    return size;
  }

  PageSupplier.File decrypter() {
    fallback.requireDecryption();
    return supplier("it uses Parquet encryption");
  }

  synchronized PageSupplier.File supplier(String need) {
    if (supplier == null) {
      supplier = fallback.open(input, need);
    }
    return supplier;
  }

  public String location() {
    return input.location();
  }

  public long length() {
    return length;
  }

  /** The struct of the top-level fields. */
  public FileField root() {
    return parsed.schema().root();
  }

  /** The schema as the footer spells it. */
  public List<SchemaElement> elements() {
    return footer.schema;
  }

  public List<Leaf> leaves() {
    return parsed.schema().leaves();
  }

  public long rowCount() {
    return firstRows[groupCount()];
  }

  public int groupCount() {
    return firstRows.length - 1;
  }

  public long firstRow(int group) {
    return firstRows[group];
  }

  public long rowCount(int group) {
    return firstRows[group + 1] - firstRows[group];
  }

  /** Where a row group's first page is. Writers have got the row group's own field wrong. */
  public long offset(int group) {
    RowGroup stored = footer.row_groups.get(group);
    for (ColumnChunk chunk : stored.columns) {
      if (chunk.meta_data != null) {
        return Chunk.start(chunk.meta_data);
      }
    }
    return stored.file_offset;
  }

  /** One column of one row group. Its faults surface here, so other columns stay readable. */
  public Chunk chunk(int group, Leaf leaf) {
    try {
      return new Chunk(this, group, leaf, footer.row_groups.get(group).columns.get(leaf.index()));
    } catch (FormatException e) {
      throw e.in(location(), leaf.name());
    }
  }

  /** Whether the footer says that the column's bounds follow the order of its type. */
  public boolean hasTypeOrder(Leaf leaf) {
    List<ColumnOrder> orders = footer.column_orders;
    return orders != null
        && orders.size() == leaves().size()
        && orders.get(leaf.index()).getSetField() != null;
  }

  /** The writer's name and version, or nothing. */
  public String createdBy() {
    return footer.created_by == null ? "" : footer.created_by;
  }

  /** Whether each read is a request to a server, so that few large ones beat many small ones. */
  public boolean isRemote() {
    return length > TAIL_BYTES && !Locations.isLocal(location());
  }

  boolean holds(long position, long size) {
    return position >= 4 && size >= 0 && size <= dataEnd() - position;
  }

  /** Where the footer starts. */
  long dataEnd() {
    return length - 8 - parsed.stored().length;
  }

  @Nullable FileCache cache() {
    return cache;
  }

  /** Names a part in the cache, so that it is found only by way of this very footer. */
  String partName(long position) {
    return parsed.id() + "@" + position;
  }

  void read(long position, byte[] target, int offset, int size) {
    long inTail = position - Math.max(0, length - TAIL_BYTES);
    if (inTail >= 0) {
      System.arraycopy(tail(), (int) inTail, target, offset, size);
    } else {
      input.read(position, target, offset, size);
    }
  }

  List<byte[]> read(List<InputFile.Range> ranges) {
    return input.read(ranges);
  }

  byte[] read(long position, int size) {
    byte[] bytes = new byte[size];
    read(position, bytes, 0, size);
    return bytes;
  }

  ThriftInput parse(long position, int size, String what) {
    return new ThriftInput(read(position, SizeLimit.check(size, what)), 0, size);
  }

  @Override
  public synchronized void close() {
    try (input) {
      if (supplier != null) {
        supplier.close();
      }
    }
  }
}
