package io.varve.sql.internal.statement;

import io.varve.Table;
import io.varve.history.Snapshot;
import io.varve.internal.text.Cursor;
import io.varve.internal.text.Words;
import io.varve.schema.Schema;
import io.varve.sql.internal.query.Query;
import io.varve.sql.internal.query.Rows;
import io.varve.sql.internal.session.Call;
import io.varve.sql.internal.session.Outcome;
import io.varve.sql.internal.syntax.Fragment;
import io.varve.sql.internal.syntax.QueryParser;
import io.varve.sql.internal.syntax.Travel;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** SHOW and DESCRIBE. */
final class Listings {
  private Listings() {}

  static Action show(Cursor cursor) {
    String what =
        cursor.oneOf(
            "TABLES",
            "VIEWS",
            "NAMESPACES",
            "SCHEMAS",
            "DATABASES",
            "CREATE",
            "COLUMNS",
            "TBLPROPERTIES",
            "PARTITIONS",
            "PARTITION",
            "SORT",
            "BRANCHES",
            "TAGS",
            "FEEDS",
            "DROPPED",
            "MIGRATIONS");
    return switch (what) {
      case "TABLES" -> tables(cursor);
      case "VIEWS" -> ViewStatements.list(cursor);
      case "NAMESPACES", "SCHEMAS", "DATABASES" -> namespaces(cursor);
      case "CREATE" -> {
        boolean view = cursor.oneOf("TABLE", "VIEW").equals("VIEW");
        List<String> name = Statements.tableName(cursor);
        yield call ->
            view || call.view(name).isPresent()
                ? ShowCreate.of(ViewStatements.require(call, name))
                : ShowCreate.of(call.readable(name));
      }
      case "COLUMNS" -> {
        cursor.oneOf("FROM", "IN");
        yield columns(cursor);
      }
      case "TBLPROPERTIES" -> ofTable(cursor, table -> properties(table.properties()));
      case "PARTITIONS" ->
          ofTable(cursor, table -> Outcome.of(Rows.of(table.inspect("partitions"))));
      case "PARTITION", "SORT" -> {
        cursor.expect("FIELDS");
        yield ofTable(
            cursor,
            table -> names(what.equals("SORT") ? table.sortFields() : table.partitionFields()));
      }
      case "BRANCHES", "TAGS" -> ofTable(cursor, table -> refs(table, what.equals("BRANCHES")));
      case "FEEDS" -> ofTable(cursor, table -> names(table.feeds()));
      case "DROPPED" -> {
        cursor.expect("TABLES");
        yield Listings::droppedTables;
      }
      default -> Listings::migrations;
    };
  }

  private static Action ofTable(Cursor cursor, Function<Table, Outcome> listing) {
    if (cursor.peek(1).isName() && !cursor.accept("IN")) {
      cursor.accept("FROM");
    }
    List<String> name = Statements.tableName(cursor);
    return call -> listing.apply(call.readable(name));
  }

  private static Action namespaces(Cursor cursor) {
    if (!cursor.accept("IN") && !cursor.accept("FROM")) {
      return call -> names(call.catalog().namespaces());
    }
    List<String> parent = cursor.path();
    return call -> names(call.catalog().namespaces(call.namespace(parent)));
  }

  private static Outcome refs(Table table, boolean branches) {
    return Outcome.of(
        Rows.of(
            "name string not null, snapshot_id long not null, max_ref_age string,"
                + " max_snapshot_age string, min_snapshots int",
            table.refs().stream()
                .filter(ref -> ref.isBranch() == branches)
                .map(
                    ref ->
                        row(
                            ref.name(),
                            ref.snapshotId(),
                            age(ref.retention().maxRefAge()),
                            age(ref.retention().maxSnapshotAge()),
                            ref.retention().minSnapshots()))));
  }

  private static @Nullable String age(@Nullable Duration age) {
    return age == null ? null : Words.duration(age.toMillis());
  }

  /** A table that is kept for ever has an end that no timestamp holds, so that is text. */
  private static Outcome droppedTables(Call call) {
    return Outcome.of(
        Rows.of(
            "name string not null, dropped_at timestamptz not null, kept_until string not null",
            call.catalog().droppedTables().stream()
                .map(table -> row(table.name(), table.droppedAt(), table.keptUntil().toString()))));
  }

  private static Outcome migrations(Call call) {
    return Outcome.of(
        Rows.of(
            "name string not null, committed_at timestamptz not null, tables string not null",
            call.catalog().migrations().stream()
                .map(run -> row(run.name(), run.committedAt(), String.join(", ", run.tables())))));
  }

  private static Outcome detail(Table table) {
    return Outcome.of(
        Rows.of(
            "name string not null, comment string, format_version int not null,"
                + " primary_key string not null, partitioned_by string not null,"
                + " ordered_by string not null, location string not null,"
                + " metadata_location string not null",
            Stream.of(
                row(
                    table.name(),
                    table.properties().get(Definition.COMMENT),
                    table.formatVersion(),
                    String.join(", ", KeyChanges.key(table.schema())),
                    String.join(", ", table.partitionFields()),
                    String.join(", ", table.sortFields()),
                    table.location(),
                    table.metadataLocation()))));
  }

  private static Outcome properties(Map<String, String> properties) {
    return Outcome.of(
        Rows.of(
            "key string not null, value string not null",
            new TreeMap<>(properties)
                .entrySet().stream().map(property -> row(property.getKey(), property.getValue()))));
  }

  private static Action tables(Cursor cursor) {
    if (!cursor.accept("IN") && !cursor.accept("FROM")) {
      return call -> names(call.catalog().tables());
    }
    List<String> namespace = cursor.path();
    return call -> names(call.catalog().tables(call.namespace(namespace)));
  }

  static Action describe(Cursor cursor) {
    boolean keyword = !cursor.peek(1).is(".");
    // A table may be called by any of these words.
    boolean named =
        cursor.peek(1).isName() && !cursor.peek(2).is("AS") && !cursor.peek(1).is("FOR");
    if (named && cursor.accept("DETAIL")) {
      return ofTable(cursor, Listings::detail);
    }
    if (named && cursor.peek().isAny(Statements.NAMESPACE)) {
      cursor.next();
      List<String> name = cursor.path();
      return call -> properties(call.catalog().namespaceProperties(call.namespace(name)));
    }
    if (named && cursor.accept("VIEW")) {
      List<String> name = cursor.path();
      return call -> columns(ViewStatements.require(call, name).view().schema());
    }
    if (named && cursor.accept("HISTORY")) {
      List<String> name = Statements.tableName(cursor);
      return call -> history(call.catalog().table(call.wholeTable(name)));
    }
    if (keyword && !cursor.accept("TABLE") && QueryParser.isNext(cursor)) {
      Fragment query = QueryParser.query(cursor);
      return call ->
          columns(
              Schema.of(
                  Query.columns(
                      call.session().engine(), call.newText().append(query), call::scan)));
    }
    return columns(cursor);
  }

  private static Action columns(Cursor cursor) {
    if (cursor.peek().isAny(Set.of("extended", "formatted")) && cursor.peek(1).isName()) {
      throw Refusals.error(
          cursor, "DESCRIBE " + cursor.peek().text(), "Use DESCRIBE DETAIL or SHOW CREATE TABLE.");
    }
    List<String> name = Statements.tableName(cursor);
    Travel travel = Travel.parseIfPresent(cursor);
    return call ->
        columns(
            call.view(name)
                .filter(named -> travel == null)
                .map(named -> named.view().schema())
                .orElseGet(() -> call.scan(name, travel).schema()));
  }

  private static Outcome names(List<String> names) {
    return Outcome.of(Rows.of("name string not null", names.stream().map(name -> row(name))));
  }

  private static Outcome columns(Schema schema) {
    return Outcome.of(
        Rows.of(
            "id int not null, name string not null, type string not null,"
                + " nullable boolean not null, comment string",
            schema.fields().stream()
                .map(
                    field ->
                        row(
                            field.id(),
                            field.name(),
                            field.type().toString(),
                            !field.isRequired(),
                            field.comment()))));
  }

  private static Outcome history(Table table) {
    return Outcome.of(
        Rows.of(
            "version long, snapshot_id long not null, committed_at timestamptz not null,"
                + " operation string not null, schema_id int, rows_added long not null,"
                + " rows_removed long not null, parent_id long, transaction_id string, was_current boolean",
            table.audit().stream()
                .map(
                    entry -> {
                      Snapshot made = entry.snapshot();
                      return row(
                          made.version(),
                          made.id(),
                          made.committedAt(),
                          made.operation(),
                          made.schemaId(),
                          made.rowsAdded(),
                          made.rowsRemoved(),
                          made.parentId(),
                          entry.transactionId().orElse(null),
                          entry.wasCurrent().orElse(null));
                    })));
  }

  static List<@Nullable Object> row(@Nullable Object... values) {
    return Arrays.asList(values);
  }
}
