/** Rows as CSV and JSON Lines, and the files that hold them, for COPY and the command line. */
@NullMarked
package io.varve.sql.internal.export;

import org.jspecify.annotations.NullMarked;
