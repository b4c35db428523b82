package io.varve.sql.internal.jdbc;

import java.lang.reflect.Method;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.RowIdLifetime;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@link DatabaseMetaData}'s answers that depend on neither a catalog nor an argument. */
final class Capabilities {
  /** Every other question of yes or no is answered no. */
  private static final Set<String> YES =
      Set.of(
          """
          allTablesAreSelectable isCatalogAtStart nullPlusNonNullIsNull nullsAreSortedAtEnd
          supportsAlterTableWithAddColumn supportsAlterTableWithDropColumn
          supportsBatchUpdates supportsCatalogsInDataManipulation supportsCatalogsInTableDefinitions
          supportsColumnAliasing supportsCorrelatedSubqueries supportsDataManipulationTransactionsOnly
          supportsExpressionsInOrderBy supportsFullOuterJoins supportsGroupBy supportsGroupByBeyondSelect
          supportsGroupByUnrelated supportsLikeEscapeClause supportsLimitedOuterJoins
          supportsMinimumSQLGrammar supportsMixedCaseIdentifiers supportsMixedCaseQuotedIdentifiers
          supportsMultipleTransactions supportsNonNullableColumns supportsOpenStatementsAcrossCommit
          supportsOpenStatementsAcrossRollback supportsOrderByUnrelated supportsOuterJoins
          supportsSchemasInDataManipulation supportsSchemasInTableDefinitions
          supportsSubqueriesInComparisons supportsSubqueriesInExists supportsSubqueriesInIns
          supportsSubqueriesInQuantifieds supportsTableCorrelationNames supportsTransactions
          supportsUnion supportsUnionAll
          """
              .split("\\s+"));

  private Capabilities() {}

  /** Null if the method has no such answer. */
  static @Nullable Object answer(Method method) {
    String name = method.getName();
    if (method.getReturnType() == boolean.class) {
      return YES.contains(name);
    }
    if (name.startsWith("getMax")) {
      // No limit, or none that is known.
      return method.getReturnType() == long.class ? (Object) 0L : (Object) 0;
    }
    return switch (name) {
      case "getDatabaseProductName" -> "Varve";
      case "getDriverName" -> "Varve JDBC";
      case "getDatabaseProductVersion", "getDriverVersion" -> Release.VERSION;
      case "getDatabaseMajorVersion", "getDriverMajorVersion" -> Release.part(0);
      case "getDatabaseMinorVersion", "getDriverMinorVersion" -> Release.part(1);
      case "getJDBCMajorVersion" -> 4;
      case "getJDBCMinorVersion" -> 3;
      case "getIdentifierQuoteString" -> "\"";
      case "getSearchStringEscape" -> "\\";
      case "getCatalogSeparator" -> ".";
      case "getCatalogTerm" -> "catalog";
      case "getSchemaTerm" -> "namespace";
      case "getProcedureTerm" -> "procedure";
      case "getSQLKeywords" -> "ANTI,ASOF,ILIKE,LIMIT,OFFSET,PIVOT,QUALIFY,SEMI,SHOW,UNPIVOT";
      // The functions listed would be those of JDBC's escapes.
      case "getNumericFunctions",
          "getStringFunctions",
          "getSystemFunctions",
          "getTimeDateFunctions",
          "getExtraNameCharacters",
          "getUserName" ->
          "";
      case "getDefaultTransactionIsolation" -> JdbcConnection.ISOLATION;
      case "getResultSetHoldability" -> ResultSet.CLOSE_CURSORS_AT_COMMIT;
      case "getSQLStateType" -> DatabaseMetaData.sqlStateSQL;
      case "getRowIdLifetime" -> RowIdLifetime.ROWID_UNSUPPORTED;
      default -> null;
    };
  }
}
