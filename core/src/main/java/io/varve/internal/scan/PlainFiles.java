package io.varve.internal.scan;

import static java.util.Objects.requireNonNull;

import io.varve.data.PlainFile;
import io.varve.error.TimedOutException;
import io.varve.error.VarveException;
import io.varve.internal.condition.Condition;
import io.varve.internal.context.TableContext;
import io.varve.internal.json.NameMappings;
import io.varve.internal.metadata.ContentFile;
import io.varve.internal.metadata.MetadataColumns;
import io.varve.internal.metadata.NameMapping;
import io.varve.internal.metadata.TableMetadata;
import io.varve.internal.parallel.ForkJoin;
import io.varve.internal.spi.FileFormat;
import io.varve.internal.spi.FileFormat.PlainColumn;
import io.varve.internal.storage.Locations;
import io.varve.internal.value.JavaValues;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Finds out whether another reader can be given a scan's files, and remembers it for each file. */
public final class PlainFiles {
  private static final int BYTES_PER_COLUMN = 200;

  private final TableContext context;
  private final TableMetadata metadata;
  private final Schema schema;
  private final Runnable meanwhile;
  private final @Nullable NameMapping mapping;
  private final AtomicBoolean refused = new AtomicBoolean();

  /**
   * What reading a file has shown. A column that is not plain is empty.
   *
   * @param stamp all that this depends on besides the field
   */
  private record Known(
      List<@Nullable Object> stamp,
      String layout,
      long rows,
      Map<Field, Optional<PlainColumn>> columns) {}

  public PlainFiles(
      TableContext context, TableMetadata metadata, Schema schema, Runnable meanwhile) {
    this.context = context;
    this.metadata = metadata;
    this.schema = schema;
    this.meanwhile = meanwhile;
    this.mapping = NameMappings.of(metadata);
  }

  /** Empty too for a file that cannot be read, which the scan itself reports if it gets there. */
  public Optional<List<PlainFile>> of(List<FileTask> tasks) {
    if (schema.fields().stream().anyMatch(PlainFiles::isNeverPlain)
        || tasks.stream().anyMatch(task -> task.hasEqualityDeletes() || !isLocal(task.file()))) {
      return Optional.empty();
    }
    DeletedRows deleted = new DeletedRows(context, tasks);
    List<Optional<PlainFile>> files =
        ForkJoin.map(context.executor(), tasks, task -> unlessRefused(task, deleted));
    return refused.get()
        ? Optional.empty()
        : Optional.of(files.stream().map(Optional::orElseThrow).toList());
  }

  private static boolean isNeverPlain(Field field) {
    return field.type().isNested() || field.id() > MetadataColumns.LAST_TABLE_FIELD_ID;
  }

  private boolean isLocal(ContentFile file) {
    return ContentFiles.isReadable(file) && Locations.isLocal(context.storage().real(file.path()));
  }

  private Optional<PlainFile> unlessRefused(FileTask task, DeletedRows deleted) {
    Optional<PlainFile> file;
    try {
      file = refused.get() ? Optional.empty() : plain(task, deleted);
    } catch (TimedOutException e) {
      throw e;
    } catch (VarveException | IOException unreadable) {
      file = Optional.empty();
    }
    if (file.isEmpty()) {
      refused.set(true);
    }
    return file;
  }

  private Optional<PlainFile> plain(FileTask task, DeletedRows deleted) throws IOException {
    check();
    Path path = Locations.path(context.storage().real(task.file().path())).toAbsolutePath();
    Known known = known(task.file(), path);
    if (known == null
        || known.rows() > Integer.MAX_VALUE
        || schema.fields().stream().anyMatch(field -> column(known, field).isEmpty())) {
      return Optional.empty();
    }
    BitSet gone = new BitSet();
    deleted
        .of(task)
        .forEach(
            position -> {
              if (position >= 0 && position < known.rows()) {
                gone.set((int) position);
              }
            });
    return Optional.of(new Proven(path, schema, known, gone));
  }

  /** Null if the cache has no room, since reading the file for every query would gain nothing. */
  private @Nullable Known known(ContentFile file, Path path) throws IOException {
    BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
    List<@Nullable Object> stamp =
        Arrays.asList(
            now.size(),
            now.lastModifiedTime(),
            now.fileKey(),
            metadata.uuid(),
            file.partition(),
            file.recordCount(),
            mapping == null ? null : mapping.hashCode());
    String key = path + "\0plain";
    Known known =
        context.cache().get(key) instanceof Known cached && cached.stamp().equals(stamp)
            ? cached
            : remember(key, new Known(stamp, "", -1, Map.of()));
    if (known == null) {
      return null;
    }
    List<Field> unread =
        schema.fields().stream().filter(field -> !known.columns().containsKey(field)).toList();
    return unread.isEmpty() && known.rows() >= 0 ? known : remember(key, read(file, known, unread));
  }

  private @Nullable Known remember(String key, Known known) {
    context.cache().put(key, known, (known.columns().size() + 2L) * BYTES_PER_COLUMN);
    return context.cache().get(key) == null ? null : known;
  }

  private Known read(ContentFile file, Known before, List<Field> fields) {
    Schema unread = Schema.withIds(0, fields, Set.of());
    FileFormat.ReadRequest request =
        new FileFormat.ReadRequest(
            unread,
            Condition.TRUE,
            TaskReader.constants(metadata, file, unread),
            mapping,
            false,
            false);
    try (FileFormat.Reader reader = ContentFiles.open(context, file, file.path(), request, null)) {
      FileFormat.Plain plain = reader.plain(context.executor(), this::check);
      Map<Field, Optional<PlainColumn>> columns = new HashMap<>(before.columns());
      fields.forEach(
          field -> columns.put(field, Optional.ofNullable(plain.columns().get(field.id()))));
      // Thousands of files share a few layouts.
      return new Known(before.stamp(), plain.layout().intern(), reader.recordCount(), columns);
    }
  }

  private void check() {
    context.deadline().check();
    meanwhile.run();
  }

  private static Optional<PlainColumn> column(Known known, Field field) {
    return requireNonNull(known.columns().get(field));
  }

  private record Proven(Path path, Schema schema, Known known, BitSet deletedRows)
      implements PlainFile {
    @Override
    public long rows() {
      return known.rows();
    }

    @Override
    public String layout() {
      return known.layout();
    }

    @Override
    public int position(String name) {
      return column(known, schema.field(name)).orElseThrow().position();
    }

    @Override
    public @Nullable Object constant(String name) {
      Field field = schema.field(name);
      Object stored = column(known, field).orElseThrow().constant();
      return stored == null ? null : JavaValues.toJava(field.type(), stored);
    }
  }
}
