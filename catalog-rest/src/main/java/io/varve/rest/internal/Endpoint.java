package io.varve.rest.internal;

import io.varve.rest.internal.client.Request;

/** The routes of the REST catalog API that Varve calls. */
enum Endpoint {
  LIST_NAMESPACES("GET", "namespaces", "list namespaces"),
  CREATE_NAMESPACE("POST", "namespaces", "create namespace"),
  LOAD_NAMESPACE("GET", "namespaces/{namespace}", "load namespace"),
  DROP_NAMESPACE("DELETE", "namespaces/{namespace}", "drop namespace"),
  LIST_TABLES("GET", "namespaces/{namespace}/tables", "list the tables of"),
  CREATE_TABLE("POST", "namespaces/{namespace}/tables", "create table"),
  REGISTER_TABLE("POST", "namespaces/{namespace}/register", "register table"),
  LOAD_TABLE("GET", "namespaces/{namespace}/tables/{table}", "load table"),
  TABLE_EXISTS("HEAD", "namespaces/{namespace}/tables/{table}", "look for table"),
  UPDATE_TABLE("POST", "namespaces/{namespace}/tables/{table}", "commit to table"),
  DROP_TABLE("DELETE", "namespaces/{namespace}/tables/{table}", "drop table"),
  RENAME_TABLE("POST", "tables/rename", "rename table"),
  COMMIT_TRANSACTION("POST", "transactions/commit", "commit one transaction to tables"),
  LIST_VIEWS("GET", "namespaces/{namespace}/views", "list the views of"),
  CREATE_VIEW("POST", "namespaces/{namespace}/views", "create view"),
  LOAD_VIEW("GET", "namespaces/{namespace}/views/{view}", "load view"),
  REPLACE_VIEW("POST", "namespaces/{namespace}/views/{view}", "replace view"),
  DROP_VIEW("DELETE", "namespaces/{namespace}/views/{view}", "drop view"),
  RENAME_VIEW("POST", "views/rename", "rename view");

  private final String method;

  /** What follows the prefix. */
  final String template;

  /** Completes "cannot ...", before the name of what it is done to. */
  final String action;

  Endpoint(String method, String template, String action) {
    this.method = method;
    this.template = template;
    this.action = action;
  }

  /** Whether a server whose config lists no routes is taken to have it. */
  boolean isUsual() {
    return this != TABLE_EXISTS && !isForViews();
  }

  boolean isForViews() {
    return template.contains("views");
  }

  Request request(String path) {
    return switch (method) {
      case "GET" -> Request.get(path);
      case "HEAD" -> Request.head(path);
      case "DELETE" -> Request.delete(path);
      default -> Request.post(path, new byte[0]);
    };
  }

  /** As a server's config lists it. */
  @Override
  public String toString() {
    return method + " /v1/{prefix}/" + template;
  }
}
