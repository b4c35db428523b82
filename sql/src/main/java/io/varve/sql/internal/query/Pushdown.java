package io.varve.sql.internal.query;

import static io.varve.sql.internal.query.SyntaxTree.isSelect;
import static io.varve.sql.internal.query.SyntaxTree.names;

import com.fasterxml.jackson.databind.JsonNode;
import io.varve.Scan;
import io.varve.data.Batch;
import io.varve.error.InvalidInputException;
import io.varve.filter.Filter;
import io.varve.filter.Filter.Operator;
import io.varve.internal.text.Token;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.sql.internal.duck.DuckTypes;
import io.varve.sql.internal.duck.SqlText;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out which columns and rows of each view a query can need. DuckDB's driver passes neither to
 * an Arrow stream, so they are read from its syntax tree. Whatever is not understood means all.
 */
final class Pushdown {
  private static final Set<String> PLAIN_JOINS = Set.of("REGULAR", "CROSS");

  /** How the aliases start that DuckDB gives to subqueries without one. */
  private static final String UNNAMED = "unnamed_subquery";

  private final SqlText query;
  private final JsonNode statement;
  private final Constants constants;
  private final Map<String, Place> places = new HashMap<>();
  private final CommonTables commonTables;

  /** The one place at which each subquery or common table expression is read, by its SELECT. */
  private final IdentityHashMap<JsonNode, Place> readers = new IdentityHashMap<>();

  /** The SELECTs of which EXISTS asks only whether they have a row. */
  private final Set<JsonNode> tested = Collections.newSetFromMap(new IdentityHashMap<>());

  private final Set<String> mentioned = new HashSet<>();

  /** The names that stand alone as an expression. */
  private final Set<String> bare = new HashSet<>();

  /**
   * Where a view, subquery or common table expression stands in the SELECT that reads it.
   *
   * @param declarations how often the text has the alias before any use of it
   * @param whole whether columns are reached other than by name
   * @param filterable whether WHERE removes just the rows that a filter on the view would
   * @param merged whether some join of the SELECT may merge columns of a name. That name alone then
   *     means the merged column, even where a table outside that join has one too.
   */
  private record Place(
      JsonNode select,
      String alias,
      int declarations,
      boolean whole,
      boolean filterable,
      Predicate<String> merged) {
    Place narrowed(boolean isWhole, boolean isFilterable) {
      return new Place(select, alias, declarations, isWhole, isFilterable, merged);
    }

    Place named(String name, int count) {
      return new Place(select, Token.fold(name), count, whole, filterable, merged);
    }
  }

  /** What the SELECTs from some place outwards ask of a table. */
  private record Demand(boolean whole, List<Filter> filters, boolean exact) {}

  /**
   * What can be asked of a scan.
   *
   * @param columns in the table's order; there may be none
   * @param exact whether the filter is all of the WHERE clauses that it comes from
   */
  record Needs(List<String> columns, List<Filter> filters, boolean exact) {
    Filter filter() {
      return new Filter.And(filters);
    }

    /** Whether some column must have one of a list of values. */
    boolean hasEquality() {
      return filters.stream()
          .anyMatch(
              filter ->
                  filter instanceof Filter.Comparison test
                      && (test.operator() == Operator.EQ || test.operator() == Operator.IN));
    }

    /** The rows of the {@link #narrow} scan that the query is to be given. */
    Stream<Batch> batches(Scan narrow) {
      // Another part of WHERE might fail on a row that the filter should have removed.
      return exact ? narrow.looseBatches() : narrow.batches();
    }

    /** There must be a column. */
    Scan narrow(Scan scan) {
      return (filters.isEmpty() ? scan : scan.where(filter()))
          .select(columns.toArray(String[]::new));
    }
  }

  Pushdown(SqlText query, JsonNode statement, Supplier<Instant> now) {
    this.query = query;
    this.statement = statement;
    this.constants = new Constants(query.parameters(), now);
    query.tokens().stream().filter(Token::isName).forEach(token -> mentioned.add(token.folded()));
    this.commonTables = new CommonTables(statement);
    visit(statement);
  }

  Needs needs(String view, Schema schema) {
    List<String> clashing = DuckTypes.clashing(schema.names());
    if (clashing.stream().map(Token::fold).anyMatch(mentioned::contains)) {
      throw new InvalidInputException(
          "The columns "
              + clashing
              + " differ only in case, which a query cannot tell apart. Rename one, or name the"
              + " columns by position, as in FROM namespace.table AS t(a, b).");
    }
    Place place = places.get(view);
    if (place == null || !clashing.isEmpty()) {
      return new Needs(schema.names(), List.of(), false);
    }
    Demand demand = demand(place, byName(schema));
    List<String> columns =
        schema.names().stream()
            .filter(name -> demand.whole() || mentioned.contains(Token.fold(name)))
            .toList();
    return new Needs(columns, demand.filters(), demand.exact());
  }

  /** Missing if DuckDB gave none. */
  JsonNode statement() {
    return statement;
  }

  /** See {@link Confinement#holds}. */
  boolean namesOnlyItsViews() {
    return Confinement.holds(
        statement, name -> query.tables().containsKey(name) || query.computed().containsKey(name));
  }

  /** What the view's SELECT is, if it reads nothing else and all its WHERE is in the needs. */
  Optional<Summary> summary(String view, Schema schema) {
    Place place = places.get(view);
    if (place == null
        || !place.filterable()
        || !place.select().at("/from_table/table_name").asText().equals(view)
        || !DuckTypes.clashing(schema.names()).isEmpty()) {
      return Optional.empty();
    }
    Map<String, @Nullable Field> fields = byName(schema);
    Function<JsonNode, @Nullable Field> columns = node -> column(node, place, fields);
    Conditions conditions = new Conditions(columns, constants);
    return Summary.of(place.select(), columns, constants)
        .filter(
            summary ->
                Conditions.conjuncts(place.select().path("where_clause")).stream()
                    .allMatch(part -> conditions.translate(part).isPresent()));
  }

  private static Map<String, @Nullable Field> byName(Schema schema) {
    Map<String, @Nullable Field> fields = new HashMap<>();
    schema.fields().forEach(field -> fields.put(Token.fold(field.name()), field));
    return fields;
  }

  /** The fields are what is read at the place, by name: the table's column, or null. */
  private Demand demand(Place place, Map<String, @Nullable Field> fields) {
    boolean usedAsRow = isUsedAsRow(place, fields.keySet());
    if (!place.filterable()) {
      return new Demand(usedAsRow || place.whole(), List.of(), false);
    }
    Function<JsonNode, @Nullable Field> columns = node -> column(node, place, fields);
    Conditions conditions = new Conditions(columns, constants);
    List<JsonNode> conjuncts = Conditions.conjuncts(place.select().path("where_clause"));
    List<Filter> filters =
        conjuncts.stream().flatMap(part -> conditions.translate(part).stream()).toList();
    Place reader = readers.get(place.select());
    Demand outer =
        Optional.ofNullable(reader)
            .flatMap(
                next ->
                    PlainSelect.columns(place.select(), fields, columns)
                        .map(given -> demand(next, given)))
            .orElse(new Demand(true, List.of(), true));
    return new Demand(
        usedAsRow || (place.whole() && outer.whole()),
        Stream.concat(filters.stream(), outer.filters().stream()).toList(),
        filters.size() == conjuncts.size() && outer.exact());
  }

  /** See {@link IdleColumns}. */
  List<String> idle(String view, Schema schema) {
    Place place = places.get(view);
    IdleColumns idle = new IdleColumns();
    return place != null
            && DuckTypes.clashing(schema.names()).isEmpty()
            && handsOn(place, byName(schema), idle)
        ? idle.among(query.tokens())
        : List.of();
  }

  /** Follows plain SELECTs outwards. False if a column may be reached other than by name. */
  private boolean handsOn(Place place, Map<String, @Nullable Field> fields, IdleColumns idle) {
    if (isUsedAsRow(place, fields.keySet())) {
      return false;
    }
    Function<JsonNode, @Nullable Field> columns = node -> column(node, place, fields);
    Place reader = readers.get(place.select());
    Optional<Map<String, @Nullable Field>> given =
        PlainSelect.columns(place.select(), fields, columns);
    if (reader == null || given.isEmpty()) {
      return !place.whole();
    }
    idle.pass(place.select(), columns);
    return handsOn(reader, given.get(), idle);
  }

  /** Whether the view's own SELECT, outside its subqueries, takes the view's rows whole. */
  boolean takesWholeRows(String view, Schema schema) {
    Place place = places.get(view);
    return place != null
        && (place.whole()
            || (schema.names().stream().map(Token::fold).noneMatch(place.alias()::equals)
                && refersTo(place.select(), place.alias())));
  }

  private static boolean refersTo(JsonNode node, String name) {
    if (node.path("class").asText().equals("COLUMN_REF")) {
      return names(node.path("column_names")).equals(List.of(name));
    }
    // A lambda's parameter may have the name.
    return !node.path("class").asText().equals("LAMBDA")
        && node.valueStream().anyMatch(child -> !isSelect(child) && refersTo(child, name));
  }

  private static @Nullable Field column(
      JsonNode node, Place place, Map<String, @Nullable Field> fields) {
    List<String> path = names(node.path("column_names"));
    if (path.size() == 1 && !place.merged().test(path.get(0))) {
      return fields.get(path.get(0));
    }
    return path.size() == 2 && path.get(0).equals(place.alias()) ? fields.get(path.get(1)) : null;
  }

  /** Whether the alias appears, besides its declaration, other than in front of a column. */
  private boolean isUsedAsRow(Place place, Set<String> columns) {
    if (place.alias().isEmpty()) {
      return mentioned.stream().anyMatch(name -> name.startsWith(UNNAMED));
    }
    // The count below misses a declaration that is written as a string.
    if (bare.contains(place.alias())) {
      return true;
    }
    List<Token> tokens = query.tokens();
    int uses = -place.declarations();
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (token.isName() && token.folded().equals(place.alias())) {
        boolean qualifies =
            i + 2 < tokens.size()
                && tokens.get(i + 1).is(".")
                && tokens.get(i + 2).isName()
                && columns.contains(tokens.get(i + 2).folded());
        uses += qualifies ? 0 : 1;
      }
    }
    return uses > 0;
  }

  private void visit(JsonNode node) {
    // USING takes strings for names too.
    mentioned.addAll(names(node.path("using_columns")));
    if (node.path("column_names").size() == 1) {
      bare.addAll(names(node.path("column_names")));
    }
    if (node.path("subquery_type").asText().equals("EXISTS")) {
      tested.add(node.at("/subquery/node"));
    }
    if (isSelect(node)) {
      boolean whole =
          SyntaxTree.hasUnnamedColumns(node)
              && !(tested.contains(node) && PlainSelect.hasOnlyItsStar(node));
      JsonNode from = node.path("from_table");
      List<JsonNode> joins = new ArrayList<>();
      collectJoins(from, joins);
      place(from, new Place(node, "", 0, whole, !node.has("sample"), merged(joins)));
    }
    node.forEach(this::visit);
  }

  private static void collectJoins(JsonNode from, List<JsonNode> joins) {
    if (from.path("type").asText().equals("JOIN")) {
      joins.add(from);
      collectJoins(from.path("left"), joins);
      collectJoins(from.path("right"), joins);
    }
  }

  private static Predicate<String> merged(List<JsonNode> joins) {
    if (joins.stream().anyMatch(join -> join.path("ref_type").asText().equals("NATURAL"))) {
      return name -> true;
    }
    Set<String> using = new HashSet<>();
    joins.forEach(join -> using.addAll(names(join.path("using_columns"))));
    return using::contains;
  }

  private void place(JsonNode from, Place outer) {
    if (from.has("column_name_alias")) {
      return;
    }
    boolean filterable = outer.filterable() && !from.has("sample");
    String type = from.path("type").asText();
    String alias = from.path("alias").asText();
    Place here = outer.narrowed(outer.whole(), filterable);
    if (type.equals("BASE_TABLE")) {
      String name = from.path("table_name").asText();
      places.put(name, here.named(alias, query.isAliased(name) ? 1 : 0));
      Place reader = alias.isEmpty() ? here.named(name, 2) : here.named(alias, 1);
      commonTables.readOnlyBy(name).ifPresent(select -> readers.put(select, reader));
    } else if (type.equals("SUBQUERY")) {
      readers.put(from.path("subquery").path("node"), here.named(alias, 1));
    } else if (type.equals("JOIN")) {
      String kind = from.path("ref_type").asText();
      String join = from.path("join_type").asText();
      boolean whole = outer.whole() || kind.equals("NATURAL");
      boolean plain = filterable && PLAIN_JOINS.contains(kind);
      // A row removed from a side that the join pads would come back as nulls.
      boolean left = Set.of("INNER", "LEFT", "SEMI", "ANTI").contains(join);
      boolean right = Set.of("INNER", "RIGHT").contains(join);
      place(from.path("left"), outer.narrowed(whole, plain && left));
      place(from.path("right"), outer.narrowed(whole, plain && right));
    }
  }
}
