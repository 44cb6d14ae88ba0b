package io.freshet.system.surface;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.SortedSet;
import java.util.TreeSet;

/** Compares a part of the public surface with its committed file, in which a line is a promise. */
public final class Pinned {
  private static final Path COMMITTED = Path.of("src/test/resources/surface");
  private static final Path FOUND = Path.of("target/surface");

  private Pinned() {}

  public static void check(String file, Collection<String> lines) throws IOException {
    SortedSet<String> found = new TreeSet<>(lines);
    SortedSet<String> promised = new TreeSet<>(Files.readAllLines(COMMITTED.resolve(file)));
    if (found.equals(promised)) {
      return;
    }
    Files.writeString(
        Files.createDirectories(FOUND).resolve(file), String.join("\n", found) + "\n");
    throw new AssertionError(
        """
        The public surface differs from %1$s.
        %2$s%3$sA line that is gone (-) breaks a promise to users: bring it back, and add the new \
        form beside it. A new line (+) is a promise for good: hide it unless users need it.
        To accept the change: cp system-tests/target/surface/%1$s \
        system-tests/src/test/resources/surface/"""
            .formatted(file, only("- ", promised, found), only("+ ", found, promised)));
  }

  private static String only(String mark, SortedSet<String> lines, SortedSet<String> others) {
    return lines.stream()
        .filter(line -> !others.contains(line))
        .map(line -> mark + line + "\n")
        .collect(joining());
  }
}
