package io.varve.data;

import com.fasterxml.jackson.databind.JsonNode;
import io.varve.error.InvalidInputException;
import io.varve.internal.variant.Node;
import io.varve.internal.variant.Scalar;
import io.varve.internal.variant.VariantJson;
import io.varve.internal.variant.VariantReader;
import io.varve.internal.variant.VariantWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A value of a {@code variant} column: JSON of any shape, which may also hold dates, times, UUIDs
 * and bytes. Immutable, and nested at most 500 levels deep.
 *
 * <p>An object's keys are distinct, and sorted. Integers and decimals are equal if their values
 * are.
 *
 * <p>A scan checks each value that it reads, and fails on a corrupt one, naming the file and
 * column.
 */
public final class Variant {
  /** JSON's {@code null}, which is a value: a row that holds it is not null. */
  public static final Variant NULL = new Variant(Scalar.NULL);

  private final Node node;

  private Variant(Node node) {
    this.node = node;
  }

  /**
   * Parses one JSON value. A number stays exact unless it has an exponent or more than 38 digits,
   * which make it a double.
   *
   * <p>A key that occurs twice is refused.
   */
  public static Variant parse(String json) {
    return new Variant(checked(() -> VariantJson.parse(json)));
  }

  /**
   * A variant of maps with string keys, rows, collections, variants, Jackson's trees, and any value
   * that a primitive column takes. Times are cut to microseconds. A string stays a string; see
   * {@link #parse}.
   */
  public static Variant of(@Nullable Object value) {
    return new Variant(checked(() -> node(value, 0)));
  }

  /**
   * Decodes and checks Parquet's variant encoding: the metadata, directly followed by the value.
   */
  public static Variant fromBytes(byte[] encoded) {
    return new Variant(checked(() -> VariantReader.read(encoded)));
  }

  /** Whether this is JSON's {@code null}. */
  public boolean isNull() {
    return Scalar.NULL.equals(node);
  }

  /** Whether this is an object. */
  public boolean isObject() {
    return node instanceof Node.Members;
  }

  /** Whether this is an array. */
  public boolean isArray() {
    return node instanceof Node.Elements;
  }

  /** The number of an array's elements or an object's keys; 0 for any other value. */
  public int size() {
    return node instanceof Node.Elements elements ? elements.values().size() : keys().size();
  }

  /** An object's keys; none for any other value. */
  public List<String> keys() {
    return node instanceof Node.Members members
        ? List.copyOf(members.values().keySet())
        : List.of();
  }

  /** An object's value for a key; null if it lacks the key, or this is no object. */
  public @Nullable Variant get(String key) {
    Node value = node instanceof Node.Members members ? members.values().get(key) : null;
    return value == null ? null : new Variant(value);
  }

  /** An array's element, counted from 0; null if there is none there, or this is no array. */
  public @Nullable Variant get(int index) {
    return node instanceof Node.Elements elements && index >= 0 && index < size()
        ? new Variant(elements.values().get(index))
        : null;
  }

  /**
   * The value as new maps and lists, around the classes that a {@link Row} gives for primitives.
   * Every integer is a {@code Long}.
   */
  public @Nullable Object toJava() {
    return java(node);
  }

  /** Compact JSON, in which dates and times are ISO 8601 text, and bytes are Base64. */
  public String toJson() {
    return VariantJson.text(node);
  }

  /** The form that {@link #fromBytes} reads, in a new array. */
  public byte[] toBytes() {
    return checked(() -> VariantWriter.write(node));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Variant that && node.equals(that.node);
  }

  @Override
  public int hashCode() {
    return node.hashCode();
  }

  /** The same as {@link #toJson}. */
  @Override
  public String toString() {
    return toJson();
  }

  private static <T> T checked(Supplier<T> step) {
    try {
      return step.get();
    } catch (InvalidInputException e) {
      throw new InvalidInputException("Not a valid variant: " + e.getMessage() + ".", e);
    }
  }

  private static Node node(@Nullable Object value, int depth) {
    if (value instanceof Variant variant) {
      return depth == 0 ? variant.node : fitting(variant.node, depth);
    }
    if (value instanceof Row row) {
      return node(row.toMap(), depth);
    }
    if (value instanceof JsonNode tree) {
      return fitting(VariantJson.parse(tree.toString()), depth);
    }
    if (value instanceof Map<?, ?> map) {
      int inside = Node.deeper(depth);
      Node.Members members = Node.Members.empty();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        if (!(entry.getKey() instanceof String key)) {
          throw new InvalidInputException("the key " + entry.getKey() + " is not a string");
        }
        members.add(key, node(entry.getValue(), inside));
      }
      return members;
    }
    if (value instanceof Collection<?> collection) {
      int inside = Node.deeper(depth);
      List<Node> elements = new ArrayList<>();
      for (Object element : collection) {
        elements.add(node(element, inside));
      }
      return new Node.Elements(elements);
    }
    return value == null ? Scalar.NULL : Scalar.of(value);
  }

  /** Checks that a tree is not too deep with this many levels around it. */
  private static Node fitting(Node node, int depth) {
    if (!(node instanceof Scalar)) {
      int inside = Node.deeper(depth);
      for (Node child : node.children()) {
        fitting(child, inside);
      }
    }
    return node;
  }

  private static @Nullable Object java(Node node) {
    if (node instanceof Node.Members members) {
      Map<String, @Nullable Object> map = new LinkedHashMap<>();
      members.values().forEach((key, value) -> map.put(key, java(value)));
      return map;
    }
    if (node instanceof Node.Elements elements) {
      List<@Nullable Object> list = new ArrayList<>();
      elements.values().forEach(element -> list.add(java(element)));
      return list;
    }
    return ((Scalar) node).toJava();
  }
}
