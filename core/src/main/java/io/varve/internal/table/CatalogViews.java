package io.varve.internal.table;

import io.varve.error.CommitConflictException;
import io.varve.error.NotFoundException;
import io.varve.internal.commit.TableStore;
import io.varve.internal.commit.Views;
import io.varve.internal.json.ViewMetadata;
import io.varve.internal.metadata.TableName;
import io.varve.internal.retry.Retry;
import io.varve.schema.View;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A catalog's calls on views. One that cannot store views has none, and refuses to make any. */
record CatalogViews(StoredCatalog catalog) {
  private static final int TRIES = 50;

  List<String> names(Function<Views, List<TableName>> listing) {
    return catalog.store().views().map(listing).orElse(List.of()).stream()
        .map(TableName::toString)
        .toList();
  }

  boolean exists(TableName name) {
    return catalog.store().views().filter(views -> views.exists(name)).isPresent();
  }

  Optional<ViewMetadata> find(TableName name) {
    return catalog.store().views().flatMap(views -> views.load(name));
  }

  View load(TableName name) {
    return find(name).orElseThrow(() -> missing(name)).current();
  }

  void create(TableName name, View view) {
    if (!changeable("create view " + name).create(name, placed(name, view), now())) {
      throw Views.taken(name, catalog.store().exists(name) ? "table" : "view");
    }
  }

  void replace(TableName name, View view) {
    Views views = changeable("replace view " + name);
    View placed = placed(name, view);
    Retry.until(
        retry -> {
          if (views.replace(name, placed, now()) || views.create(name, placed, now())) {
            return Optional.of(name);
          }
          if (catalog.store().exists(name)) {
            throw Views.taken(name, "table");
          }
          if (retry.tries() == TRIES) {
            throw new CommitConflictException(
                "Others kept changing view " + name + ", so it was not replaced. Try again.");
          }
          return Optional.empty();
        });
  }

  void rename(TableName from, TableName to) {
    if (!changeable("rename view " + from).rename(from, to)) {
      throw missing(from);
    }
  }

  void drop(TableName name) {
    if (!changeable("drop view " + name).drop(name)) {
      throw missing(name);
    }
  }

  private static View placed(TableName name, View view) {
    return view.withDefaultNamespace(
        TableName.checkNamespace(view.defaultNamespace().orElse(name.namespace())));
  }

  private long now() {
    return catalog.services().clock().millis();
  }

  private Views changeable(String operation) {
    catalog.requireWritable();
    return catalog
        .store()
        .views()
        .orElseThrow(
            () -> TableStore.refusal(catalog.name(), operation, "its server offers no views"));
  }

  private NotFoundException missing(TableName name) {
    return new NotFoundException(
        catalog.store().exists(name)
            ? name + " is a table, not a view."
            : "Catalog " + catalog.name() + " has no view " + name + ". List the views to see.");
  }
}
