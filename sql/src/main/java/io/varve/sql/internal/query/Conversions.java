package io.varve.sql.internal.query;

import io.varve.data.Variant;
import io.varve.error.InvalidInputException;
import io.varve.internal.text.Limits;
import io.varve.internal.text.Piece;
import io.varve.internal.text.Token;
import io.varve.internal.vector.Cells;
import io.varve.internal.vector.Column;
import io.varve.internal.vector.ListColumn;
import io.varve.internal.vector.StructColumn;
import io.varve.internal.vector.VectorBatch;
import io.varve.schema.Field;
import io.varve.schema.Schema;
import io.varve.schema.Type;
import io.varve.sql.internal.duck.DuckTypes;
import io.varve.sql.internal.duck.SqlText;
import io.varve.sql.internal.duck.StructFields;
import io.varve.sql.internal.syntax.Choices;
import io.varve.sql.internal.syntax.Fragment;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Casts a query's values to a table's columns, refusing text that would be misread and warning of
 * what is rounded. Beside a column whose cast can lose something, the query gives its
 * <em>original</em>: values in the column's shape whose primitives still have their own types.
 */
public final class Conversions {
  private static final int MAX_SHOWN = 60;
  private static final Set<String> TYPED_LITERALS =
      Set.of("date", "time", "timestamp", "timestamptz", "timestamp_ns");
  private static final Set<String> WORDS = Set.of("null", "true", "false");

  private final SqlText text;
  private final Consumer<String> warn;
  private final List<Original> originals = new ArrayList<>();
  private final Set<String> rounded;
  private Schema cast = Schema.of();

  /** {@code place} is where the values are written, if that is one place. */
  private record Original(Type type, Field column, @Nullable Fragment place) {}

  public Conversions(SqlText text, Consumer<String> warn) {
    this(text, warn, new HashSet<>());
  }

  private Conversions(SqlText text, Consumer<String> warn, Set<String> rounded) {
    this.text = text;
    this.warn = warn;
    this.rounded = rounded;
  }

  /** For another query of the statement, which does not warn again of the same column. */
  public Conversions of(SqlText other) {
    return new Conversions(other, warn, rounded);
  }

  /** Whether a value for a column of this type could be refused or rounded here. */
  public static boolean concerns(Type column) {
    return StructFields.canDrop(column) || differs(original(Type.STRING, column), column);
  }

  /**
   * Checks an expression that is one literal or parameter, and says whether it was. Of any other,
   * checks the texts that it chooses from.
   */
  public boolean checkLiteral(Fragment expression, Field column) {
    List<Piece> pieces = expression.pieces();
    if (pieces.size() > 2) {
      // Beside a typed value DuckDB converts text itself, so the result no longer shows it.
      Choices.of(expression).filter(this::mayBeMisread).forEach(part -> checkLiteral(part, column));
      return false;
    }
    if (!(pieces.get(0) instanceof Token first)
        || !(pieces.get(pieces.size() - 1) instanceof Token last)) {
      return false;
    }
    if (first.isAny(WORDS) && pieces.size() == 1) {
      return true;
    }
    if (first.isAny(TYPED_LITERALS) && last.kind() == Token.Kind.STRING) {
      Type type = Type.parse(first.folded());
      check(last.text(), type, column.name(), expression);
      return type.equals(column.type());
    }
    Object value = null;
    if (last.kind() == Token.Kind.NUMBER && (pieces.size() == 1 || first.is("-"))) {
      value = number(pieces.size() == 1 ? last.text() : "-" + last.text());
    } else if (pieces.size() == 1 && last.kind() == Token.Kind.STRING) {
      value = last.text();
    } else if (pieces.size() == 1 && last.kind() == Token.Kind.PARAMETER) {
      value = text.argument(last);
      if (value == null) {
        return true;
      }
    }
    if (value == null || column.type().isNested() || value instanceof Variant) {
      return false;
    }
    check(value, column.type(), column.name(), expression);
    return true;
  }

  /** Text without a digit, such as 'n/a', is left to fail in the rows that choose it. */
  private boolean mayBeMisread(Fragment part) {
    List<Piece> pieces = part.pieces();
    if (pieces.size() > 2 || !(pieces.get(pieces.size() - 1) instanceof Token last)) {
      return false;
    }
    Object value =
        part.parameter() > 0
            ? text.argument(last)
            : last.kind() == Token.Kind.STRING ? last.text() : null;
    return value instanceof CharSequence spelled && spelled.chars().anyMatch(Character::isDigit);
  }

  /** Makes the query give the columns and then their originals, and returns all those. */
  public List<Field> cast(List<Field> given, List<Field> columns) {
    return cast(given, columns, Collections.nCopies(columns.size(), null));
  }

  /** Likewise, where it is known at which places the values are written. */
  List<Field> cast(List<Field> given, List<Field> columns, List<@Nullable Fragment> places) {
    List<Field> fields = new ArrayList<>();
    StringBuilder select = new StringBuilder("SELECT ");
    Map<Integer, String> casts = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      Field field = text.columnFor(given.get(i).type(), columns.get(i), places.get(i));
      fields.add(field);
      casts.put(select.length(), field.name());
      select.append("CAST(#" + (i + 1) + " AS " + DuckTypes.name(field.type()) + "), ");
    }
    cast = Schema.of(fields);
    fields.addAll(addOriginals(select, given, columns, places));
    text.prepend(select + "FROM (", casts).append(")");
    return fields;
  }

  /** Makes the query give only the originals, and returns them. With none, it need not be run. */
  public List<Field> originals(
      List<Field> given, List<Field> columns, List<@Nullable Fragment> places) {
    for (int i = 0; i < columns.size(); i++) {
      text.columnFor(given.get(i).type(), columns.get(i), places.get(i));
    }
    StringBuilder select = new StringBuilder("SELECT ");
    List<Field> fields = addOriginals(select, given, columns, places);
    text.prepend(select + "FROM (", Map.of()).append(")");
    return fields;
  }

  /** The query's rows, checked as they are read, without the originals. */
  public Rows checked(Rows rows) {
    return new Rows(cast, rows.map(this::check), rows::close);
  }

  VectorBatch check(VectorBatch batch) {
    int first = cast.fields().size();
    for (int i = 0; i < originals.size(); i++) {
      Original original = originals.get(i);
      check(
          batch.columns().get(first + i),
          original.type(),
          original.column().type(),
          original.column().name(),
          original.place());
    }
    return new VectorBatch(cast, batch.size(), batch.columns().subList(0, first));
  }

  private List<Field> addOriginals(
      StringBuilder select,
      List<Field> given,
      List<Field> columns,
      List<@Nullable Fragment> places) {
    List<Field> fields = new ArrayList<>();
    Set<String> names = new HashSet<>(cast.names());
    for (int i = 0; i < columns.size(); i++) {
      Field column = columns.get(i);
      Type type = original(given.get(i).type(), column.type());
      if (differs(type, column.type())) {
        originals.add(new Original(type, column, places.get(i)));
        // An error about a value, such as an infinite one, names the first column that has it.
        String name = names.add(column.name()) ? column.name() : column.name() + "#" + (i + 1);
        fields.add(Field.optional(name, type));
        select.append("TRY_CAST(#" + (i + 1) + " AS " + DuckTypes.name(type) + "), ");
      }
    }
    return fields;
  }

  /** The column's shape, with the given primitives wherever their cast can lose something. */
  private static Type original(Type given, Type column) {
    if (column.isNested()) {
      return column.withFields(
          IntStream.range(0, column.fields().size())
              .mapToObj(
                  i ->
                      Field.optional(
                          column.fields().get(i).name(), originalField(given, column, i)))
              .toList());
    }
    if (!ValueCheck.isNeeded(Type.STRING, column)) {
      return Type.STRING;
    }
    Type plain =
        given.kind() != Type.Kind.VARIANT
            ? given
            : ValueCheck.isNumeric(column) ? Type.DOUBLE : Type.STRING;
    return ValueCheck.isNeeded(plain, column) ? plain : column;
  }

  private static Type originalField(Type given, Type column, int index) {
    Type wanted = column.fields().get(index).type();
    if (given.kind() == Type.Kind.STRUCT && column.kind() == Type.Kind.MAP) {
      Stream<Type> parts =
          index == 0 ? Stream.of(Type.STRING) : given.fields().stream().map(Field::type);
      return parts
          .map(part -> original(part, wanted))
          .filter(type -> differs(type, wanted))
          .findFirst()
          .orElseGet(() -> original(wanted, wanted));
    }
    return original(
        given.isNested()
            ? StructFields.sourceOf(given, column, index).map(Field::type).orElse(wanted)
            : given,
        wanted);
  }

  private static boolean differs(Type original, Type column) {
    return column.isNested()
        ? IntStream.range(0, column.fields().size())
            .anyMatch(i -> differs(original.fields().get(i).type(), column.fields().get(i).type()))
        : ValueCheck.isNeeded(original, column);
  }

  private void check(
      Column values, Type given, Type column, String path, @Nullable Fragment place) {
    if (column.isNested()) {
      Column inner = values instanceof ListColumn lists ? lists.elements() : values;
      List<Column> parts =
          column.kind() == Type.Kind.LIST ? List.of(inner) : ((StructColumn) inner).fields();
      for (int i = 0; i < parts.size(); i++) {
        Field field = column.fields().get(i);
        check(
            parts.get(i),
            given.fields().get(i).type(),
            field.type(),
            path + "." + field.name(),
            place);
      }
    } else if (ValueCheck.isNeeded(given, column)) {
      boolean mayRefuse = given.kind() == Type.Kind.STRING;
      for (int row = 0; row < values.size() && (mayRefuse || !rounded.contains(path)); row++) {
        Object value = Cells.java(given, values, row);
        if (value != null) {
          check(value, column, path, place);
        }
      }
    }
  }

  private void check(Object value, Type column, String path, @Nullable Fragment place) {
    ValueCheck.Verdict verdict = ValueCheck.of(text.meaning(value, column), column);
    if (verdict == ValueCheck.Verdict.MISREAD) {
      String problem =
          text.cannotHold(path)
              + show(value)
              + " is not wholly a value of type "
              + column
              + ". "
              + ValueCheck.remedy(column);
      throw new InvalidInputException(
          place == null ? problem : place.source().describe(place.start(), "Error", problem));
    }
    if (verdict == ValueCheck.Verdict.ROUNDED && rounded.add(path)) {
      warn.accept(
          text.column(path)
              + " rounded "
              + show(value)
              + ", and any like it, to fit the type "
              + column
              + ". CAST the values to say that this is meant.");
    }
  }

  private static String show(Object value) {
    String spelled = value.toString();
    String shown = spelled.length() > MAX_SHOWN ? spelled.substring(0, MAX_SHOWN) + "..." : spelled;
    return value instanceof CharSequence ? "'" + shown + "'" : shown;
  }

  /** With an exponent, DuckDB reads it as a double. */
  private static @Nullable Number number(String literal) {
    try {
      BigDecimal exact = literal.length() > Limits.NUMBER_LENGTH ? null : new BigDecimal(literal);
      return exact != null && Token.fold(literal).contains("e")
          ? (Number) exact.doubleValue()
          : exact;
    } catch (NumberFormatException spelledOtherwise) {
      return null;
    }
  }
}
