package io.varve.sql.internal.session;

import io.varve.Catalog;
import io.varve.error.UnsupportedFeatureException;
import io.varve.schema.View;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The views that a session sees: its temporary ones, and its catalog's. */
public final class SessionViews {
  private final Catalog catalog;
  private final Map<String, NamedView> temporary = new TreeMap<>();

  SessionViews(Catalog catalog) {
    this.catalog = catalog;
  }

  /** In order. */
  public List<String> temporaryNames() {
    return List.copyOf(temporary.keySet());
  }

  public Optional<NamedView> temporary(String name) {
    return Optional.ofNullable(temporary.get(name));
  }

  /** What the query of a new temporary view sees. Its own name there means a table. */
  public Set<String> temporaryBesides(String name) {
    Set<String> others = new HashSet<>(temporary.keySet());
    others.remove(name);
    return Set.copyOf(others);
  }

  public void putTemporary(String name, View view) {
    temporary.put(name, new NamedView(name, view, true, temporaryBesides(name)));
  }

  public void dropTemporary(String name) {
    temporary.remove(name);
  }

  void adopt(SessionViews other) {
    temporary.putAll(other.temporary);
  }

  public boolean isStored(String name) {
    return ifPassedOn(() -> catalog.viewExists(name), false);
  }

  Optional<NamedView> stored(String name) {
    return isStored(name)
        ? Optional.of(NamedView.stored(name, catalog.view(name)))
        : Optional.empty();
  }

  public List<String> storedIn(String namespace) {
    return ifPassedOn(() -> catalog.views(namespace), List.of());
  }

  /** An app's wrapper of a catalog may know nothing of views, and its tables must still work. */
  private static <T> T ifPassedOn(Supplier<T> call, T none) {
    try {
      return call.get();
    } catch (UnsupportedFeatureException e) {
      return none;
    }
  }
}
