package io.varve.cli.internal.load;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.varve.error.InvalidInputException;
import io.varve.internal.text.Limits;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * JSON objects, one after another or in one array.
 *
 * @param byLine whether to read a file that has one object a line so that a broken line spoils no
 *     other
 */
record JsonFile(InputFile file, TextOptions options, boolean byLine) implements TextFile {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(
              JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS,
              JsonReadFeature.ALLOW_JAVA_COMMENTS,
              JsonReadFeature.ALLOW_TRAILING_COMMA)
          // A map takes two levels of JSON.
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(2 * Limits.TYPE_DEPTH + 2 + Limits.VARIANT_DEPTH)
                  .build())
          .build();

  /** A nested value that a CSV cell holds as JSON. */
  static @Nullable Object parse(String text) {
    try (JsonParser parser = JSON.createParser(text)) {
      if (parser.nextToken() == null) {
        return null;
      }
      Object value = value(parser);
      if (parser.nextToken() != null) {
        throw new JsonParseException(parser, "more follows the first value");
      }
      return value;
    } catch (IOException e) {
      throw new InvalidInputException(
          Spellings.quote(text) + " is not one JSON value, as a struct, list or map must be", e);
    }
  }

  @Override
  public String name() {
    return file.name();
  }

  @Override
  public List<String> header() {
    return List.of();
  }

  @Override
  public boolean isTyped() {
    return true;
  }

  @Override
  public boolean mayGroupWithPoints() {
    return false;
  }

  @Override
  public Stream<Line> lines() {
    if (byLine && JsonLines.fit(this)) {
      return JsonLines.read(this);
    }
    try {
      JsonParser parser =
          options.encoding() == null
              ? JSON.createParser(file.open())
              : JSON.createParser(new InputStreamReader(file.open(), options.encoding()));
      return TextFile.pull(() -> next(parser)).onClose(() -> close(parser));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** One line's text as a row. */
  Line line(long number, String text) {
    try (JsonParser parser = JSON.createParser(text)) {
      parser.nextToken();
      Line line = row(parser, number);
      if (parser.nextToken() != null) {
        throw new JsonParseException(parser, "More follows the first value");
      }
      return new Line(number, line.names(), line.cells(), () -> text, line.fault());
    } catch (JsonProcessingException e) {
      return Line.faulty(this, number, null, describe(e), () -> text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Line row(JsonParser parser, long line) throws IOException {
    if (parser.currentToken() != JsonToken.START_OBJECT) {
      Object other = parser.currentToken() == null ? null : value(parser);
      return Line.faulty(
          this, line, null, "a row must be a JSON object, such as {\"id\": 1}.", () -> text(other));
    }
    Map<String, @Nullable Object> row = object(parser);
    List<@Nullable Object> cells = new ArrayList<>(row.values());
    cells.replaceAll(
        cell -> cell instanceof String text && options.nullTexts().contains(text) ? null : cell);
    return new Line(line, new ArrayList<>(row.keySet()), cells, () -> text(row));
  }

  private static String describe(JsonProcessingException e) {
    return "this is not JSON Lines. "
        + e.getOriginalMessage().replaceFirst("\\s*\\([^(]*\\[Source:.*", "");
  }

  private static String text(@Nullable Object value) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      write(json, value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static void write(JsonGenerator json, @Nullable Object value) throws IOException {
    if (value instanceof Map<?, ?> members) {
      json.writeStartObject();
      for (Map.Entry<?, ?> member : members.entrySet()) {
        json.writeFieldName(member.getKey().toString());
        write(json, member.getValue());
      }
      json.writeEndObject();
    } else if (value instanceof List<?> elements) {
      json.writeStartArray();
      for (Object element : elements) {
        write(json, element);
      }
      json.writeEndArray();
    } else if (value instanceof String text) {
      json.writeString(text);
    } else {
      json.writeRawValue(String.valueOf(value));
    }
  }

  private @Nullable Line next(JsonParser parser) {
    try {
      JsonToken token = parser.nextToken();
      while (token == JsonToken.END_ARRAY
          || (token == JsonToken.START_ARRAY
              && parser.getParsingContext().getNestingDepth() == 1)) {
        token = parser.nextToken();
      }
      if (token == null) {
        return null;
      }
      return row(parser, parser.currentTokenLocation().getLineNr());
    } catch (JsonProcessingException e) {
      JsonLocation at = Objects.requireNonNullElseGet(e.getLocation(), parser::currentLocation);
      throw new InvalidInputException(
          name() + ", line " + at.getLineNr() + ", column " + at.getColumnNr() + ": " + describe(e),
          e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Not Jackson's tree, which would round a number before its column's type is known. */
  private static @Nullable Object value(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case START_OBJECT -> object(parser);
      case START_ARRAY -> array(parser);
      case VALUE_NULL -> null;
      case VALUE_STRING -> parser.getText();
      default -> new Line.Literal(parser.getText());
    };
  }

  private static Map<String, @Nullable Object> object(JsonParser parser) throws IOException {
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      parser.nextToken();
      members.put(key, value(parser));
    }
    return members;
  }

  private static List<@Nullable Object> array(JsonParser parser) throws IOException {
    List<@Nullable Object> elements = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      elements.add(value(parser));
    }
    return elements;
  }

  private static void close(JsonParser parser) {
    try {
      parser.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
