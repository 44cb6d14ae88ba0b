package io.freshet.benchmarks;

import java.util.ArrayList;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** One workload's figures from every broker and round, and their rows in the table. */
final class Results {
  /** The lead is that of the first of these that is measured. */
  private static final List<Broker> CONTENDERS =
      List.of(
          Broker.FRESHET,
          Broker.FRESHET_AMQP,
          Broker.FRESHET_CLUSTER,
          Broker.FRESHET_TLS,
          Broker.FRESHET_THREADS);

  private final List<Broker> brokers;
  private final Map<String, Map<Broker, List<Double>>> figures = new LinkedHashMap<>();
  private final Set<Broker> failed = EnumSet.noneOf(Broker.class);

  Results(List<Broker> brokers) {
    this.brokers = brokers;
  }

  static String heading(List<Broker> brokers) {
    var heading = new StringBuilder(" ".repeat(30));
    brokers.forEach(broker -> heading.append(cell(broker, broker.toString())));
    return heading.append(String.format("%8s", "lead")).toString();
  }

  void add(Broker broker, String figure, double value) {
    figures
        .computeIfAbsent(figure, unused -> new EnumMap<>(Broker.class))
        .computeIfAbsent(broker, unused -> new ArrayList<>())
        .add(value);
  }

  void fail(Broker broker) {
    failed.add(broker);
  }

  boolean hasFailures() {
    return !failed.isEmpty();
  }

  /** NaN if the broker has failed, or has no such figure. */
  double median(Broker broker, String figure) {
    List<Double> values = figures.getOrDefault(figure, Map.of()).get(broker);
    return values == null || failed.contains(broker) ? Double.NaN : median(values);
  }

  List<String> rows(String workload) {
    var rows = new ArrayList<String>();
    figures.forEach((figure, runs) -> rows.add(row(workload, figure, runs)));
    return rows;
  }

  private String row(String workload, String figure, Map<Broker, List<Double>> runs) {
    var row = new StringBuilder(String.format("%-30s", workload + " " + figure));
    var peers = new DoubleSummaryStatistics();
    for (Broker broker : brokers) {
      List<Double> values = runs.get(broker);
      if (failed.contains(broker) || values == null) {
        row.append(cell(broker, failed.contains(broker) ? "failed" : "-"));
      } else {
        row.append(cell(broker, String.format(Locale.ROOT, "%,.0f", median(values))));
        if (broker.isPeer()) {
          peers.accept(median(values));
        }
      }
    }
    // A peer that failed might have been the best, so then there is no lead to state.
    List<Double> ours =
        CONTENDERS.stream().filter(brokers::contains).findFirst().map(runs::get).orElse(null);
    if (ours != null && peers.getCount() > 0 && failed.isEmpty()) {
      double lead =
          figure.endsWith("rate")
              ? median(ours) / peers.getMax()
              : peers.getMin() / Math.max(median(ours), 1);
      row.append(String.format(Locale.ROOT, " %6.2fx", lead));
    }
    return row.toString();
  }

  private static String cell(Broker column, String text) {
    int width = Math.max(16, column.toString().length() + 1);
    return String.format("%" + width + "s", text);
  }

  /** The median of some rounds, with their range. */
  static String spread(List<Double> values, String unit) {
    return String.format(
        "%,9.0f %s (median of %d; from %,.0f to %,.0f)",
        median(values), unit, values.size(), Collections.min(values), Collections.max(values));
  }

  static double median(List<Double> values) {
    var sorted = new ArrayList<>(values);
    Collections.sort(sorted);
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }
}
