package io.varve.internal.table;

import io.varve.ParquetFiles;
import io.varve.data.Batch;
import io.varve.error.AlreadyExistsException;
import io.varve.internal.imports.ParquetImport;
import io.varve.internal.mapping.RowBatches;
import io.varve.internal.spi.FileFormat;
import io.varve.internal.spi.Storage;
import io.varve.internal.storage.Locations;
import io.varve.internal.vector.BatchStream;
import io.varve.schema.Schema;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Single files on a catalog's storage. */
public record StoredParquetFiles(Services services) implements ParquetFiles {
  @Override
  public Schema schema(String file) {
    return Schema.of(
        services
            .format()
            .decrypting()
            .inspect(services.storage().open(Locations.absolute(file), -1))
            .fields());
  }

  @Override
  public Stream<Batch> read(String file, Schema table) {
    return BatchStream.of(
        ParquetImport.read(services.context(file).decrypting(), file, table),
        Long.MAX_VALUE,
        List::<Batch>of);
  }

  @Override
  public long write(String file, Schema schema, Stream<?> rows) {
    Storage storage = services.storage();
    try (rows) {
      String location = Locations.absolute(file);
      if (storage.stat(location).isPresent()) {
        throw new AlreadyExistsException(
            file + " already exists. Delete it, or name another file.");
      }
      try (FileFormat.Writer writer =
          services
              .format()
              .create(storage.create(location), schema, Map.of(), services.executor())) {
        RowBatches batches = RowBatches.pushed(file, schema, 0, services.converters());
        rows.sequential().forEachOrdered(row -> batches.push(row, writer::write));
        batches.drain(writer::write);
        long count = writer.finish().recordCount();
        storage.sync(List.of(location));
        return count;
      }
    }
  }
}
