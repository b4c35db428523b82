package io.varve.parquet.internal.read;

import io.varve.internal.value.Bytes;
import io.varve.schema.Field;
import io.varve.schema.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A random column as parquet-java is to write it, and as a table with a later schema must read it.
 *
 * @param stored its Parquet declaration; empty if the table added it after the file was written
 * @param field null if the table has dropped it
 */
record RandomColumn(String stored, @Nullable Field field, IntFunction<Cell> cells) {
  /** One value in the form that the writer takes, and as a stored value. */
  record Cell(@Nullable Object written, @Nullable Object read) {
    static final Cell NULL = new Cell(null, null);
  }

  record Primitive(String physical, String annotation, Type type, LongFunction<Cell> cell) {}

  private static final double[] ODD = {
    Double.NaN, -0.0, 0.0, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY
  };

  static final List<Primitive> PRIMITIVES =
      List.of(
          new Primitive("boolean", "", Type.BOOLEAN, n -> new Cell(n % 3 == 0, n % 3 == 0)),
          new Primitive("int32", "", Type.INT, n -> new Cell((int) n, (int) n)),
          new Primitive("int32", "", Type.LONG, n -> new Cell((int) n, (long) (int) n)),
          new Primitive("int64", "", Type.LONG, n -> new Cell(n, n)),
          new Primitive(
              "int32", "(INTEGER(32,false))", Type.LONG, n -> new Cell((int) n, n & 0xFFFFFFFFL)),
          new Primitive(
              "int64",
              "(INTEGER(64,false))",
              Type.decimal(20, 0),
              n -> new Cell(n, new BigDecimal(Long.toUnsignedString(n)))),
          new Primitive("float", "", Type.FLOAT, n -> new Cell((float) real(n), (float) real(n))),
          new Primitive(
              "float", "", Type.DOUBLE, n -> new Cell((float) real(n), (double) (float) real(n))),
          new Primitive("double", "", Type.DOUBLE, n -> new Cell(real(n), real(n))),
          new Primitive("int32", "(DATE)", Type.DATE, n -> new Cell((int) n, (int) n)),
          new Primitive(
              "int32",
              "(DATE)",
              Type.TIMESTAMP,
              n -> new Cell(n % 99_999, n % 99_999 * 86_400_000_000L)),
          new Primitive(
              "int64",
              "(TIMESTAMP(MILLIS,true))",
              Type.TIMESTAMPTZ,
              n -> new Cell(n % (1L << 50), n % (1L << 50) * 1000)),
          new Primitive(
              "int64", "(TIMESTAMP(NANOS,false))", Type.TIMESTAMP_NS, n -> new Cell(n, n)),
          new Primitive("int96", "", Type.TIMESTAMPTZ, n -> new Cell(int96(n / 2), n / 2)),
          new Primitive(
              "int32",
              "(DECIMAL(9,2))",
              Type.decimal(12, 2),
              n -> decimal(n % 999_999_999, v -> v)),
          new Primitive(
              "int64", "(DECIMAL(18,2))", Type.decimal(30, 2), n -> decimal(n / 10, v -> v)),
          new Primitive(
              "fixed_len_byte_array(8)",
              "(DECIMAL(18,2))",
              Type.decimal(18, 2),
              n -> decimal(n / 10, v -> ByteBuffer.allocate(8).putLong(v).array())),
          new Primitive(
              "fixed_len_byte_array(16)",
              "(DECIMAL(38,2))",
              Type.decimal(38, 2),
              n -> decimal(n, RandomColumn::wide)),
          new Primitive(
              "binary",
              "(DECIMAL(18,2))",
              Type.decimal(18, 2),
              n -> decimal(n / 10, v -> BigInteger.valueOf(v).toByteArray())),
          new Primitive(
              "fixed_len_byte_array(16)",
              "(UUID)",
              Type.UUID,
              n -> new Cell(wide(n), Bytes.wrap(wide(n)))),
          new Primitive(
              "binary", "(STRING)", Type.STRING, n -> new Cell(text(n), Bytes.utf8(text(n)))),
          new Primitive(
              "binary",
              "(STRING)",
              Type.STRING,
              n -> new Cell("shared prefix " + n, Bytes.utf8("shared prefix " + n))));

  private static double real(long n) {
    return Math.floorMod(n, 211) < ODD.length ? ODD[Math.floorMod(n, 211)] : n / 4.0;
  }

  private static String text(long n) {
    return n == 0 ? "" : "aé\uD83D\uDE00".repeat(Math.floorMod(n, 3)) + n;
  }

  private static byte[] wide(long n) {
    return ByteBuffer.allocate(16).putLong(n >> 63).putLong(n).array();
  }

  private static Cell decimal(long unscaled, LongFunction<Object> written) {
    return new Cell(written.apply(unscaled), BigDecimal.valueOf(unscaled, 2));
  }

  static byte[] int96(long micros) {
    return ByteBuffer.allocate(12)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putLong(Math.floorMod(micros, 86_400_000_000L) * 1000)
        .putInt((int) (Math.floorDiv(micros, 86_400_000_000L) + 2_440_588))
        .array();
  }

  /** Makes columns with IDs that all differ. */
  static final class Maker {
    private final Random random;
    private int lastId;

    Maker(Random random) {
      this.random = random;
    }

    /** The fields of a struct: at least one in the file, and one in the table. */
    List<RandomColumn> fields(int depth, int most) {
      List<RandomColumn> fields = new ArrayList<>();
      for (int i = random.nextInt(most); i >= 0; i--) {
        RandomColumn column = column("c" + lastId, depth, random.nextInt(3) == 0);
        fields.add(
            random.nextInt(5) == 0 ? new RandomColumn(column.stored, null, column.cells) : column);
      }
      if (random.nextInt(4) == 0 || fields.stream().allMatch(column -> column.field == null)) {
        String fallback = random.nextBoolean() ? "default" : null;
        Field added = Field.optional("added", Type.STRING).withDefault(fallback).withId(++lastId);
        fields.add(
            new RandomColumn(
                "", added, row -> new Cell(null, fallback == null ? null : Bytes.utf8(fallback))));
      }
      return fields;
    }

    private RandomColumn column(String name, int depth, boolean required) {
      int id = ++lastId;
      String repetition = required ? "required " : "optional ";
      String group = repetition + "group " + name + " %s = " + id + " { %s }";
      String stored;
      Type type;
      IntFunction<Cell> cells;
      switch (depth == 0 ? 0 : random.nextInt(6)) {
        case 3 -> {
          List<RandomColumn> fields = fields(depth - 1, 3);
          stored = group.formatted("", declarations(fields));
          type = Type.struct(tableFields(fields));
          cells = row -> struct(fields, row);
        }
        case 4, 5 -> {
          boolean map = random.nextInt(3) == 0;
          List<RandomColumn> parts =
              map
                  ? List.of(
                      column("key", 0, true), column("value", depth - 1, random.nextBoolean()))
                  : List.of(column("element", depth - 1, random.nextBoolean()));
          stored =
              group.formatted(
                  map ? "(MAP)" : "(LIST)", "repeated group items { " + declarations(parts) + " }");
          type =
              map
                  ? Type.map(parts.get(0).field, parts.get(1).field)
                  : Type.list(parts.get(0).field);
          cells = row -> repeated(parts, row, depth);
        }
        default -> {
          Primitive primitive = PRIMITIVES.get(random.nextInt(PRIMITIVES.size()));
          stored =
              repetition
                  + primitive.physical
                  + " "
                  + name
                  + " "
                  + primitive.annotation
                  + " = "
                  + id
                  + ";";
          type = primitive.type;
          IntToLongFunction numbers = numbers();
          cells = row -> primitive.cell.apply(numbers.applyAsLong(row));
        }
      }
      IntPredicate isNull = required ? row -> false : nulls();
      return new RandomColumn(
          stored,
          Field.optional(name, type).withRequired(required).withId(id),
          row -> isNull.test(row) ? Cell.NULL : cells.apply(row));
    }

    private IntToLongFunction numbers() {
      int bits = random.nextInt(64);
      return switch (random.nextInt(5)) {
        case 0 -> row -> row - 300;
        case 1 -> row -> row / 97 * 10L;
        case 2 -> row -> random.nextInt(1 + bits) * 100L;
        // Repeats at first, so that the writer starts a dictionary and then falls back.
        case 3 -> row -> row < 300 ? row % 4 : random.nextLong();
        default -> row -> random.nextLong() >> bits;
      };
    }

    private IntPredicate nulls() {
      return switch (random.nextInt(8)) {
        case 0, 1 -> row -> false;
        case 2 -> row -> true;
        case 3, 4 -> row -> row / 150 % 2 == 1;
        default -> row -> random.nextInt(5) == 0;
      };
    }

    private Cell repeated(List<RandomColumn> parts, int row, int depth) {
      List<Object> written = new ArrayList<>();
      List<Object> read = new ArrayList<>();
      for (int i = depth == 1 && random.nextInt(2000) == 0 ? 1500 : random.nextInt(4); i > 0; i--) {
        Cell entry = struct(parts, row);
        written.add(entry.written);
        read.add(parts.size() == 1 ? ((List<?>) entry.read).get(0) : entry.read);
      }
      return new Cell(List.of(written), read);
    }
  }

  static Cell struct(List<RandomColumn> fields, int row) {
    List<Object> written = new ArrayList<>();
    List<Object> read = new ArrayList<>();
    for (RandomColumn column : fields) {
      Cell cell = column.cells.apply(row);
      if (!column.stored.isEmpty()) {
        written.add(cell.written);
      }
      if (column.field != null) {
        read.add(cell.read);
      }
    }
    return new Cell(written, read);
  }

  static String declarations(List<RandomColumn> columns) {
    return columns.stream().map(RandomColumn::stored).collect(Collectors.joining(" "));
  }

  static List<Field> tableFields(List<RandomColumn> columns) {
    return columns.stream().map(RandomColumn::field).filter(Objects::nonNull).toList();
  }
}
