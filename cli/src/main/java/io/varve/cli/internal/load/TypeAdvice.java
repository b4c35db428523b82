package io.varve.cli.internal.load;

import io.varve.schema.Field;
import io.varve.schema.Type;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Says how to give a column a type that holds both its values and one that it refused. */
public final class TypeAdvice {
  private static final int DECIMAL_DIGITS = 38;

  private TypeAdvice() {}

  /** A sentence that follows a space. */
  public static String of(String column, Type type) {
    return " To change the column's type, pass --evolve --type "
        + quoted(column + "=" + type.toString().replace(", ", ","))
        + ".";
  }

  /** One word for a POSIX shell. */
  public static String quoted(String text) {
    return text.matches("[\\w.=]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }

  /** Empty if no other type would help. */
  static String forCell(Field column, @Nullable Object cell) {
    boolean isScalar = cell instanceof String || cell instanceof Line.Literal;
    if (!isScalar || column.type().isNested() || String.valueOf(cell).isBlank()) {
      return "";
    }
    Type wider = wider(column.type(), String.valueOf(cell).strip());
    return wider.equals(column.type()) ? "" : of(column.name(), wider);
  }

  private static Type wider(Type type, String text) {
    Shape shape = Shape.of(text);
    String number = Spellings.number(text, text.indexOf(',') > text.indexOf('.') ? ',' : '.');
    return switch (type.kind()) {
      case INT, LONG, FLOAT, DOUBLE, DECIMAL ->
          number == null ? Type.STRING : widerNumber(type, number);
      case DATE ->
          shape == Shape.TIMESTAMP
              ? Type.TIMESTAMP
              : shape == Shape.TIMESTAMPTZ ? Type.TIMESTAMPTZ : Type.STRING;
      case TIMESTAMP -> shape == Shape.TIMESTAMPTZ ? Type.TIMESTAMPTZ : Type.STRING;
      default -> Type.STRING;
    };
  }

  private static Type widerNumber(Type type, String number) {
    Digits digits = new Digits();
    digits.add(number);
    if (type.kind() != Type.Kind.DECIMAL || number.matches(".*[eE].*")) {
      return digits.type();
    }
    BigDecimal value = new BigDecimal(number).stripTrailingZeros();
    int scale = Math.max(type.scale(), value.scale());
    int whole = Math.max(type.precision() - type.scale(), value.precision() - value.scale());
    return (whole + scale > DECIMAL_DIGITS && type.precision() < DECIMAL_DIGITS)
            || scale >= DECIMAL_DIGITS
        ? Type.STRING
        : Type.decimal(Math.min(DECIMAL_DIGITS, whole + scale), scale);
  }
}
