package io.varve.cli.internal.load;

import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one column of one file writes its numbers or dates. Both readings stay open until a value
 * fits only one. A value on which they differ sends us ahead in the file for such a value, and is
 * refused if there is none.
 */
final class Convention {
  /** Respells text, or gives null if it does not fit. */
  @FunctionalInterface
  interface Reading {
    @Nullable String respell(String text);
  }

  /** A value with two readings. It is the file's fault, and not that of one row. */
  static final class Ambiguity extends RuntimeException {
    private static final long serialVersionUID = 1;

    Ambiguity(String message) {
      super(message);
    }
  }

  /** Looks at both readings of a value that nothing else in its column settles. */
  @FunctionalInterface
  interface TieBreak {
    /** The one that must be meant, or null. */
    @Nullable String choose(String text, String one, String two);
  }

  private final TieBreak tieBreak;
  private final Supplier<Stream<String>> column;
  private final String remedy;
  private Reading first;
  private @Nullable Reading second;

  /**
   * Starts undecided.
   *
   * @param column all the values, from the top
   * @param remedy what the user can do about a value that stays ambiguous
   */
  Convention(
      Reading first,
      @Nullable Reading second,
      Supplier<Stream<String>> column,
      TieBreak tieBreak,
      String remedy) {
    this.tieBreak = tieBreak;
    this.first = first;
    this.second = second;
    this.column = column;
    this.remedy = remedy;
  }

  /** The value respelled, or null if it does not fit the column's convention. */
  @Nullable String read(String text) {
    Reading other = second;
    if (other == null) {
      return first.respell(text);
    }
    String one = first.respell(text);
    String two = other.respell(text);
    if (Objects.equals(one, two)) {
      return one;
    }
    Optional<String> evidence = one == null || two == null ? Optional.of(text) : lookAhead(other);
    if (evidence.isPresent()) {
      first = first.respell(evidence.get()) == null ? other : first;
    } else if (one != null && two != null) {
      String chosen = tieBreak.choose(text, one, two);
      if (chosen == null) {
        throw new Ambiguity(
            Spellings.quote(text) + " could be " + one + " or " + two + ". " + remedy);
      }
      first = chosen.equals(one) ? first : other;
    }
    second = null;
    return first.respell(text);
  }

  /** Settles on the first reading, unless an earlier value has decided. */
  void assumeFirst() {
    second = null;
  }

  private Optional<String> lookAhead(Reading other) {
    try (Stream<String> values = column.get()) {
      return values
          .filter(text -> (first.respell(text) == null) != (other.respell(text) == null))
          .findFirst();
    }
  }
}
