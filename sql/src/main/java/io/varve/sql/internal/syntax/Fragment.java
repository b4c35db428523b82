package io.varve.sql.internal.syntax;

import io.varve.internal.text.Piece;
import io.varve.internal.text.Source;
import io.varve.internal.text.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A query or an expression in DuckDB's dialect. It is never empty, and its brackets balance.
 *
 * @param aliases the folded words by which its FROM clauses may know things other than its tables
 */
public record Fragment(Source source, List<Piece> pieces, int end, Set<String> aliases) {
  /** The number of the parameter that is all of it, or else 0. */
  public int parameter() {
    return pieces.size() == 1
            && pieces.get(0) instanceof Token token
            && token.kind() == Token.Kind.PARAMETER
        ? Integer.parseInt(token.text())
        : 0;
  }

  /** The same with each parameter's number raised. */
  public Fragment renumbered(int by) {
    List<Piece> moved = new ArrayList<>(pieces);
    moved.replaceAll(
        piece ->
            piece instanceof Token token && token.kind() == Token.Kind.PARAMETER
                ? new Token(
                    token.kind(),
                    Integer.toString(Integer.parseInt(token.text()) + by),
                    token.start(),
                    token.end(),
                    token.spaced())
                : piece);
    return new Fragment(source, moved, end, aliases);
  }

  /** Where it starts in the source. */
  public int start() {
    return pieces.get(0).start();
  }

  /** The same part of the source, made of other pieces. */
  public Fragment with(List<Piece> others) {
    return new Fragment(source, others, end, aliases);
  }

  /** The tables that it names, at any depth. */
  public List<TableRef> tables() {
    return pieces.stream().filter(TableRef.class::isInstance).map(TableRef.class::cast).toList();
  }

  /**
   * Whether the text has {@code namespace.table.column} for a table, and also something else that
   * {@code table.column} could mean.
   */
  public boolean needsFullName(TableRef table) {
    String alias = Token.fold(table.alias());
    boolean shared =
        aliases.contains(alias)
            || pieces.stream()
                .anyMatch(
                    piece ->
                        piece instanceof TableRef other
                            && Token.fold(other.alias()).equals(alias)
                            && (other.aliased() || !other.name().equals(table.name())));
    return !table.aliased()
        && shared
        && IntStream.range(0, pieces.size()).anyMatch(at -> qualifierLength(at, table.name()) > 0);
  }

  /**
   * The same text with each {@code namespace.table.column} cut to {@code table.column}, since
   * DuckDB knows a table only by its alias.
   */
  public Fragment unqualified(List<TableRef> tables) {
    List<Piece> kept = new ArrayList<>();
    int at = 0;
    while (at < pieces.size()) {
      Piece piece = pieces.get(at);
      int length = 1;
      for (TableRef table : tables) {
        int qualifier = table.aliased() ? 0 : qualifierLength(at, table.name());
        boolean inFull = qualifier == 2 * table.name().size() - 1;
        if (qualifier > length || (qualifier == length && inFull)) {
          length = qualifier;
          piece = new Token(Token.Kind.QUOTED, table.alias(), piece.start(), piece.start(), true);
        }
      }
      kept.add(piece);
      at += length;
    }
    return new Fragment(source, kept, end, aliases);
  }

  /** How many pieces from here spell the table's name, or its end, before a dot. */
  private int qualifierLength(int from, List<String> name) {
    if (isDot(from - 1)) {
      return 0;
    }
    for (int skipped = 0; skipped < name.size() - 1; skipped++) {
      int at = from;
      int part = skipped;
      while (part < name.size() && isDot(at + 1) && isName(at, name.get(part))) {
        at += 2;
        part++;
      }
      if (part == name.size()) {
        return at - from - 1;
      }
    }
    return 0;
  }

  private boolean isName(int index, String name) {
    return pieces.get(index) instanceof Token token && token.isName() && token.text().equals(name);
  }

  private boolean isDot(int index) {
    return index >= 0 && index < pieces.size() && pieces.get(index) instanceof Token t && t.is(".");
  }
}
