package io.varve.internal.relocate;

import io.varve.error.CommitConflictException;
import io.varve.error.DamagedFileException;
import io.varve.error.MissingFileException;
import io.varve.error.NotFoundException;
import io.varve.error.UnsupportedFeatureException;
import io.varve.internal.commit.PointerAccess;
import io.varve.internal.commit.TableState;
import io.varve.internal.context.TableContext;
import io.varve.internal.json.MetadataFiles;
import io.varve.internal.json.ViewMetadata;
import io.varve.internal.metadata.TableMetadata;
import io.varve.internal.metadata.TableName;
import io.varve.internal.spi.Storage;
import io.varve.internal.storage.Locations;
import io.varve.internal.storage.MovedStorage;
import io.varve.internal.store.PointerViews;
import io.varve.internal.text.Words;
import io.varve.internal.upkeep.Run;
import io.varve.maintenance.RelocationReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes tables that were moved or copied writable where they now are. Each table is one commit. */
public final class Relocation {
  private final PointerAccess warehouse;
  private final UnaryOperator<String> followed;
  private final Run run;
  private final List<String> tables = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private final List<String> views = new ArrayList<>();
  private long filesWritten;

  public Relocation(PointerAccess warehouse, Run run) {
    // Only the stored pointers tell where the whole warehouse was.
    this.warehouse = warehouse.asStored();
    this.followed = warehouse::follow;
    this.run = run;
  }

  /**
   * A table that cannot be read does not hold up the others, but fails the call in the end unless
   * it was dropped.
   */
  public RelocationReport all() {
    List<String> failures = new ArrayList<>();
    run.each(
        "Relocating tables",
        warehouse.entries(),
        entry -> {
          try {
            relocate(entry, inWarehouse(entry));
          } catch (MissingFileException | DamagedFileException | UnsupportedFeatureException e) {
            (entry.dropped() == null ? failures : warnings)
                .add(entry.label() + " was not relocated: " + e.getMessage());
          }
        });
    new TreeMap<>(warehouse.rows().views().all())
        .forEach(
            (name, pointer) -> {
              try {
                relocateView(new PointerAccess.Entry(name, pointer, null));
              } catch (MissingFileException
                  | DamagedFileException
                  | UnsupportedFeatureException e) {
                failures.add("View " + name + " was not relocated: " + e.getMessage());
              }
            });
    if (!failures.isEmpty()) {
      throw new MissingFileException(
          String.join(" ", failures) + (tables.isEmpty() ? "" : " " + report().summary()));
    }
    return report();
  }

  /** A null directory means this warehouse, or wherever the catalog points. */
  public RelocationReport table(TableName name, @Nullable String directory) {
    PointerAccess.Entry entry =
        new PointerAccess.Entry(
            name,
            warehouse
                .rows()
                .pointer(name)
                .orElseThrow(
                    () ->
                        new NotFoundException(
                            "Catalog "
                                + warehouse.rows().name()
                                + " has no table "
                                + name
                                + ". Register it first.")),
            null);
    relocate(entry, directory == null ? inWarehouse(entry) : inDirectory(entry, directory));
    return report();
  }

  /**
   * The table's metadata file under the warehouse, by the longest ending of its pointer that is
   * found there; else the pointer.
   */
  private String inWarehouse(PointerAccess.Entry entry) {
    Storage storage = warehouse.context(entry).storage();
    String pointer = entry.pointer();
    String copy = followed.apply(pointer);
    if (!copy.equals(pointer)) {
      return copy;
    }
    String root = Locations.withoutTrailingSlashes(storage.canonical(warehouse.directory()));
    if (Locations.resolve(storage, pointer)
        .filter(real -> Locations.isUnder(root, real) && storage.stat(real).isPresent())
        .isPresent()) {
      return pointer;
    }
    int end = Locations.parent(pointer).lastIndexOf('/');
    for (int slash = pointer.indexOf('/');
        slash >= 0 && slash < end;
        slash = pointer.indexOf('/', slash + 1)) {
      if (pointer.charAt(slash + 1) != '/' && isCopy(entry, root + pointer.substring(slash))) {
        return root + pointer.substring(slash);
      }
    }
    return pointer;
  }

  /**
   * While the pointer still leads somewhere, a like-named file here could also be the original of a
   * registered copy, or another table's.
   */
  private boolean isCopy(PointerAccess.Entry entry, String file) {
    TableContext context = warehouse.context(entry);
    Storage storage = context.storage();
    if (storage.stat(file).isEmpty()) {
      return false;
    }
    if (Locations.resolve(storage, entry.pointer()).flatMap(storage::stat).isEmpty()) {
      return true;
    }
    if (warehouse.rows().views().pointer(entry.name()).isPresent() && entry.dropped() == null) {
      return ViewMetadata.read(storage, file)
          .uuid()
          .equals(ViewMetadata.read(storage, entry.pointer()).uuid());
    }
    TableMetadata found = MetadataFiles.read(storage, file);
    return Locations.resolve(storage, found.location())
            .filter(home -> Locations.isUnder(home, file))
            .isEmpty()
        && Optional.ofNullable(found.uuid()).equals(MetadataFiles.uuid(storage, entry.pointer()));
  }

  private String inDirectory(PointerAccess.Entry entry, String directory) {
    Storage storage = warehouse.context(entry).storage();
    String file =
        Locations.join(
            storage.canonical(directory), "metadata/" + Locations.fileName(entry.pointer()));
    if (storage.stat(file).isEmpty()) {
      throw new MissingFileException(
          "The latest commit of table "
              + entry.name()
              + " is not in "
              + directory
              + ", which lacks "
              + file
              + ". Copy the table again, or register that directory as a table of its own.");
    }
    return file;
  }

  private void relocate(PointerAccess.Entry entry, String file) {
    TableContext context = warehouse.context(entry);
    TableState found = TableState.read(context, file);
    String location = found.metadata().location();
    String from = location;
    String to = found.movedTo();
    String inside =
        Locations.below(context.storage().canonical(warehouse.directory()), file).orElse("");
    if (!file.equals(entry.pointer()) && !inside.isEmpty() && entry.pointer().endsWith(inside)) {
      // The whole warehouse moved, and with it any files that the table has beside its directory.
      String old = entry.pointer().substring(0, entry.pointer().length() - inside.length());
      if (Locations.below(old, location).isPresent()) {
        from = old;
        to = file.substring(0, file.length() - inside.length());
      }
    }
    if (to == null) {
      repoint(entry, file);
      return;
    }
    if (!run.dryRun()) {
      Move move =
          new Move(
              new TableState(
                  file,
                  found.metadata(),
                  context.withStorage(new MovedStorage(context.storage(), from, to)),
                  to),
              context,
              from,
              to,
              false);
      move.execute(entry.name(), run, change -> warehouse.commitAt(entry, entry.pointer(), change));
      filesWritten += move.filesWritten();
      warnings.addAll(move.warnings());
    }
    tables.add(entry.label());
  }

  private void relocateView(PointerAccess.Entry entry) {
    PointerViews stored = new PointerViews(warehouse);
    String file = inWarehouse(entry);
    ViewMetadata view = stored.read(entry.name(), file);
    Storage storage = warehouse.context(entry).storage();
    if (Locations.resolve(storage, file).equals(Locations.resolve(storage, entry.pointer()))) {
      return;
    }
    if (!run.dryRun()) {
      if (!stored.commitAt(entry.name(), entry.pointer(), view, PointerViews.directoryOf(file))) {
        throw new CommitConflictException(
            "View " + entry.name() + " was changed while it was being relocated. Relocate again.");
      }
      filesWritten++;
    }
    views.add(entry.label());
  }

  /** For a table that is where its metadata says. */
  private void repoint(PointerAccess.Entry entry, String file) {
    Storage storage = warehouse.context(entry).storage();
    if (!Locations.resolve(storage, file).equals(Locations.resolve(storage, entry.pointer()))) {
      if (!run.dryRun()) {
        warehouse.repoint(entry, entry.pointer(), file);
      }
      tables.add(entry.label());
    } else if (Locations.below(storage.canonical(warehouse.directory()), storage.canonical(file))
        .isEmpty()) {
      warnings.add(
          entry.label()
              + " is not in this warehouse, so it still reads and writes "
              + Locations.parent(Locations.parent(file))
              + ".");
    }
  }

  private RelocationReport report() {
    String summary =
        tables.isEmpty()
            ? "No table needs relocating."
            : run.verb("Relocated ", "relocate ")
                + Words.count(tables.size(), "table")
                + ": "
                + Words.list(tables)
                + ".";
    return new RelocationReport(
        summary + ViewCopy.summary(run.verb("Relocated ", "relocate "), views),
        List.copyOf(tables),
        filesWritten,
        List.copyOf(warnings));
  }
}
