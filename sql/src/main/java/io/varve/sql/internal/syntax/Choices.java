package io.varve.sql.internal.syntax;

import io.varve.internal.text.Piece;
import io.varve.internal.text.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the parts of a CASE, a COALESCE or the like, of which one becomes its value. */
public final class Choices {
  private static final Set<String> FUNCTIONS =
      Set.of("coalesce", "ifnull", "if", "greatest", "least");

  private Choices() {}

  /** The innermost such parts, which for any other expression are only itself. */
  public static Stream<Fragment> of(Fragment expression) {
    return of(expression.pieces(), 0).map(expression::with);
  }

  private static Stream<List<Piece>> of(List<Piece> pieces, int depth) {
    List<List<Piece>> parts = depth < QueryParser.MAX_DEPTH ? parts(pieces) : List.of();
    return parts.isEmpty()
        ? Stream.of(pieces)
        : parts.stream().filter(part -> !part.isEmpty()).flatMap(part -> of(part, depth + 1));
  }

  private static List<List<Piece>> parts(List<Piece> pieces) {
    if (pieces.size() < 3 || !(pieces.get(0) instanceof Token first)) {
      return List.of();
    }
    if (first.is("case")) {
      return split(pieces, Set.of("when", "then", "else"), Set.of("then", "else"));
    }
    if (first.is("(")) {
      List<List<Piece>> inner =
          split(pieces, Set.of(",", "select", "from"), Set.of("(", ",", "select", "from"));
      return inner.size() == 1 ? inner : List.of();
    }
    return first.isAny(FUNCTIONS) && pieces.get(1) instanceof Token next && next.is("(")
        ? split(
            pieces.subList(1, pieces.size()),
            Set.of(","),
            first.is("if") ? Set.of(",") : Set.of("(", ","))
        : List.of();
  }

  /**
   * Splits what a bracket or CASE encloses, and keeps the parts that follow certain tokens. Gives
   * none if anything comes after its end.
   */
  private static List<List<Piece>> split(
      List<Piece> pieces, Set<String> separators, Set<String> keptAfter) {
    List<List<Piece>> parts = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int i = 0; i < pieces.size(); i++) {
      if (!(pieces.get(i) instanceof Token token)) {
        continue;
      }
      depth += token.isAny(Clause.OPENERS) ? 1 : token.isAny(Clause.CLOSERS) ? -1 : 0;
      if (depth == 0 || (depth == 1 && token.isAny(separators))) {
        if (((Token) pieces.get(start)).isAny(keptAfter)) {
          parts.add(pieces.subList(start + 1, i));
        }
        start = i;
      }
      if (depth == 0) {
        return i == pieces.size() - 1 ? parts : List.of();
      }
    }
    return List.of();
  }
}
