package io.varve.cli.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.varve.internal.text.Printable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collector;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Markup. Text gets into it only through {@link #of}, which escapes it. */
final class Html {
  static final Html NONE = new Html("");

  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

  private final String markup;

  private Html(String markup) {
    this.markup = markup;
  }

  /** Fills each {@code %s} of our own markup with more markup, or with any other value as text. */
  static Html of(String template, @Nullable Object... values) {
    return new Html(template.formatted(Arrays.stream(values).map(Html::markup).toArray()));
  }

  /** A resource beside this class, as it is. */
  static Html resource(String name) {
    try (InputStream in = requireNonNull(Html.class.getResourceAsStream(name), name)) {
      return new Html(new String(in.readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Collector<Html, ?, Html> joined() {
    return Collectors.mapping(
        Html::toString, Collectors.collectingAndThen(Collectors.joining("\n"), Html::new));
  }

  static Html section(String title, String caption, Html body) {
    return of("<section><h2>%s</h2><p>%s</p>\n%s</section>", title, caption, body);
  }

  static String number(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  static String time(Instant instant) {
    return TIME.format(instant);
  }

  private static String markup(@Nullable Object value) {
    if (value instanceof Html html) {
      return html.markup;
    }
    return Printable.line(Objects.toString(value, ""))
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;")
        .replace("'", "&#39;");
  }

  @Override
  public String toString() {
    return markup;
  }
}
