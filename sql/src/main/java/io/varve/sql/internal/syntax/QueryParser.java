package io.varve.sql.internal.syntax;

import static java.util.Objects.requireNonNull;

import io.varve.error.InvalidInputException;
import io.varve.internal.text.Cursor;
import io.varve.internal.text.Piece;
import io.varve.internal.text.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Follows the structure of a query far enough to find its tables and their time-travel clauses, and
 * leaves the rest of the grammar to DuckDB. It leaves the names of common table expressions alone.
 */
public final class QueryParser {
  /** Levels of brackets in a statement. */
  public static final int MAX_DEPTH = 200;

  private static final Map<String, String> BRACKETS = Map.of("(", ")", "[", "]", "{", "}");
  private static final Set<String> CLOSERS = Set.copyOf(BRACKETS.values());
  private static final Set<String> QUERY_STARTS = words("select with values from");
  private static final Set<String> BEFORE_ONE_TABLE =
      words("table pivot unpivot pivot_wider pivot_longer summarize describe");
  private static final Set<String> BEFORE_BARE_NAME = words("table summarize describe");
  static final Set<String> AFTER_FROM =
      words(
          "select where group having window qualify order limit offset fetch union except intersect");
  private static final Set<String> FROM_IN_ARGUMENTS = words("extract substring trim overlay");
  private static final Set<String> NEVER_ALIASES =
      words(
          "select where group having window qualify order limit offset fetch union except intersect"
              + " join inner left right full cross natural semi anti asof positional on using"
              + " tablesample pivot unpivot for set");

  /** The table functions whose rows Varve computes. */
  private static final Set<String> OWN_FUNCTIONS = Set.of("table_changes");

  /** The words after DESCRIBE that make it Varve's statement, and not DuckDB's. */
  private static final Set<String> OWN_DESCRIPTIONS =
      words("history detail namespace schema database");

  /** These change DuckDB's settings, write files of their own, or run text as SQL, unseen by us. */
  private static final Set<String> REFUSED_FUNCTIONS =
      words(
          "query query_table json_execute_serialized_sql enable_logging enable_profiling"
              + " arrow_scan arrow_scan_dumb");

  private final Cursor cursor;
  private final List<Piece> pieces = new ArrayList<>();
  private final Set<String> aliases = new HashSet<>();

  private QueryParser(Cursor cursor) {
    this.cursor = cursor;
  }

  /** Whether a query starts here. */
  public static boolean isNext(Cursor cursor) {
    return cursor.at("(")
        || cursor.peek().isAny(QUERY_STARTS)
        || cursor.peek().isAny(BEFORE_ONE_TABLE);
  }

  /** The rest of the statement. */
  public static Fragment query(Cursor cursor) {
    if (!isNext(cursor)) {
      throw cursor.expected("a query");
    }
    Fragment query = parse(cursor, Set.of(), true);
    if (!cursor.atEnd()) {
      throw cursor.error("this bracket closes nothing");
    }
    return query;
  }

  /** What stands in brackets, up to the one that closes them. */
  public static Fragment subquery(Cursor cursor) {
    return parse(cursor, Set.of(), true);
  }

  /** An expression, which runs to a comma, a closing bracket, WHERE or the end. */
  public static Fragment expression(Cursor cursor) {
    return parse(cursor, Set.of(",", "where"), false);
  }

  /** Consumes and returns an alias, if one comes next. */
  public static @Nullable String alias(Cursor cursor) {
    boolean bare = cursor.peek().isName() && !cursor.peek().isAny(NEVER_ALIASES);
    return cursor.accept("AS") || bare ? cursor.name() : null;
  }

  private static Fragment parse(Cursor cursor, Set<String> terminators, boolean isQuery) {
    QueryParser parser = new QueryParser(cursor);
    parser.sequence(terminators, new Scope(null, isQuery, false));
    if (parser.pieces.isEmpty()) {
      throw cursor.expected("an expression");
    }
    int end = cursor.peek(-1).end();
    Fragment parsed =
        new Fragment(cursor.source(), List.copyOf(parser.pieces), end, parser.aliases);
    List<TableRef> tables = parser.tablesWithDistinctAliases(parsed);
    return new Fragment(cursor.source(), parser.pieces, end, parser.aliases).unqualified(tables);
  }

  /** What is known inside one pair of brackets. */
  private static final class Scope {
    final int depth;
    final CommonTableNames commonTables;
    final boolean mayHaveFrom;
    boolean inFrom;
    boolean inJoinCondition;
    boolean tableIsNext;

    Scope(@Nullable Scope outer, boolean mayHaveFrom, boolean inFrom) {
      this.depth = outer == null ? 0 : outer.depth + 1;
      this.commonTables = new CommonTableNames(outer == null ? null : outer.commonTables);
      this.mayHaveFrom = mayHaveFrom;
      this.inFrom = inFrom;
      this.tableIsNext = inFrom;
    }
  }

  private void sequence(Set<String> terminators, Scope scope) {
    while (!cursor.atEnd() && !cursor.peek().isAny(CLOSERS) && !cursor.peek().isAny(terminators)) {
      boolean tableIsNext = scope.tableIsNext;
      scope.tableIsNext = false;
      noteAlias(scope, tableIsNext);
      scope.commonTables.see(cursor);
      if (tableIsNext && isRequest()) {
        request();
      } else if (cursor.peek().isAny(BRACKETS.keySet())) {
        group(scope, tableIsNext);
      } else if (tableIsNext && cursor.peek().isName() && cursor.peek(1).is(":")) {
        copy(2);
        scope.tableIsNext = true;
      } else if (!(tableIsNext && table(scope))) {
        token(scope, tableIsNext);
      }
    }
  }

  private void noteAlias(Scope scope, boolean tableIsNext) {
    Token token = cursor.peek();
    scope.inJoinCondition = token.is("on") || (scope.inJoinCondition && !tableIsNext);
    if (scope.inFrom && !scope.inJoinCondition && token.isName() && !cursor.peek(1).is(".")) {
      aliases.add(token.folded());
    }
  }

  private void group(Scope outer, boolean isTable) {
    if (outer.depth == MAX_DEPTH) {
      throw tooDeep();
    }
    Token before = cursor.peek(-1);
    if (before.isName()
        && REFUSED_FUNCTIONS.contains(before.folded())
        && !isAlias(cursor.peek(-2))) {
      throw cursor
          .source()
          .syntaxError(
              before.start(), "the function " + before.text() + " is not available in Varve");
    }
    String closer = requireNonNull(BRACKETS.get(cursor.peek().text()));
    copy(1);
    sequence(Set.of(), new Scope(outer, !before.isAny(FROM_IN_ARGUMENTS), isTable));
    if (!cursor.at(closer)) {
      throw cursor.expected("'" + closer + "'");
    }
    copy(1);
    outer.commonTables.closed(before, cursor);
  }

  private static boolean isAlias(Token before) {
    return before.is("as") || before.is("with") || before.is("recursive");
  }

  private void token(Scope scope, boolean inPlaceOfTable) {
    Token token = cursor.peek();
    Token before = cursor.peek(-1);
    // After these, any word is a name.
    boolean keyword = pieces.isEmpty() || !(before.is(".") || before.is("as"));
    if (token.is(",")) {
      scope.tableIsNext = scope.inFrom;
    } else if (keyword && token.is("from") && scope.mayHaveFrom && !inDistinctFrom()) {
      scope.inFrom = true;
      scope.tableIsNext = true;
    } else if (keyword && token.is("join")) {
      scope.tableIsNext = scope.inFrom;
    } else if (keyword && token.isAny(AFTER_FROM)) {
      scope.inFrom = false;
    } else if (inPlaceOfTable && token.isAny(QUERY_STARTS)) {
      scope.inFrom = false;
    } else if (!before.is(".")
        && token.isAny(BEFORE_ONE_TABLE)
        && (inPlaceOfTable || !scope.inFrom)) {
      scope.inFrom = false;
      scope.tableIsNext = true;
    }
    copy(1);
  }

  private boolean inDistinctFrom() {
    return cursor.peek(-1).is("distinct")
        && (cursor.peek(-2).is("is") || cursor.peek(-2).is("not"));
  }

  /** Consumes a table's name and its time travel, which may also follow its alias. */
  private boolean table(Scope scope) {
    Token first = cursor.peek();
    if (!first.isName() || (!cursor.peek(1).is(".") && isKeyword(first))) {
      return false;
    }
    int position = cursor.position();
    String alias = aliasBefore();
    List<String> name = cursor.path();
    boolean common = name.size() == 1 && scope.commonTables.contains(first.text());
    if (common && Travel.isNext(cursor) && cursor.peek(2).is("of")) {
      throw cursor.error(first.text() + " is a common table expression, which has no history");
    }
    if (common || cursor.at("(")) {
      cursor.rewind(position);
      return false;
    }
    int index = pieces.size();
    Travel travel = Travel.parseIfPresent(cursor);
    if (alias == null) {
      alias = copyAlias();
    }
    if (travel == null) {
      travel = Travel.parseIfPresent(cursor);
    }
    String known = alias == null ? name.get(name.size() - 1) : alias;
    pieces.add(index, new TableRef(name, travel, known, alias != null, first.start()));
    return true;
  }

  private static boolean isKeyword(Token token) {
    return token.isAny(QUERY_STARTS)
        || token.isAny(BEFORE_ONE_TABLE)
        || token.is("lateral")
        || token.is("only")
        || token.is("show");
  }

  /** The alias in {@code alias: table}; empty where a table can have none. */
  private @Nullable String aliasBefore() {
    if (cursor.peek(-1).is(":")) {
      return cursor.peek(-2).text();
    }
    return cursor.peek(-1).isAny(BEFORE_BARE_NAME) ? "" : null;
  }

  private boolean isRequest() {
    if (!cursor.at("(")) {
      return cursor.peek().isAny(OWN_FUNCTIONS) && cursor.peek(1).is("(");
    }
    // Before a query SHOW is DuckDB's, and before a dot it is a namespace.
    return (cursor.at("(", "SHOW") && cursor.peek(2).isName() && !isKeyword(cursor.peek(2)))
        || ((cursor.at("(", "DESCRIBE") || cursor.at("(", "DESC"))
            && cursor.peek(2).isAny(OWN_DESCRIPTIONS)
            && cursor.peek(3).isName());
  }

  /** Consumes a function call, or a statement in brackets, that is parsed when it runs. */
  private void request() {
    int start = cursor.peek().start();
    String alias = aliasBefore();
    List<Token> tokens = new ArrayList<>();
    if (!cursor.accept("(")) {
      tokens.add(cursor.next());
      tokens.add(cursor.next());
    }
    boolean isCall = !tokens.isEmpty();
    for (int depth = 0; depth > 0 || !cursor.at(")"); tokens.add(cursor.next())) {
      if (cursor.atEnd()) {
        throw cursor.expected("')'");
      }
      depth += cursor.at("(") ? 1 : cursor.at(")") ? -1 : 0;
      if (depth == MAX_DEPTH) {
        throw tooDeep();
      }
    }
    Token closer = cursor.next();
    if (isCall) {
      tokens.add(closer);
    }
    tokens.add(new Token(Token.Kind.END, "", closer.start(), closer.start(), false));
    int index = pieces.size();
    if (alias == null) {
      alias = copyAlias();
    }
    String name = tokens.get(0).folded();
    String known = alias != null ? alias : isCall ? name : name + "#" + index;
    pieces.add(index, new TableRef(List.of(known), null, known, alias != null, start, tokens));
  }

  private InvalidInputException tooDeep() {
    return cursor.error("brackets may be nested at most " + MAX_DEPTH + " deep");
  }

  private @Nullable String copyAlias() {
    int position = cursor.position();
    String alias = alias(cursor);
    int length = cursor.position() - position;
    cursor.rewind(position);
    copy(length);
    return alias;
  }

  /** A table goes by its full name where its last part could mean something else. */
  private List<TableRef> tablesWithDistinctAliases(Fragment parsed) {
    Map<String, Set<List<String>>> names = new HashMap<>();
    for (Piece piece : pieces) {
      if (piece instanceof TableRef table && !table.aliased()) {
        List<String> name = table.name();
        names
            .computeIfAbsent(Token.fold(table.alias()), alias -> new HashSet<>())
            .add(name.subList(Math.max(0, name.size() - 2), name.size()));
      }
    }
    Map<List<String>, TableRef> tables = new LinkedHashMap<>();
    Map<List<String>, Boolean> hidden = new HashMap<>();
    for (int i = 0; i < pieces.size(); i++) {
      if (pieces.get(i) instanceof TableRef table && !table.aliased()) {
        boolean shared = names.getOrDefault(Token.fold(table.alias()), Set.of()).size() > 1;
        TableRef named =
            shared || hidden.computeIfAbsent(table.name(), name -> parsed.needsFullName(table))
                ? table.underFullName()
                : table;
        pieces.set(i, named);
        tables.put(table.name(), named);
      }
    }
    return List.copyOf(tables.values());
  }

  private void copy(int tokens) {
    for (int i = 0; i < tokens; i++) {
      pieces.add(cursor.next());
    }
  }

  private static Set<String> words(String spaced) {
    return Set.of(spaced.split(" ", -1));
  }
}
