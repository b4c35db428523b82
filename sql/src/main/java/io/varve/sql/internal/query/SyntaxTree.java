package io.varve.sql.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.varve.internal.text.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Questions about nodes of DuckDB's syntax tree. */
final class SyntaxTree {
  private SyntaxTree() {}

  static boolean isSelect(JsonNode node) {
    return node.path("type").asText().equals("SELECT_NODE");
  }

  static boolean is(JsonNode node, String expressionClass) {
    return node.path("class").asText().equals(expressionClass);
  }

  /** Whether there is an expression of this class below a node, outside its subqueries. */
  static boolean has(JsonNode node, String expressionClass) {
    for (JsonNode child : node) {
      if (!isSelect(child) && (is(child, expressionClass) || has(child, expressionClass))) {
        return true;
      }
    }
    return false;
  }

  /** Whether columns are reached other than by name below a node, outside its subqueries. */
  static boolean hasUnnamedColumns(JsonNode node) {
    return has(node, "STAR") || has(node, "POSITIONAL_REFERENCE");
  }

  /** Folded, as DuckDB compares them. */
  static List<String> names(JsonNode array) {
    return array.valueStream().map(name -> Token.fold(name.asText())).toList();
  }

  static boolean hasOnly(JsonNode node, Set<String> properties) {
    return node.propertyStream().map(Map.Entry::getKey).allMatch(properties::contains);
  }

  /** A node and every object and array below it. */
  static List<JsonNode> all(JsonNode node) {
    List<JsonNode> nodes = new ArrayList<>(List.of(node));
    for (int i = 0; i < nodes.size(); i++) {
      for (JsonNode child : nodes.get(i)) {
        if (child.isContainerNode()) {
          nodes.add(child);
        }
      }
    }
    return nodes;
  }
}
