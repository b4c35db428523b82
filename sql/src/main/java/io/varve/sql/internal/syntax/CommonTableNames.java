package io.varve.sql.internal.syntax;

import io.varve.internal.text.Cursor;
import io.varve.internal.text.Token;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The common table expressions in scope inside one pair of brackets. Each is known after its own
 * definition, and with RECURSIVE inside it too.
 */
final class CommonTableNames {
  private static final Set<String> BEFORE_DEFINITION = Set.of("as", "materialized");
  private static final Set<String> AFTER_NAME = Set.of("as", "(", "using");

  private final @Nullable CommonTableNames outer;
  private final Set<String> names = new HashSet<>();
  private boolean recursive;
  private boolean nameIsNext;
  private @Nullable String beingDefined;

  CommonTableNames(@Nullable CommonTableNames outer) {
    this.outer = outer;
  }

  boolean contains(String name) {
    return names.contains(Token.fold(name)) || (outer != null && outer.contains(name));
  }

  /** Looks at the next token at this level. */
  void see(Cursor cursor) {
    Token token = cursor.peek();
    boolean isName = token.isName() || token.kind() == Token.Kind.STRING;
    if (token.is("with")) {
      nameIsNext = true;
      recursive = false;
    } else if (nameIsNext && token.is("recursive") && !cursor.peek(1).isAny(AFTER_NAME)) {
      recursive = true;
    } else if (nameIsNext && isName && cursor.peek(1).isAny(AFTER_NAME)) {
      nameIsNext = false;
      // WITH ORDINALITY AS t(a) never reaches a definition, and the next WITH starts afresh.
      beingDefined = token.folded();
      if (recursive) {
        names.add(beingDefined);
      }
    } else if (!token.is(",")) {
      nameIsNext = false;
    }
  }

  /** Notes that brackets at this level have closed, which opened after a token. */
  void closed(Token before, Cursor cursor) {
    if (beingDefined != null && before.isAny(BEFORE_DEFINITION)) {
      names.add(beingDefined);
      beingDefined = null;
      nameIsNext = cursor.at(",");
    }
  }
}
