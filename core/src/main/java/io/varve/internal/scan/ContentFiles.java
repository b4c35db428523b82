package io.varve.internal.scan;

import io.varve.error.DamagedFileException;
import io.varve.error.UnsupportedFeatureException;
import io.varve.internal.codec.OwnNames;
import io.varve.internal.condition.Condition;
import io.varve.internal.context.TableContext;
import io.varve.internal.metadata.ContentFile;
import io.varve.internal.metadata.NameMapping;
import io.varve.internal.spi.FileCache;
import io.varve.internal.spi.FileFormat;
import io.varve.internal.spi.InputFile;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Schema;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Opens data and delete files, checking them against their manifest entries. */
public final class ContentFiles {
  private ContentFiles() {}

  static void requireSupported(TableContext context, ContentFile file) {
    if (file.keyMetadata() != null && file.keyMetadata().length() > 0) {
      throw new UnsupportedFeatureException(
          "Table "
              + context.name()
              + " has the encrypted file "
              + file.path()
              + ", and Varve does not support encryption. Read it with an engine that has the key.");
    }
    if (!file.isDeletionVector() && !file.format().equals(ContentFile.PARQUET)) {
      throw new UnsupportedFeatureException(
          "Table "
              + context.name()
              + " has the "
              + file.format()
              + " file "
              + file.path()
              + ", and Varve reads only Parquet. Rewrite it as Parquet with the engine that wrote it.");
    }
  }

  /** The rows in a data file, from its footer unless its entry can be believed. */
  public static long rowCount(TableContext context, ContentFile file) {
    return isCounted(file) ? file.recordCount() : measuredRowCount(context, file);
  }

  /** Likewise, where a wrong answer would lose rows, so that only Varve's own entries will do. */
  public static long measuredRowCount(TableContext context, ContentFile file) {
    if (OwnNames.wrote(file.path()) || !isReadable(file)) {
      return file.recordCount();
    }
    String key = file.path() + "\0rows of " + file.sizeInBytes();
    if (context.cache().get(key) instanceof Long known) {
      return known;
    }
    context.deadline().check();
    long rows =
        context
            .format()
            .inspect(context.storage().open(file.path(), file.sizeInBytes()))
            .recordCount();
    context.cache().put(key, rows, Long.BYTES);
    return rows;
  }

  /**
   * A writer that counted a column's values in this very file counted its rows too. ClickHouse,
   * which has given each file the rows of a whole insert, counts none.
   */
  static boolean isCounted(ContentFile file) {
    return OwnNames.wrote(file.path())
        || file.metrics().fieldWithValues(file.recordCount()) != null;
  }

  public static boolean isReadable(ContentFile file) {
    return file.format().equals(ContentFile.PARQUET) && file.keyMetadata() == null;
  }

  static FileFormat.Reader open(
      TableContext context,
      ContentFile file,
      String location,
      FileFormat.ReadRequest request,
      @Nullable FileCache cache) {
    context.deadline().check();
    requireSupported(context, file);
    InputFile input = context.storage().open(location, file.sizeInBytes());
    FileFormat.Reader reader =
        cache == null
            ? context.format().open(input, request)
            : context.format().open(input, request, cache);
    long rows = reader.recordCount();
    if (rows != file.recordCount() && OwnNames.wrote(file.path())) {
      reader.close();
      throw new DamagedFileException(
          "The file "
              + location
              + " of table "
              + context.name()
              + " has "
              + rows
              + " rows, but its manifest says "
              + file.recordCount()
              + ". Put the original file back, or roll back to a snapshot without it.");
    }
    return reader;
  }

  /** Reads a whole delete file on this thread. */
  public static void read(
      TableContext context,
      ContentFile file,
      Schema schema,
      Condition filter,
      Consumer<VectorBatch> consumer) {
    // The spec fixes the names of a position delete's columns, should the file have no IDs.
    NameMapping names =
        file.content() == ContentFile.Content.POSITION_DELETES
            ? NameMapping.of(schema.fields())
            : null;
    FileFormat.ReadRequest request =
        new FileFormat.ReadRequest(schema, filter, Map.of(), names, false, true);
    try (FileFormat.Reader reader = open(context, file, file.path(), request, null)) {
      for (FileFormat.RowGroup group : reader.rowGroups()) {
        group.read().drain(consumer);
      }
    }
  }
}
