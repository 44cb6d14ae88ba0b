package io.freshet.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the other nodes for their reports. The steward asks, and any thread may read. */
final class Gossip {
  private static final Logger LOG = LoggerFactory.getLogger(Cluster.class);
  private static final long TIMEOUT_MS = 2500;
  private static final long RECENT_MS = 15_000;

  /**
   * What is known of a node.
   *
   * @param last its last report, however old
   * @param fault why the last request failed; null if it did not
   * @param dueIndex what this node knew to be committed when it asked for that report
   */
  record Heard(
      MemberAddress address,
      @Nullable Report last,
      long heardAtNs,
      @Nullable String fault,
      long dueIndex) {
    static Heard notYet(MemberAddress node) {
      return new Heard(node, null, System.nanoTime(), "It has not answered yet.", -1);
    }

    long silentMs() {
      return (System.nanoTime() - heardAtNs) / 1_000_000;
    }

    Optional<Report> current() {
      return Optional.ofNullable(fault == null && silentMs() < 2 * TIMEOUT_MS ? last : null);
    }
  }

  private final Sockets sockets;
  private final Consumer<String> onReturn;
  private final Map<String, Heard> heard = new ConcurrentHashMap<>();
  private final Set<String> missed = ConcurrentHashMap.newKeySet();
  private final Set<MemberAddress> asking = ConcurrentHashMap.newKeySet();

  /** The listener hears the name of a node that answers again. */
  Gossip(Sockets sockets, Consumer<String> onReturn) {
    this.sockets = sockets;
    this.onReturn = onReturn;
  }

  /** Forgets all other nodes. A report of another cluster counts as no answer. */
  void ask(Map<String, MemberAddress> nodes, long cluster, long committed) {
    heard.values().removeIf(each -> !each.address.equals(nodes.get(each.address.name())));
    missed.retainAll(nodes.keySet());
    for (MemberAddress node : nodes.values()) {
      heard.putIfAbsent(node.name(), Heard.notYet(node));
      if (asking.add(node)) {
        CompletableFuture<?> unused =
            sockets
                .call(node, SideCall.REPORT, new byte[0], TIMEOUT_MS)
                .thenApply(bytes -> read(bytes, node, cluster))
                .whenComplete((report, failure) -> note(node, report, failure, committed));
      }
    }
  }

  private static Report read(byte[] bytes, MemberAddress node, long cluster) {
    Report report;
    try {
      report = Report.readFrom(Codec.decode(bytes));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (!report.address().equals(node)) {
      throw new ClusterException("the node there calls itself " + report.address());
    }
    if (cluster != 0 && report.cluster() != 0 && report.cluster() != cluster) {
      throw new ClusterException("the node there belongs to another cluster");
    }
    return report;
  }

  private void note(
      MemberAddress node, @Nullable Report report, @Nullable Throwable failure, long dueIndex) {
    Heard before = heard.get(node.name());
    if (before != null && before.address.equals(node)) {
      Heard now =
          failure == null
              ? new Heard(node, report, System.nanoTime(), null, dueIndex)
              : new Heard(node, before.last, before.heardAtNs, explain(failure), before.dueIndex);
      heard.replace(node.name(), before, now);
      if (now.fault != null
          && now.silentMs() > ClusterView.STARTING_MS
          && missed.add(node.name())) {
        LOG.warn("Node {} is out of reach. {}", node.name(), now.fault);
      } else if (now.fault == null && missed.remove(node.name())) {
        LOG.info("Node {} answers.", node.name());
      }
      if (before.fault != null && now.fault == null) {
        onReturn.accept(node.name());
      }
    }
    asking.remove(node);
  }

  private static String explain(Throwable failure) {
    String cause = String.valueOf(Futures.rootOf(failure).getMessage());
    if (cause.startsWith("DEADLINE_EXCEEDED")) {
      return "It does not answer.";
    }
    if (cause.startsWith("not an SSL/TLS record")) {
      return "It speaks no TLS. Set cluster_trusted on every node.";
    }
    if (cause.contains("GOAWAY") || cause.contains("RST_STREAM")) {
      return "It is starting or stopping.";
    }
    if (cause.contains("Network closed")) {
      return "It closed the socket. If that goes on, check cluster_trusted on both nodes.";
    }
    return cause.contains("Connection refused")
        ? "Nothing listens at its address."
        : "It cannot be asked: " + cause.lines().findFirst().orElse("") + ".";
  }

  /** Has the silence of a node count from now. */
  void forgetIfSilent(String name) {
    heard.computeIfPresent(name, (key, known) -> known.fault == null ? known : null);
  }

  Optional<Heard> of(String name) {
    return Optional.ofNullable(heard.get(name));
  }

  Stream<Report> current() {
    return heard.values().stream().flatMap(each -> each.current().stream());
  }

  /** Also the last word of a node that has only just gone, as each does while Ratis starts. */
  Stream<Report> recent() {
    return heard.values().stream()
        .filter(each -> each.silentMs() < RECENT_MS)
        .flatMap(each -> Stream.ofNullable(each.last));
  }

  /** Another node that says that it leads. */
  Optional<Report> leader() {
    return current().filter(Report::leads).max(Comparator.comparingLong(Report::term));
  }
}
