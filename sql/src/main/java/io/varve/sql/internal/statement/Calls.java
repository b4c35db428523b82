package io.varve.sql.internal.statement;

import io.varve.Table;
import io.varve.error.NotFoundException;
import io.varve.internal.text.Cursor;
import io.varve.internal.text.Identifiers;
import io.varve.internal.text.Token;
import io.varve.maintenance.CatalogMaintenance;
import io.varve.sql.internal.session.Call;
import io.varve.sql.internal.session.Outcome;
import io.varve.sql.internal.syntax.Value;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * CALL system.name(...): the procedures of {@link Procedures} with the table as their first
 * argument, Spark's under their own names and arguments, and those on the whole catalog.
 */
final class Calls {
  private static final String TABLE = "table";
  private static final List<String> OTHERS =
      List.of(
          "rewrite_data_files",
          "set_current_snapshot",
          "cherrypick_snapshot",
          "register_table",
          "relocate",
          "purge_dropped_tables");

  private Calls() {}

  static Action parse(Cursor cursor) {
    if (cursor.peek(1).is(".") && cursor.peek(3).is(".")) {
      return inCatalog(cursor);
    }
    cursor.accept("system", ".");
    String name =
        cursor.oneOf(Stream.concat(Procedures.names(), OTHERS.stream()).toArray(String[]::new));
    return Action.alone(name, action(cursor, name));
  }

  private static Action inCatalog(Cursor cursor) {
    String catalog = cursor.name();
    cursor.expect(".");
    if (!cursor.at("system", ".") || cursor.peek(3).is(".")) {
      throw cursor.expected("system and a procedure");
    }
    Action action = parse(cursor);
    return call -> {
      if (!catalog.equals(call.catalog().name())) {
        throw new NotFoundException(
            "This session's catalog is %s, not %s.".formatted(call.catalog().name(), catalog));
      }
      return action.run(call);
    };
  }

  private static Action action(Cursor cursor, String name) {
    return switch (name) {
      case "register_table" -> register(Arguments.parse(cursor, 2, TABLE, "metadata_file"));
      case "relocate" ->
          relocate(Arguments.parse(cursor, 0, TABLE, "location", Procedures.DRY_RUN));
      case "purge_dropped_tables" -> {
        Arguments arguments = Arguments.parse(cursor, 0, Procedures.DRY_RUN);
        yield call -> Procedures.outcome(maintenance(call, arguments).purgeDroppedTables());
      }
      case "fast_forward" -> fastForward(Arguments.parse(cursor, 3, TABLE, "branch", "to"));
      case "rewrite_data_files" -> rewriteDataFiles(cursor);
      case "set_current_snapshot" -> onTable(cursor, "rollback_to_snapshot");
      case "cherrypick_snapshot" -> onTable(cursor, "cherry_pick");
      case "expire_snapshots" -> onTable(cursor, name, Procedures.OLDER_THAN, "retain_last");
      case "remove_orphan_files" -> onTable(cursor, name, Procedures.OLDER_THAN);
      default -> onTable(cursor, name);
    };
  }

  /** The leading arguments are those that Spark takes by position. */
  private static Action onTable(Cursor cursor, String name, String... leading) {
    Procedures.Procedure procedure = Procedures.named(name);
    String[] names =
        Stream.of(List.of(TABLE), List.of(leading), procedure.arguments())
            .flatMap(List::stream)
            .distinct()
            .toArray(String[]::new);
    Arguments arguments = Arguments.parse(cursor, 1 + procedure.required(), names);
    return call -> procedure.body().run(table(call, arguments), arguments, call);
  }

  private static Action rewriteDataFiles(Cursor cursor) {
    Arguments given =
        Arguments.parse(
            cursor,
            1,
            TABLE,
            "strategy",
            "sort_order",
            "where",
            "target_file_size",
            "rewrite_all",
            Procedures.DRY_RUN);
    Arguments arguments = given.renamed("sort_order", "sort_by").renamed("where", "filter");
    return call -> {
      Optional<Value> strategy = arguments.find("strategy");
      if (strategy.isPresent()
          && !Set.of("binpack", "sort")
              .contains(Token.fold(strategy.get().asString(call.parameters())))) {
        throw strategy.get().error("the strategy is 'binpack' or 'sort'");
      }
      return Procedures.named("optimize").body().run(table(call, arguments), arguments, call);
    };
  }

  /** As in Spark, the branch is the one that moves. */
  private static Action fastForward(Arguments arguments) {
    return call ->
        Procedures.named("fast_forward")
            .body()
            .run(
                table(call, arguments).onBranch(arguments.text("branch", call)),
                arguments.renamed("to", "branch"),
                call);
  }

  private static Action register(Arguments arguments) {
    return call -> {
      call.session().requireLocations("register_table");
      Table table =
          call.catalog()
              .registerTable(
                  call.tableName(name(call, arguments)), arguments.text("metadata_file", call));
      return Outcome.saying("registered table " + table.name());
    };
  }

  private static Action relocate(Arguments arguments) {
    return call -> {
      CatalogMaintenance maintenance = maintenance(call, arguments);
      Optional<Value> location = arguments.find("location");
      if (arguments.find(TABLE).isEmpty()) {
        if (location.isPresent()) {
          throw location.get().error("name the table that is there too");
        }
        return Procedures.outcome(maintenance.relocate());
      }
      String table = call.tableName(name(call, arguments));
      if (location.isEmpty()) {
        return Procedures.outcome(maintenance.relocate(table));
      }
      call.session().requireLocations("The argument location");
      return Procedures.outcome(maintenance.relocate(table, arguments.text("location", call)));
    };
  }

  private static CatalogMaintenance maintenance(Call call, Arguments arguments) {
    CatalogMaintenance watched =
        call.catalog().maintenance().withProgress(call.session().progress());
    return arguments.isSet(Procedures.DRY_RUN, call) ? watched.dryRun() : watched;
  }

  private static Table table(Call call, Arguments arguments) {
    return call.handle(name(call, arguments));
  }

  private static List<String> name(Call call, Arguments arguments) {
    return Identifiers.split(arguments.text(TABLE, call));
  }
}
