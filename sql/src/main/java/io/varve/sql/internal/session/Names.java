package io.varve.sql.internal.session;

import static java.util.Objects.requireNonNull;

import io.varve.error.InvalidInputException;
import io.varve.error.NotFoundException;
import io.varve.error.UnsupportedFeatureException;
import io.varve.internal.text.Identifiers;
import io.varve.internal.text.Token;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How names are read in a statement, or in a view.
 *
 * @param namespace the one in which bare names are looked up, if there is one
 * @param temporary the temporary views that it may name
 * @param otherCatalog the catalog of names that give none, unless that is this one
 */
record Names(
    String catalog,
    @Nullable String namespace,
    Set<String> temporary,
    boolean inView,
    @Nullable String otherCatalog) {
  static Names of(Session session) {
    return new Names(
        session.catalog().name(),
        session.namespace().orElse(null),
        Set.copyOf(session.views().temporaryNames()),
        false,
        null);
  }

  /** Those of a view's query. */
  static Names of(String catalog, NamedView named) {
    String other = named.view().defaultCatalog().filter(name -> !name.equals(catalog)).orElse(null);
    return new Names(
        catalog, named.view().defaultNamespace().orElse(null), named.sees(), true, other);
  }

  /** Refuses a name that means something in another catalog. */
  void requireHere(List<String> name) {
    if (otherCatalog != null && withoutCatalog(name, 2).size() == name.size()) {
      throw new UnsupportedFeatureException(
          "It reads %s from the catalog %s, and this one is called %s. If they are the same, open it under that name."
              .formatted(Identifiers.join(name), otherCatalog, catalog));
    }
  }

  /** The catalog's name for a table or view that need not exist. */
  String table(List<String> name) {
    if (name.size() == 1 && namespace == null) {
      throw new InvalidInputException(
          "The name %s has no namespace. Write it as namespace.table, or choose one with USE."
              .formatted(Identifiers.join(name)));
    }
    return Target.nameOf(name.size() == 1 ? inNamespace(name) : withoutCatalog(name, 2));
  }

  String namespace(List<String> name) {
    return String.join(".", withoutCatalog(name, 1));
  }

  /** The full names that a name may stand for, the first that exists being meant. */
  List<List<String>> readings(List<String> name) {
    if (name.size() == 1) {
      return namespace == null ? List.of() : List.of(inNamespace(name));
    }
    return Stream.of(withoutCatalog(name, 2), name).distinct().toList();
  }

  /** A table, a branch or, spelled with a dollar sign, a metadata table. */
  Optional<Target> find(List<String> name, Predicate<String> exists) {
    Stream<List<String>> branch =
        name.size() == 2 && namespace != null && Target.isBranch(name.get(1))
            ? Stream.of(inNamespace(name))
            : Stream.empty();
    return Stream.concat(readings(name).stream(), branch)
        .flatMap(full -> Target.find(full, exists).stream())
        .findFirst();
  }

  /** A metadata table spelled as {@code table.snapshots}. */
  Optional<Target> findMetadata(List<String> name, Predicate<String> exists) {
    int last = name.size() - 1;
    return last == 0
        ? Optional.empty()
        : readings(name.subList(0, last)).stream()
            .map(Target::nameOf)
            .filter(exists)
            .findFirst()
            .map(table -> new Target(table, null, Token.fold(name.get(last))));
  }

  NotFoundException missing(List<String> name) {
    return new NotFoundException(
        name.size() == 1 && namespace == null
            ? "There is no table %s. Write its name as namespace.table, or choose a namespace with USE."
                .formatted(Identifiers.join(name))
            : "There is no table " + table(name) + ". SHOW TABLES lists those there are.");
  }

  private List<String> inNamespace(List<String> name) {
    return Stream.concat(Stream.of(requireNonNull(namespace).split("\\.", -1)), name.stream())
        .toList();
  }

  private List<String> withoutCatalog(List<String> name, int needed) {
    return name.size() > needed && name.get(0).equals(catalog)
        ? name.subList(1, name.size())
        : name;
  }
}
