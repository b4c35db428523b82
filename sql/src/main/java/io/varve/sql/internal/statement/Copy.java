package io.varve.sql.internal.statement;

import io.varve.data.Batch;
import io.varve.error.InvalidInputException;
import io.varve.error.StorageException;
import io.varve.internal.text.Cursor;
import io.varve.internal.text.Token;
import io.varve.internal.text.Words;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Field;
import io.varve.sql.internal.duck.SqlText;
import io.varve.sql.internal.export.CsvSink;
import io.varve.sql.internal.export.JsonSink;
import io.varve.sql.internal.export.OutputFiles;
import io.varve.sql.internal.export.RowSink;
import io.varve.sql.internal.query.Rows;
import io.varve.sql.internal.session.Call;
import io.varve.sql.internal.session.Outcome;
import io.varve.sql.internal.syntax.Fragment;
import io.varve.sql.internal.syntax.QueryParser;
import io.varve.sql.internal.syntax.TableRef;
import io.varve.sql.internal.syntax.Travel;
import io.varve.sql.internal.syntax.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** COPY ... TO: a table's or a query's rows as one file, in the form that varve export writes. */
final class Copy {
  private enum Format {
    PARQUET,
    CSV,
    JSON
  }

  private final Cursor cursor;
  private @Nullable Format format;
  private boolean overwrite;
  private boolean raw;

  private Copy(Cursor cursor) {
    this.cursor = cursor;
  }

  static Action parse(Cursor cursor) {
    UnaryOperator<SqlText> source = source(cursor);
    if (cursor.at("FROM")) {
      throw loading(cursor);
    }
    cursor.expect("TO");
    Value file = Value.parse(cursor);
    Copy copy = new Copy(cursor);
    if (cursor.accept("WITH") || cursor.at("(")) {
      cursor.list(copy::option);
    }
    return call -> copy.run(call, source.apply(call.newText()), file);
  }

  /** A query in brackets, or a table and perhaps some of its columns. */
  private static UnaryOperator<SqlText> source(Cursor cursor) {
    if (cursor.at("INTO")) {
      throw loading(cursor);
    }
    if (cursor.accept("(")) {
      Fragment query = QueryParser.subquery(cursor);
      cursor.expect(")");
      return text -> text.append(query);
    }
    int start = cursor.peek().start();
    List<String> name = Statements.tableName(cursor);
    TableRef table = new TableRef(name, Travel.parseIfPresent(cursor), "t", false, start);
    Fragment from = new Fragment(cursor.source(), List.of(table), cursor.peek(-1).end(), Set.of());
    if (!cursor.accept("(")) {
      return text -> text.append("SELECT * FROM").append(from);
    }
    Fragment columns = QueryParser.subquery(cursor);
    cursor.expect(")");
    return text -> text.append("SELECT ").append(columns).append(" FROM").append(from);
  }

  private static InvalidInputException loading(Cursor cursor) {
    return Refusals.error(
        cursor,
        "COPY into a table",
        "Use INSERT INTO t BY NAME FROM read_csv('file') or read_parquet('file'), or varve import.");
  }

  private String option() {
    if (cursor.peek().isName()
        && !cursor.peek().isAny(Set.of("format", "header", "overwrite", "raw"))) {
      throw Refusals.error(
          cursor,
          "The option " + cursor.peek().text(),
          "COPY takes FORMAT, OVERWRITE and RAW, and writes one file. CSV has commas and a header.");
    }
    String option = cursor.oneOf("FORMAT", "OVERWRITE", "RAW", "HEADER");
    if (option.equals("FORMAT")) {
      format = named(cursor.peek().text());
      if (format == null) {
        throw cursor.expected("PARQUET, CSV or JSON");
      }
      cursor.next();
      return option;
    }
    if (option.equals("HEADER") && cursor.at("false")) {
      throw Refusals.error(cursor, "CSV without a header", "Leave the option out.");
    }
    boolean on = cursor.accept("true") || !cursor.accept("false");
    overwrite = option.equals("OVERWRITE") ? on : overwrite;
    raw = option.equals("RAW") ? on : raw;
    return option;
  }

  private static @Nullable Format named(String name) {
    return switch (Token.fold(name)) {
      case "parquet" -> Format.PARQUET;
      case "csv" -> Format.CSV;
      case "json", "jsonl", "ndjson" -> Format.JSON;
      default -> null;
    };
  }

  private Outcome run(Call call, SqlText query, Value file) {
    call.session().engine().requireFileAccess();
    String name = file.asString(call.parameters());
    Format chosen = format != null ? format : named(name.substring(name.lastIndexOf('.') + 1));
    if (chosen == null) {
      throw file.error("end the name in .parquet, .csv or .jsonl, or add (FORMAT csv)");
    }
    if (chosen != Format.PARQUET && Token.fold(name).matches("(?s).*\\.(gz|zst|bz2|zip)")) {
      throw file.error("COPY writes plain text. Compress the file afterwards.");
    }
    AtomicLong count = new AtomicLong();
    List<String> notes = new ArrayList<>();
    try {
      Path path = CopyTargets.checked(call.catalog(), file, name, overwrite);
      // Parquet could hold what SQL loses of a variant, so it is held to a table's rules.
      SqlText text = chosen == Format.PARQUET ? query.into(name) : query;
      try (Rows rows = call.query(text, UnaryOperator.identity())) {
        Stream<Batch> batches = rows.stream().peek(batch -> count.addAndGet(batch.size()));
        if (chosen == Format.PARQUET) {
          OutputFiles.writeParquet(path, rows.schema(), batches);
        } else {
          OutputFiles.writeText(
              path, out -> write(sink(chosen, rows.schema().fields(), out, notes), batches));
        }
      }
    } catch (IOException | UncheckedIOException e) {
      throw new StorageException("COPY could not write " + name + ": " + e.getMessage(), e);
    }
    notes.add(0, Words.count(count.get(), "row") + " written to " + name);
    return Outcome.saying(notes.toArray(String[]::new));
  }

  private RowSink sink(Format chosen, List<Field> fields, Writer out, List<String> notes)
      throws IOException {
    Consumer<String> warn =
        note -> notes.add("warning: " + note.replace("--raw", "The option RAW"));
    return chosen == Format.CSV
        ? new CsvSink(fields, out, raw, /* onScreen= */ false, warn)
        : new JsonSink(fields, out);
  }

  private static void write(RowSink sink, Stream<Batch> batches) throws IOException {
    for (Iterator<Batch> remaining = batches.iterator(); remaining.hasNext(); ) {
      VectorBatch batch = (VectorBatch) remaining.next();
      for (int row = 0; row < batch.size(); row++) {
        sink.write(batch.stored(row));
      }
    }
    sink.finish();
  }
}
