package io.varve.sql.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.varve.Explanation;
import io.varve.Scan;
import io.varve.internal.text.Identifiers;
import io.varve.sql.internal.duck.Engine;
import io.varve.sql.internal.duck.Execution;
import io.varve.sql.internal.duck.SqlText;
import io.varve.sql.internal.syntax.TableRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;

/** What a query would read of each table, and what DuckDB would do with it. */
public final class Explain {
  /** DuckDB's estimates are left out, since it cannot know the size of a scan of Varve's. */
  private static final List<String> DETAILS =
      List.of("Join Type", "Conditions", "Groups", "Aggregates", "Order By", "Top");

  private Explain() {}

  /** The text for a person, line by line. */
  public static List<String> lines(Engine engine, SqlText text, Function<TableRef, Scan> tables) {
    try (Execution execution = engine.begin()) {
      Query query = new Query(execution, text, tables);
      query.prepareByAnyRoute();
      Pushdown pushdown = query.analyse();
      List<String> lines = new ArrayList<>();
      text.tables()
          .forEach(
              (view, table) -> {
                Scan scan = tables.apply(table);
                lines.addAll(table(table, scan, pushdown.needs(view, scan.schema())));
              });
      operators(execution.plan(text), "", lines);
      return lines;
    }
  }

  private static void operators(JsonNode level, String indent, List<String> lines) {
    for (JsonNode operator : level) {
      String name = operator.path("name").asText().strip();
      if (name.equals("PROJECTION")) {
        operators(operator.path("children"), indent, lines);
        continue;
      }
      StringJoiner line = new StringJoiner(", ", " (", ")").setEmptyValue("");
      for (String key : DETAILS) {
        JsonNode detail = operator.path("extra_info").path(key);
        (detail.isArray() ? detail.valueStream() : Stream.of(detail))
            .map(JsonNode::asText)
            // These are numbers of DuckDB's own for columns, or the names of Varve's views.
            .filter(text -> !text.isEmpty() && !text.contains("#"))
            .forEach(line::add);
      }
      lines.add(indent + (name.startsWith("ARROW_SCAN") ? "VARVE_SCAN" : name) + line);
      operators(operator.path("children"), indent + "  ", lines);
    }
  }

  private static List<String> table(TableRef table, Scan scan, Pushdown.Needs needs) {
    Scan filtered = needs.filters().isEmpty() ? scan : scan.where(needs.filter());
    Explanation pruning = filtered.explain();
    List<String> lines = new ArrayList<>();
    lines.add(
        Identifiers.join(table.name())
            + (table.aliased() ? " AS " + table.alias() : "")
            + files(scan, pruning));
    lines.add(
        "  columns: " + (needs.columns().isEmpty() ? "none" : String.join(", ", needs.columns())));
    pruning.toString().lines().forEach(stage -> lines.add("  " + stage));
    return lines;
  }

  /** The stages do not count the files of a skipped manifest, so the total is the snapshot's. */
  private static String files(Scan scan, Explanation pruning) {
    Optional<String> total =
        scan.snapshot().map(snapshot -> snapshot.summary().get("total-data-files"));
    return pruning.stages().stream()
        .filter(stage -> stage.unit().equals("files"))
        .reduce((earlier, later) -> later)
        .map(
            last ->
                ": "
                    + (last.considered() - last.skipped())
                    + total.map(all -> " of " + all).orElse("")
                    + " files may match")
        .orElse("");
  }
}
