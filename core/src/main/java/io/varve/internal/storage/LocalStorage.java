package io.varve.internal.storage;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.varve.error.StorageException;
import io.varve.error.UnsupportedFeatureException;
import io.varve.error.VarveException;
import io.varve.internal.spi.InputFile;
import io.varve.internal.spi.OutputFile;
import io.varve.internal.spi.Storage;
import java.io.File;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Files on a local or mounted file system. */
public final class LocalStorage implements Storage {
  /** The JDK copies each transfer through a native buffer of its size, which the thread keeps. */
  static final int TRANSFER_BYTES = 256 * 1024;

  private static final boolean WINDOWS = File.separatorChar == '\\';
  private static final int REMEMBERED_DIRECTORIES = 10_000;

  /** Syncs that overlap share the file system's journal commits. */
  private final IoThreads threads = new IoThreads(8);

  /** Directories that are known to be reachable after a power cut. */
  private final Set<Path> durable = ConcurrentHashMap.newKeySet();

  @Override
  public InputFile open(String location, long expectedLength) {
    Path path = Locations.path(location);
    try {
      long length = Files.size(path);
      return new LocalInputFile(location, FileChannel.open(path, READ), length);
    } catch (IOException e) {
      throw failure("read", location, e);
    }
  }

  @Override
  public byte[] readAll(String location) {
    try {
      return Files.readAllBytes(Locations.path(location));
    } catch (IOException e) {
      throw failure("read", location, e);
    }
  }

  @Override
  public OutputFile create(String location) {
    Path path = Locations.path(location).toAbsolutePath();
    try {
      try {
        return createNew(location, path);
      } catch (NoSuchFileException emptyDirectoryWasJustRemoved) {
        return createNew(location, path);
      }
    } catch (IOException e) {
      throw failure("create", location, e);
    }
  }

  private OutputFile createNew(String location, Path path) throws IOException {
    createParents(path);
    return new LocalOutputFile(location, path, FileChannel.open(path, CREATE_NEW, WRITE), threads);
  }

  private void createParents(Path file) throws IOException {
    Path parent = file.getParent();
    if (parent != null && !Files.isDirectory(parent)) {
      for (Path d = parent; d != null && !Files.exists(d); d = d.getParent()) {
        durable.remove(d);
      }
      Files.createDirectories(parent);
    }
  }

  @Override
  public void linkOrCopy(String source, String target) {
    Path from;
    try {
      from = Locations.path(source).toRealPath();
    } catch (IOException e) {
      throw failure("read", source, e);
    }
    Path to = Locations.path(target).toAbsolutePath();
    try {
      createParents(to);
      if (!link(from, to)) {
        // Clean-up may just have removed the empty directory.
        createParents(to);
        Files.copy(from, to);
      }
    } catch (IOException e) {
      throw failure("copy " + source + " to", target, e);
    }
  }

  private static boolean link(Path from, Path to) throws IOException {
    try {
      // Both names share one time. Set first, the link is never old enough to pass for an orphan.
      Files.setLastModifiedTime(from, FileTime.from(Instant.now()));
      Files.createLink(to, from);
      return true;
    } catch (FileSystemException | UnsupportedOperationException e) {
      // Another device, another owner, or a file system without links.
      return false;
    }
  }

  @Override
  public void sync(Collection<String> locations) {
    Set<Path> paths = new HashSet<>();
    Set<Path> directories = new HashSet<>();
    for (String location : locations) {
      Path entry = Locations.path(location).toAbsolutePath();
      paths.add(entry);
      while (entry.getParent() != null && !durable.contains(entry)) {
        entry = entry.getParent();
        directories.add(entry);
      }
    }
    paths.addAll(directories);
    threads.forEach(paths, path -> force(path, directories.contains(path)));
    if (durable.size() > REMEMBERED_DIRECTORIES) {
      durable.clear();
    }
    durable.addAll(directories);
  }

  private static void force(Path path, boolean directory) {
    try (FileChannel channel = FileChannel.open(path, WINDOWS ? WRITE : READ)) {
      channel.force(true);
    } catch (IOException e) {
      // Windows opens no directory, and one that we may not write to has no entry of ours.
      boolean exempt =
          e instanceof AccessDeniedException || (Files.exists(path) && !Files.isWritable(path));
      if (!(directory && (exempt || cannotSyncDirectories(e)))) {
        throw failure("sync", path.toString(), e);
      }
    }
  }

  /**
   * Whether the answer is EINVAL, with which some network and FUSE file systems say that they have
   * nothing to sync. Java gives only its text, in the user's language, so that is compared with the
   * answer for a device that cannot be synced. Any other failure may mean lost data.
   */
  private static boolean cannotSyncDirectories(IOException answer) {
    try (FileChannel device = FileChannel.open(Path.of("/dev/null"), READ)) {
      device.force(true);
    } catch (IOException invalid) {
      if (Objects.equals(invalid.getMessage(), answer.getMessage())) {
        return true;
      }
    }
    return "Invalid argument".equals(answer.getMessage());
  }

  @Override
  public Optional<FileInfo> stat(String location) {
    Path path = Locations.path(location);
    try {
      BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
      return attributes.isRegularFile()
          ? Optional.of(info(location, attributes))
          : Optional.empty();
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw failure("read", location, e);
    }
  }

  private static FileInfo info(String location, BasicFileAttributes attributes) {
    return new FileInfo(location, attributes.size(), attributes.lastModifiedTime().toInstant());
  }

  @Override
  public void list(String directory, Consumer<FileInfo> visitor) {
    Path root = realPath(directory);
    walk(
        directory,
        root,
        new Walk() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (attributes.isRegularFile()) {
              visitor.accept(info(locationOf(directory, root, file), attributes));
            }
            return FileVisitResult.CONTINUE;
          }
        });
  }

  @Override
  public void delete(Collection<String> locations) {
    List<String> failures = new ArrayList<>();
    for (String location : locations) {
      try {
        Files.deleteIfExists(Locations.path(location));
      } catch (IOException e) {
        failures.add(location + " (" + reason(e) + ")");
      }
    }
    StorageErrors.checkDeleted(failures);
  }

  @Override
  public boolean hasDirectory(String directory) {
    // One that cannot be looked at may exist.
    return !Files.notExists(Locations.path(directory), LinkOption.NOFOLLOW_LINKS);
  }

  @Override
  public void deleteEmptyDirectories(String directory, Predicate<String> chosen) {
    Path root = realPath(directory);
    Predicate<Path> isChosen =
        path -> chosen.test(path.equals(root) ? directory : locationOf(directory, root, path));
    walk(
        directory,
        root,
        new Walk() {
          @Override
          public FileVisitResult preVisitDirectory(Path visited, BasicFileAttributes attributes) {
            return visited.equals(root) || isChosen.test(visited)
                ? FileVisitResult.CONTINUE
                : FileVisitResult.SKIP_SUBTREE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException failure)
              throws IOException {
            return isChosen.test(file)
                ? super.visitFileFailed(file, failure)
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult postVisitDirectory(Path visited, @Nullable IOException failure)
              throws IOException {
            try {
              if (isChosen.test(visited)) {
                Files.deleteIfExists(visited);
              }
            } catch (DirectoryNotEmptyException kept) {
              // Asking first would race with writers.
            }
            return FileVisitResult.CONTINUE;
          }
        });
  }

  private static String locationOf(String directory, Path root, Path path) {
    return Locations.join(
        directory, root.relativize(path).toString().replace(File.separatorChar, '/'));
  }

  private static void walk(String directory, Path root, Walk visitor) {
    try {
      if (!Files.isRegularFile(root)) {
        Files.walkFileTree(root, visitor);
      }
    } catch (IOException e) {
      throw failure("list", directory, e);
    }
  }

  /** A walk that passes over what is absent, or is deleted while it runs. */
  private static class Walk extends SimpleFileVisitor<Path> {
    @Override
    public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
      if (failure instanceof NoSuchFileException) {
        return FileVisitResult.CONTINUE;
      }
      throw failure;
    }
  }

  @Override
  public String canonical(String location) {
    return Locations.of(realPath(location));
  }

  /** Resolves the links in as much of the path as exists. */
  private static Path realPath(String location) {
    Path path = Locations.path(location).toAbsolutePath();
    for (Path known = path; known != null; known = known.getParent()) {
      try {
        Path real = known.toRealPath();
        int depth = known.getNameCount();
        return known.equals(path)
            ? real
            : real.resolve(path.subpath(depth, path.getNameCount())).normalize();
      } catch (NoSuchFileException absent) {
        if (Files.isSymbolicLink(known) && !Files.exists(known)) {
          throw new UnsupportedFeatureException(
              "Cannot tell which file "
                  + location
                  + " is, because the link "
                  + known
                  + " leads nowhere. Repair or remove the link.",
              absent);
        }
      } catch (IOException e) {
        throw failure("resolve", location, e);
      }
    }
    return path.normalize();
  }

  static VarveException failure(String action, String location, IOException cause) {
    if (cause instanceof NoSuchFileException && (action.equals("read") || action.equals("sync"))) {
      return StorageErrors.missing(location, cause);
    }
    return new StorageException(
        "Could not " + action + " " + location + ": " + reason(cause), cause);
  }

  private static String reason(IOException failure) {
    if (failure instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (failure instanceof FileAlreadyExistsException exists) {
      return exists.getFile() + " already exists";
    }
    return failure instanceof ClosedByInterruptException
        ? "the thread was interrupted"
        : failure.toString();
  }

  @Override
  public void close() {
    threads.close();
  }
}
