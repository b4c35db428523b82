package io.varve.schema;

import static java.util.Objects.requireNonNull;

import io.varve.error.InvalidInputException;
import io.varve.internal.text.Identifiers;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A column, or a field inside one. Immutable. A table gives it its ID when it is added. */
public final class Field {
  private final int id;
  private final String name;
  private final Type type;
  private final boolean required;
  private final @Nullable String comment;
  private final @Nullable Object initialDefault;
  private final @Nullable Object writeDefault;

  private Field(
      int id,
      String name,
      Type type,
      boolean required,
      @Nullable String comment,
      @Nullable Object initialDefault,
      @Nullable Object writeDefault) {
    if (name.isEmpty()) {
      throw new InvalidInputException("A column's name cannot be empty.");
    }
    this.id = id;
    this.name = name;
    this.type = requireNonNull(type, "type");
    this.required = required;
    this.comment = comment;
    this.initialDefault = initialDefault;
    this.writeDefault = writeDefault;
  }

  /** A field that may hold null. */
  public static Field optional(String name, Type type) {
    return new Field(0, name, type, false, null, null, null);
  }

  /** A field that never holds null. */
  public static Field required(String name, Type type) {
    return new Field(0, name, type, true, null, null, null);
  }

  /** The ID by which stored values are found, whatever the field is called. */
  public int id() {
    return id;
  }

  /** The name, without its parents. */
  public String name() {
    return name;
  }

  /** The type of the values. */
  public Type type() {
    return type;
  }

  /** Whether null is refused. */
  public boolean isRequired() {
    return required;
  }

  /** The comment, or null. */
  public @Nullable String comment() {
    return comment;
  }

  /** The value in rows written before the field existed, or null. For a struct, an empty map. */
  public @Nullable Object initialDefault() {
    return initialDefault;
  }

  /** The value written when a row leaves the field out, or null. For a struct, an empty map. */
  public @Nullable Object writeDefault() {
    return writeDefault;
  }

  /** A copy with another ID. */
  public Field withId(int value) {
    return new Field(value, name, type, required, comment, initialDefault, writeDefault);
  }

  /** A copy with another name. */
  public Field withName(String value) {
    return new Field(id, value, type, required, comment, initialDefault, writeDefault);
  }

  /** A copy with another type. */
  public Field withType(Type value) {
    return new Field(id, name, value, required, comment, initialDefault, writeDefault);
  }

  /** A copy that is required, or optional. */
  public Field withRequired(boolean value) {
    return new Field(id, name, type, value, comment, initialDefault, writeDefault);
  }

  /** A copy with another comment, or none. */
  public Field withComment(@Nullable String value) {
    return new Field(id, name, type, required, value, initialDefault, writeDefault);
  }

  /**
   * A copy with this value as both defaults. Defaults need format v3.
   *
   * <p>A struct's default is null or an empty map, which stands for the defaults of its fields.
   * Iceberg Java cannot load a table with a default that is a list, map, struct, NaN or infinite.
   * Once such a column is dropped, Java sees no default in earlier snapshots; if it still fails,
   * make any commit.
   */
  public Field withDefault(@Nullable Object value) {
    return new Field(id, name, type, required, comment, value, value);
  }

  /** A copy with another write default and the same initial default. */
  public Field withWriteDefault(@Nullable Object value) {
    return new Field(id, name, type, required, comment, initialDefault, value);
  }

  String typeText() {
    return required ? type + " not null" : type.toString();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Field that
        && id == that.id
        && name.equals(that.name)
        && type.equals(that.type)
        && required == that.required
        && Objects.equals(comment, that.comment)
        && Objects.deepEquals(initialDefault, that.initialDefault)
        && Objects.deepEquals(writeDefault, that.writeDefault);
  }

  @Override
  public int hashCode() {
    return Objects.hash(id, name, type, required);
  }

  /** The name and type, as {@link Schema#parse} reads them. */
  @Override
  public String toString() {
    return Identifiers.token(name) + " " + typeText();
  }
}
