/** The JDBC objects behind the driver. Start with {@code JdbcConnection} and {@code Facade}. */
@NullMarked
package io.varve.sql.internal.jdbc;

import org.jspecify.annotations.NullMarked;
