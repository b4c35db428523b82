package io.varve.sql.internal.jdbc;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;

/** The driver's version, which is its jar's. */
public final class Release {
  static final String VERSION =
      Optional.ofNullable(Release.class.getModule().getDescriptor())
          .flatMap(module -> module.rawVersion())
          .orElse(requireNonNullElse(Release.class.getPackage().getImplementationVersion(), "0.0"));

  private Release() {}

  /** The major version is part 0. */
  public static int part(int index) {
    return Integer.parseInt(VERSION.split("\\D")[index]);
  }
}
