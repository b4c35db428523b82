package io.varve.sql.internal.export;

import io.varve.internal.value.TextValues;
import io.varve.schema.Type;
import java.math.BigDecimal;

/** A value as the text of one cell. */
public final class CellText {
  private CellText() {}

  /** Spelled as in JSON Lines, without the quotes around a primitive. */
  public static String of(Type type, Object stored) {
    return type.isNested() || type.equals(Type.VARIANT)
        ? JsonSink.text(type, stored)
        : TextValues.format(type, stored);
  }

  /** The same for people, who get no exponent in a number of everyday size. */
  public static String readable(Type type, Object stored) {
    String text = of(type, stored);
    if ((stored instanceof Double || stored instanceof Float) && text.contains("E")) {
      double size = Math.abs(((Number) stored).doubleValue());
      if (size >= 1e-6 && size < 1e15) {
        BigDecimal number = new BigDecimal(text).stripTrailingZeros();
        return number.setScale(Math.max(1, number.scale())).toPlainString();
      }
    }
    return text;
  }
}
