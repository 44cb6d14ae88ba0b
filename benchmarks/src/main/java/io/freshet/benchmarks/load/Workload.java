package io.freshet.benchmarks.load;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;

/** The kinds of traffic that Freshet and its peers are compared on. */
public enum Workload {
  QUEUE,
  DURABLE_1,
  DURABLE_32,
  DURABLE_ASYNC,
  TRANSACTED,
  FANOUT,
  SELECTORS,
  RANGES,
  ROUNDTRIP,
  LATENCY,
  DURABLE_LATENCY,
  COLD_DRAIN;

  /** Those that {@link Load} drives, which are measured unless others are named. */
  public static List<Workload> usual() {
    return List.copyOf(EnumSet.range(QUEUE, ROUNDTRIP));
  }

  /** The name on the command line and in the table. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
