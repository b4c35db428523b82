package io.varve.sql.internal.statement;

import io.varve.Table;
import io.varve.history.Commit;
import io.varve.history.Snapshot;
import io.varve.internal.text.Cursor;
import io.varve.internal.text.Identifiers;
import io.varve.internal.text.Token;
import io.varve.maintenance.CleanupReport;
import io.varve.maintenance.ErasureReport;
import io.varve.maintenance.ExpiryOptions;
import io.varve.maintenance.Maintenance;
import io.varve.maintenance.OptimizeOptions;
import io.varve.maintenance.Report;
import io.varve.maintenance.RewriteReport;
import io.varve.maintenance.Verification;
import io.varve.schema.Type;
import io.varve.sql.internal.query.Rows;
import io.varve.sql.internal.session.Call;
import io.varve.sql.internal.session.Outcome;
import io.varve.sql.internal.session.Points;
import io.varve.sql.internal.syntax.Travel;
import io.varve.sql.internal.syntax.Value;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The procedures on one table: ALTER TABLE ... EXECUTE, OPTIMIZE and VACUUM. */
final class Procedures {
  static final String DRY_RUN = "dry_run";
  static final String OLDER_THAN = "older_than";
  private static final String RETENTION = "retention_threshold";
  private static final String FORCE = "force";
  private static final String SNAPSHOT = "snapshot_id";

  /** What a procedure does. */
  interface Body {
    Outcome run(Table table, Arguments arguments, Call call);
  }

  /** The first {@code required} of the arguments must be given. */
  record Procedure(String name, int required, List<String> arguments, Body body) {
    Procedure(String name, Body body, int required, String... arguments) {
      this(name, required, List.of(arguments), body);
    }
  }

  private static final List<Procedure> ALL =
      List.of(
          new Procedure(
              "optimize",
              Procedures::optimize,
              0,
              "filter",
              "sort_by",
              "target_file_size",
              "rewrite_all",
              DRY_RUN),
          new Procedure("rewrite_manifests", Procedures::rewriteManifests, 0, DRY_RUN),
          new Procedure(
              "expire_snapshots",
              Procedures::expire,
              0,
              RETENTION,
              FORCE,
              DRY_RUN,
              "retain_last",
              "clean_expired_metadata",
              OLDER_THAN),
          new Procedure(
              "remove_orphan_files",
              Procedures::removeOrphans,
              0,
              RETENTION,
              FORCE,
              DRY_RUN,
              OLDER_THAN),
          erasure("erase_column", "column", Maintenance::eraseColumn),
          erasure("erase_rows", "filter", Maintenance::eraseRows),
          new Procedure("take_ownership", Procedures::takeOwnership, 0, DRY_RUN),
          new Procedure("verify", Procedures::verify, 0, "deep"),
          new Procedure("import_parquet", Procedures::importParquet, 1, "file", "in_place"),
          rollback("rollback_to_snapshot", SNAPSHOT, Travel.Kind.VERSION),
          rollback("rollback_to_timestamp", "timestamp", Travel.Kind.TIMESTAMP),
          new Procedure("fast_forward", Procedures::fastForward, 1, "branch"),
          new Procedure("cherry_pick", Procedures::cherryPick, 1, SNAPSHOT));

  private Procedures() {}

  static Stream<String> names() {
    return ALL.stream().map(Procedure::name);
  }

  static Procedure named(String name) {
    return ALL.stream()
        .filter(procedure -> procedure.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  static Action execute(Cursor cursor, List<String> table) {
    Procedure procedure = named(cursor.oneOf(names().toArray(String[]::new)));
    Arguments arguments =
        Arguments.parse(cursor, procedure.required(), procedure.arguments().toArray(String[]::new));
    return Action.alone(
        procedure.name(), call -> procedure.body().run(call.handle(table), arguments, call));
  }

  /** Its WHERE is one of Varve's own filters, which picks files. */
  static Action optimize(Cursor cursor) {
    if (cursor.peek(1).isName() && !cursor.peek(1).is("WHERE")) {
      cursor.accept("TABLE");
    }
    List<String> table = Statements.tableName(cursor);
    OptimizeOptions all = OptimizeOptions.defaults();
    OptimizeOptions options = cursor.accept("WHERE") ? all.where(filter(cursor)) : all;
    Refusals.clause(cursor);
    return Action.alone(
        "OPTIMIZE",
        call -> rewritten(maintenance(call.handle(table), call, false, false).optimize(options)));
  }

  private static String filter(Cursor cursor) {
    int start = cursor.peek().start();
    while (!cursor.atEnd() && !cursor.at("ZORDER", "BY")) {
      if (cursor.peek().kind() == Token.Kind.PARAMETER) {
        throw cursor.error(
            "give the whole filter as a parameter, in EXECUTE optimize(filter => ?)");
      }
      cursor.next();
    }
    return cursor.source().text().substring(start, cursor.peek().start());
  }

  static Action vacuum(Cursor cursor) {
    List<String> name = Statements.tableName(cursor);
    Value amount = cursor.accept("RETAIN") ? Value.parse(cursor) : null;
    ChronoUnit unit = amount == null ? ChronoUnit.HOURS : RefStatements.unit(cursor);
    boolean forceFirst = cursor.accept("FORCE");
    boolean dryRun = cursor.accept("DRY", "RUN");
    boolean force = forceFirst || cursor.accept("FORCE");
    return Action.alone(
        "VACUUM",
        call -> {
          Maintenance maintenance =
              maintenance(call.catalog().table(call.wholeTable(name)), call, force, dryRun);
          return cleanup(
              amount == null
                  ? maintenance.vacuum()
                  : maintenance.vacuum(
                      Duration.of((Integer) amount.as(Type.INT, call.parameters()), unit)),
              dryRun);
        });
  }

  static Outcome outcome(Report report) {
    return outcome(report, List.of());
  }

  private static Outcome optimize(Table table, Arguments arguments, Call call) {
    List<@Nullable Object> parameters = call.parameters();
    OptimizeOptions all =
        arguments.isSet("rewrite_all", call)
            ? OptimizeOptions.defaults().rewritingAll()
            : OptimizeOptions.defaults();
    OptimizeOptions filtered =
        arguments.find("filter").map(filter -> all.where(filter.asString(parameters))).orElse(all);
    OptimizeOptions sorted =
        arguments
            .find("sort_by")
            .map(fields -> filtered.sortedBy(sortFields(fields.asString(parameters))))
            .orElse(filtered);
    OptimizeOptions sized =
        arguments
            .find("target_file_size")
            .map(size -> sorted.withTargetFileSize(size.asLong(parameters)))
            .orElse(sorted);
    return rewritten(maintenance(table, call, arguments).optimize(sized));
  }

  /** Splits at the commas outside quotes and parentheses. */
  private static String[] sortFields(String text) {
    Cursor cursor = Cursor.over("sort order", text);
    List<String> fields =
        cursor.separated(
            ",",
            () -> {
              StringJoiner field = new StringJoiner(" ");
              int depth = 0;
              while (!cursor.atEnd() && (depth > 0 || !cursor.at(","))) {
                Token token = cursor.next();
                depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
                field.add(
                    token.kind() == Token.Kind.QUOTED
                        ? Identifiers.quote(token.text())
                        : token.text());
              }
              return field.toString();
            });
    return fields.toArray(String[]::new);
  }

  private static Outcome rewriteManifests(Table table, Arguments arguments, Call call) {
    return rewritten(maintenance(table, call, arguments).rewriteManifests());
  }

  private static Outcome expire(Table table, Arguments arguments, Call call) {
    ExpiryOptions usual =
        arguments.isSet("clean_expired_metadata", call)
            ? ExpiryOptions.defaults().droppingUnusedSchemas()
            : ExpiryOptions.defaults();
    ExpiryOptions aged =
        cutoff(arguments, call)
            .map(usual::olderThan)
            .or(() -> retention(arguments, call).map(usual::withRetention))
            .orElse(usual);
    ExpiryOptions counted =
        arguments
            .find("retain_last")
            .map(count -> aged.withMinSnapshots((Integer) count.as(Type.INT, call.parameters())))
            .orElse(aged);
    return cleanup(
        maintenance(table, call, arguments).expireSnapshots(counted),
        arguments.isSet(DRY_RUN, call));
  }

  private static Outcome removeOrphans(Table table, Arguments arguments, Call call) {
    Maintenance maintenance = maintenance(table, call, arguments);
    return cleanup(
        cutoff(arguments, call)
            .map(time -> Duration.between(time, Instant.now()))
            .map(age -> age.isNegative() ? Duration.ZERO : age)
            .or(() -> retention(arguments, call))
            .map(maintenance::removeOrphanFiles)
            .orElseGet(maintenance::removeOrphanFiles),
        arguments.isSet(DRY_RUN, call));
  }

  private static Procedure erasure(
      String name, String what, BiFunction<Maintenance, String, ErasureReport> erasure) {
    Body body =
        (table, arguments, call) -> {
          ErasureReport report =
              erasure.apply(maintenance(table, call, arguments), arguments.text(what, call));
          return outcome(report, report.commits());
        };
    return new Procedure(name, body, 1, what, FORCE, DRY_RUN);
  }

  private static Outcome takeOwnership(Table table, Arguments arguments, Call call) {
    return outcome(maintenance(table, call, arguments).takeOwnership());
  }

  /** Gives a row for each damaged or missing file. */
  private static Outcome verify(Table table, Arguments arguments, Call call) {
    Maintenance maintenance = maintenance(table, call, arguments);
    Verification found =
        arguments.isSet("deep", call) ? maintenance.verifyDeep() : maintenance.verify();
    return new Outcome(
        Rows.of(
            "file string not null, problem string not null",
            found.problems().stream().map(one -> Listings.row(one.file(), one.message()))),
        List.of(),
        outcome(found).messages());
  }

  private static Outcome importParquet(Table table, Arguments arguments, Call call) {
    call.session().engine().requireFileAccess();
    List<String> files = List.of(arguments.text("file", call));
    return Outcome.of(
        arguments.isSet("in_place", call)
            ? table.importParquetInPlace(files)
            : table.importParquet(files));
  }

  private static Procedure rollback(String name, String to, Travel.Kind kind) {
    Body body =
        (table, arguments, call) ->
            moved(
                table,
                "rolled back",
                table.rollback(call.point(new Travel(kind, arguments.get(to)), table)));
    return new Procedure(name, body, 1, to);
  }

  private static Outcome fastForward(Table table, Arguments arguments, Call call) {
    return moved(table, "fast-forwarded", table.fastForward(arguments.text("branch", call)));
  }

  private static Outcome cherryPick(Table table, Arguments arguments, Call call) {
    Snapshot picked = Points.snapshot(arguments.get(SNAPSHOT), table, call.parameters());
    return Outcome.of(table.cherryPick(picked.id()));
  }

  private static Outcome moved(Table table, String how, Snapshot head) {
    long version = Objects.requireNonNullElse(head.version(), -1L);
    return Outcome.saying(table.name() + ": " + how + " to " + Outcome.label(version, head.id()));
  }

  private static Optional<Duration> retention(Arguments arguments, Call call) {
    return arguments.find(RETENTION).map(text -> text.asDuration(call.parameters()));
  }

  private static Optional<Instant> cutoff(Arguments arguments, Call call) {
    Optional<Value> time = arguments.find(OLDER_THAN);
    if (time.isPresent() && arguments.find(RETENTION).isPresent()) {
      throw time.get().error("give " + OLDER_THAN + " or " + RETENTION + ", not both");
    }
    return time.map(value -> value.asInstant(call.parameters()));
  }

  private static Maintenance maintenance(Table table, Call call, Arguments arguments) {
    return maintenance(table, call, arguments.isSet(FORCE, call), arguments.isSet(DRY_RUN, call));
  }

  private static Maintenance maintenance(Table table, Call call, boolean force, boolean dryRun) {
    Maintenance watched = table.maintenance().withProgress(call.session().progress());
    Maintenance forced = force ? watched.force() : watched;
    return dryRun ? forced.dryRun() : forced;
  }

  private static Outcome rewritten(RewriteReport report) {
    return outcome(report, report.commits());
  }

  /** A dry run lists what would go. */
  private static Outcome cleanup(CleanupReport report, boolean dryRun) {
    Outcome outcome = outcome(report);
    if (!dryRun) {
      return outcome;
    }
    Stream<List<@Nullable Object>> victims =
        Stream.of(
                report.snapshots().stream()
                    .map(snapshot -> Listings.row("snapshot", Long.toString(snapshot.id()))),
                report.refs().stream().map(ref -> Listings.row("ref", ref)),
                report.files().stream().map(file -> Listings.row("file", file)))
            .flatMap(Function.identity());
    return new Outcome(
        Rows.of("kind string not null, name string not null", victims),
        List.of(),
        outcome.messages());
  }

  private static Outcome outcome(Report report, List<Commit> commits) {
    return new Outcome(
        null,
        commits,
        Stream.concat(Stream.of(report.summary()), report.warnings().stream()).toList());
  }
}
