package io.varve.sql.internal.query;

import io.varve.data.RowEdit;
import io.varve.sql.internal.syntax.Fragment;
import io.varve.sql.internal.syntax.TableRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A MERGE. An UPDATE or a DELETE is one with a single rule, and perhaps no source.
 *
 * @param source what would follow FROM in a query
 * @param condition which rows match; null for all
 * @param rules of those for a row's side, the first whose condition is true applies
 */
public record RowChange(
    RowEdit.Kind kind,
    TableRef target,
    @Nullable Fragment source,
    @Nullable Fragment condition,
    List<Rule> rules) {

  /** The rows that a rule is for. */
  public enum Side {
    BOTH,
    SOURCE_ONLY,
    TARGET_ONLY
  }

  /** What a rule does. */
  public enum Verb {
    UPDATE,
    DELETE,
    INSERT,
    NOTHING
  }

  /**
   * A WHEN clause.
   *
   * @param columns empty for all of the table's
   * @param values a null one is DEFAULT. Empty for {@code *}, the source's columns of those names.
   */
  public record Rule(
      Side side,
      @Nullable Fragment condition,
      Verb verb,
      List<String> columns,
      List<@Nullable Fragment> values) {

    Stream<Fragment> expressions() {
      return Stream.concat(Stream.ofNullable(condition), values.stream().filter(Objects::nonNull));
    }

    private Rule map(UnaryOperator<Fragment> change) {
      List<@Nullable Fragment> changed = new ArrayList<>();
      values.forEach(value -> changed.add(value == null ? null : change.apply(value)));
      return new Rule(
          side, condition == null ? null : change.apply(condition), verb, columns, changed);
    }
  }

  public boolean readsTables() {
    return source != null || expressions().anyMatch(part -> !part.tables().isEmpty());
  }

  /** The same, with {@code namespace.table.column} spelled as DuckDB knows the column. */
  public RowChange withAliases() {
    List<TableRef> tables = new ArrayList<>(List.of(distinct(target)));
    Fragment from = null;
    if (source != null) {
      from =
          source.with(
              source.pieces().stream()
                  .map(
                      piece ->
                          piece instanceof TableRef table && isAlone(table)
                              ? distinct(table)
                              : piece)
                  .toList());
      tables.addAll(from.tables());
    }
    return new RowChange(
        kind,
        tables.get(0),
        from,
        condition == null ? null : condition.unqualified(tables),
        rules.stream().map(rule -> rule.map(part -> part.unqualified(tables))).toList());
  }

  List<Rule> rules(Side side) {
    return rules.stream().filter(rule -> rule.side() == side).toList();
  }

  /** Whether the same happens to every row that matches, and nothing to any other. */
  boolean hasOneOutcome() {
    Rule first = rules.get(0);
    return rules.size() == 1
        && first.side() == Side.BOTH
        && first.condition() == null
        && first.verb() != Verb.NOTHING;
  }

  private Stream<Fragment> expressions() {
    return Stream.concat(Stream.ofNullable(condition), rules.stream().flatMap(Rule::expressions));
  }

  private boolean isAlone(TableRef table) {
    return source != null && source.pieces().equals(List.of(table));
  }

  /** A table goes by its full name where its last part could mean something else. */
  private TableRef distinct(TableRef table) {
    boolean likeTarget =
        source != null
            && !table.aliased()
            && table.alias().equalsIgnoreCase(target.alias())
            && source.tables().stream()
                .anyMatch(
                    other -> isAlone(other) && other.alias().equalsIgnoreCase(target.alias()));
    return likeTarget || expressions().anyMatch(part -> part.needsFullName(table))
        ? table.underFullName()
        : table;
  }
}
