package io.varve.sql.internal.session;

import io.varve.Catalog;
import io.varve.Table;
import io.varve.internal.text.Identifiers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a name in SQL means.
 *
 * @param table the table's name in the catalog
 * @param branch the branch that it names, or null
 * @param metadata the metadata table that it names, or null
 */
public record Target(String table, @Nullable String branch, @Nullable String metadata) {
  static final String MAIN = "main";
  private static final String BRANCH = "branch_";

  /** A real table wins over a branch or a metadata table that would have the same name. */
  static Optional<Target> find(List<String> name, Predicate<String> exists) {
    if (name.size() < 2) {
      return Optional.empty();
    }
    if (exists.test(nameOf(name))) {
      return Optional.of(new Target(nameOf(name), null, null));
    }
    List<String> parent = name.subList(0, name.size() - 1);
    String last = name.get(name.size() - 1);
    if (isBranch(last) && parent.size() > 1 && exists.test(nameOf(parent))) {
      return Optional.of(new Target(nameOf(parent), last.substring(BRANCH.length()), null));
    }
    int dollar = last.lastIndexOf('$');
    if (dollar <= 0) {
      return Optional.empty();
    }
    String owner =
        nameOf(Stream.concat(parent.stream(), Stream.of(last.substring(0, dollar))).toList());
    return exists.test(owner)
        ? Optional.of(new Target(owner, null, last.substring(dollar + 1)))
        : Optional.empty();
  }

  static boolean isBranch(String lastPart) {
    return lastPart.startsWith(BRANCH);
  }

  /** A full name that {@link #find} reads as this. */
  List<String> path() {
    List<String> path = new ArrayList<>(Identifiers.split(table));
    if (branch != null) {
      path.add(BRANCH + branch);
    } else if (metadata != null) {
      path.add(path.remove(path.size() - 1) + "$" + metadata);
    }
    return path;
  }

  static String nameOf(List<String> parts) {
    return Identifiers.tableName(
        String.join(".", parts.subList(0, parts.size() - 1)), parts.get(parts.size() - 1));
  }

  /** The handle that reads and writes it. */
  public Table handle(Catalog catalog) {
    Table handle = catalog.table(table);
    return branch == null ? handle : handle.onBranch(branch);
  }

  String branchOrMain() {
    return branch == null ? MAIN : branch;
  }
}
