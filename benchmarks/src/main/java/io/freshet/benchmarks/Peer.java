package io.freshet.benchmarks;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Another broker's program. It is downloaded and compiled only when a run needs it. */
record Peer(String profile, String mainClass) {
  static final Peer ARTEMIS = new Peer("artemis", "ArtemisPeer");
  static final Peer ARTEMIS_AMQP = new Peer("artemis-amqp", "ArtemisPeer");
  static final Peer CLASSIC = new Peer("classic", "ClassicPeer");

  private static final Path SOURCES = Checkout.HOME.resolve("benchmarks/peers");

  /** The jars of a profile of the peers' pom. */
  static String libraries(String profile) throws IOException, InterruptedException {
    Path pom = SOURCES.resolve("pom.xml");
    Path jars = jarList(profile);
    if (isOutOfDate(jars, pom)) {
      System.err.println("Fetching " + profile);
      Files.deleteIfExists(jars);
      Checkout.run(
          Checkout.HOME.resolve("mvnw").toString(),
          "-B",
          "-q",
          "--file=" + pom,
          "-P" + profile,
          "dependency:build-classpath",
          "-Dmdep.outputFile=" + jars);
    }
    return Files.readString(jars).strip();
  }

  String classPath() throws IOException, InterruptedException {
    String libraries = libraries(profile);
    Path source = SOURCES.resolve(mainClass + ".java");
    Path compiled = folder().resolve(mainClass + ".class");
    if (isOutOfDate(compiled, source) || isOutOfDate(compiled, jarList(profile))) {
      Checkout.run(
          Checkout.jdkTool("javac"),
          "--release=17",
          "-proc:none",
          "-cp",
          libraries,
          "-d",
          folder().toString(),
          source.toString());
    }
    return folder() + File.pathSeparator + libraries;
  }

  /** Artemis loads its AIO library from a folder, not from the jar that holds it. */
  Path artemisLibraryFolder(String classPath) throws IOException {
    String jar =
        Arrays.stream(classPath.split(File.pathSeparator))
            .filter(path -> path.contains("artemis-native"))
            .findFirst()
            .orElseThrow();
    String name = "libartemis-native-64.so";
    String processor = System.getProperty("os.arch").replace("amd64", "x86_64");
    try (var zip = new ZipFile(jar)) {
      ZipEntry library = zip.getEntry("lib/linux-" + processor + "/" + name);
      if (library != null) { // Without it, the set-ups that need it refuse to start.
        try (InputStream in = zip.getInputStream(library)) {
          Files.copy(in, folder().resolve(name), StandardCopyOption.REPLACE_EXISTING);
        }
      }
    }
    return folder();
  }

  private static Path jarList(String profile) throws IOException {
    return Files.createDirectories(folder(profile)).resolve("class-path");
  }

  private Path folder() {
    return folder(profile);
  }

  private static Path folder(String profile) {
    return Checkout.TARGET.resolve("peers").resolve(profile);
  }

  private static boolean isOutOfDate(Path product, Path source) {
    return product.toFile().lastModified() < source.toFile().lastModified();
  }
}
