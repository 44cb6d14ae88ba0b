package io.freshet.benchmarks;

import io.freshet.benchmarks.load.Workload;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

@Command(
    name = "benchmarks/run",
    description = {
      "Measure Freshet beside Apache Artemis and ActiveMQ Classic, in one run on this machine.",
      "Every measurement has a fresh broker, data folder and load process. The lead is Freshet's"
          + " median against the best peer's. The -aio and -batch set-ups and artemis-tls need"
          + " libaio."
    },
    sortOptions = false,
    showDefaultValues = true,
    footer = {
      "  micro    Run the JMH benchmarks; takes JMH's arguments.",
      "%nExample:",
      "  benchmarks/run queue durable-32 --brokers artemis,freshet --rounds 3"
    })
final class Comparison implements Callable<Integer> {
  @Parameters(paramLabel = "WORKLOAD", description = "What to measure: ${COMPLETION-CANDIDATES}.")
  List<Workload> workloads = Workload.usual();

  @Option(
      names = "--brokers",
      paramLabel = "NAME",
      split = ",",
      description = "Whom to measure: ${COMPLETION-CANDIDATES}.")
  List<Broker> brokers = Broker.USUAL;

  @Mixin Trial trial = new Trial();

  @Option(names = "--help", usageHelp = true, scope = ScopeType.INHERIT, description = "Show this.")
  boolean help;

  @Override
  public Integer call() throws IOException, InterruptedException {
    System.out.println(Results.heading(brokers));
    boolean failed = false;
    for (Workload workload : workloads) {
      Results results = measureAll(workload);
      results.rows(workload.toString()).forEach(System.out::println);
      failed |= results.hasFailures();
    }
    return failed ? 1 : 0;
  }

  /** The brokers take turns within each round, so that noise hits them all. */
  private Results measureAll(Workload workload) throws IOException, InterruptedException {
    var results = new Results(brokers);
    for (int round = 0; round < trial.rounds; round++) {
      for (Broker broker : brokers) {
        if (broker.supports(workload)) {
          trial.measure(broker, workload, results);
        }
      }
    }
    return results;
  }
}
