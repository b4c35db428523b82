package io.varve.internal.text;

import java.util.HexFormat;

/** Spells out the characters that a terminal would obey instead of show. */
public final class Printable {
  private Printable() {}

  /** The text on one line. */
  public static String line(String text) {
    return escape(text, "");
  }

  /** The text with its line breaks and tabs. */
  public static String lines(String text) {
    return escape(text, "\n\t");
  }

  /** Control characters, line separators, and the marks that reverse the direction of text. */
  public static boolean isHidden(int c) {
    return Character.isISOControl(c)
        || (c >= 0x2028 && c <= 0x202E)
        || (c >= 0x2066 && c <= 0x2069);
  }

  private static String escape(String text, String kept) {
    int at = 0;
    while (at < text.length() && !isHidden(text.charAt(at))) {
      at++;
    }
    if (at == text.length()) {
      return text;
    }
    StringBuilder shown = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (isHidden(c) && kept.indexOf(c) < 0) {
        shown.append(spell(c));
      } else {
        shown.append(c);
      }
    }
    return shown.toString();
  }

  private static String spell(char c) {
    return switch (c) {
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default -> "\\u" + HexFormat.of().withUpperCase().toHexDigits(c);
    };
  }
}
