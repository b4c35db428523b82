/** Varve's public API, and all that knows nothing of Parquet, JDBC or S3. */
@SuppressWarnings("module")
module io.varve {
  requires transitive org.jspecify;
  requires com.fasterxml.jackson.databind;
  requires org.apache.commons.codec;
  requires org.apache.commons.compress;
  requires org.objectweb.asm;
  requires org.slf4j;
  requires roaringbitmap;
  // Optional to commons-compress, and needed for Avro files in that codec.
  requires org.tukaani.xz;

  exports io.varve;
  exports io.varve.data;
  exports io.varve.error;
  exports io.varve.event;
  exports io.varve.filter;
  exports io.varve.history;
  exports io.varve.maintenance;
  exports io.varve.merge;
  exports io.varve.schema;
  exports io.varve.storage;
  exports io.varve.internal.avro to
      io.varve.embedded;
  exports io.varve.internal.commit to
      io.varve.embedded,
      io.varve.rest;
  exports io.varve.internal.condition to
      io.varve.parquet;
  exports io.varve.internal.context to
      io.varve.embedded,
      io.varve.rest;
  exports io.varve.internal.json to
      io.varve.rest;
  exports io.varve.internal.mapping to
      io.varve.embedded;
  exports io.varve.internal.metadata to
      io.varve.catalog,
      io.varve.parquet,
      io.varve.rest;
  exports io.varve.internal.parallel to
      io.varve.parquet;
  exports io.varve.internal.retry to
      io.varve.catalog,
      io.varve.rest,
      io.varve.s3;
  exports io.varve.internal.spi to
      io.varve.catalog,
      io.varve.embedded,
      io.varve.hadoop,
      io.varve.parquet,
      io.varve.rest,
      io.varve.s3,
      io.varve.testkit;
  exports io.varve.internal.storage to
      io.varve.catalog,
      io.varve.embedded,
      io.varve.hadoop,
      io.varve.parquet,
      io.varve.rest,
      io.varve.s3,
      io.varve.testkit;
  exports io.varve.internal.store to
      io.varve.rest;
  exports io.varve.internal.table to
      io.varve.embedded;
  exports io.varve.internal.text to
      io.varve.arrow,
      io.varve.cli,
      io.varve.parquet,
      io.varve.rest,
      io.varve.sql;
  exports io.varve.internal.value to
      io.varve.arrow,
      io.varve.cli,
      io.varve.parquet,
      io.varve.sql;
  exports io.varve.internal.variant to
      io.varve.arrow,
      io.varve.parquet;
  exports io.varve.internal.vector to
      io.varve.arrow,
      io.varve.cli,
      io.varve.parquet,
      io.varve.sql;
  exports io.varve.internal.write to
      io.varve.parquet;

  uses io.varve.internal.storage.StorageProvider;
}
