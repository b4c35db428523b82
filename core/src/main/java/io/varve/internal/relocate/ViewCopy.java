package io.varve.internal.relocate;

import io.varve.error.AlreadyExistsException;
import io.varve.error.CommitConflictException;
import io.varve.internal.commit.PointerAccess;
import io.varve.internal.commit.Views;
import io.varve.internal.json.ViewMetadata;
import io.varve.internal.metadata.TableName;
import io.varve.internal.store.PointerViews;
import io.varve.internal.text.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A view that is to be copied into another catalog, with all its versions.
 *
 * @param base the pointer of an earlier copy
 */
record ViewCopy(TableName name, ViewMetadata view, @Nullable String base) {
  /** The views that the target lacks, or has an earlier copy of. Refuses any that would be lost. */
  static List<ViewCopy> due(PointerAccess source, PointerAccess target) {
    List<ViewCopy> due = new ArrayList<>();
    new TreeMap<>(source.rows().views().all())
        .forEach(
            (name, pointer) -> {
              ViewMetadata view = new PointerViews(source).read(name, source.follow(pointer));
              ViewCopy copy =
                  new ViewCopy(name, view, target.rows().views().pointer(name).orElse(null));
              if (copy.isDue(target)) {
                due.add(copy);
              }
            });
    return due;
  }

  /** What a report adds about views, if anything. */
  static String summary(String verb, List<String> views) {
    return views.isEmpty()
        ? ""
        : " " + verb + Words.count(views.size(), "view") + ": " + Words.list(views) + ".";
  }

  void execute(PointerAccess target) {
    String directory = target.defaultLocation(name, view.uuid());
    if (!new PointerViews(target).commitAt(name, base, view, directory)) {
      throw new CommitConflictException(
          "View " + name + " was changed in the copy meanwhile. Copy again.");
    }
  }

  private boolean isDue(PointerAccess target) {
    if (target.rows().pointer(name).isPresent()) {
      throw Views.taken(name, "table in the copy's catalog with the name of the view");
    }
    if (base == null) {
      return true;
    }
    ViewMetadata earlier = new PointerViews(target).read(name, target.follow(base));
    if (!view.descendsFrom(earlier)) {
      throw new AlreadyExistsException(
          "Catalog %s already has a view %s with a definition of its own. Rename or drop it there, and copy again."
              .formatted(target.rows().name(), name));
    }
    return !Arrays.equals(view.movedTo("").toBytes(), earlier.movedTo("").toBytes());
  }
}
