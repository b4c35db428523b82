package io.varve.sql.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.varve.Scan;
import io.varve.ScanPlan;
import io.varve.internal.text.Token;
import io.varve.sql.internal.duck.Execution;
import io.varve.sql.internal.duck.FileView;
import io.varve.sql.internal.duck.Route;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Has DuckDB read tables from their files, where that is safe and faster. It then knows their sizes
 * when it orders joins, and passes the filters that it draws from joins to its reader.
 */
final class FileRoute {
  /** Fewer are read sooner than a second DuckDB starts. */
  private static final long LEAST_ROWS = 20_000;

  /** Varve's scan skips pages where DuckDB skips only row groups, and checks only what it reads. */
  private static final int LOOKUP_SHARE = 16;

  private static final Set<String> COMMON_AGGREGATES =
      Set.of("count", "count_star", "sum", "avg", "min", "max");

  private final Execution execution;
  private final Pushdown pushdown;
  private final Map<String, Scan> scans;
  private final boolean always;

  private record Planned(String view, Pushdown.Needs needs, Scan scan, ScanPlan plan) {}

  /** A table without files goes through Varve's scan. */
  private record Choice(Planned table, Optional<FileView> files) {}

  FileRoute(Execution execution, Pushdown pushdown, Map<String, Scan> scans) {
    this.execution = execution;
    this.pushdown = pushdown;
    this.scans = scans;
    this.always = execution.route() == Route.FILES;
  }

  /**
   * Supplies the views that take this route, before any other is supplied, and those that cannot
   * but whose size a join must know.
   */
  void supply() {
    if (!(always || readsToTheEnd()) || !pushdown.namesOnlyItsViews()) {
      return;
    }
    List<Choice> choices = choose();
    if (!directories(choices).isEmpty()) {
      boolean prunedByTime = execution.hasToldTime();
      execution.moveToFiles(directories(choices));
      // The new connection has a now() of its own.
      choices = prunedByTime ? choose() : choices;
    }
    boolean reached = execution.hasMoved() && execution.reaches(directories(choices));
    for (Choice choice : choices) {
      Planned table = choice.table();
      if (reached && choice.files().isPresent()) {
        execution.supply(table.view(), choice.files().get(), table.plan());
      } else if (reached) {
        execution.supply(
            table.view(),
            table.scan().schema(),
            () -> table.needs().batches(table.scan()),
            table.plan().rows());
      }
    }
  }

  private List<Choice> choose() {
    List<Planned> tables = new ArrayList<>();
    scans.forEach((view, scan) -> plan(view, scan).ifPresent(tables::add));
    if (!always && tables.stream().mapToLong(table -> table.plan().rows()).sum() < LEAST_ROWS) {
      return List.of();
    }
    return tables.stream().map(table -> new Choice(table, files(table))).toList();
  }

  private Optional<FileView> files(Planned table) {
    return table
        .plan()
        .plainFiles(execution::checkCancelled)
        .flatMap(files -> FileView.of(table.scan().schema(), files));
  }

  private Optional<Planned> plan(String view, Scan whole) {
    Pushdown.Needs needs = pushdown.needs(view, whole.schema());
    if (needs.columns().isEmpty()) {
      return Optional.empty();
    }
    Scan scan = needs.narrow(whole);
    // Beside a join, a range is not worth the time that it takes to ask.
    boolean mayBeLookup = scans.size() == 1 ? !needs.filters().isEmpty() : needs.hasEquality();
    return scan.plan()
        .filter(plan -> always || !mayBeLookup || !isLookup(scan, plan.rows()))
        .map(plan -> new Planned(view, needs, scan, plan));
  }

  /** Whether pruning leaves only a small share of the rows in the planned files. */
  static boolean isLookup(Scan scan, long rows) {
    if (rows < LEAST_ROWS) {
      return false;
    }
    return scan.explain().stages().stream()
        .filter(stage -> stage.unit().equals("rows"))
        .anyMatch(stage -> stage.considered() - stage.skipped() < rows / LOOKUP_SHARE);
  }

  private static Set<Path> directories(List<Choice> choices) {
    Set<Path> directories = new HashSet<>();
    choices.forEach(
        each -> each.files().ifPresent(files -> directories.addAll(files.directories())));
    return directories;
  }

  /** A query that may stop early, or that only hands rows on, should not wait for whole files. */
  private boolean readsToTheEnd() {
    List<JsonNode> nodes = SyntaxTree.all(pushdown.statement());
    return nodes.stream().noneMatch(node -> modifies(node, "LIMIT_MODIFIER") && !gathers(node))
        && (scans.size() > 1 || nodes.stream().anyMatch(FileRoute::gathers));
  }

  private static boolean gathers(JsonNode node) {
    return modifies(node, "ORDER_MODIFIER")
        || modifies(node, "DISTINCT_MODIFIER")
        || node.has("group_expressions")
        || node.path("aggregate_handling").asText().equals("FORCE_AGGREGATES")
        || node.path("select_list").findValuesAsText("function_name").stream()
            .anyMatch(name -> COMMON_AGGREGATES.contains(Token.fold(name)));
  }

  private static boolean modifies(JsonNode node, String type) {
    return node.path("modifiers")
        .valueStream()
        .anyMatch(modifier -> modifier.path("type").asText().equals(type));
  }
}
