package io.freshet.benchmarks;

import io.freshet.benchmarks.load.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "startup",
    description = "Time an empty broker's start, and measure its idle memory and CPU.",
    sortOptions = false,
    showDefaultValues = true)
final class Startup implements Callable<Integer> {
  /** Less than this cannot be told from nothing, and must not give a lead. */
  private static final long CPU_STEP_MS = 10;

  @Option(names = "--brokers", paramLabel = "NAME", split = ",", description = "Whom to measure.")
  List<Broker> brokers = List.of(Broker.ARTEMIS, Broker.FRESHET);

  @Option(names = "--rounds", paramLabel = "N", description = "Starts for each median.")
  int rounds = 9;

  @Option(names = "--warmup", paramLabel = "SECONDS", description = "Idle time before measuring.")
  double warmupSeconds = 2;

  @Option(names = "--seconds", paramLabel = "SECONDS", description = "Idle time to measure.")
  double seconds = 20;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (brokers.contains(Broker.FRESHET_CLUSTER)) {
      throw new RunFailedException("startup measures single brokers, not freshet-cluster");
    }
    System.out.println(Results.heading(brokers));
    var results = new Results(brokers);
    for (int round = 0; round < rounds; round++) {
      for (Broker broker : brokers) {
        timeStarts(broker, results);
      }
    }
    for (Broker broker : brokers) {
      watchIdle(broker, results);
    }
    results.rows("startup").forEach(System.out::println);
    return 0;
  }

  /** The second start finds the files that a peer preallocates in its first. */
  private static void timeStarts(Broker broker, Results results)
      throws IOException, InterruptedException {
    try (Scratch scratch = Scratch.create()) {
      List<String> command = command(broker, scratch);
      for (String figure : List.of("ready_ms", "restart_ms")) {
        try (var server = BrokerProcess.start(command, Broker.MAX_HEAP, scratch)) {
          results.add(broker, figure, server.timeToReady().toNanos() / 1e6);
        }
      }
    }
  }

  private void watchIdle(Broker broker, Results results) throws IOException, InterruptedException {
    try (Scratch scratch = Scratch.create();
        var server = BrokerProcess.start(command(broker, scratch), Broker.MAX_HEAP, scratch)) {
      Thread.sleep((long) (warmupSeconds * 1000));
      Duration before = server.cpuTime();
      Thread.sleep((long) (seconds * 1000));
      long usedMs = server.cpuTime().minus(before).toMillis();
      results.add(broker, "idle_cpu_ms", (double) Math.max(usedMs, CPU_STEP_MS));
      String residentKib = Checkout.run("ps", "-o", "rss=", "-p", "" + server.process().pid());
      results.add(broker, "idle_rss_mib", Double.parseDouble(residentKib) / 1024);
    }
  }

  /** With no initial heap, so that a broker takes only the memory that it asks for. */
  private static List<String> command(Broker broker, Scratch scratch)
      throws IOException, InterruptedException {
    var command =
        new ArrayList<>(
            broker.setup(BrokerProcess.freeUrl(), scratch.data(), Workload.QUEUE).server());
    command.remove(Broker.INITIAL_HEAP);
    return command;
  }
}
