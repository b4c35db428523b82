package io.varve.sql.internal.jdbc;

import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** JDBC's search patterns: % is any text, _ any character, and a backslash makes the next plain. */
final class NamePattern {
  private static final int ANY_TEXT = -1;
  private static final int ANY_CHARACTER = -2;

  private NamePattern() {}

  /** A null pattern matches every name. */
  static Predicate<String> of(@Nullable String pattern) {
    if (pattern == null) {
      return name -> true;
    }
    int[] given = pattern.codePoints().toArray();
    IntStream.Builder parts = IntStream.builder();
    for (int i = 0; i < given.length; i++) {
      if (given[i] == '\\' && i + 1 < given.length) {
        parts.add(given[++i]);
      } else {
        parts.add(given[i] == '%' ? ANY_TEXT : given[i] == '_' ? ANY_CHARACTER : given[i]);
      }
    }
    int[] wanted = parts.build().toArray();
    return name -> matches(wanted, name.codePoints().toArray());
  }

  /** Goes back only to the last %, where a regular expression would try every one. */
  private static boolean matches(int[] pattern, int[] name) {
    int part = 0;
    int at = 0;
    int retryPart = -1;
    int retryAt = 0;
    while (at < name.length || part < pattern.length) {
      if (part < pattern.length && pattern[part] == ANY_TEXT) {
        retryPart = ++part;
        retryAt = at;
      } else if (part < pattern.length
          && at < name.length
          && (pattern[part] == ANY_CHARACTER || pattern[part] == name[at])) {
        part++;
        at++;
      } else if (retryPart >= 0 && retryAt < name.length) {
        part = retryPart;
        at = ++retryAt;
      } else {
        return false;
      }
    }
    return true;
  }
}
