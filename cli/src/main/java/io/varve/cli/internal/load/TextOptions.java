package io.varve.cli.internal.load;

import java.nio.charset.Charset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said about their files. Null means that the file itself must tell.
 *
 * @param nullTexts spellings of null, beside an empty field
 */
public record TextOptions(
    @Nullable Character delimiter,
    @Nullable Charset encoding,
    @Nullable Integer headerLine,
    @Nullable Integer footerRows,
    boolean keepEmptyRows,
    @Nullable Character decimalMark,
    List<DateTimeFormatter> dateFormats,
    Set<String> nullTexts,
    boolean noHeader,
    boolean backslashEscapes,
    boolean unescapeFormulas,
    @Nullable String sheet) {
  /** Nothing said. */
  public static final TextOptions NONE =
      new TextOptions(
          null, null, null, null, false, null, List.of(), Set.of(), false, false, false, null);
}
