package io.varve.cli.internal.load;

import io.varve.data.Variant;
import io.varve.error.InvalidInputException;
import io.varve.internal.value.JavaValues;
import io.varve.internal.value.TextValues;
import io.varve.schema.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the cells of one column of one file into Java values of a field's type. */
final class CellReader {
  private static final int SAFE_LONG_DIGITS = 18;

  private final Type type;
  private final TextFile file;
  private final TextOptions options;
  private final Convention numbers;
  private final Convention dates;
  private final List<CellReader> children = new ArrayList<>();
  private final Names names;
  private final Consumer<String> notes;

  /** Takes the column's cells from the top of the file, for when one alone is ambiguous. */
  CellReader(
      Type type,
      TextFile file,
      TextOptions options,
      Supplier<Stream<String>> column,
      Consumer<String> notes) {
    this.notes = notes;
    this.type = type;
    this.file = file;
    this.options = options;
    char mark = options.decimalMark() == null ? '.' : options.decimalMark();
    numbers =
        new Convention(
            text -> Spellings.number(text, mark),
            options.decimalMark() == null ? text -> Spellings.number(text, ',') : null,
            column,
            this::thousands,
            "Say which with --decimal-mark . or --decimal-mark ,");
    dates =
        new Convention(
            text -> Spellings.date(text, true),
            text -> Spellings.date(text, false),
            column,
            (text, one, two) -> null,
            "Give its format, as in --date-format dd/MM/yyyy or --date-format 'M/d/yyyy H:mm'.");
    names = new Names(type.fields());
    type.fields()
        .forEach(
            field ->
                children.add(new CellReader(field.type(), file, options, Stream::empty, notes)));
  }

  /** Throws with a clause about the value, to which the caller adds the place. */
  @Nullable Object read(@Nullable Object cell) {
    if (cell instanceof String text && type.equals(Type.VARIANT) && !file.isTyped()) {
      return text.isBlank() ? null : Variant.parse(text);
    }
    return value(cell);
  }

  /** Here a string is a variant's value, not its JSON. */
  private @Nullable Object value(@Nullable Object cell) {
    if (cell == null) {
      return null;
    }
    if (type.equals(Type.VARIANT)) {
      return Variant.of(plain(cell));
    }
    if (type.isNested()) {
      return nested(cell instanceof String text ? JsonFile.parse(text) : cell);
    }
    if (cell instanceof Map || cell instanceof List) {
      throw mismatch(cell);
    }
    if (type.kind() == Type.Kind.STRING) {
      return cell.toString();
    }
    String text = cell.toString().strip();
    if (text.isEmpty() && type.kind() != Type.Kind.BINARY) {
      return null;
    }
    return switch (type.kind()) {
      case INT, LONG, FLOAT, DOUBLE, DECIMAL ->
          number(cell instanceof String ? respellNumber(text) : text);
      case DATE, TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS -> date(text);
      case TIME -> TextValues.parse(type, Objects.requireNonNullElse(Spellings.clock(text), text));
      case BOOLEAN -> bool(text);
      default -> TextValues.parse(type, text);
    };
  }

  /** A cell with its numbers and booleans as a variant holds them. */
  private static @Nullable Object plain(@Nullable Object cell) {
    if (cell instanceof Map<?, ?> members) {
      Map<Object, @Nullable Object> map = new HashMap<>();
      members.forEach((key, member) -> map.put(key, plain(member)));
      return map;
    }
    if (cell instanceof List<?> elements) {
      List<@Nullable Object> list = new ArrayList<>();
      elements.forEach(element -> list.add(plain(element)));
      return list;
    }
    return cell instanceof Line.Literal literal ? TextValues.variantLiteral(literal.text()) : cell;
  }

  private String respellNumber(String text) {
    if (Spellings.isPlainNumber(text, false) || Spellings.isNonFinite(text)) {
      return text;
    }
    if (!file.mayGroupWithPoints() && Spellings.isPlainNumber(text, true)) {
      numbers.assumeFirst();
    }
    String number = numbers.read(text);
    if (number != null) {
      return number;
    }
    boolean otherMark = Spellings.number(text, '.') != null || Spellings.number(text, ',') != null;
    throw new InvalidInputException(
        Spellings.quote(text)
            + (otherMark
                ? " has another decimal mark than the rest of the column. Correct it, or pass --decimal-mark."
                : " is not a number. Correct it or, if it means null, pass it to --null."));
  }

  /**
   * A column of whole numbers takes 1,500 for fifteen hundred, but not from a file whose semicolons
   * suggest a decimal comma.
   */
  private @Nullable String thousands(String text, String one, String two) {
    boolean whole = type.kind() == Type.Kind.INT || type.kind() == Type.Kind.LONG;
    if (!whole || (file.mayGroupWithPoints() && text.contains(","))) {
      return null;
    }
    String grouped = one.contains(".") ? two : one;
    notes.accept(
        file.name()
            + ": read "
            + Spellings.quote(text)
            + " as "
            + grouped
            + ", since its column holds whole numbers. --decimal-mark says otherwise.");
    return grouped;
  }

  private Object number(String text) {
    if (type.kind() != Type.Kind.INT && type.kind() != Type.Kind.LONG) {
      Object value =
          type.kind() == Type.Kind.DOUBLE && Spellings.isPlainNumber(text, true)
              ? Double.valueOf(text)
              : TextValues.parse(type, text);
      if (type.kind() != Type.Kind.DECIMAL
          && Double.isInfinite(((Number) value).doubleValue())
          && !Spellings.isNonFinite(text)) {
        throw mismatch(text);
      }
      return value;
    }
    if (text.length() <= SAFE_LONG_DIGITS && Spellings.isPlainNumber(text, false)) {
      return Long.valueOf(text);
    }
    try {
      // Spreadsheets write whole numbers as 12.0 and 1.2E+3.
      return new BigDecimal(text).longValueExact();
    } catch (ArithmeticException | NumberFormatException e) {
      throw mismatch(text);
    }
  }

  private Object date(String text) {
    String given = Spellings.date(text, options.dateFormats());
    Object usual = given == null ? IsoText.parse(text) : null;
    if (usual != null && JavaValues.javaClass(type).isInstance(usual)) {
      return usual;
    }
    String iso = given == null ? respellDate(text) : given;
    // A spreadsheet adds midnight to a date.
    return TextValues.parse(
        type, type.kind() == Type.Kind.DATE ? iso.replaceFirst("T00:00(:00(\\.0+)?)?$", "") : iso);
  }

  private String respellDate(String text) {
    // Years beyond 9999 and before 0 have a sign.
    String iso = text.startsWith("+") || text.startsWith("-") ? text : null;
    if (iso == null) {
      boolean yearFirst = text.length() > 4 && text.charAt(4) == '-';
      iso = options.dateFormats().isEmpty() || yearFirst ? dates.read(text) : null;
    }
    if (iso == null) {
      throw new InvalidInputException(
          Spellings.quote(text)
              + " is not a "
              + type
              + " in a format that is known or that the rest of the column has."
              + " Correct it, or give its format, as in --date-format dd/MM/yy.");
    }
    return iso;
  }

  private Boolean bool(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "1" -> true;
      case "false", "f", "no", "n", "0" -> false;
      default -> throw mismatch(text);
    };
  }

  private @Nullable Object nested(@Nullable Object cell) {
    if (cell == null) {
      return null;
    }
    if (type.kind() == Type.Kind.LIST && cell instanceof List<?> elements) {
      return elements.stream().map(children.get(0)::value).toList();
    }
    if (type.kind() != Type.Kind.LIST && cell instanceof Map<?, ?> members) {
      return type.kind() == Type.Kind.MAP ? map(members) : struct(members);
    }
    throw mismatch(cell);
  }

  private Map<String, @Nullable Object> struct(Map<?, ?> members) {
    Map<String, @Nullable Object> values = new HashMap<>();
    members.forEach(
        (key, member) -> {
          int index = names.indexOf((String) key);
          if (index < 0 || values.containsKey(type.fields().get(index).name())) {
            throw new InvalidInputException(
                type + " has no place for the field '" + key + "'. Pass --evolve to add it.");
          }
          values.put(type.fields().get(index).name(), children.get(index).value(member));
        });
    return values;
  }

  /** Takes the form that we export, and a plain object. */
  private Map<@Nullable Object, @Nullable Object> map(Map<?, ?> members) {
    List<?> keys = new ArrayList<>(members.keySet());
    List<?> values = new ArrayList<>(members.values());
    if (members.size() == 2
        && members.get("keys") instanceof List<?> k
        && members.get("values") instanceof List<?> v) {
      keys = k;
      values = v;
    }
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i < Math.min(keys.size(), values.size()); i++) {
      map.put(children.get(0).value(keys.get(i)), children.get(1).value(values.get(i)));
    }
    if (map.size() != keys.size() || map.size() != values.size()) {
      throw new InvalidInputException("a map needs distinct keys, and one value for each");
    }
    return map;
  }

  private InvalidInputException mismatch(Object cell) {
    return new InvalidInputException(
        Spellings.quote(cell.toString()) + " is not a value of type " + type);
  }
}
