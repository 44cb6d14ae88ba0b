package io.freshet.system.surface;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The Java API changes only on purpose, and no other class can be taken for a part of it. */
class JavaApiTest {
  private static final Set<String> API =
      Set.of(
          "io.freshet.jms",
          "io.freshet.live",
          "io.freshet.jdbc",
          "io.freshet.server",
          "com.metafluent.jms.common");

  /** Its API is one class's name, and the properties and beans that its own tests use. */
  private static final String STARTER = "io.freshet.spring";

  private static final Set<String> NOT_SHIPPED =
      Set.of("benchmarks", "distribution", "examples", "opensearch-node");

  @Test
  void theSignaturesAreThePromisedOnes() throws Exception {
    List<String> lines = new ArrayList<>();
    Map<String, Path> packages = packages();
    for (String name : API) {
      for (String type : publicTypes(packages.get(name))) {
        lines.addAll(Signatures.of(Class.forName(name + "." + type)));
      }
    }
    publicTypes(packages.get(STARTER)).forEach(type -> lines.add(STARTER + "." + type));

    assertThat(lines)
        .as("signatures that name a class of Freshet's outside the API")
        .allMatch(
            line ->
                Stream.of(line.split("[^\\w.]+"))
                    .filter(word -> word.startsWith("io.freshet."))
                    .map(type -> type.substring(0, type.lastIndexOf('.')))
                    .allMatch(name -> API.contains(name) || name.equals(STARTER)));
    Pinned.check("java-api.txt", lines);
  }

  @Test
  void everyOtherPackageWithAPublicClassIsInternalOrSaysThatItIsNotApi() throws IOException {
    Map<String, Path> others = packages();
    others.keySet().removeIf(name -> API.contains(name) || name.equals(STARTER));
    others.keySet().removeIf(name -> (name + ".").contains(".internal."));
    List<String> silent = new ArrayList<>();
    for (var other : others.entrySet()) {
      if (!publicTypes(other.getValue()).isEmpty() && !saysNotApi(other.getValue())) {
        silent.add(other.getKey());
      }
    }

    assertThat(others).containsKey("io.freshet.wire");
    assertThat(silent).as("the packages whose package-info must say \"Not API.\"").isEmpty();
  }

  private static boolean saysNotApi(Path folder) throws IOException {
    Path info = folder.resolve("package-info.java");
    return Files.exists(info) && Files.readString(info).matches("(?is).*\\bnot[\\s*]+API\\b.*");
  }

  /** The source folder of each package that is shipped. */
  private static Map<String, Path> packages() throws IOException {
    Map<String, Path> packages = new TreeMap<>();
    for (Path module : list(Path.of(".."))) {
      Path root = module.resolve("src/main/java");
      if (Files.isDirectory(root) && !NOT_SHIPPED.contains(module.getFileName().toString())) {
        try (Stream<Path> all = Files.walk(root)) {
          all.filter(Files::isRegularFile)
              .map(Path::getParent)
              .forEach(
                  folder ->
                      packages.put(
                          root.relativize(folder).toString().replaceAll("[/\\\\]", "."), folder));
        }
      }
    }
    return packages;
  }

  private static List<String> publicTypes(Path folder) throws IOException {
    List<String> types = new ArrayList<>();
    for (Path file : list(folder)) {
      String name = file.getFileName().toString();
      if (name.endsWith(".java") && Files.readString(file).contains("\npublic ")) {
        types.add(name.replace(".java", ""));
      }
    }
    return types;
  }

  private static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.toList();
    }
  }
}
