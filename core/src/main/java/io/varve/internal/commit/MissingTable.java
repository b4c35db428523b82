package io.varve.internal.commit;

import io.varve.error.NotFoundException;
import io.varve.internal.metadata.TableName;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** Says why a name leads to no table, and what to do. */
final class MissingTable {
  private static final int MAX_LISTED = 8;

  private MissingTable() {}

  static NotFoundException explain(TableStore store, TableName name) {
    return new NotFoundException(
        "Catalog " + store.name() + " has no table " + name + ". " + hint(store, name));
  }

  private static String hint(TableStore store, TableName name) {
    if (store.droppedTables().stream()
        .flatMap(all -> all.dropped().stream())
        .anyMatch(dropped -> dropped.table().equals(name))) {
      return "It was dropped; undrop it to get it back.";
    }
    if (store.pointerAccess().isEmpty()) {
      // Listing a server's tables takes a request for each namespace, and privileges.
      return "List the tables of " + name.namespace() + " to see.";
    }
    if (store.views().filter(views -> views.exists(name)).isPresent()) {
      return "It is a view, which only SQL can read.";
    }
    List<String> tables = store.tables().stream().map(TableName::toString).toList();
    if (tables.isEmpty()) {
      return "It has no tables at all, so check the warehouse and the catalog's name.";
    }
    String wanted = name.toString();
    return (tables.size() <= MAX_LISTED ? "Its tables are: " : "The nearest names are: ")
        + tables.stream()
            .sorted(Comparator.comparingInt(table -> -sharedEnds(table, wanted)))
            .limit(MAX_LISTED)
            .collect(Collectors.joining(", "))
        + ".";
  }

  /** A typing mistake leaves the start and the end of a name alone. */
  private static int sharedEnds(String one, String other) {
    int shortest = Math.min(one.length(), other.length());
    int start = 0;
    while (start < shortest && one.regionMatches(true, start, other, start, 1)) {
      start++;
    }
    int end = 0;
    while (start + end < shortest
        && one.regionMatches(true, one.length() - end - 1, other, other.length() - end - 1, 1)) {
      end++;
    }
    return start + end;
  }
}
