package io.freshet.benchmarks;

import io.freshet.benchmarks.load.ColdDrain;
import io.freshet.benchmarks.load.Latency;
import io.freshet.benchmarks.load.LiveLoad;
import io.freshet.benchmarks.load.Load;
import io.freshet.benchmarks.load.Workload;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Option;

/** Takes measurements, each with a fresh broker, data folder and load process. */
final class Trial {
  /** For a load's setting up and checking, beside the time that it is told to run. */
  private static final long SLACK_SECONDS = 300;

  @Option(names = "--rounds", paramLabel = "N", description = "Measurements for each median.")
  int rounds = 1;

  @Option(names = "--warmup", paramLabel = "SECONDS", description = "Load before measuring.")
  double warmupSeconds = 30;

  @Option(names = "--seconds", paramLabel = "SECONDS", description = "How long to measure.")
  double seconds = 8;

  @Option(
      names = "-D",
      paramLabel = "NAME=VALUE",
      description = {
        "bytes=N sets the body's size; ack=N sets everyone's acknowledgement mode.",
        "body=text|map, receive=true and queues=N vary the traffic.",
        "rate=N is the messages a second in latency; messages=N is the backlog in cold-drain.",
        "For live, rows=N sets the table's size, and rate=N the updates a second in snapshot."
      })
  Map<String, String> loadProperties = new LinkedHashMap<>();

  /** Of the broker. */
  List<String> heap = Broker.HEAP;

  void measure(Broker broker, Workload workload, Results results)
      throws IOException, InterruptedException {
    Class<?> program =
        switch (workload) {
          case LATENCY, DURABLE_LATENCY -> Latency.class;
          case COLD_DRAIN -> ColdDrain.class;
          default -> Load.class;
        };
    measure(broker, workload, program, workload, results);
  }

  void measure(Broker broker, LiveLoad.Traffic traffic, Results results)
      throws IOException, InterruptedException {
    measure(broker, Workload.FANOUT, LiveLoad.class, traffic, results);
  }

  private void measure(
      Broker broker, Workload tunedFor, Class<?> program, Enum<?> traffic, Results results)
      throws IOException, InterruptedException {
    try (Scratch scratch = Scratch.create()) {
      String figures =
          broker == Broker.FRESHET_CLUSTER
              ? runOnCluster(tunedFor, program, traffic, scratch)
              : runOnOne(broker, tunedFor, program, traffic, scratch);
      for (String figure : figures.split(" ", -1)) {
        String[] parts = figure.split("=", 2);
        results.add(broker, parts[0], Double.parseDouble(parts[1]));
      }
    } catch (RunFailedException e) {
      System.err.println(traffic + " on " + broker + " failed: " + e.getMessage());
      results.fail(broker);
    }
  }

  private String runOnOne(
      Broker broker, Workload tunedFor, Class<?> program, Enum<?> traffic, Scratch scratch)
      throws IOException, InterruptedException {
    Broker.Setup setup = broker.setup(BrokerProcess.freeUrl(), scratch.data(), tunedFor);
    if (traffic == Workload.COLD_DRAIN) {
      return runAcrossRestart(broker, setup, scratch);
    }
    try (BrokerProcess server = start(setup, scratch)) {
      return runLoad(broker, loadCommand(setup, program, traffic, server), server, scratch);
    }
  }

  private String runAcrossRestart(Broker broker, Broker.Setup setup, Scratch scratch)
      throws IOException, InterruptedException {
    String filled;
    try (BrokerProcess server = start(setup, scratch)) {
      filled = runLoad(loadCommand(setup, ColdDrain.class, ColdDrain.Phase.FILL, server), scratch);
    }
    boolean cold = PageCache.drop(scratch.data());
    try (BrokerProcess server = start(setup, scratch)) {
      cold &= PageCache.drop(scratch.data()); // Its recovery has read the files again.
      if (!cold) {
        System.err.println("The files of " + broker + " stay in the page cache: GNU dd failed.");
      }
      List<String> drain = loadCommand(setup, ColdDrain.class, ColdDrain.Phase.DRAIN, server);
      return String.join(
          " ",
          filled,
          "restart_ms=" + server.timeToReady().toMillis(),
          runLoad(broker, drain, server, scratch));
    }
  }

  private BrokerProcess start(Broker.Setup setup, Scratch scratch)
      throws IOException, InterruptedException {
    return BrokerProcess.start(setup.server(), String.join(" ", heap), scratch);
  }

  private String runOnCluster(Workload tunedFor, Class<?> program, Enum<?> traffic, Scratch scratch)
      throws IOException, InterruptedException {
    try (var cluster = new LocalCluster(scratch, heap)) {
      Broker.Setup setup = Broker.FRESHET_CLUSTER.setup(cluster.url(), scratch.data(), tunedFor);
      cluster.makeWhole();
      return runLoad(loadCommand(setup, program, traffic, cluster.processIds()), scratch);
    }
  }

  private List<String> loadCommand(
      Broker.Setup setup, Class<?> program, Enum<?> traffic, BrokerProcess server) {
    return loadCommand(setup, program, traffic, "" + server.process().pid());
  }

  private List<String> loadCommand(
      Broker.Setup setup, Class<?> program, Enum<?> traffic, String brokerIds) {
    List<String> command = Broker.java("-Dack=" + setup.acknowledgeMode());
    loadProperties.forEach((name, value) -> command.add("-D" + name + "=" + value));
    command.addAll(
        List.of(
            "-cp",
            Checkout.TARGET.resolve("classes") + File.pathSeparator + setup.classPath(),
            program.getName(),
            setup.factory(),
            setup.url(),
            traffic.name(),
            Long.toString((long) (warmupSeconds * 1000)),
            Long.toString((long) (seconds * 1000)),
            brokerIds));
    return command;
  }

  private String runLoad(Broker broker, List<String> command, BrokerProcess server, Scratch scratch)
      throws IOException, InterruptedException {
    if (broker != Broker.FRESHET_WATCHED) {
      return runLoad(command, scratch);
    }
    try (var onlooker = new Onlooker(server.httpUrl(), scratch.data())) {
      String figures = runLoad(command, scratch);
      onlooker.check();
      return figures;
    }
  }

  /** Returns the load's line of figures. */
  private String runLoad(List<String> command, Scratch scratch)
      throws IOException, InterruptedException {
    Path out = scratch.folder().resolve("load.out");
    Path errors = scratch.folder().resolve("load.err");
    Process load =
        new ProcessBuilder(command)
            .redirectOutput(out.toFile())
            .redirectError(errors.toFile())
            .start();
    if (!load.waitFor((long) (warmupSeconds + seconds) + SLACK_SECONDS, TimeUnit.SECONDS)) {
      load.destroyForcibly().waitFor();
      throw new RunFailedException("the load did not end");
    }
    if (load.exitValue() != 0) {
      throw new RunFailedException(
          Files.readAllLines(errors).stream()
              .filter(line -> line.contains("Exception") || line.contains("Error"))
              .findFirst()
              .orElse("the load ended with status " + load.exitValue()));
    }
    List<String> lines = Files.readAllLines(out);
    return lines.get(lines.size() - 1);
  }
}
