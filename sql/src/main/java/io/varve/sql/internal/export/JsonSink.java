package io.varve.sql.internal.export;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.SerializedString;
import io.varve.internal.text.Printable;
import io.varve.internal.value.Bytes;
import io.varve.internal.value.TextValues;
import io.varve.schema.Field;
import io.varve.schema.Type;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One object a row, in the table spec's JSON single-value form with structs keyed by name. */
public final class JsonSink implements RowSink {
  private static final JsonFactory JSON =
      new JsonFactoryBuilder()
          .characterEscapes(new HiddenCharacters())
          .rootValueSeparator("")
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .build();

  private final List<Field> fields;
  private final JsonGenerator json;

  public JsonSink(List<Field> fields, Writer out) throws IOException {
    this.fields = fields;
    this.json = JSON.createGenerator(out);
  }

  /** A nested value as JSON text. */
  static String text(Type type, Object stored) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      value(json, type, stored);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  @Override
  public void write(List<@Nullable Object> row) throws IOException {
    struct(json, fields, row);
    json.writeRaw('\n');
  }

  @Override
  public void finish() throws IOException {
    json.close();
  }

  private static void value(JsonGenerator json, Type type, @Nullable Object stored)
      throws IOException {
    if (stored == null) {
      json.writeNull();
      return;
    }
    switch (type.kind()) {
      case BOOLEAN -> json.writeBoolean((Boolean) stored);
      case INT, LONG -> json.writeNumber(((Number) stored).longValue());
      // Jackson quotes NaN and the infinities.
      case FLOAT -> json.writeNumber((Float) stored);
      case DOUBLE -> json.writeNumber((Double) stored);
      case VARIANT -> TextValues.writeVariant(json, (Bytes) stored);
      case STRUCT -> struct(json, type.fields(), (List<?>) stored);
      case LIST -> array(json, type.fields().get(0).type(), (List<?>) stored);
      case MAP -> map(json, type.fields(), (List<?>) stored);
      default -> json.writeString(TextValues.format(type, stored));
    }
  }

  private static void struct(JsonGenerator json, List<Field> fields, List<?> values)
      throws IOException {
    json.writeStartObject();
    for (int i = 0; i < fields.size(); i++) {
      json.writeFieldName(fields.get(i).name());
      value(json, fields.get(i).type(), values.get(i));
    }
    json.writeEndObject();
  }

  private static void array(JsonGenerator json, Type type, List<?> elements) throws IOException {
    json.writeStartArray();
    for (Object element : elements) {
      value(json, type, element);
    }
    json.writeEndArray();
  }

  private static void map(JsonGenerator json, List<Field> fields, List<?> entries)
      throws IOException {
    json.writeStartObject();
    for (int side = 0; side < 2; side++) {
      json.writeArrayFieldStart(side == 0 ? "keys" : "values");
      for (Object entry : entries) {
        value(json, fields.get(side).type(), ((List<?>) entry).get(side));
      }
      json.writeEndArray();
    }
    json.writeEndObject();
  }

  /** JSON itself escapes only the control characters below the space. */
  private static final class HiddenCharacters extends CharacterEscapes {
    private static final long serialVersionUID = 1L;

    @Override
    public int[] getEscapeCodesForAscii() {
      int[] codes = standardAsciiEscapesForJSON();
      codes[0x7F] = ESCAPE_STANDARD;
      return codes;
    }

    @Override
    public @Nullable SerializableString getEscapeSequence(int c) {
      return Printable.isHidden(c)
          ? new SerializedString(Printable.line(Character.toString(c)))
          : null;
    }
  }
}
