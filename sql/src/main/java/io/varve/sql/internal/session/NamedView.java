package io.varve.sql.internal.session;

import io.varve.schema.View;
import java.util.Set;

/**
 * A view that a name means.
 *
 * @param name its full name, or a temporary view's bare one
 * @param sees the temporary views that its query may name: those from before it, if it is one too
 */
public record NamedView(String name, View view, boolean temporary, Set<String> sees) {
  public static NamedView stored(String name, View view) {
    return new NamedView(name, view, false, Set.of());
  }
}
