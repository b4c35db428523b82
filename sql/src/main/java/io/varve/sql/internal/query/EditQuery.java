package io.varve.sql.internal.query;

import static io.varve.internal.text.Identifiers.quote;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.varve.Scan;
import io.varve.Transaction;
import io.varve.data.RowEdit;
import io.varve.error.InvalidInputException;
import io.varve.filter.Filter;
import io.varve.history.Commit;
import io.varve.internal.text.Identifiers;
import io.varve.internal.text.Token;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.sql.internal.duck.Execution;
import io.varve.sql.internal.duck.SqlText;
import io.varve.sql.internal.query.RowChange.Rule;
import io.varve.sql.internal.query.RowChange.Side;
import io.varve.sql.internal.query.RowChange.Verb;
import io.varve.sql.internal.syntax.Fragment;
import io.varve.sql.internal.syntax.TableRef;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs an UPDATE, a DELETE or a MERGE as one edit of the table. DuckDB joins the candidate rows to
 * the source, and gives the addresses of those that change with their new values.
 *
 * <p>Where rows can have different outcomes, the join and each row's rule are first kept in
 * temporary tables. So the source and every condition are evaluated once, a value only for the rows
 * that take it, and a rule sees only the columns of its own side.
 */
public final class EditQuery {
  private static final String ROWS = "varve#rows";
  private static final String ROWS_AGAIN = "varve#rows again";
  private static final String SOURCE = "varve#source";
  private static final String MATCHED = "varve#matched";
  private static final String SOURCE_ONLY = "varve#source only";
  private static final String TARGET_ONLY = "varve#target only";
  private static final String ANSWERS = "varve#answers";

  private static final String ADDRESS = quote(EditedRows.ADDRESS.name());
  private static final String NUMBER = quote("varve#number");
  private static final String RULE = quote("varve#rule");

  private final Execution execution;
  private final SqlText blank;
  private final RowChange change;
  private final Transaction table;
  private final String name;
  private final Schema schema;
  private final Function<TableRef, Scan> tables;
  private final Conversions allConversions;
  private final String target;

  /** Null until the source is stored, which it need not be. */
  private @Nullable StoredSource stored;

  private @Nullable EditedRows edited;

  private record StoredSource(String alias, Schema schema) {}

  /** The text is empty, and {@code name} is the table's. */
  public EditQuery(
      Execution execution,
      SqlText blank,
      RowChange change,
      Transaction table,
      String name,
      Function<TableRef, Scan> tables,
      Consumer<String> warn) {
    this.execution = execution;
    this.blank = blank;
    this.change = change;
    this.table = table;
    this.name = name;
    this.schema = table.schema();
    this.tables = tables;
    this.allConversions = new Conversions(blank, warn);
    this.target = quote(change.target().alias());
  }

  public Commit apply() {
    SqlText all = blank.sibling().append("SELECT 1");
    change.rules().stream()
        .flatMap(Rule::expressions)
        .forEach(part -> all.append(", (").append(part).append(")"));
    appendJoin(all);
    JsonNode tree = Query.syntaxTree(execution, all);
    Pushdown pushdown = new Pushdown(all, tree, execution::now);
    Pushdown.Needs needs = pushdown.needs(ROWS, schema);
    Fragment source = change.source();
    if (change.kind() == RowEdit.Kind.DELETE && source == null && needs.exact()) {
      return table.delete(needs.filter());
    }
    Filter matchable = needs.filter();
    List<String> identifying = needs.columns();
    if (source != null) {
      SourceKeys keys = new SourceKeys(tree.path("node"), ROWS, change.target().alias(), schema);
      if (!keys.isEmpty() || !change.hasOneOutcome() || takesSourceColumns()) {
        stored = store(source, keys.sourceAlias());
        matchable =
            matchable.and(keys.filter(execution, blank, SOURCE, stored.alias(), stored.schema()));
      }
      identifying = keys.isEmpty() ? identifying : keys.columns();
    }
    List<Filter> candidates = new ArrayList<>(List.of(matchable));
    change.rules(Side.TARGET_ONLY).forEach(rule -> candidates.add(scope(rule)));
    List<String> shown = identifying;
    return table.edit(
        change.kind(),
        candidates.size() == 1 ? matchable : new Filter.Or(candidates),
        edit -> edit(new EditedRows(edit, name, needs.columns(), shown)));
  }

  private boolean takesSourceColumns() {
    return change.rules().stream()
        .anyMatch(rule -> rule.verb() == Verb.UPDATE && rule.values().isEmpty());
  }

  /** The keys that choose the files must be those of the very rows that are joined. */
  private StoredSource store(Fragment source, String parsedAlias) {
    SqlText text = blank.sibling();
    text.append(
        change.hasOneOutcome() ? "SELECT *" : "SELECT *, row_number() OVER () AS " + NUMBER);
    List<Field> columns = store(SOURCE, text.append(" FROM ").append(source));
    // DuckDB gives no syntax tree for a PIVOT.
    String alias =
        parsedAlias.isEmpty()
                && source.pieces().get(source.pieces().size() - 1) instanceof Token last
                && last.isName()
            ? last.text()
            : parsedAlias.isEmpty() ? SOURCE : parsedAlias;
    return new StoredSource(alias, Schema.of(columns));
  }

  private List<Field> store(String relation, SqlText text) {
    List<Field> columns = prepare(text);
    execution.store(relation, text);
    execution.endQuery();
    return columns;
  }

  /** The rows of the table for which a rule's condition may be true. */
  private Filter scope(Rule rule) {
    Fragment condition = rule.condition();
    return rule.verb() == Verb.NOTHING
        ? Filter.all().not()
        : condition == null
            ? Filter.all()
            : needs(execution, blank.sibling(), change.target().alias(), schema, condition)
                .filter();
  }

  /** A condition on a table's rows as a filter that means just the same, or else null. */
  public static @Nullable Filter exactFilter(
      Execution execution, SqlText blank, String alias, Schema schema, Fragment condition) {
    Pushdown.Needs needs = needs(execution, blank, alias, schema, condition);
    return needs.exact() ? needs.filter() : null;
  }

  private static Pushdown.Needs needs(
      Execution execution, SqlText text, String alias, Schema schema, Fragment condition) {
    text.append("SELECT 1 FROM " + quote(ROWS) + " AS " + quote(alias) + " WHERE (")
        .append(condition)
        .append(")");
    return new Pushdown(text, Query.syntaxTree(execution, text), execution::now)
        .needs(ROWS, schema);
  }

  /** The rows that were given new values, which may be those that they had. */
  public long rowsSet() {
    return edited == null ? 0 : edited.rowsSet();
  }

  private void edit(EditedRows rows) {
    edited = rows;
    rows.supply(execution, ROWS);
    if (change.hasOneOutcome()) {
      carryOut(rows, change.rules().get(0), this::appendJoin);
      return;
    }
    String kept =
        rows.columns().stream()
            .map(column -> target + "." + quote(column) + ", ")
            .collect(Collectors.joining());
    SqlText matched = decide(kept + NUMBER, Side.BOTH);
    appendJoin(matched);
    store(MATCHED, matched);
    if (!change.rules(Side.BOTH).isEmpty()) {
      requireSingleMatches(rows);
    }
    String byNumber = " USING (" + NUMBER + ")";
    carryOut(rows, Side.BOTH, source() + " JOIN " + quote(MATCHED) + " AS " + target + byNumber);

    if (!change.rules(Side.SOURCE_ONLY).isEmpty()) {
      store(
          SOURCE_ONLY,
          decide(NUMBER, Side.SOURCE_ONLY).append(" FROM " + source() + unmatched(NUMBER)));
      carryOut(rows, Side.SOURCE_ONLY, source() + " JOIN " + quote(SOURCE_ONLY) + byNumber);
    }
    if (!change.rules(Side.TARGET_ONLY).isEmpty()) {
      rows.supply(execution, ROWS_AGAIN);
      store(
          TARGET_ONLY,
          decide(kept + "0", Side.TARGET_ONLY)
              .append(" FROM " + quote(ROWS_AGAIN) + " AS " + target + unmatched(ADDRESS)));
      carryOut(rows, Side.TARGET_ONLY, quote(TARGET_ONLY) + " AS " + target);
    }
  }

  private void appendJoin(SqlText text) {
    text.append(" FROM " + quote(ROWS) + " AS " + target);
    if (stored != null) {
      text.append(", " + source());
    } else if (change.source() != null) {
      text.append(", ").append(change.source());
    }
    if (change.condition() != null) {
      text.append(" WHERE (").append(change.condition()).append(")");
    }
  }

  private String source() {
    return quote(SOURCE) + " AS " + quote(requireNonNull(stored).alias());
  }

  private static String unmatched(String key) {
    return " ANTI JOIN (SELECT " + key + " FROM " + quote(MATCHED) + ") USING (" + key + ")";
  }

  /** Starts a query of some columns, and of the index of the side's rule that applies. */
  private SqlText decide(String columns, Side side) {
    SqlText text = blank.sibling().append("SELECT " + columns + ", CASE WHEN false THEN -1");
    int index = 0;
    for (Rule rule : change.rules(side)) {
      text.append(" WHEN (");
      if (rule.condition() == null) {
        text.append("true");
      } else {
        text.append(rule.condition());
      }
      text.append(") THEN " + index++);
    }
    return text.append(" END AS " + RULE);
  }

  private void requireSingleMatches(EditedRows rows) {
    SqlText text = blank.sibling();
    text.append(
        "SELECT "
            + ADDRESS
            + " FROM "
            + quote(MATCHED)
            + " GROUP BY 1 HAVING count(*) > 1 ORDER BY 1 LIMIT 1");
    execution
        .run(text, List.of(EditedRows.ADDRESS))
        .drain(
            batch -> {
              throw rows.matchesTwice(EditedRows.addresses(batch)[0]);
            });
  }

  private void carryOut(EditedRows rows, Side side, String from) {
    List<Rule> rules = change.rules(side);
    for (int i = 0; i < rules.size(); i++) {
      String itsRows = " FROM " + from + " WHERE " + RULE + " = " + i;
      if (rules.get(i).verb() != Verb.NOTHING) {
        carryOut(rows, rules.get(i), text -> text.append(itsRows));
      }
    }
  }

  /** Queries the rows that a rule applies to, each with what identifies it and its new values. */
  private void carryOut(EditedRows rows, Rule rule, Consumer<SqlText> from) {
    SqlText text =
        blank.sibling().append("SELECT " + (rule.verb() == Verb.INSERT ? NUMBER : ADDRESS));
    List<Field> columns = new ArrayList<>(List.of(EditedRows.ADDRESS));
    List<@Nullable Fragment> places = new ArrayList<>();
    places.add(null);
    Conversions conversions = allConversions.of(text);
    for (Field column : rule.verb() == Verb.DELETE ? List.<Field>of() : columns(rule)) {
      Fragment value = rule.values().isEmpty() ? null : rule.values().get(columns.size() - 1);
      text.append(", ");
      if (rule.values().isEmpty()) {
        text.append(sourceColumn(column));
      } else if (value == null) {
        text.appendCast(null, column);
      } else {
        conversions.checkLiteral(value, column);
        text.append("(").appendFor(value, column.type()).append(")");
      }
      // A name of its own, or a later value could take this one for a column.
      text.append(" AS " + quote("varve#" + columns.size()));
      columns.add(column);
      places.add(value);
    }
    from.accept(text);
    List<Field> given = prepare(text);
    if (given.size() != columns.size()) {
      throw EditedRows.notOneValue();
    }
    List<Field> wanted = conversions.cast(given, columns, places);
    // Either way DuckDB meets any error before it streams, when it might lose the message.
    SqlText answers = text;
    boolean joins = change.source() != null && change.hasOneOutcome();
    if (change.source() == null) {
      text.append(" ORDER BY 1");
    } else {
      // A join and a sort in one query can run out of memory where each alone would spill.
      execution.store(ANSWERS, text);
      execution.endQuery();
      answers = blank.sibling().append("FROM " + quote(ANSWERS) + (joins ? " ORDER BY 1" : ""));
    }
    rows.apply(
        rule.verb(),
        execution.run(answers, wanted).map(conversions::check),
        !joins
            ? EditedRows.Repeat.BAD_VALUE
            : change.kind() == RowEdit.Kind.DELETE
                ? EditedRows.Repeat.HARMLESS
                : EditedRows.Repeat.SECOND_MATCH);
    execution.endQuery();
  }

  private List<Field> columns(Rule rule) {
    List<Field> columns = TableColumns.named(name, schema, rule.columns());
    if (!rule.values().isEmpty() && rule.values().size() != columns.size()) {
      throw new InvalidInputException(TableColumns.mismatch(name, columns, rule.values().size()));
    }
    return columns;
  }

  private String sourceColumn(Field column) {
    StoredSource source = requireNonNull(stored);
    int index = Identifiers.indexOf(source.schema().names(), column.name());
    if (index < 0) {
      throw new InvalidInputException(
          "UPDATE SET * and INSERT * take each column of %s from the source, which has no column '%s'. Add it, or list the columns to write."
              .formatted(name, column.name()));
    }
    return quote(source.alias()) + "." + quote(source.schema().names().get(index));
  }

  private List<Field> prepare(SqlText text) {
    Query query = new Query(execution, text, tables);
    Pushdown pushdown = query.analyse();
    List<Field> columns = query.prepare(pushdown, table.scan());
    // An address or a number of Varve's would pass for one of the row's columns.
    if (Stream.of(ROWS, ROWS_AGAIN, MATCHED, TARGET_ONLY)
            .anyMatch(view -> pushdown.takesWholeRows(view, schema))
        || (stored != null
            && !change.hasOneOutcome()
            && pushdown.takesWholeRows(SOURCE, stored.schema()))) {
      throw new InvalidInputException(
          "UPDATE, DELETE and MERGE cannot use a whole row, as * or by the table's name."
              + " Name the columns.");
    }
    return columns;
  }
}
