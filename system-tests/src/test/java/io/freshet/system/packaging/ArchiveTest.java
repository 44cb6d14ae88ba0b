package io.freshet.system.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.system.fixture.BrokerProcess;
import io.freshet.system.fixture.Program;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Unpacks the archive outside the checkout, in a path with a space, and runs it from there. */
@Tag("ci")
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "It runs the shell script.")
class ArchiveTest {
  private static Path home;

  @TempDir Path scratch;

  @BeforeAll
  static void unpackOnce(@TempDir Path folder) throws IOException {
    home = unpack(folder);
  }

  private static Path unpack(Path folder) throws IOException {
    Path target = Files.createDirectory(folder.resolve("my programs")).toRealPath();
    List<String> tar = List.of("tar", "-xzf", "" + Build.archive(".tar.gz"), "-C", "" + target);
    new Program(folder, tar).finish().success();
    return target.resolve("freshet-" + Build.VERSION);
  }

  @Test
  void itServesTheSampleConfigurationToAProgramOnItsClassPathAndWritesNothingToItself()
      throws IOException {
    List<String> before = files(home);
    String conf = home.resolve("conf").toString();
    assertThat(freshet("check", "--config", conf).finish().success())
        .contains("applied")
        .doesNotContainPattern("(?m)^(warning|ignored)");
    String classPath = freshet("classpath").finish().success().strip();
    assertThat(classPath.split(":")).allMatch(jar -> jar.startsWith(home + "/lib/"));

    try (Program broker =
        freshet(
            "serve", "--config", conf, "--listen", "tcp://127.0.0.1:0", "--http", "127.0.0.1:0")) {
      String url = BrokerProcess.urlIn(broker.firstLine());
      String source = Build.resource("app/Hello.java").toString();
      assertThat(run(Program.jdkTool("java"), "-cp", classPath, source, url).finish().success())
          .isEqualTo("received two apples\n");
      broker.terminate().success();
    }
    assertThat(files(home)).isEqualTo(before);
  }

  @Test
  void theZipHoldsTheSameFiles() throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(Build.archive(".zip"))) {
      Path root = zip.getPath(home.getFileName().toString());
      assertThat(files(root))
          .isEqualTo(files(home))
          .contains("LICENSE", "bin/freshet.cmd", "docs/install.md", "systemd/freshet.service")
          .contains("examples/python/producer.py", "examples/node/package-lock.json")
          .contains("examples/web/index.html", "examples/web/grid.js")
          .noneMatch(file -> file.endsWith(".jsa") || file.contains("node_modules"));
      for (String file : files(home)) {
        assertThat(Files.mismatch(root.resolve(file), home.resolve(file))).as(file).isNegative();
      }
    }
  }

  @Test
  void everyLinkInItsDocsLeadsToAFileOfItsOwn() throws IOException {
    Pattern link = Pattern.compile("]\\(([^)#:]+)[)#]");
    List<Path> targets = new ArrayList<>();
    for (String file : files(home)) {
      if (file.endsWith(".md")) {
        Path page = home.resolve(file);
        link.matcher(Files.readString(page))
            .results()
            .forEach(found -> targets.add(page.resolveSibling(found.group(1))));
      }
    }

    assertThat(targets).isNotEmpty().allMatch(Files::exists);
  }

  @Test
  void theNoticesNameEveryLibrary() throws IOException {
    List<String> libraries =
        files(home.resolve("lib")).stream().filter(jar -> !jar.startsWith("freshet-")).toList();
    assertThat(Files.readAllLines(home.resolve("THIRD-PARTY-NOTICES.txt")))
        .containsAll(libraries)
        .contains("Apache Lucene", "# Eclipse Public License - v 2.0");
  }

  @Test
  void bashCompletesCommandsAndFlags() {
    assertThat(complete("rec")).isEqualTo("receive");
    assertThat(complete("serve --lis")).isEqualTo("--listen");
  }

  @Test
  void aCopyOfTheLauncherSaysWhatIsMissingAndALinkWorks() throws IOException {
    Path bin = Files.createDirectory(scratch.resolve("bin"));
    Path link = Files.createSymbolicLink(bin.resolve("link"), home.resolve("bin/freshet"));
    assertThat(run(link.toString(), "--version").finish().success()).contains(Build.VERSION);

    Path copy = Files.copy(link, bin.resolve("copy"));
    Program.Ending ending = run(copy.toString(), "--version").finish();
    assertThat(ending.status()).isEqualTo(1);
    assertThat(ending.err()).contains("Link to this script");
    Files.delete(link); // Or JUnit warns that it leads out of the folder.
  }

  @Test
  void theLauncherMakesAClassArchiveAndUsesIt() throws IOException {
    Path own = unpack(scratch);
    String launcher = own + "/bin/freshet";
    run(launcher, "--archive-classes").finish().success();

    assertThat(files(own.resolve("lib")))
        .filteredOn(file -> !file.endsWith(".jar"))
        .containsExactly("classes-" + Runtime.version().feature() + ".jsa");
    assertThat(run("env", "FRESHET_OPTS=-Xlog:class+load", launcher, "-V").finish().success())
        .contains("source: shared objects file (top)");
  }

  private String complete(String typed) {
    String script =
        """
        . "$1"
        COMP_LINE="freshet $2" COMP_WORDS=(freshet $2)
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _complete_freshet
        echo "${COMPREPLY[*]}"
        """;
    String completion = home.resolve("completion/freshet.bash").toString();
    return run("bash", "-c", script, "bash", completion, typed).finish().success().strip();
  }

  private Program freshet(String... arguments) {
    return new Program(
        scratch, Stream.concat(Stream.of(home + "/bin/freshet"), Stream.of(arguments)).toList());
  }

  private Program run(String... command) {
    return new Program(scratch, List.of(command));
  }

  private static List<String> files(Path root) throws IOException {
    try (Stream<Path> all = Files.walk(root)) {
      return all.filter(Files::isRegularFile).map(f -> "" + root.relativize(f)).sorted().toList();
    }
  }
}
