package io.varve.sql.internal.session;

import io.varve.error.InvalidInputException;
import io.varve.internal.text.Identifiers;
import io.varve.internal.text.Token;
import io.varve.schema.Field;
import io.varve.schema.Type;
import io.varve.schema.View;
import io.varve.sql.internal.duck.DuckTypes;
import io.varve.sql.internal.syntax.Dialects;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * Fits what a view's query gives today to the columns that the view was given. They differ where
 * the view renames them, another engine chose their types, or a table under it has changed.
 */
public final class ViewColumns {
  /** In a version's summary: what the query called each column when the view was made. */
  private static final String QUERY_COLUMNS = "varve.query-columns";

  private static final String SPARK_QUERY_COLUMNS = "spark.query-column-names";
  private static final Set<Type.Kind> WHOLE = EnumSet.of(Type.Kind.INT, Type.Kind.LONG);
  private static final Set<Type.Kind> FRACTIONS = EnumSet.range(Type.Kind.FLOAT, Type.Kind.DECIMAL);
  private static final Set<Type.Kind> INSTANTS =
      EnumSet.of(Type.Kind.DATE, Type.Kind.TIMESTAMP, Type.Kind.TIMESTAMPTZ);

  private ViewColumns() {}

  public static View noting(View view, List<Field> given) {
    return view.withSummary(QUERY_COLUMNS, Identifiers.join(names(given)));
  }

  /** The list after SELECT that makes the view's columns; empty if the query gives just those. */
  static Optional<String> selection(View view, List<Field> given) {
    List<Field> declared = view.schema().fields();
    List<Integer> sources = sources(view, names(given));
    StringJoiner selection = new StringJoiner(", ");
    boolean same = given.size() == declared.size();
    for (int i = 0; i < declared.size(); i++) {
      Field column = declared.get(i);
      Field source = given.get(sources.get(i));
      String value = Identifiers.quote(source.name());
      boolean cast = needsCast(source.type(), column, Dialects.isForeign(view));
      same &= !cast && sources.get(i) == i && source.name().equals(column.name());
      selection.add(
          (cast ? "CAST(" + value + " AS " + DuckTypes.name(column.type()) + ")" : value)
              + " AS "
              + Identifiers.quote(column.name()));
    }
    return same ? Optional.empty() : Optional.of(selection.toString());
  }

  /** A star follows its table, so columns are found by name wherever theirs are known. */
  private static List<Integer> sources(View view, List<String> given) {
    int count = view.schema().fields().size();
    Optional<List<String>> recorded =
        Optional.ofNullable(view.summary().get(QUERY_COLUMNS))
            .map(Identifiers::split)
            .or(
                () ->
                    Optional.ofNullable(view.properties().get(SPARK_QUERY_COLUMNS))
                        .map(names -> List.of(names.split(",", -1))))
            .filter(names -> names.size() == count);
    List<String> wanted = recorded.orElse(view.schema().names());
    List<String> folded = given.stream().map(Token::fold).toList();
    List<Integer> found = wanted.stream().map(name -> folded.indexOf(Token.fold(name))).toList();
    boolean inPlace =
        given.size() == count
            && (recorded.isEmpty()
                || IntStream.range(0, count)
                    .allMatch(
                        i ->
                            found.get(i) == i
                                || (found.get(i) < 0
                                    && isMadeUp(view, wanted.get(i), given.get(i)))));
    if (inPlace) {
      return IntStream.range(0, count).boxed().toList();
    }
    if (found.contains(-1)) {
      throw stale("gives no column '" + wanted.get(found.indexOf(-1)) + "'");
    }
    return found;
  }

  private static boolean needsCast(Type given, Field column, boolean foreign) {
    Type.Kind from = given.kind();
    Type.Kind to = column.type().kind();
    if (given.isNested()
        ? from == to
        : DuckTypes.name(given).equals(DuckTypes.name(column.type()))) {
      return false;
    }
    // These keep a value or fail. Another engine's view is also rounded as that engine would.
    boolean exact =
        (WHOLE.contains(from) && (WHOLE.contains(to) || to == Type.Kind.DECIMAL))
            || (from == Type.Kind.DECIMAL && to == from && given.scale() <= column.type().scale());
    boolean alike =
        ((WHOLE.contains(from) || FRACTIONS.contains(from)) && FRACTIONS.contains(to))
            || (INSTANTS.contains(from) && INSTANTS.contains(to))
            || (from == Type.Kind.UUID && to == Type.Kind.STRING);
    if (!exact && !(foreign && alike)) {
      throw stale(
          "gives column '%s' as %s, and not %s".formatted(column.name(), given, column.type()));
    }
    return true;
  }

  /** Engines, and releases of DuckDB, make up different names for one expression. */
  private static boolean isMadeUp(View view, String then, String now) {
    return Dialects.isForeign(view)
        ? !isWord(then) || !isWord(now)
        : then.contains("(") && now.contains("(");
  }

  private static boolean isWord(String name) {
    return Identifiers.token(name).equals(name);
  }

  private static List<String> names(List<Field> fields) {
    return fields.stream().map(Field::name).toList();
  }

  private static InvalidInputException stale(String how) {
    return new InvalidInputException(
        "Its query " + how + ". Define it again with CREATE OR REPLACE VIEW.");
  }
}
