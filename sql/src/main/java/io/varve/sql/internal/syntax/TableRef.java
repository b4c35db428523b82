package io.varve.sql.internal.syntax;

import io.varve.internal.text.Piece;
import io.varve.internal.text.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that a query reads and Varve may know: a table, a view, or rows that it computes.
 *
 * @param alias the name by which the query knows it
 * @param aliased whether the query gives that name itself, in the tokens that follow
 * @param request the tokens of the function call or statement that gives its rows, with END after
 *     them; none if it is just a name
 */
public record TableRef(
    List<String> name,
    @Nullable Travel travel,
    String alias,
    boolean aliased,
    int start,
    List<Token> request)
    implements Piece {
  public TableRef(
      List<String> name, @Nullable Travel travel, String alias, boolean aliased, int start) {
    this(name, travel, alias, aliased, start, List.of());
  }

  /** The same table, known by its full name because its last part alone is ambiguous. */
  public TableRef underFullName() {
    return new TableRef(name, travel, String.join(".", name), false, start, request);
  }

  /** The same place in the query, with the name that was found for it. */
  public TableRef resolved(List<String> fullName) {
    return new TableRef(fullName, travel, alias, aliased, start, request);
  }
}
