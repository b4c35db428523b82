package io.varve.internal.store;

import io.varve.error.DamagedFileException;
import io.varve.error.MissingFileException;
import io.varve.error.StorageException;
import io.varve.error.UnsupportedFeatureException;
import io.varve.internal.commit.TableState;
import io.varve.internal.context.TableContext;
import io.varve.internal.json.MetadataFiles;
import io.varve.internal.spi.Storage;
import io.varve.internal.storage.Locations;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the tables that came along when a directory was moved or copied with the SQLite catalog in
 * it, whose pointers still name the old place. Thread-safe.
 */
final class LocalCopies {
  private final TableContext context;
  private final Storage storage;
  private final String root;
  private final String databaseInRoot;

  /** Each metadata directory that was found under the root, by the one that pointers name. */
  private final Map<String, String> found = new ConcurrentHashMap<>();

  private final Set<String> copies = ConcurrentHashMap.newKeySet();

  LocalCopies(TableContext context, String warehouse, String databaseFile) {
    this.context = context;
    this.storage = context.storage();
    String database = storage.canonical(databaseFile);
    this.root =
        Optional.of(warehouse)
            .filter(Locations::isLocal)
            .flatMap(directory -> Locations.resolve(storage, directory))
            .filter(directory -> Locations.isUnder(directory, database))
            .orElse(Locations.parent(database));
    this.databaseInRoot = database.substring(root.length());
  }

  /** The metadata file that a pointer means: its copy here, or else the one that it names. */
  String follow(String pointer) {
    if (!Locations.isLocal(pointer) || pointer.indexOf('/') < 0) {
      return pointer;
    }
    String directory = found.computeIfAbsent(Locations.parent(pointer), key -> search(pointer));
    return directory == null ? pointer : directory + "/" + Locations.fileName(pointer);
  }

  /** Whether {@link #follow} may have given this file for a pointer that names another. */
  boolean isCopy(String file) {
    return copies.contains(Locations.parent(file));
  }

  /** Null for a table that lives elsewhere. The longest ending of the pointer wins. */
  private @Nullable String search(String pointer) {
    String directory = Locations.parent(pointer);
    int end = directory.lastIndexOf('/');
    for (int slash = pointer.indexOf('/');
        slash >= 0 && slash < end;
        slash = pointer.indexOf('/', slash + 1)) {
      String here = root + directory.substring(slash);
      if (pointer.charAt(slash + 1) != '/' && Files.isDirectory(Locations.path(here))) {
        if (Locations.resolve(storage, here).equals(real(directory))) {
          return directory;
        }
        if (cameAlong(pointer, pointer.substring(0, slash), here)) {
          copies.add(here);
          return here;
        }
      }
    }
    return null;
  }

  /**
   * While the pointer leads somewhere, a like-named directory here could also be a stray copy, or
   * the original of a registered one. The catalog's twin at the old root tells them apart.
   */
  private boolean cameAlong(String pointer, String oldRoot, String here) {
    boolean gone = !exists(pointer);
    if (!gone && !exists(oldRoot + databaseInRoot)) {
      return false;
    }
    String file = here + "/" + Locations.fileName(pointer);
    // A copy that lacks its last commit, or is damaged, must fail and not lead to the original.
    // A view's file is no table's either, and so counts as a copy too.
    try {
      return (exists(file) ? Optional.of(file) : newestIn(here))
          .map(sample -> TableState.read(context, sample))
          .filter(state -> state.movedTo() != null)
          .filter(
              state ->
                  gone
                      || Optional.ofNullable(state.metadata().uuid())
                          .equals(MetadataFiles.uuid(storage, pointer)))
          .isPresent();
    } catch (MissingFileException
        | DamagedFileException
        | UnsupportedFeatureException
        | StorageException unreadable) {
      return true;
    }
  }

  private Optional<String> newestIn(String directory) {
    List<String> files = new ArrayList<>();
    storage.list(directory, file -> files.add(file.location()));
    return files.stream()
        .filter(MetadataFiles::isMetadataFile)
        .max(Comparator.comparingLong(MetadataFiles::version));
  }

  private boolean exists(String file) {
    return real(file).filter(known -> Files.exists(Locations.path(known))).isPresent();
  }

  /** The old place may be on a disk that is gone, or in a directory that we may not enter. */
  private Optional<String> real(String location) {
    try {
      return Locations.resolve(storage, location);
    } catch (StorageException outOfReach) {
      return Optional.empty();
    }
  }
}
