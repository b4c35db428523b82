package io.varve.bench;

import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.relocated.com.google.common.util.concurrent.MoreExecutors;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Reads and writes with Iceberg Java's generic records. */
final class IcebergJava {
  /**
   * For each file outside Hadoop's file systems, Iceberg's Parquet writer makes a new Hadoop
   * configuration, which parses Hadoop's XML files again if the thread's class loader finds them.
   */
  private static final ClassLoader WITHOUT_HADOOP_DEFAULTS =
      new ClassLoader(IcebergJava.class.getClassLoader()) {
        @Override
        public @Nullable URL getResource(String name) {
          return name.matches("\\w+-(default|site)\\.xml") ? null : super.getResource(name);
        }
      };

  /** A commit waits for each task on Iceberg's own pool by sleeping 10 ms at a time. */
  private static final ExecutorService CALLING_THREAD = MoreExecutors.newDirectExecutorService();

  private IcebergJava() {}

  static org.apache.iceberg.Schema schema(Schema schema) {
    return new org.apache.iceberg.Schema(fields(schema.fields()));
  }

  static Record record(GenericRecord template, @Nullable Object... values) {
    GenericRecord record = template.copy();
    for (int i = 0; i < values.length; i++) {
      record.set(i, values[i]);
    }
    return record;
  }

  static OutputFile newFile(Table table) {
    return table
        .io()
        .newOutputFile(table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet"));
  }

  /** Writes each part as a file, in parallel, and commits them together. */
  static void append(Table table, List<? extends Iterable<Record>> parts) {
    AppendFiles append = table.newAppend();
    if (isTuned(table)) {
      append.scanManifestsWith(CALLING_THREAD).writeManifestsWith(CALLING_THREAD, 1);
    }
    parts.parallelStream().map(part -> write(table, part)).toList().forEach(append::appendFile);
    append.commit();
  }

  static List<DataFile> dataFiles(Table table) {
    List<DataFile> files = new ArrayList<>();
    forEach(
        table.newScan().includeColumnStats().planFiles(),
        (FileScanTask task) -> files.add(task.file()));
    return files;
  }

  static Contender generics(
      Warehouse warehouse, String table, UnaryOperator<IcebergGenerics.ScanBuilder> refine) {
    return Contender.timed(
        "IcebergGenerics",
        () -> checksum(refine.apply(IcebergGenerics.read(warehouse.iceberg(table)))));
  }

  static long checksum(IcebergGenerics.ScanBuilder scan) {
    long[] sum = {0};
    int[] width = {0};
    forEach(
        scan.build(),
        record -> {
          if (width[0] == 0) {
            // Where there are deletes, the reader adds each row's position as a last field.
            width[0] = record.size() - (record.struct().field("_pos") == null ? 0 : 1);
          }
          sum[0] += checksum(record, width[0]);
        });
    return sum[0];
  }

  static <T> void forEach(CloseableIterable<T> items, Consumer<T> action) {
    try (items) {
      items.forEach(action);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static long checksum(Record record, int width) {
    long sum = 0;
    for (int i = 0; i < width; i++) {
      Object value = record.get(i);
      if (value instanceof Long number) {
        sum += number;
      } else if (value instanceof Double number) {
        sum += Checksums.of(number);
      } else if (value instanceof String text) {
        sum += Checksums.of(text);
      } else if (value instanceof LocalDate date) {
        sum += Checksums.of(date);
      } else if (value instanceof Integer number) {
        sum += number;
      } else if (value != null) {
        for (Object element : (List<?>) value) {
          sum += checksum((Record) element, ((Record) element).size());
        }
      }
    }
    return sum;
  }

  private static boolean isTuned(Table table) {
    return table.io() instanceof PlainFileIO;
  }

  private static DataFile write(Table table, Iterable<Record> records) {
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    if (isTuned(table)) {
      thread.setContextClassLoader(WITHOUT_HADOOP_DEFAULTS);
    }
    try {
      DataWriter<Record> writer =
          Parquet.writeData(newFile(table))
              .forTable(table)
              .createWriterFunc(GenericParquetWriter::create)
              .build();
      try (writer) {
        records.forEach(writer::write);
      }
      return writer.toDataFile();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      thread.setContextClassLoader(usual);
    }
  }

  private static List<Types.NestedField> fields(List<Field> fields) {
    return fields.stream()
        .map(
            field ->
                field.isRequired()
                    ? Types.NestedField.required(field.id(), field.name(), type(field.type()))
                    : Types.NestedField.optional(field.id(), field.name(), type(field.type())))
        .toList();
  }

  private static org.apache.iceberg.types.Type type(Type type) {
    return switch (type.kind()) {
      case STRUCT -> Types.StructType.of(fields(type.fields()));
      case LIST ->
          Types.ListType.ofOptional(type.fields().get(0).id(), type(type.fields().get(0).type()));
      default -> Types.fromPrimitiveString(type.toString());
    };
  }
}
