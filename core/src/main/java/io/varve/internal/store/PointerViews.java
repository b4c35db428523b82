package io.varve.internal.store;

import io.varve.error.CommitUnknownException;
import io.varve.error.MissingFileException;
import io.varve.error.VarveException;
import io.varve.internal.commit.PointerAccess;
import io.varve.internal.commit.Views;
import io.varve.internal.json.MetadataFiles;
import io.varve.internal.json.ViewMetadata;
import io.varve.internal.metadata.TableName;
import io.varve.internal.owner.TrackingStorage;
import io.varve.internal.spi.Storage;
import io.varve.internal.spi.ViewPointers;
import io.varve.internal.storage.Locations;
import io.varve.schema.View;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Changes a view by writing a metadata file, and swapping the pointer to it. */
public record PointerViews(PointerAccess warehouse) implements Views {
  @Override
  public List<TableName> names() {
    return rows().all().keySet().stream().sorted().toList();
  }

  @Override
  public boolean exists(TableName name) {
    return rows().pointer(name).isPresent();
  }

  @Override
  public Optional<ViewMetadata> load(TableName name) {
    return rows().pointer(name).map(pointer -> read(name, warehouse.follow(pointer)));
  }

  @Override
  public boolean create(TableName name, View view, long nowMs) {
    String uuid = UUID.randomUUID().toString();
    String location = warehouse.defaultLocation(name, uuid);
    return !exists(name)
        && warehouse.rows().pointer(name).isEmpty()
        && commitAt(name, null, ViewMetadata.create(uuid, location, view, nowMs), location);
  }

  /** A view that came along with a moved warehouse is relocated by this. */
  @Override
  public boolean replace(TableName name, View view, long nowMs) {
    String pointer = rows().pointer(name).orElse(null);
    if (pointer == null) {
      return false;
    }
    String file = warehouse.follow(pointer);
    ViewMetadata next = read(name, file).replaced(name.toString(), view, nowMs);
    return file.equals(pointer)
        ? commit(name, pointer, next, Locations.parent(file))
        : commitAt(name, pointer, next, directoryOf(file));
  }

  @Override
  public boolean rename(TableName from, TableName to) {
    return rows().rename(from, to);
  }

  @Override
  public boolean drop(TableName name) {
    return rows().drop(name);
  }

  /** The view's directory, in which a metadata file lies. */
  public static String directoryOf(String file) {
    String parent = Locations.parent(file);
    return parent.endsWith("/metadata") ? Locations.parent(parent) : parent;
  }

  public ViewMetadata read(TableName name, String file) {
    try {
      return ViewMetadata.read(storage(name), file);
    } catch (MissingFileException e) {
      throw new MissingFileException(
          "The metadata file of view %s, %s, does not exist. If the warehouse was moved, relocate it. Otherwise drop the view, and create it again."
              .formatted(name, file),
          e);
    }
  }

  /** Commits a view in a directory, unless its pointer has moved from the base. */
  public boolean commitAt(
      TableName name, @Nullable String base, ViewMetadata next, String directory) {
    return commit(name, base, next.movedTo(directory), directory + "/metadata");
  }

  private boolean commit(TableName name, @Nullable String base, ViewMetadata next, String parent) {
    Storage storage = storage(name);
    String file = Locations.join(parent, MetadataFiles.nextName(base, false));
    boolean mayHaveLanded = false;
    try {
      storage.write(file, next.toBytes());
      storage.sync(List.of(file));
      mayHaveLanded = true;
      mayHaveLanded = rows().swap(name, base, file);
      return mayHaveLanded;
    } catch (VarveException e) {
      mayHaveLanded = e instanceof CommitUnknownException;
      throw e;
    } finally {
      if (!mayHaveLanded) {
        TrackingStorage.deleteQuietly(storage, List.of(file));
      }
    }
  }

  private ViewPointers rows() {
    return warehouse.rows().views();
  }

  private Storage storage(TableName name) {
    return warehouse.context(new PointerAccess.Entry(name, "", null)).storage();
  }
}
