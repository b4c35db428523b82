package io.varve.sql.internal.duck;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Takes out of DuckDB's messages the advice that cannot be followed here, and Varve's own names.
 */
final class DuckWording {
  private static final int MAX_CANDIDATES = 8;
  private static final String CANDIDATES = "\tCandidate functions:\n";

  /** A sentence or a line, after the first, that advises a setting. */
  private static final Pattern SETTING =
      Pattern.compile(
          "(?:(?<=\\.) |\n)(?:\\* |Use |Or set |Specify |To enable |Add it )[^\n]{0,100}?(?:SET|PRAGMA) [a-z_]+[^\n]*");

  private static final Pattern OWN_CAST =
      Pattern.compile(" when casting from source column varve#.*");
  private static final Pattern OWN_IN_LIST =
      Pattern.compile("(?:, )?\"(?:[^\"]{1,200}\\.)?varve#[^\"]*\"(?: [A-Z]+)?");
  private static final Pattern OWN_UNGROUPED =
      Pattern.compile("^column \"[^\n]*varve#[^\n]*GROUP BY");

  private DuckWording() {}

  static String restated(String message, @Nullable SqlText query) {
    if (OWN_UNGROUPED.matcher(message).find()) {
      return "A row's new value cannot be an aggregate. Put that in a subquery, as in (SELECT max(c) FROM t).";
    }
    if (message.equalsIgnoreCase("unexpected \"RETURNING\"")) {
      return "RETURNING is not supported. Read what a write changed with table_changes.";
    }
    String text = SETTING.matcher(message).replaceAll("");
    text = OWN_CAST.matcher(text).replaceAll("");
    text = OWN_IN_LIST.matcher(text).replaceAll("");
    if (query != null) {
      for (String view : query.tables().keySet()) {
        text = text.replace('"' + view + '"', '"' + view.substring(0, view.lastIndexOf('#')) + '"');
      }
    }
    int candidates = text.indexOf(CANDIDATES);
    // An operator has dozens, which bury the message.
    boolean tooMany =
        candidates >= 0 && text.substring(candidates).lines().count() > MAX_CANDIDATES + 1;
    return (tooMany ? text.substring(0, candidates) : text).strip();
  }
}
