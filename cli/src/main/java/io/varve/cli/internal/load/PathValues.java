package io.varve.cli.internal.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.schema.Field;
import java.io.File;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The values that Hive's layout keeps in directory names, as in {@code dt=2024-01-05/}.
 *
 * @param byName outermost first; null for the partition of nulls
 */
public record PathValues(Map<String, @Nullable String> byName) {
  static final PathValues NONE = new PathValues(Map.of());

  private static final String NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__";
  private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");

  /**
   * Those of a file's values that go into a table. Its columns are looked for in the whole path,
   * but only the part that the user gave makes new ones.
   *
   * @param addsColumns whether the table gets the columns that it lacks
   */
  public static PathValues of(
      InputFile file, List<Field> columns, boolean addsColumns, Consumer<String> notes) {
    Set<String> given = parse(file.name()).keySet();
    boolean isOwnPath = file.isLocal() && file.name().equals(file.location());
    Map<String, @Nullable String> values =
        parse(isOwnPath ? file.path().toAbsolutePath().normalize().toString() : file.name());
    Names known = new Names(columns);
    for (String name : List.copyOf(values.keySet())) {
      if (known.indexOf(name) < 0 && !(addsColumns && given.contains(name))) {
        values.remove(name);
        if (given.contains(name)) {
          notes.accept(
              "warning: the table has no column for the directories named '"
                  + name
                  + "=...', so their values are left out. --evolve adds it.");
        }
      }
    }
    return new PathValues(values);
  }

  private static Map<String, @Nullable String> parse(String path) {
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    List<String> parts = List.of(path.replace(File.separatorChar, '/').split("/", -1));
    for (String directory : parts.subList(0, parts.size() - 1)) {
      int equals = directory.indexOf('=');
      if (equals > 0) {
        String value = directory.substring(equals + 1);
        values.put(
            unescape(directory.substring(0, equals)),
            value.equalsIgnoreCase(NULL_PARTITION) ? null : unescape(value));
      }
    }
    return values;
  }

  /** A plus sign, or a percent sign that starts no escape, stands for itself. */
  private static String unescape(String text) {
    return ESCAPES
        .matcher(text)
        .replaceAll(run -> Matcher.quoteReplacement(URLDecoder.decode(run.group(), UTF_8)));
  }

  /** Without the columns that a file has itself, whose own values count. */
  public PathValues without(List<String> own) {
    Names names = Names.of(own);
    Map<String, @Nullable String> rest = new LinkedHashMap<>(byName);
    rest.keySet().removeIf(name -> names.indexOf(name) >= 0);
    return new PathValues(rest);
  }

  List<String> names() {
    return List.copyOf(byName.keySet());
  }

  /** As a row's cells. Programs write these names, so a number's form is not in doubt. */
  List<@Nullable Object> cells(TextOptions options) {
    List<@Nullable Object> cells = new ArrayList<>();
    for (String value : byName.values()) {
      if (value == null || options.nullTexts().contains(value)) {
        cells.add(null);
      } else {
        boolean isNumber = Spellings.isPlainNumber(value, true) && Shape.of(value) == Shape.NUMBER;
        boolean isLiteral = isNumber || value.equals("true") || value.equals("false");
        cells.add(isLiteral ? new Line.Literal(value) : value);
      }
    }
    return cells;
  }
}
