package io.varve.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import io.varve.error.InvalidInputException;
import io.varve.internal.codec.Damage;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * JSON as plain values: {@link JsonObject}, List, String, Long, {@link Numeral}, Boolean and null.
 * It uses only Jackson's streaming layer, because loading an ObjectMapper would double the time
 * that a new process takes to open a table. Input of the wrong shape is an
 * IllegalArgumentException, which {@link Damage} turns into an error that names the file.
 */
public final class Json {
  private static final JsonFactory FACTORY = new JsonFactory();

  /** A number that is no long, as it was written, so that nothing is rounded. */
  record Numeral(String text) {}

  /** Writes one value. */
  public interface Body {
    void write(JsonGenerator out) throws IOException;
  }

  private Json() {}

  public static @Nullable Object parse(byte[] bytes) {
    try (JsonParser parser = FACTORY.createParser(bytes)) {
      parser.nextToken();
      Object value = read(parser);
      Damage.check(parser.nextToken() == null, "there is more after the end of the JSON");
      return value;
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(
          "it is not complete, valid JSON (" + e.getOriginalMessage() + ")", e);
    } catch (IOException e) {
      throw new IllegalArgumentException("it is not JSON text", e);
    }
  }

  public static @Nullable Object parse(String text) {
    return parse(text.getBytes(UTF_8));
  }

  /** A string at the top level of an object, reading no further than it. */
  public static Optional<String> member(byte[] json, String key) throws IOException {
    try (JsonParser parser = FACTORY.createParser(json)) {
      parser.nextToken();
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        if (parser.nextToken() == JsonToken.VALUE_STRING && name.equals(key)) {
          return Optional.of(parser.getText());
        }
        parser.skipChildren();
      }
      return Optional.empty();
    }
  }

  public static byte[] bytes(Body body) {
    ByteArrayBuilder buffer = new ByteArrayBuilder();
    write(buffer, body);
    return buffer.toByteArray();
  }

  static void write(OutputStream buffer, Body body) {
    try (JsonGenerator out = FACTORY.createGenerator(buffer)) {
      body.write(out);
    } catch (IOException e) {
      throw new InvalidInputException(
          "The metadata cannot be written as JSON: " + e.getMessage(), e);
    }
  }

  public static String text(Body body) {
    return new String(bytes(body), UTF_8);
  }

  static String textOf(@Nullable Object value) {
    return text(out -> write(out, value));
  }

  static void write(JsonGenerator out, @Nullable Object value) throws IOException {
    if (value instanceof JsonObject object) {
      out.writeStartObject();
      object.writeMembers(out);
      out.writeEndObject();
    } else if (value instanceof List<?> list) {
      out.writeStartArray();
      for (Object item : list) {
        write(out, item);
      }
      out.writeEndArray();
    } else if (value instanceof Numeral numeral) {
      out.writeNumber(numeral.text());
    } else {
      out.writeObject(value);
    }
  }

  /** Writes a member unless its value is null. */
  public static void optional(JsonGenerator out, String key, @Nullable Object value)
      throws IOException {
    if (value != null) {
      out.writeFieldName(key);
      write(out, value);
    }
  }

  public static void strings(JsonGenerator out, String key, Map<String, String> members)
      throws IOException {
    out.writeObjectFieldStart(key);
    for (Map.Entry<String, String> member : members.entrySet()) {
      out.writeStringField(member.getKey(), member.getValue());
    }
    out.writeEndObject();
  }

  public static JsonObject object(@Nullable Object value, String what) {
    if (value instanceof JsonObject object) {
      return object;
    }
    throw wrong(value, what, "an object");
  }

  public static List<?> list(@Nullable Object value, String what) {
    if (value instanceof List<?> list) {
      return list;
    }
    throw wrong(value, what, "a list");
  }

  public static String string(@Nullable Object value, String what) {
    if (value instanceof String text) {
      return text;
    }
    throw wrong(value, what, "a string");
  }

  /** A string, number or boolean as text. */
  public static String scalar(@Nullable Object value, String what) {
    if (value instanceof Numeral numeral) {
      return numeral.text();
    }
    return value instanceof Long || value instanceof Boolean
        ? value.toString()
        : string(value, what);
  }

  static long whole(@Nullable Object value, String what) {
    if (value instanceof Long number) {
      return number;
    }
    throw wrong(value, what, "a 64-bit whole number");
  }

  static int integer(@Nullable Object value, String what) {
    if (value instanceof Long number && number == number.intValue()) {
      return number.intValue();
    }
    throw wrong(value, what, "a 32-bit whole number");
  }

  static IllegalArgumentException wrong(@Nullable Object value, String what, String expected) {
    return new IllegalArgumentException(
        "'" + what + "' is " + (value == null ? "missing" : "not " + expected));
  }

  private static @Nullable Object read(JsonParser parser) throws IOException {
    JsonToken token = parser.currentToken();
    if (token == null) {
      throw new IllegalArgumentException("it is empty");
    }
    return switch (token) {
      case START_OBJECT -> {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
          parser.nextToken();
          members.put(key, read(parser));
        }
        yield new JsonObject(members);
      }
      case START_ARRAY -> {
        List<@Nullable Object> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          items.add(read(parser));
        }
        yield items;
      }
      case VALUE_STRING -> parser.getText();
      case VALUE_NUMBER_INT ->
          parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
              ? new Numeral(parser.getText())
              : (Object) parser.getLongValue();
      case VALUE_NUMBER_FLOAT -> new Numeral(parser.getText());
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      default -> null;
    };
  }
}
