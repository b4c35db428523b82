package io.varve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.varve.fixtures.Checkout;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compiles and runs the Java in the README and the manual. A page's blocks are joined into one
 * method that has {@code Path warehouse}, an empty directory, and assertions enabled. Lines keep
 * their numbers, so an error points into the page. {@code -Dpage=NAME} runs one page.
 */
class DocsTest {
  private static final List<String> MODULES = List.of("core", "embedded", "io-s3", "arrow", "sql");
  private static final List<String> JDK_PACKAGES =
      List.of("java.util", "java.util.stream", "java.time", "java.math", "java.nio.file");
  private static final Pattern LINK = Pattern.compile("]\\(([^):#]*)(?:#([^)]*))?\\)");

  @TempDir Path scratch;

  @TestFactory
  Stream<DynamicTest> everyJavaBlockRuns() throws IOException {
    List<Path> pages = pages().filter(page -> read(page).contains("```java")).toList();
    assertThat(pages).as("pages with Java").isNotEmpty();
    return pages.stream().map(page -> dynamicTest(page.getFileName().toString(), () -> run(page)));
  }

  @Test
  void everyLinkLeadsToAFileAndItsHeading() throws IOException {
    assertThat(pages().flatMap(DocsTest::links)).isNotEmpty().filteredOn(Link::isBroken).isEmpty();
  }

  @Test
  void theReadmeListsEveryPage() throws IOException {
    Path readme = Checkout.root().resolve("README.md");
    assertThat(links(readme).map(Link::target))
        .containsAll(pages().filter(page -> !page.equals(readme)).toList());
  }

  @Test
  void aLinkToAMissingFileOrHeadingIsBroken() throws IOException {
    Path page =
        Files.writeString(
            scratch.resolve("links.md"),
            "# A table's `rows`\n[a](#a-tables-rows) [b](links.md#rows) [c](gone.md)\n");
    assertThat(links(page).map(Link::isBroken)).containsExactly(false, true, true);
  }

  @Test
  void aFalseClaimFailsItsPage() throws IOException {
    Path page =
        Files.writeString(
            scratch.resolve("wrong.md"),
            "# Sums\n```java\nint one = 1;\n```\nSo:\n```java\nassert one == 2;\n```\n");
    assertThatThrownBy(() -> run(page))
        .isInstanceOf(AssertionError.class)
        .satisfies(e -> assertThat(e.getStackTrace()[0].getLineNumber()).isEqualTo(7));
  }

  /** The anchor is empty in a link to a whole file. */
  private record Link(Path page, Path target, String anchor) {
    boolean isBroken() {
      return Files.notExists(target)
          || !(anchor.isEmpty() || anchors(target).anyMatch(anchor::equals));
    }
  }

  private static Stream<Link> links(Path page) {
    return LINK.matcher(read(page).replaceAll("(?s)```.*?```|`[^`]*`", ""))
        .results()
        .map(
            link ->
                new Link(
                    page,
                    link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1)),
                    Objects.requireNonNullElse(link.group(2), "")));
  }

  /** A page's headings, as GitHub spells them in links. */
  private static Stream<String> anchors(Path page) {
    return read(page)
        .lines()
        .filter(line -> line.startsWith("#"))
        .map(line -> line.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", ""))
        .map(heading -> heading.strip().replace(' ', '-'));
  }

  private static Stream<Path> pages() throws IOException {
    String only = System.getProperty("page");
    try (Stream<Path> docs = Files.list(Checkout.root().resolve("docs"))) {
      return Stream.concat(
              Stream.of(Checkout.root().resolve("README.md")), docs.sorted().toList().stream())
          .filter(
              page ->
                  page.toString().endsWith(only == null ? ".md" : "/" + only + ".md")
                      && Files.exists(page));
    }
  }

  private void run(Path page) throws Throwable {
    Path work = Files.createTempDirectory(scratch, "page");
    Path source = Files.writeString(work.resolve("Page.java"), source(page));
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                errors,
                errors,
                "-proc:none",
                "-encoding",
                "UTF-8",
                "-cp",
                System.getProperty("java.class.path"),
                source.toString());
    assertThat(status)
        .as("%s", errors.toString(UTF_8).replace(source.toString(), page.toString()))
        .isZero();

    PrintStream out = System.out;
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {work.toUri().toURL()}, getClass().getClassLoader())) {
      loader.setDefaultAssertionStatus(true);
      System.setOut(new PrintStream(OutputStream.nullOutputStream()));
      loader
          .loadClass("Page")
          .getMethod("run", Path.class)
          .invoke(null, Files.createDirectory(work.resolve("warehouse")));
    } catch (InvocationTargetException e) {
      throw e.getCause();
    } finally {
      System.setOut(out);
    }
  }

  private static String source(Path page) throws IOException {
    StringBuilder imports = new StringBuilder("import static io.varve.filter.Filter.col;");
    Stream.concat(JDK_PACKAGES.stream(), publicPackages().stream())
        .forEach(name -> imports.append("import ").append(name).append(".*;"));
    StringBuilder body = new StringBuilder();
    boolean inJava = false;
    for (String line : read(page).lines().map(String::strip).toList()) {
      if (line.startsWith("```")) {
        inJava = line.equals("```java");
      } else if (inJava && line.startsWith("import ")) {
        imports.append(line, 0, line.indexOf(';') + 1);
      } else if (inJava) {
        body.append(line);
      }
      body.append('\n');
    }
    return imports
        + "public class Page { public static void run(Path warehouse) throws Exception {"
        + body
        + "}}";
  }

  private static Set<String> publicPackages() throws IOException {
    Set<String> packages = new TreeSet<>();
    for (String module : MODULES) {
      Path sources = Checkout.root().resolve(module).resolve("src/main/java");
      try (Stream<Path> files = Files.walk(sources)) {
        files
            .map(sources::relativize)
            .filter(
                file ->
                    file.toString().matches(".*/[A-Z]\\w*\\.java")
                        && !file.toString().contains("/internal/"))
            .forEach(file -> packages.add(file.getParent().toString().replace('/', '.')));
      }
    }
    return packages;
  }

  private static String read(Path page) {
    try {
      return Files.readString(page);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
