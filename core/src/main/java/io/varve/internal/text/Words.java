package io.varve.internal.text;

import io.varve.error.InvalidInputException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Numbers and lists as reports and errors spell them. */
public final class Words {
  private static final int MAX_LISTED = 12;

  private static final Pattern SIZE =
      Pattern.compile("(\\d{1,15}(?:\\.\\d{1,9})?) ?(?:([KMGT])(?:I?B)?|B?)");

  private Words() {}

  public static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  public static String files(long number, long bytes) {
    return count(number, "file") + " (" + bytes(bytes) + ")";
  }

  public static String bytes(long bytes) {
    int power = (63 - Long.numberOfLeadingZeros(Math.max(bytes, 1))) / 10;
    return power == 0
        ? count(bytes, "byte")
        : String.format(
            Locale.ROOT, "%.1f %ciB", bytes / Math.pow(1024, power), " KMGTPE".charAt(power));
  }

  /** Bytes, or a number with a unit. Units are powers of 1,024, as in {@code -Xmx}. */
  public static long parseBytes(String text) {
    Matcher size = SIZE.matcher(text.strip().toUpperCase(Locale.ROOT));
    if (!size.matches()) {
      throw new InvalidInputException("'" + text + "' is not a size, such as 512MB or 2GB");
    }
    int power = size.group(2) == null ? 0 : " KMGT".indexOf(size.group(2));
    return (long) (Double.parseDouble(size.group(1)) * Math.pow(1024, power));
  }

  public static String duration(long millis) {
    if (millis > 0 && millis % 86_400_000 == 0) {
      return count(millis / 86_400_000, "day");
    }
    if (millis % 3_600_000 == 0) {
      return count(millis / 3_600_000, "hour");
    }
    return millis % 60_000 == 0
        ? count(millis / 60_000, "minute")
        : millis % 1000 == 0 ? count(millis / 1000, "second") : millis + " ms";
  }

  /** The first few and the last. */
  public static String list(List<String> items) {
    return items.size() <= MAX_LISTED
        ? String.join(", ", items)
        : String.join(", ", items.subList(0, MAX_LISTED - 2))
            + ", "
            + (items.size() - MAX_LISTED + 1)
            + " more, and "
            + items.get(items.size() - 1);
  }
}
