package io.varve.sql.internal.duck;

import io.varve.data.Row;
import io.varve.data.Variant;
import io.varve.error.InvalidInputException;
import io.varve.error.UnsupportedFeatureException;
import io.varve.internal.text.Identifiers;
import io.varve.internal.text.Piece;
import io.varve.internal.text.Source;
import io.varve.internal.text.Token;
import io.varve.internal.value.JavaValues;
import io.varve.internal.value.TextValues;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import io.varve.sql.internal.syntax.ClockTime;
import io.varve.sql.internal.syntax.Fragment;
import io.varve.sql.internal.syntax.Relation;
import io.varve.sql.internal.syntax.TableRef;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds the text that DuckDB runs. Tables become views, values stay bound parameters, and each
 * place can be traced back to the script.
 */
public final class SqlText {
  private final Source source;
  private final List<@Nullable Object> arguments;
  private final Function<TableRef, Relation> names;
  private final StringBuilder text = new StringBuilder();
  private final List<@Nullable Object> parameters = new ArrayList<>();
  private final Map<String, TableRef> tables = new LinkedHashMap<>();
  private final Map<String, Relation.Computed> computed = new LinkedHashMap<>();
  private final List<Variant> variants = new ArrayList<>();
  private final Set<String> aliased = new HashSet<>();
  private final List<Token> tokens = new ArrayList<>();
  private final TreeMap<Integer, Integer> origins = new TreeMap<>();

  private final Set<Integer> ends = new HashSet<>();

  private final Map<Integer, String> casts = new HashMap<>();
  private @Nullable String target;
  private @Nullable Map<String, ClockTime> clockTimes;
  private boolean hasClockText;

  /** How many views this text and its siblings have named. */
  private AtomicInteger views = new AtomicInteger();

  /** The arguments are the values of the script's parameters. */
  public SqlText(
      Source source, List<@Nullable Object> arguments, Function<TableRef, Relation> names) {
    this.names = names;
    this.source = source;
    this.arguments = arguments;
  }

  /** Names the table that the values are for, in errors. */
  public SqlText into(String table) {
    target = table;
    return this;
  }

  /** An empty text for another query of the same execution, whose views get names of their own. */
  public SqlText sibling() {
    SqlText sibling = new SqlText(source, arguments, names);
    sibling.target = target;
    sibling.views = views;
    return sibling;
  }

  /**
   * Puts text of Varve's own in front.
   *
   * @param castsInIt the column that each cast in it is for, by offset
   */
  public SqlText prepend(String sql, Map<Integer, String> castsInIt) {
    text.insert(0, sql);
    shift(origins, sql.length());
    shift(casts, sql.length());
    casts.putAll(castsInIt);
    List<Integer> moved = ends.stream().map(end -> end + sql.length()).toList();
    ends.clear();
    ends.addAll(moved);
    return this;
  }

  private static <T> void shift(Map<Integer, T> byOffset, int distance) {
    Map<Integer, T> old = new HashMap<>(byOffset);
    byOffset.clear();
    old.forEach((offset, value) -> byOffset.put(offset + distance, value));
  }

  /** The value of one of the script's parameters. */
  public @Nullable Object argument(Token parameter) {
    return arguments.get(Integer.parseInt(parameter.text()) - 1);
  }

  /** Adds text of Varve's own. */
  public SqlText append(String sql) {
    text.append(sql);
    return this;
  }

  public SqlText append(Fragment fragment) {
    for (Piece piece : fragment.pieces()) {
      origins.put(text.length() + (isSpaced(piece) ? 1 : 0), piece.start());
      appendPiece(piece, fragment.source(), names);
    }
    origins.put(text.length(), fragment.end());
    ends.add(text.length());
    return this;
  }

  /** Adds an expression that is for a column of this type. */
  public SqlText appendFor(Fragment expression, Type column) {
    if (expression.parameter() > 0
        && arguments.get(expression.parameter() - 1) instanceof ClockTime time) {
      appendValue(time.as(column));
      return this;
    }
    if (expression.parameter() > 0
        && DuckTypes.hasVariant(List.of(Field.optional("value", column)))) {
      origins.put(text.length(), expression.start());
      appendValue(arguments.get(expression.parameter() - 1), column);
      return this;
    }
    return append(expression);
  }

  /** What a value means to a column, if it is a {@link ClockTime} parameter or the text of one. */
  public Object meaning(Object value, Type column) {
    if (value instanceof ClockTime time) {
      return time.as(column);
    }
    // DuckDB would move such text to UTC for a timestamp_ns.
    if (value instanceof String spelled
        && (column.equals(Type.TIMESTAMP) || column.equals(Type.DATE))) {
      if (clockTimes == null) {
        clockTimes = new HashMap<>();
        for (Object argument : arguments) {
          if (argument instanceof ClockTime time) {
            clockTimes.put(time.toString(), time);
          }
        }
      }
      ClockTime time = clockTimes.get(spelled);
      return time == null ? value : time.as(column);
    }
    return value;
  }

  /**
   * Refuses to let the text of a {@link ClockTime} meet a timestamp_ns, which would take it as UTC.
   */
  public void requireNoClockTimeBeside(Supplier<Stream<Schema>> schemas) {
    if (!hasClockText) {
      return;
    }
    for (Field field : schemas.get().flatMap(schema -> schema.allFields().stream()).toList()) {
      if (field.type().equals(Type.TIMESTAMP_NS)
          && tokens.stream()
              .anyMatch(token -> token.isName() && token.text().equalsIgnoreCase(field.name()))) {
        throw new UnsupportedFeatureException(
            "Outside UTC, a java.sql.Timestamp cannot be used beside the timestamp_ns column '"
                + field.name()
                + "'. Give a LocalDateTime.");
      }
    }
  }

  /** Adds an expression, or else the field's write default, cast to the field's type. */
  public SqlText appendCast(@Nullable Fragment expression, Field field) {
    casts.put(text.length(), field.name());
    if (expression != null) {
      origins.put(text.length(), expression.start());
    }
    String type = DuckTypes.name(field.type());
    String wide = DuckTypes.name(DuckTypes.widened(field.type()));
    if (!wide.equals(type)) {
      append("CAST(");
      casts.put(text.length(), field.name());
    }
    append("CAST((");
    if (expression != null) {
      appendFor(expression, field.type());
    } else if (field.type().isNested() && field.writeDefault() != null) {
      throw new UnsupportedFeatureException(
          "DEFAULT cannot stand for the struct '" + field.name() + "'. Leave the column out.");
    } else {
      appendValue(field.writeDefault());
    }
    return append(") AS " + wide + ")" + (wide.equals(type) ? "" : " AS " + type + ")"));
  }

  /**
   * The column in which to take values of a type that are for a table's column. Refuses a type that
   * the cast would take a field from.
   *
   * @param expression where the values are written, if that is one place
   */
  public Field columnFor(Type given, Field column, @Nullable Fragment expression) {
    Optional<String> unknown = StructFields.unknown(given, column.type());
    if (unknown.isPresent()) {
      String problem =
          cannotHold(column.name())
              + "It has no field '%s'. Correct the name, or leave the field out."
                  .formatted(unknown.get());
      throw new InvalidInputException(
          expression == null ? problem : source.describe(expression.start(), "Error", problem));
    }
    Type returned = DuckTypes.returned(column.type());
    return Field.optional(
        column.name(), DuckTypes.hasDouble(given) ? DuckTypes.widened(returned) : returned);
  }

  /** Each table that is read, by the name of its view. */
  public Map<String, TableRef> tables() {
    return tables;
  }

  /** The same for the rows that Varve computes. */
  public Map<String, Relation.Computed> computed() {
    return computed;
  }

  /** Whether the user's text gives one of those views an alias. */
  public boolean isAliased(String view) {
    return aliased.contains(view);
  }

  /** The user's tokens, and those of the views that are read. */
  public List<Token> tokens() {
    return tokens;
  }

  /** The values to bind, in order. */
  public List<@Nullable Object> parameters() {
    return parameters;
  }

  /** The variants among the parameters, which are bound as JSON. */
  List<Variant> variants() {
    return variants;
  }

  @Override
  public String toString() {
    return text.toString();
  }

  /** A message about the user's text at or before an offset in this text. */
  String describe(int offset, String what, String problem) {
    Map.Entry<Integer, Integer> origin = origins.floorEntry(offset);
    return origin == null ? problem : source.describe(origin.getValue(), what, problem);
  }

  /** Whether an offset lies in Varve's own text, after some of the user's. */
  boolean isAfterFragment(int offset) {
    return ends.contains(origins.floorKey(offset));
  }

  /** The column for which the cast at this offset was added, if there is one. */
  @Nullable String castAt(int offset) {
    return casts.get(offset);
  }

  boolean isForTable() {
    return target != null;
  }

  /** How a message about a value for a column starts. */
  public String cannotHold(String column) {
    return column(column) + " cannot take this value. ";
  }

  public String column(String name) {
    return "Column '" + name + "' of " + (target == null ? "the result" : target);
  }

  private static boolean isSpaced(Piece piece) {
    return !(piece instanceof Token token) || token.spaced();
  }

  private void appendPiece(Piece piece, Source written, Function<TableRef, Relation> meanings) {
    append(isSpaced(piece) ? " " : "");
    if (piece instanceof Token token) {
      appendToken(token, written);
    } else {
      appendTable((TableRef) piece, meanings.apply((TableRef) piece));
    }
  }

  private void appendToken(Token token, Source written) {
    tokens.add(token);
    switch (token.kind()) {
      case QUOTED -> append(Identifiers.quote(token.text()));
      // DuckDB would read it as text.
      case HEX -> append(" from_hex('" + token.text() + "')");
      case PARAMETER -> appendValue(argument(token));
      default -> text.append(written.text(), token.start(), token.end());
    }
  }

  private void appendTable(TableRef table, Relation relation) {
    String view = String.join(".", table.name()) + "#" + views.incrementAndGet();
    if (table.aliased()
        && !(relation instanceof Relation.Inline)
        && !(relation instanceof Relation.Unknown)) {
      aliased.add(view);
    }
    if (relation instanceof Relation.Inline inline) {
      boolean afterTable = !tokens.isEmpty() && tokens.get(tokens.size() - 1).is("table");
      // TABLE takes only a name, and FROM means the same.
      if (afterTable && table.alias().isEmpty()) {
        int at = text.lastIndexOf(tokens.get(tokens.size() - 1).text());
        text.replace(at, at + "TABLE".length(), "FROM ");
      }
      append("(");
      for (Piece piece : inline.query().pieces()) {
        appendPiece(piece, inline.query().source(), inline.names());
      }
      append(")");
    } else if (relation instanceof Relation.Stored stored) {
      tables.put(view, stored.table());
      append(Identifiers.quote(view));
    } else if (relation instanceof Relation.Computed rows) {
      computed.put(view, rows);
      append(Identifiers.quote(view));
    } else {
      String name = table.name().get(0);
      appendToken(new Token(Token.Kind.QUOTED, name, table.start(), table.start(), true), source);
      append(" ");
      return;
    }
    append(table.aliased() ? " " : " AS " + Identifiers.quote(table.alias()) + " ");
  }

  private void appendValue(@Nullable Object value) {
    appendValue(value, Type.UNKNOWN);
  }

  private void appendValue(@Nullable Object value, Type column) {
    if (value instanceof Collection<?> elements) {
      // DuckDB's cast of a list of JSON would spell a null as NULL.
      boolean asJson = column.equals(Type.VARIANT);
      append(asJson ? " to_json([" : "[");
      elements.forEach(
          element -> {
            appendPart(element, column, "element");
            append(",");
          });
      append(asJson ? "])" : "]");
      return;
    }
    if (value instanceof Row || value instanceof Map<?, ?>) {
      appendEntries(value, column);
      return;
    }
    if (value instanceof Variant variant) {
      variants.add(variant);
    }
    hasClockText |= value instanceof ClockTime;
    // The driver would convert times through the JVM's zone and calendar, so they travel as text.
    Type type = value == null ? null : typeSentAsText(value);
    Object bound = value == null ? null : type == null ? plain(value) : spell(type, value);
    parameters.add(bound);
    String placeholder = " $" + parameters.size() + " ";
    append(
        type == null ? placeholder : " CAST(" + placeholder + "AS " + DuckTypes.name(type) + ")");
  }

  /**
   * DuckDB would force a list's or map's values into one type, and so make 7 of '007'. Those for a
   * variant become JSON one by one.
   */
  private void appendPart(@Nullable Object value, Type whole, String name) {
    boolean inVariant = whole.equals(Type.VARIANT);
    Type part =
        whole.fields().stream()
            .filter(field -> field.name().equalsIgnoreCase(name))
            .map(Field::type)
            .findFirst()
            .orElse(inVariant ? whole : Type.UNKNOWN);
    if (part.equals(Type.VARIANT)) {
      append(inVariant ? " to_json(" : " CAST(");
      appendValue(value, part);
      append(inVariant ? ")" : " AS json)");
    } else {
      appendValue(value, part);
    }
  }

  private void appendEntries(Object rowOrMap, Type column) {
    Map<?, ?> entries = rowOrMap instanceof Row row ? row.toMap() : (Map<?, ?>) rowOrMap;
    String separator = "";
    append(rowOrMap instanceof Row ? " {" : " MAP {");
    for (Map.Entry<?, ?> entry : entries.entrySet()) {
      append(separator);
      if (rowOrMap instanceof Row) {
        append(Identifiers.quote(entry.getKey().toString()));
      } else {
        appendValue(entry.getKey());
      }
      append(": ");
      boolean named = rowOrMap instanceof Row || column.kind() == Type.Kind.STRUCT;
      appendPart(entry.getValue(), column, named ? String.valueOf(entry.getKey()) : "value");
      separator = ", ";
    }
    append("} ");
  }

  private static String spell(Type type, Object value) {
    String spelled = TextValues.format(type, JavaValues.toStored(type, value));
    return spelled.startsWith("+") ? spelled.substring(1) : spelled;
  }

  private static @Nullable Type typeSentAsText(Object value) {
    if (value instanceof LocalDateTime time) {
      return isWholeMicros(time) ? Type.TIMESTAMP : Type.TIMESTAMP_NS;
    }
    if (value instanceof Instant
        || value instanceof OffsetDateTime
        || value instanceof ZonedDateTime) {
      return isWholeMicros((Temporal) value) ? Type.TIMESTAMPTZ : Type.TIMESTAMPTZ_NS;
    }
    if (value instanceof LocalDate) {
      return Type.DATE;
    }
    if (value instanceof LocalTime) {
      return Type.TIME;
    }
    if (value instanceof Variant) {
      return Type.VARIANT;
    }
    return value instanceof UUID ? Type.UUID : null;
  }

  private static boolean isWholeMicros(Temporal time) {
    return time.get(ChronoField.NANO_OF_SECOND) % 1000 == 0;
  }

  private static Object plain(Object value) {
    if (value instanceof CharSequence || value instanceof Enum<?> || value instanceof Character) {
      return JavaValues.toJava(Type.STRING, JavaValues.toStored(Type.STRING, value));
    }
    if (value instanceof ClockTime) {
      return value.toString();
    }
    if (value instanceof BigInteger whole) {
      return plain(new BigDecimal(whole));
    }
    if (value instanceof BigDecimal decimal) {
      int scale = Math.min(38, Math.max(0, decimal.scale()));
      return JavaValues.toStored(Type.decimal(38, scale), decimal);
    }
    if (value instanceof Number || value instanceof Boolean || value instanceof byte[]) {
      return value;
    }
    throw new InvalidInputException(
        JavaValues.describe(value)
            + " cannot be a parameter. Use a string, number, boolean, java.time value, UUID,"
            + " byte array, Variant, list, map or Row.");
  }
}
