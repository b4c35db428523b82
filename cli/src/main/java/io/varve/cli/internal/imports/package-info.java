/** One run of an import: its table, its commit, and what it remembers and sets aside. */
@NullMarked
package io.varve.cli.internal.imports;

import org.jspecify.annotations.NullMarked;
