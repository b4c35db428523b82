package io.varve.schema;

import io.varve.error.InvalidInputException;
import io.varve.internal.text.Limits;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An Iceberg type. Immutable. Nested types are equal only if their field IDs are too.
 *
 * <p>Beside the class that it is read as, a number column is written from any number that it can
 * hold without loss; a string from any {@code CharSequence}, an enum or a {@code char}; a list from
 * any collection or array; a struct from a map of names; and a variant from a map, list or number,
 * but not from a {@code String}, which could mean JSON or text.
 *
 * <p>A property may be of any whole type or {@code BigDecimal} for an int or long, {@code double}
 * for an int or float, a whole type for a decimal of scale 0, an enum or {@code char} for a string,
 * and anything but a primitive for {@code unknown}. Zoned times are read in UTC. {@code Optional}
 * and its primitive forms work in both directions, and reading a null into a primitive is an error.
 *
 * <p>Parquet has no form for a list or map of {@code unknown}, or a struct with no other field.
 * Such a column can only be written as null, and a table needs one column that Parquet can store.
 * Of a geometry or geography Varve checks only the header, and writes no bounding boxes; the
 * default reference system is {@code OGC:CRS84}.
 */
public final class Type {
  /** The families of types. Later format versions may add more. */
  public enum Kind {
    BOOLEAN,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    DECIMAL,
    DATE,
    TIME,
    TIMESTAMP,
    TIMESTAMPTZ,
    TIMESTAMP_NS,
    TIMESTAMPTZ_NS,
    STRING,
    UUID,
    FIXED,
    BINARY,
    UNKNOWN,
    STRUCT,
    LIST,
    MAP,
    /** Reserved for a type that Varve keeps but cannot read or write. No type has it. */
    UNSUPPORTED,
    VARIANT,
    GEOMETRY,
    GEOGRAPHY
  }

  private static final Map<Kind, Type> CONSTANTS = new EnumMap<>(Kind.class);

  /** Read as {@code Boolean}. */
  public static final Type BOOLEAN = simple(Kind.BOOLEAN);

  /** Read as {@code Integer}. */
  public static final Type INT = simple(Kind.INT);

  /** Read as {@code Long}. */
  public static final Type LONG = simple(Kind.LONG);

  /** Read as {@code Float}. */
  public static final Type FLOAT = simple(Kind.FLOAT);

  /** Read as {@code Double}. */
  public static final Type DOUBLE = simple(Kind.DOUBLE);

  /** Read as {@code LocalDate}. */
  public static final Type DATE = simple(Kind.DATE);

  /** Microseconds, read as {@code LocalTime}. */
  public static final Type TIME = simple(Kind.TIME);

  /** Microseconds with no zone, read as {@code LocalDateTime}. */
  public static final Type TIMESTAMP = simple(Kind.TIMESTAMP);

  /** Microseconds in UTC, read as {@code Instant}. */
  public static final Type TIMESTAMPTZ = simple(Kind.TIMESTAMPTZ);

  /** Nanoseconds with no zone, read as {@code LocalDateTime}. Needs format v3. */
  public static final Type TIMESTAMP_NS = simple(Kind.TIMESTAMP_NS);

  /** Nanoseconds in UTC, read as {@code Instant}. Needs format v3. */
  public static final Type TIMESTAMPTZ_NS = simple(Kind.TIMESTAMPTZ_NS);

  /** Read as {@code String}. */
  public static final Type STRING = simple(Kind.STRING);

  /** Read as {@code java.util.UUID}. */
  public static final Type UUID = simple(Kind.UUID);

  /** Read as {@code byte[]}. */
  public static final Type BINARY = simple(Kind.BINARY);

  /** Always null, until promoted to another type. Needs format v3. */
  public static final Type UNKNOWN = simple(Kind.UNKNOWN);

  /** JSON of any shape, read as {@code Variant}. Needs format v3. */
  public static final Type VARIANT = simple(Kind.VARIANT);

  /**
   * Shapes on a plane, read as {@code byte[]} of well-known binary (WKB). Needs format v3. For
   * another reference system, {@link #parse} a type such as {@code geometry(srid:3857)}.
   */
  public static final Type GEOMETRY = simple(Kind.GEOMETRY);

  /**
   * Like {@link #GEOMETRY}, on the Earth's surface. For other parameters, {@link #parse} a type
   * such as {@code geography(srid:4269, karney)}.
   */
  public static final Type GEOGRAPHY = simple(Kind.GEOGRAPHY);

  private final Kind kind;
  private final String name;
  private final int size;
  private final int scale;
  private final List<Field> fields;
  private final int depth;

  private Type(Kind kind, String name, int size, int scale, List<Field> fields) {
    this.kind = kind;
    this.name = name;
    this.size = size;
    this.scale = scale;
    this.fields = List.copyOf(fields);
    int deepest = 0;
    for (Field field : fields) {
      deepest = Math.max(deepest, field.type().depth + 1);
    }
    this.depth = deepest;
    if (depth > Limits.TYPE_DEPTH) {
      throw new InvalidInputException(
          "A type may be nested at most " + Limits.TYPE_DEPTH + " levels deep.");
    }
  }

  private static Type simple(Kind kind) {
    Type type = new Type(kind, kind.name().toLowerCase(Locale.ROOT), 0, 0, List.of());
    CONSTANTS.put(kind, type);
    return type;
  }

  /** The constant of a kind that has no parameters. */
  static Type constant(Kind kind) {
    return Objects.requireNonNull(CONSTANTS.get(kind));
  }

  /** A geometry or geography, as it was spelled. */
  static Type spatial(String name) {
    return new Type(
        name.startsWith("geometry") ? Kind.GEOMETRY : Kind.GEOGRAPHY, name, 0, 0, List.of());
  }

  /** A decimal of at most 38 digits, read as {@code BigDecimal}. */
  public static Type decimal(int precision, int scale) {
    String name = "decimal(" + precision + ", " + scale + ")";
    if (precision < 1 || precision > 38 || scale < 0 || scale > precision) {
      throw new InvalidInputException(
          name + " is not a type: precision runs from 1 to 38, and scale from 0 to the precision.");
    }
    return new Type(Kind.DECIMAL, name, precision, scale, List.of());
  }

  /** A fixed number of bytes, read as {@code byte[]}. */
  public static Type fixed(int length) {
    if (length < 1) {
      throw new InvalidInputException(
          "fixed[" + length + "] is not a type: its length must be positive.");
    }
    return new Type(Kind.FIXED, "fixed[" + length + "]", length, 0, List.of());
  }

  /** A struct, read as a {@code Row} or a nested record. */
  public static Type struct(List<Field> fields) {
    Set<String> names = new HashSet<>();
    for (Field field : fields) {
      if (!names.add(field.name())) {
        throw new InvalidInputException(
            "Two columns are named '" + field.name() + "'. Give each its own name.");
      }
    }
    return new Type(Kind.STRUCT, "struct", 0, 0, fields);
  }

  /** A list whose elements may be null, read as a {@code List}. */
  public static Type list(Type element) {
    return list(Field.optional("element", element));
  }

  /** A list whose element field says whether elements may be null. */
  public static Type list(Field element) {
    return new Type(Kind.LIST, "list", 0, 0, List.of(element.withName("element")));
  }

  /** A map whose values may be null, read as a {@code Map}. */
  public static Type map(Type key, Type value) {
    return map(Field.required("key", key), Field.optional("value", value));
  }

  /** A map whose value field says whether values may be null. Keys never are. */
  public static Type map(Field key, Field value) {
    return new Type(
        Kind.MAP,
        "map",
        0,
        0,
        List.of(key.withName("key").withRequired(true), value.withName("value")));
  }

  /**
   * Parses a type such as {@code long}, {@code decimal(9, 2)} or {@code map<string, struct<x int
   * not null>>}. Every spelling that SQL takes is understood too, such as {@code bigint}, {@code
   * varchar(20)} and {@code int[]}.
   */
  public static Type parse(String text) {
    return SchemaParser.type(text);
  }

  /** The family of this type. */
  public Kind kind() {
    return kind;
  }

  /** Whether this is a struct, list or map. */
  public boolean isNested() {
    return kind == Kind.STRUCT || kind == Kind.LIST || kind == Kind.MAP;
  }

  /** A decimal's number of digits; 0 for other types. */
  public int precision() {
    return kind == Kind.DECIMAL ? size : 0;
  }

  /** A decimal's digits after the point; 0 for other types. */
  public int scale() {
    return scale;
  }

  /** The number of bytes in a fixed; 0 for other types. */
  public int length() {
    return kind == Kind.FIXED ? size : 0;
  }

  /** The coordinate reference system of a geometry or geography; null for other types. */
  public @Nullable String crs() {
    return kind == Kind.GEOMETRY || kind == Kind.GEOGRAPHY ? parameter(0, "OGC:CRS84") : null;
  }

  /** How a geography's edges are interpolated, such as {@code spherical}; null for other types. */
  public @Nullable String edgeAlgorithm() {
    return kind == Kind.GEOGRAPHY ? parameter(1, "spherical").toLowerCase(Locale.ROOT) : null;
  }

  private String parameter(int index, String otherwise) {
    int open = name.indexOf('(');
    String inside = open < 0 ? "" : name.substring(open + 1, name.length() - 1);
    String[] given = inside.split(",", kind == Kind.GEOGRAPHY ? 2 : 1);
    return index < given.length && !given[index].isBlank() ? given[index].strip() : otherwise;
  }

  /** The name, except that a default parameter is the same whether it was spelled or not. */
  private String identity() {
    return crs() == null ? name : crs() + ", " + edgeAlgorithm();
  }

  /** A struct's fields, a list's element, or a map's key and value; empty for other types. */
  public List<Field> fields() {
    return fields;
  }

  /** The same kind of nested type around other fields. A type that is not nested returns itself. */
  public Type withFields(List<Field> replacements) {
    return switch (kind) {
      case STRUCT -> struct(replacements);
      case LIST -> list(replacements.get(0));
      case MAP -> map(replacements.get(0), replacements.get(1));
      default -> this;
    };
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Type that
        && kind == that.kind
        && identity().equals(that.identity())
        && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return 31 * identity().hashCode() + fields.hashCode();
  }

  /** The type as {@link #parse} reads it. Primitives are spelled as in the table spec. */
  @Override
  public String toString() {
    return switch (kind) {
      case STRUCT ->
          fields.stream().map(Field::toString).collect(Collectors.joining(", ", "struct<", ">"));
      case LIST -> "list<" + fields.get(0).typeText() + ">";
      case MAP -> "map<" + fields.get(0).type() + ", " + fields.get(1).typeText() + ">";
      default -> name;
    };
  }
}
