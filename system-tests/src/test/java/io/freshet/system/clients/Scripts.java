package io.freshet.system.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.system.fixture.Program;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs programs in Python and Node. A missing interpreter or library fails the test. */
final class Scripts {
  static final Path EXAMPLES = Path.of("../examples").toAbsolutePath().normalize();
  static final Path PEERS = Path.of("src/test/resources/clients").toAbsolutePath();

  /** Debian's packages are for Debian's Python, which may not be the first on PATH. */
  private static final List<String> PYTHON = List.of("/usr/bin/python3", "-IBu", "-X", "utf8");

  private Scripts() {}

  static Program run(Path scratch, Path script, String... arguments) {
    boolean python = script.toString().endsWith(".py");
    if (!python) {
      requirePackages("node");
    }
    List<String> command = new ArrayList<>(python ? PYTHON : List.of("node"));
    command.add(script.toString());
    command.addAll(List.of(arguments));
    return new Program(scratch, command);
  }

  static void requirePackages(String example) {
    assertThat(EXAMPLES.resolve(example).resolve("node_modules"))
        .as("what \"npm ci\" installs in examples/%s", example)
        .isDirectory();
  }

  static Peer peer(Path scratch, String script, String... arguments) {
    return new Running(run(scratch, PEERS.resolve(script), arguments));
  }

  /** The whole lines so far of a program that must still be running. */
  static List<String> lines(Program program) {
    assertThat(program.isAlive())
        .as("it runs, having written %s and %s", program.out(), program.err())
        .isTrue();
    String out = program.out();
    return out.substring(0, out.lastIndexOf('\n') + 1).lines().toList();
  }

  private record Running(Program program) implements Peer {
    @Override
    public List<String> said() {
      return lines(program);
    }

    @Override
    public List<String> finish() {
      return program.finish().success().lines().toList();
    }

    @Override
    public void close() {
      program.close();
    }
  }
}
