package io.varve.internal.cleanup;

import static java.util.Objects.requireNonNull;

import io.varve.error.DamagedFileException;
import io.varve.error.MissingFileException;
import io.varve.error.VarveException;
import io.varve.internal.cleanup.UnreadableTables.Unreadable;
import io.varve.internal.commit.TableState;
import io.varve.internal.context.TableContext;
import io.varve.internal.json.MetadataFiles;
import io.varve.internal.metadata.TableMetadata;
import io.varve.internal.owner.TableDirectories;
import io.varve.internal.retry.Retry;
import io.varve.internal.spi.CatalogStore;
import io.varve.internal.spi.Storage;
import io.varve.internal.storage.Locations;
import io.varve.internal.upkeep.Run;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What belongs to others in a table's directories: other tables, dropped ones, files that they have
 * imported in place, and catalog databases.
 *
 * <p>To find them it reads the metadata file of every table in the catalog database, once while the
 * catalog is open, and the manifests of those that share the directory or have imported files in
 * place.
 */
public final class OtherTables {

  private static final List<String> DATABASE_SUFFIXES = List.of(".db", ".sqlite", ".sqlite3");
  private static final int TRIES = 5;
  private static final List<String> JOURNAL_SUFFIXES = List.of("-wal", "-shm", "-journal");

  private final TableContext context;
  private final TableMetadata own;
  private final long ownVersion;
  private final TableDirectories ours;
  private final Set<String> files = new HashSet<>();
  private final Set<String> directories = new HashSet<>();
  private final Set<String> databases = new HashSet<>();
  private final Set<String> relatives = new TreeSet<>();
  private final Map<String, Outline> outlines;
  private final UnreadableTables unreadable;
  private boolean sharesDirectory;

  OtherTables(
      TableContext context,
      @Nullable CatalogStore store,
      TableState state,
      Map<String, Outline> outlines) {
    this.outlines = outlines;
    this.context = context;
    this.own = state.metadata();
    this.ownVersion = MetadataFiles.version(requireNonNull(state.metadataLocation()));
    this.ours = state.directories();
    this.unreadable = new UnreadableTables(store, ours);
    if (store != null) {
      store
          .databaseFile()
          .flatMap(file -> Locations.resolve(context.storage(), file))
          .ifPresent(databases::add);

      addCatalog(store, state.metadataLocation());
    }
  }

  /**
   * Also finds the tables that the catalog does not know, by their metadata files among these,
   * which the table itself does not use.
   */
  public void discover(Collection<Storage.FileInfo> unused) {
    Map<String, TreeMap<Long, List<String>>> strangers = new HashMap<>();
    for (Storage.FileInfo file : unused) {
      if (MetadataFiles.isMetadataFile(file.location()) && !claim(file.location())) {
        String directory = Locations.parent(file.location());
        if (directory.endsWith("/metadata")
            && !directory.equals(ours.metadataDirectory())
            && isInside(Locations.parent(directory))) {
          directories.add(Locations.parent(directory));
        } else {
          foreignUuid(file.location())
              .ifPresent(
                  uuid -> {
                    files.add(file.location());
                    strangers
                        .computeIfAbsent(uuid, key -> new TreeMap<>())
                        .computeIfAbsent(
                            MetadataFiles.version(file.location()), key -> new ArrayList<>())
                        .add(file.location());
                  });
        }
      }
    }
    // The highest version may be a commit that never landed, so the one before counts too.
    strangers.values().stream()
        .flatMap(versions -> versions.descendingMap().values().stream().limit(2))
        .flatMap(List::stream)
        .forEach(this::addStranger);
  }

  public boolean claim(String file) {
    if (files.contains(file) || isDatabase(file)) {
      return true;
    }
    for (String up = Locations.parent(file);
        !directories.isEmpty() && ours.contains(up);
        up = Locations.parent(up)) {
      if (directories.contains(up)) {
        return true;
      }
    }
    return false;
  }

  /** The tables that could not be read, and what they may be using. */
  public UnreadableTables unreadable() {
    return unreadable;
  }

  /**
   * Whether another table writes to the same directory, so that a file which neither refers to
   * could be either's.
   */
  public boolean shareDirectory() {
    return sharesDirectory;
  }

  /**
   * The directories of the table's clones, of the tables it was cloned from, and of their other
   * clones.
   */
  public List<String> relatives() {
    return List.copyOf(relatives);
  }

  /** A table may be unreadable only because it has moved on and deleted the files of this state. */
  private void addCatalog(CatalogStore store, @Nullable String ownPointer) {
    Set<String> seen = new HashSet<>();
    Map<String, Unreadable> failed = new LinkedHashMap<>();
    Retry.until(
            retry -> {
              List<String> pointers = new ArrayList<>(store.allPointers());
              outlines.keySet().retainAll(new HashSet<>(pointers));
              pointers.remove(ownPointer);
              failed.keySet().retainAll(Set.copyOf(pointers));
              int known = failed.size();
              for (String pointer : pointers) {
                if (seen.add(pointer)) {
                  addTable(pointer).ifPresent(table -> failed.put(pointer, table));
                }
              }
              boolean settled = failed.size() == known || retry.tries() == TRIES;
              return settled
                  ? Optional.of(failed.values())
                  : Optional.<Collection<Unreadable>>empty();
            })
        .forEach(unreadable::add);
  }

  /** With no catalog to say that it is current, a file that it lacks may just have expired. */
  private void addStranger(String pointer) {
    addTable(pointer)
        .filter(table -> !(table.cause() instanceof MissingFileException))
        .ifPresent(unreadable::add);
  }

  /** Returns the table if it may use files here that could not be found out. */
  private Optional<Unreadable> addTable(String pointer) {
    Outline outline;
    TableState state;
    try {
      Outline known = outlines.get(pointer);
      state = known == null || mayUseOurFiles(known) ? TableState.read(context, pointer) : null;
      outline = known == null ? Outline.of(requireNonNull(state)) : known;
      outlines.putIfAbsent(pointer, outline);
    } catch (VarveException e) {
      return addUnreadable(pointer, e);
    }
    TableDirectories theirs = outline.directories();
    if (!theirs.directory().equals(ours.directory())
        && !Collections.disjoint(Outline.lineage(own), outline.lineage())) {
      relatives.add(theirs.directory());
    }
    theirs.roots().stream().filter(this::isInside).forEach(directories::add);
    sharesDirectory |= theirs.roots().stream().anyMatch(ours.roots()::contains);
    if (state == null || !mayUseOurFiles(outline)) {
      return Optional.empty();
    }
    boolean writesHere =
        theirs.roots().stream().anyMatch(root -> overlaps(root) && !isInside(root));
    Optional<VarveException> failure;
    try {
      ReachableFiles reach =
          ReachableFiles.lenient(state.context().storage()).add(state, Run.DEFAULT);
      Set<String> importedFrom = new HashSet<>();
      reach
          .files()
          .flatMap(file -> theirs.resolve(file).stream())
          .forEach(
              file -> {
                if (ours.contains(file)) {
                  files.add(file);
                }
                if (!theirs.contains(file)) {
                  importedFrom.add(Locations.parent(file));
                }
              });
      if (reach.skipped().isEmpty()) {
        outlines.put(pointer, outline.withImportedFrom(importedFrom));
      }
      failure =
          reach.skipped().stream()
              .min(Comparator.comparing(cause -> cause instanceof MissingFileException));
    } catch (VarveException e) {
      failure = Optional.of(e);
    }
    return failure
        .filter(cause -> writesHere || outline.importsInPlace())
        .map(cause -> new Unreadable(pointer, cause, writesHere));
  }

  private boolean mayUseOurFiles(Outline other) {
    Set<String> importedFrom = other.importedFrom();
    return importedFrom == null
        || importedFrom.stream().anyMatch(ours::contains)
        || other.directories().roots().stream().anyMatch(this::overlaps);
  }

  private boolean overlaps(String directory) {
    return ours.contains(directory)
        || ours.roots().stream().anyMatch(root -> Locations.isUnder(directory, root));
  }

  /** A view, or a table that is damaged or out of reach. Only its pointer says where it is. */
  private Optional<Unreadable> addUnreadable(String pointer, VarveException cause) {
    if (!context.storage().supports(pointer)) {
      // No repair would make it readable, so it is as far out of sight as another catalog's table.
      return Optional.empty();
    }
    String file = Locations.resolve(context.storage(), pointer).filter(ours::contains).orElse(null);
    if (file != null) {
      String parent = Locations.parent(file);
      String directory = parent.endsWith("/metadata") ? Locations.parent(parent) : parent;
      if (!isInside(directory)) {
        sharesDirectory = true;
        return Optional.of(new Unreadable(pointer, cause, true));
      }
      directories.add(directory);
    }
    return InPlaceImports.isRuledOut(context, pointer, ours)
        ? Optional.empty()
        : Optional.of(new Unreadable(pointer, cause, false));
  }

  /** Whether a directory lies in the table's without being, or holding, one of the table's own. */
  private boolean isInside(String directory) {
    return ours.contains(directory)
        && ours.roots().stream().noneMatch(root -> Locations.isUnder(directory, root));
  }

  /**
   * A failed commit is one version ahead at most. Further on, another catalog has the table too,
   * and this one is probably a stale copy.
   */
  private boolean isAhead(String file) {
    return MetadataFiles.version(file) > ownVersion + 1
        && MetadataFiles.read(context.storage(), file).lastUpdatedMs() > own.lastUpdatedMs();
  }

  private Optional<String> foreignUuid(String file) {
    try {
      return MetadataFiles.uuid(context.storage(), file)
          .filter(uuid -> !uuid.equals(own.uuid()) || isAhead(file));
    } catch (MissingFileException | DamagedFileException leftByAFailedCommit) {
      return Optional.empty();
    }
  }

  /**
   * By name alone: opening and closing a SQLite file would release the locks that this process
   * holds on it.
   */
  private boolean isDatabase(String file) {
    String database =
        JOURNAL_SUFFIXES.stream()
            .filter(file::endsWith)
            .findFirst()
            .map(suffix -> file.substring(0, file.length() - suffix.length()))
            .orElse(file);
    return databases.contains(database) || DATABASE_SUFFIXES.stream().anyMatch(database::endsWith);
  }
}
