/** SQL statements on a catalog, with DuckDB executing queries. */
@SuppressWarnings({"module", "requires-automatic"})
module io.varve.sql {
  requires transitive io.varve;
  requires transitive java.sql;
  requires com.fasterxml.jackson.databind;
  requires de.siegmar.fastcsv;
  requires duckdb.jdbc;
  requires io.varve.arrow;
  requires io.varve.embedded;
  requires org.apache.arrow.c;
  requires org.slf4j;

  exports io.varve.sql;
  exports io.varve.sql.internal.export to
      io.varve.cli;

  provides java.sql.Driver with
      io.varve.sql.VarveDriver;
}
