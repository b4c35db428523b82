package io.varve.cli.internal.imports;

import io.varve.Catalog;
import io.varve.Table;
import io.varve.cli.internal.load.TypeAdvice;
import io.varve.error.InvalidInputException;
import io.varve.error.NotFoundException;
import io.varve.internal.text.Identifiers;
import io.varve.schema.Schema;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The table and branch that an import writes.
 *
 * @param schema null if the table is to be created
 */
public record Destination(String table, String branch, @Nullable Schema schema) {
  static final String MAIN = "main";
  private static final String BRANCH = "branch_";

  /**
   * As in SQL, {@code a.t.branch_audit} is a branch of {@code a.t}, unless a table has that name.
   */
  public static Optional<Destination> ofBranchName(Catalog catalog, String name) {
    List<String> parts = name.contains(BRANCH) ? Identifiers.split(name) : List.of();
    int last = parts.size() - 1;
    if (last < 2 || !parts.get(last).startsWith(BRANCH) || catalog.tableExists(name)) {
      return Optional.empty();
    }
    String table =
        Identifiers.tableName(String.join(".", parts.subList(0, last - 1)), parts.get(last - 1));
    return Optional.of(new Destination(table, parts.get(last).substring(BRANCH.length()), null));
  }

  /** Refuses a branch or a table that is not there, unless the table may be created. */
  public static Destination find(
      Catalog catalog, String name, @Nullable String branch, boolean create) {
    Destination named =
        ofBranchName(catalog, name)
            .orElseGet(() -> new Destination(name, branch == null ? MAIN : branch, null));
    if (branch != null && !branch.equals(named.branch)) {
      throw new InvalidInputException(
          name + " names the branch " + named.branch + ", but --branch says " + branch + ".");
    }
    Table table;
    try {
      table = catalog.table(named.table);
    } catch (NotFoundException e) {
      if (catalog.viewExists(named.table)) {
        throw new InvalidInputException(
            named.table + " is a view, which holds no rows. Import into a table.", e);
      }
      if (!named.branch.equals(MAIN)) {
        throw new NotFoundException(
            e.getMessage()
                + " A new table has no branch '"
                + named.branch
                + "', so first import into "
                + named.table
                + " itself, with --create.",
            e);
      }
      if (create) {
        return named;
      }
      int dollar = name.lastIndexOf('$');
      boolean isMetadata =
          dollar > name.lastIndexOf('.') + 1
              && !name.contains("\"")
              && catalog.tableExists(name.substring(0, dollar));
      throw new NotFoundException(
          e.getMessage()
              + (isMetadata
                  ? " A metadata table can only be read."
                  : " Pass --create to make it from the files."),
          e);
    }
    named.requireBranch(table);
    return new Destination(named.table, named.branch, table.schema());
  }

  private void requireBranch(Table found) {
    if (!branch.equals(MAIN) && found.refs().stream().noneMatch(ref -> ref.name().equals(branch))) {
      throw new NotFoundException(
          "Table "
              + table
              + " has no branch '"
              + branch
              + "'. Create it with: varve sql "
              + TypeAdvice.quoted(
                  "ALTER TABLE " + table + " CREATE BRANCH " + Identifiers.quote(branch)));
    }
  }

  /** The handle that reads and writes the branch. */
  public Table handle(Catalog catalog) {
    return catalog.table(table).onBranch(branch);
  }
}
