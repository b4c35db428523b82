package io.varve.sql.internal.syntax;

import io.varve.error.InvalidInputException;
import io.varve.error.UnsupportedFeatureException;
import io.varve.internal.text.Cursor;
import io.varve.internal.text.Lexer;
import io.varve.internal.text.Source;
import io.varve.internal.text.Token;
import io.varve.schema.View;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A view's query in Varve's SQL and in other engines'. Only quotes are translated: Spark takes text
 * in double quotes for a string, and a backslash for an escape.
 */
public final class Dialects {
  public static final String OWN = "varve";
  public static final String SPARK = "spark";
  private static final List<String> NATIVE = List.of(OWN, "duckdb");

  private Dialects() {}

  /** The dialect in which a view is read. */
  public static String chosen(View view) {
    return Stream.concat(NATIVE.stream(), Stream.of(SPARK))
        .filter(view.sql()::containsKey)
        .findFirst()
        .orElse(view.sql().keySet().iterator().next());
  }

  public static boolean isForeign(View view) {
    return !NATIVE.contains(chosen(view));
  }

  /** Its query as Varve writes it, with no semicolon or comment at its end. */
  public static String query(View view) {
    String dialect = chosen(view);
    String text = view.sql().getOrDefault(dialect, "");
    if (!dialect.equals(SPARK)) {
      return respelled(text, token -> Optional.empty());
    }
    if (text.contains("\\")) {
      throw new UnsupportedFeatureException(
          "Its Spark SQL has a backslash, which Varve would read differently.");
    }
    return respelled(
        text,
        token ->
            token.kind() == Token.Kind.QUOTED && text.charAt(token.start()) == '"'
                ? Optional.of(literal(token.text()))
                : Optional.empty());
  }

  public static String forSpark(String query) {
    return respelled(
        query,
        token ->
            switch (token.kind()) {
              case QUOTED -> Optional.of("`" + token.text().replace("`", "``") + "`");
              case STRING ->
                  Optional.of("'" + token.text().replace("\\", "\\\\").replace("'", "\\'") + "'");
              default -> Optional.empty();
            });
  }

  public static Fragment parse(String query) {
    Source source = Source.script(query);
    return QueryParser.query(new Cursor(source, tokens(source)));
  }

  public static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  private static String respelled(String text, Function<Token, Optional<String>> spelling) {
    List<Token> tokens = tokens(Source.script(text));
    StringBuilder result = new StringBuilder();
    int at = tokens.get(0).start();
    for (Token token : tokens) {
      result.append(text, at, token.start());
      result.append(spelling.apply(token).orElse(text.substring(token.start(), token.end())));
      at = token.end();
    }
    return result.toString();
  }

  private static List<Token> tokens(Source source) {
    List<List<Token>> statements = Lexer.statements(source);
    if (statements.size() != 1) {
      throw new InvalidInputException("A view has exactly one query.");
    }
    for (Token token : statements.get(0)) {
      if (token.kind() == Token.Kind.PARAMETER) {
        throw source.syntaxError(token.start(), "a view's query takes no parameters");
      }
    }
    return statements.get(0);
  }
}
