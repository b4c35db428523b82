package io.varve.cli.internal.load;

import io.varve.schema.Field;
import java.text.Normalizer;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Finds the column that a file's name for it means: the exact one, else the only similar one. */
public final class Names {
  private static final int SEVERAL = -2;

  private final Map<String, Integer> exact = new LinkedHashMap<>();
  private final Map<String, Integer> similar = new HashMap<>();

  public Names(List<Field> fields) {
    fields.forEach(field -> add(field.name()));
  }

  static Names of(List<String> given) {
    Names names = new Names(List.of());
    given.forEach(names::add);
    return names;
  }

  /** In order of position. */
  List<String> all() {
    return List.copyOf(exact.keySet());
  }

  int size() {
    return exact.size();
  }

  /** Those of some columns that none of these names means. */
  List<String> lackedOf(List<String> columns) {
    return columns.stream().filter(column -> indexOf(column) == -1).toList();
  }

  /** Adds a name at the next position. */
  void add(String name) {
    int index = exact.size();
    exact.put(name, index);
    similar.merge(fold(name), index, (first, second) -> SEVERAL);
  }

  /** The column's position, or a negative number. */
  public int indexOf(String name) {
    Integer index = exact.get(name);
    return index == null ? similar.getOrDefault(fold(name), -1) : index;
  }

  /** The position of a name among others, one of which may have the exact claim to its column. */
  int indexOf(String name, Collection<String> siblings) {
    Integer exactly = exact.get(name);
    if (exactly != null) {
      return exactly;
    }
    int index = indexOf(name);
    return index >= 0 && siblings.stream().anyMatch(other -> exact.getOrDefault(other, -1) == index)
        ? -1
        : index;
  }

  private static String fold(String name) {
    return Normalizer.normalize(name.strip(), Normalizer.Form.NFC)
        .toLowerCase(Locale.ROOT)
        .replace(' ', '_');
  }
}
