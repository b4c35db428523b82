/** Files as batches: headers, types, and numbers and dates as people write them. */
@NullMarked
package io.varve.cli.internal.load;

import org.jspecify.annotations.NullMarked;
