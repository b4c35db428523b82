package io.varve.cli.internal.load;

import io.varve.error.InvalidInputException;
import io.varve.internal.text.Limits;
import io.varve.schema.Field;
import io.varve.schema.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the values of one column, or of a field inside one, look like across all files. */
final class Survey {
  /** After this many pieces of text, no other value can change the type or our note on it. */
  private static final int ENOUGH_TEXT = 1_000;

  private static final Pattern WITH_UNIT =
      Pattern.compile("-?\\p{Sc}\\h?[\\d.,-]++|[\\d.,-]++\\h?[\\p{Sc}%]");

  private static final Pattern DATE_NAME =
      Pattern.compile("(?i)(.*[_ ])?(date|day|dt|at|time|timestamp|datetime)([_ ].*)?|.*date");

  /** The days from 1900 by which spreadsheets know the years 1982 to 2064. */
  private static final Pattern DAY_NUMBER = Pattern.compile("[3-5]\\d{4}(\\.\\d++)?");

  /** Where a value is. */
  record Place(TextFile file, long line) {}

  private final @Nullable Field known;
  private final String name;

  /** The column that this is or lies in; null if the table already has that column. */
  private final @Nullable String outermost;

  private final int depth;
  private final TextOptions options;
  private final Map<Shape, Long> shapes = new EnumMap<>(Shape.class);
  private final Digits digits = new Digits();
  private final List<Survey> members = new ArrayList<>();
  private final Names names = new Names(List.of());
  private String firstText = "";
  private boolean firstTextHasUnit;
  private boolean hasUnaskedComma;
  private boolean mayBeDayNumbers;
  private long texts;

  /** Starts from the field that the table already has, if any. */
  Survey(String name, @Nullable Field known, TextOptions options) {
    this(name, known, options, null);
  }

  private Survey(String name, @Nullable Field known, TextOptions options, @Nullable Survey parent) {
    depth = parent == null ? 0 : parent.depth + 1;
    outermost = parent == null || known != null ? null : depth == 1 ? name : parent.outermost;
    this.name = name;
    this.known = known;
    mayBeDayNumbers = known == null && DATE_NAME.matcher(name).matches();
    this.options = options;
    if (known != null) {
      known.type().fields().forEach(field -> addMember(field.name(), field));
    }
  }

  /** The field inside this one that a name means, added if it is new. */
  Survey member(String member, Collection<String> siblings) {
    int index = names.indexOf(member, siblings);
    return index < 0 ? addMember(member, null) : members.get(index);
  }

  /** Adds a field whose type the user chose. */
  Survey declare(String member, Type type) {
    if (names.indexOf(member) >= 0) {
      throw new InvalidInputException(
          "--type is for new columns, and the table already has '"
              + member
              + "'. Spell it as the table does to change its type.");
    }
    return addMember(member, Field.optional(member, type));
  }

  private Survey addMember(String member, @Nullable Field field) {
    if (members.size() >= Records.MAX_FIELDS) {
      throw new InvalidInputException(
          "A file may have at most "
              + Records.MAX_FIELDS
              + " different names at one level. If they are data, give their column a map or variant type with --type.");
    }
    names.add(member);
    members.add(new Survey(member, field, options, this));
    return members.get(members.size() - 1);
  }

  void add(@Nullable Object cell, Place place) {
    if (cell == null
        || (known != null
            && (known.type().kind() == Type.Kind.MAP || known.type().equals(Type.VARIANT)))) {
      return;
    }
    if (depth > Limits.TYPE_DEPTH) {
      throw place
          .file()
          .error(
              place.line(),
              name,
              "a type may be nested at most "
                  + Limits.TYPE_DEPTH
                  + " levels deep. "
                  + offerVariant());
    }
    if (cell instanceof Map<?, ?> object) {
      count(Shape.STRUCT, place);
      List<String> keys = object.keySet().stream().map(String::valueOf).toList();
      keys.forEach(key -> member(key, keys).add(object.get(key), place));
    } else if (cell instanceof List<?> list) {
      count(Shape.LIST, place);
      list.forEach(element -> member("element", List.of()).add(element, place));
    } else if (texts < ENOUGH_TEXT && !cell.toString().isBlank()) {
      addScalar(cell.toString().strip(), cell instanceof String, place);
    }
  }

  private void addScalar(String text, boolean isString, Place place) {
    Shape shape =
        isString
            ? shape(text, place.file())
            : text.equals("true") || text.equals("false") ? Shape.BOOLEAN : Shape.NUMBER;
    count(shape, place);
    if (shape == Shape.NUMBER) {
      String number = isString ? respell(text) : text;
      digits.add(number);
      mayBeDayNumbers = mayBeDayNumbers && DAY_NUMBER.matcher(number).matches();
      hasUnaskedComma |=
          options.decimalMark() == null
              && !place.file().mayGroupWithPoints()
              && text.indexOf(',') > text.indexOf('.')
              && number.contains(".");
    } else if (shape == Shape.TEXT && texts++ == 0) {
      firstTextHasUnit = WITH_UNIT.matcher(text).matches();
      firstText =
          place.file().name() + " has " + Spellings.quote(text) + " on line " + place.line();
    }
  }

  private Shape shape(String text, TextFile file) {
    String given = Spellings.date(text, options.dateFormats());
    Shape shape = given == null ? Shape.of(text) : Shape.ofDate(given);
    // JSON has no other way to write NaN, and we export decimals in quotes.
    boolean quotedOnPurpose = file.isTyped() && known == null && !Spellings.isNonFinite(text);
    return quotedOnPurpose && (shape == Shape.NUMBER || shape == Shape.BOOLEAN)
        ? Shape.TEXT
        : shape;
  }

  /**
   * Where the decimal mark is still open, takes the reading with a fraction, whose type holds both.
   */
  private String respell(String text) {
    if (options.decimalMark() == null && Spellings.isPlainNumber(text, true)) {
      return text;
    }
    char mark =
        options.decimalMark() != null
            ? options.decimalMark()
            : text.indexOf(',') > text.indexOf('.') ? ',' : '.';
    String number = Spellings.number(text, mark);
    return number != null
        ? number
        : Objects.requireNonNullElse(Spellings.number(text, mark == '.' ? ',' : '.'), text);
  }

  private void count(Shape shape, Place place) {
    if (shapes.merge(shape, 1L, Long::sum) == 1
        && shapes.size() > 1
        && (shapes.containsKey(Shape.STRUCT) || shapes.containsKey(Shape.LIST))
        && known == null) {
      throw place
          .file()
          .error(
              place.line(),
              name,
              "it holds objects, arrays or single values in different rows, and a column has one type. "
                  + offerVariant());
    }
  }

  private String offerVariant() {
    return (outermost == null
            ? "Add it to the table as a variant first"
            : "Pass --type '" + outermost + "=variant'")
        + ", which holds JSON of any shape and needs format v3";
  }

  /** Whether a value has been seen that only text can hold. */
  boolean hasText() {
    return texts > 0;
  }

  /** The field that holds every value seen. Notes say why a column that looks otherwise is text. */
  Field field(Consumer<String> notes) {
    List<Field> inner = members.stream().map(member -> member.field(notes)).toList();
    if (known != null) {
      return known.withType(
          known.type().isNested() ? known.type().withFields(inner) : digits.widen(known.type()));
    }
    if (name.isEmpty()) {
      throw new InvalidInputException("A key in the file is empty, and a column needs a name.");
    }
    Type type = type(inner);
    explain(type, notes);
    return Field.optional(name, type);
  }

  private void explain(Type type, Consumer<String> notes) {
    long others = shapes.values().stream().mapToLong(Long::longValue).sum() - texts;
    if (shapes.isEmpty()) {
      notes.accept(
          "warning: column '"
              + name
              + "' has no values, so string is a guess."
              + (depth == 1
                  ? " Choose as in --type " + TypeAdvice.quoted(name + "=long") + "."
                  : ""));
    } else if (firstTextHasUnit) {
      notes.accept(
          "Column '"
              + name
              + "' is text, because "
              + firstText
              + ". Take the unit out of the file to get numbers.");
    } else if (texts > 0 && texts < ENOUGH_TEXT && others >= texts) {
      notes.accept(
          "Column '"
              + name
              + "' is text, because "
              + firstText
              + ". --null or --type can change that.");
    } else if (texts == 0 && others > 0 && type.equals(Type.STRING)) {
      notes.accept(
          "Column '"
              + name
              + "' is text, because no other type holds all its values. --type can change that.");
    }
    if (mayBeDayNumbers && shapes.keySet().equals(Set.of(Shape.NUMBER))) {
      notes.accept(
          "warning: column '"
              + name
              + "' is read as numbers, but they look like a spreadsheet's dates. If they are, give"
              + " the cells a date format and save the file again.");
    }
    if (hasUnaskedComma && !type.equals(Type.STRING)) {
      notes.accept(
          "Column '"
              + name
              + "' is read as numbers written with a comma. If they are lists or codes, pass --type '"
              + name
              + "=string'.");
    }
  }

  private Type type(List<Field> inner) {
    Shape common = shapes.keySet().stream().findFirst().orElse(Shape.TEXT);
    for (Shape shape : shapes.keySet()) {
      common = Objects.requireNonNullElse(common.with(shape), Shape.TEXT);
    }
    return switch (common) {
      case BOOLEAN -> Type.BOOLEAN;
      case NUMBER -> digits.type();
      case DATE -> Type.DATE;
      case TIMESTAMP -> Type.TIMESTAMP;
      case TIMESTAMPTZ -> Type.TIMESTAMPTZ;
      case TIME -> Type.TIME;
      case TEXT -> Type.STRING;
      // Parquet cannot store a struct with no fields.
      case STRUCT -> inner.isEmpty() ? Type.map(Type.STRING, Type.STRING) : Type.struct(inner);
      case LIST -> Type.list(inner.isEmpty() ? Type.STRING : inner.get(0).type());
    };
  }
}
