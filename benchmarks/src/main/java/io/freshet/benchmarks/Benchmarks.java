package io.freshet.benchmarks;

import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import picocli.CommandLine;

/** The entry point behind {@code benchmarks/run}. */
public final class Benchmarks {
  private Benchmarks() {}

  public static void main(String[] arguments) throws IOException {
    Locale.setDefault(Locale.ROOT); // So that everybody's tables read the same.
    if (arguments.length > 0 && arguments[0].equals("micro")) {
      org.openjdk.jmh.Main.main(Arrays.copyOfRange(arguments, 1, arguments.length));
      return;
    }
    Runtime.getRuntime().addShutdownHook(new Thread(Benchmarks::killChildren));
    var parser =
        new CommandLine(new Comparison())
            .addSubcommand(new LiveData())
            .addSubcommand(new LiveSql())
            .addSubcommand(new Backlog())
            .addSubcommand(new Failover())
            .addSubcommand(new Events())
            .addSubcommand(new Scale())
            .addSubcommand(new Startup())
            .addSubcommand(new Machine())
            .setExecutionExceptionHandler(
                (e, command, parsed) -> {
                  if (e instanceof RunFailedException) {
                    System.err.println("The run failed: " + e.getMessage());
                    return 1;
                  }
                  throw e;
                });
    System.exit(parser.execute(arguments));
  }

  private static void killChildren() {
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
  }
}
