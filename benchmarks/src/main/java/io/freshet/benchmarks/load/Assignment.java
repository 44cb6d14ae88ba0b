package io.freshet.benchmarks.load;

import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.util.List;

/** What a load process is told: FACTORY_CLASS URL TRAFFIC WARMUP_MS DURATION_MS BROKER_PIDS. */
record Assignment(
    ConnectionFactory factory,
    String traffic,
    long warmupMs,
    long durationMs,
    List<ProcessHandle> broker) {
  interface Work {
    /** Returns the figures as {@code name=value}, joined by spaces. */
    String measure(Assignment assignment) throws JMSException, InterruptedException, IOException;
  }

  /** Prints the figures and halts, because a provider's threads would keep the process alive. */
  static void carryOut(String[] arguments, Work work) {
    try {
      Object factory =
          Class.forName(arguments[0]).getConstructor(String.class).newInstance(arguments[1]);
      var assignment =
          new Assignment(
              (ConnectionFactory) factory,
              arguments[2],
              Long.parseLong(arguments[3]),
              Long.parseLong(arguments[4]),
              Meter.processes(arguments[5]));
      System.out.println(work.measure(assignment));
      Runtime.getRuntime().halt(0);
    } catch (Throwable e) {
      e.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }
}
