/** The command line. */
@SuppressWarnings("requires-automatic")
module io.varve.cli {
  requires com.fasterxml.jackson.databind;
  requires de.siegmar.fastcsv;
  requires info.picocli;
  requires io.varve.catalog;
  requires io.varve.embedded;
  requires io.varve.s3;
  requires io.varve.sql;
  requires org.apache.commons.codec;
  requires org.apache.commons.compress;
  requires org.apache.commons.io;
  requires org.dhatim.fastexcel.reader;
  requires org.jline;
  requires org.xerial.sqlitejdbc;

  exports io.varve.cli;

  opens io.varve.cli.internal.command to
      info.picocli;
}
