package io.varve.sql.internal.syntax;

import io.varve.internal.text.Cursor;
import io.varve.internal.text.Token;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Parses a part of a writing statement, which runs to a word that starts the next part. */
public final class Clause {
  static final Set<String> OPENERS = Set.of("(", "[", "{", "case");
  static final Set<String> CLOSERS = Set.of(")", "]", "}", "end");

  private Clause() {}

  /** An expression. The words, in lower case, end it only outside brackets and CASE. */
  public static Fragment expression(Cursor cursor, String... ends) {
    Cursor part = part(cursor, new ArrayList<>(), Set.of(ends), "an expression");
    Fragment expression = QueryParser.expression(part);
    part.expectEnd();
    return expression;
  }

  /** What would follow FROM in a query: tables, subqueries and joins. */
  public static Fragment tables(Cursor cursor, String... ends) {
    int start = cursor.peek().start();
    List<Token> from =
        new ArrayList<>(List.of(new Token(Token.Kind.WORD, "from", start, start, true)));
    // A LIMIT or the like would come to apply to the join with the table that is changed.
    Set<String> stops = new HashSet<>(QueryParser.AFTER_FROM);
    stops.addAll(List.of(ends));
    Cursor part = part(cursor, from, stops, "a table or a subquery");
    if (isSample(cursor) || (cursor.peek().isAny(stops) && !cursor.peek().isAny(Set.of(ends)))) {
      throw cursor.error(
          (isSample(cursor) ? "USING SAMPLE" : cursor.peek().text())
              + " is not supported here. Put it in a subquery with the source.");
    }
    Fragment query = QueryParser.query(part);
    return query.with(query.pieces().subList(1, query.pieces().size()));
  }

  /** Moves the part's tokens to a cursor of their own. */
  private static Cursor part(Cursor cursor, List<Token> tokens, Set<String> ends, String wanted) {
    int start = cursor.position();
    int depth = 0;
    while (!cursor.atEnd()) {
      Token token = cursor.peek();
      if (token.kind() != Token.Kind.WORD || isKeyword(cursor)) {
        if (depth == 0 && (token.isAny(ends) || token.isAny(CLOSERS) || isSample(cursor))) {
          break;
        }
        depth += token.isAny(OPENERS) ? 1 : token.isAny(CLOSERS) ? -1 : 0;
      }
      tokens.add(cursor.next());
    }
    if (cursor.position() == start) {
      throw cursor.expected(wanted);
    }
    int end = cursor.peek().start();
    tokens.add(new Token(Token.Kind.END, "", end, end, true));
    return new Cursor(cursor.source(), tokens);
  }

  private static boolean isSample(Cursor cursor) {
    return cursor.at("USING", "SAMPLE");
  }

  /** Whether the next word is neither used as a name nor the end of IS DISTINCT FROM. */
  private static boolean isKeyword(Cursor cursor) {
    Token before = cursor.peek(-1);
    return !before.is(".")
        && !cursor.peek(1).is(".")
        && !before.is("as")
        && !(before.is("distinct") && cursor.peek().is("from"));
  }
}
