package io.freshet.cluster;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * Gives each test three nodes. A loaded machine may depose a leader at any time, so work is
 * retried.
 */
abstract class WithNodes {
  final List<TestNode> nodes = new ArrayList<>();
  final Set<Long> confirmed = new HashSet<>();
  List<MemberAddress> members;
  @TempDir Path scratch;

  @BeforeEach
  final void makeNodes() {
    members = Stream.of("a", "b", "c").map(name -> newNode(name).address).toList();
  }

  /**
   * The port is below those that the system hands out, so that it stays free while a node is down.
   */
  final TestNode newNode(String name) {
    while (true) {
      int port = ThreadLocalRandom.current().nextInt(10_000, 20_000);
      if (nodes.stream().noneMatch(node -> node.address.port() == port) && isFree(port)) {
        nodes.add(new TestNode(new MemberAddress(name, "127.0.0.1", port), scratch.resolve(name)));
        return nodes.get(nodes.size() - 1);
      }
    }
  }

  private static boolean isFree(int port) {
    try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return probe.isBound();
    } catch (IOException taken) {
      return false;
    }
  }

  @AfterEach
  final void stopNodes() {
    stopAll(nodes);
    assertThat(nodes).extracting(TestNode::failure).containsOnlyNulls();
  }

  /** All at once, since Ratis takes a second to close. */
  static void stopAll(List<TestNode> some) {
    some.stream()
        .map(node -> CompletableFuture.runAsync(node::stop, task -> new Thread(task).start()))
        .map(stop -> stop.orTimeout(2, TimeUnit.MINUTES)) // A join ignores the test's own timeout.
        .toList()
        .forEach(CompletableFuture::join);
  }

  static ConditionFactory await() {
    return Awaitility.await()
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .pollInterval(Duration.ofMillis(10))
        .atMost(Duration.ofSeconds(60));
  }

  final void startAll() {
    nodes.forEach(node -> node.start(members));
    leader();
  }

  final List<TestNode> running() {
    return nodes.stream().filter(TestNode::isRunning).toList();
  }

  final TestNode leader() {
    return await()
        .until(() -> running().stream().filter(TestNode::leads).findAny(), Optional::isPresent)
        .get();
  }

  final TestNode follower() {
    TestNode leader = leader();
    return running().stream().filter(node -> node != leader).findFirst().orElseThrow();
  }

  final <T> Optional<T> onLeader(Function<TestNode, CompletableFuture<T>> request) {
    return await()
        .ignoreExceptionsMatching(
            e ->
                e instanceof CancellationException
                    || e instanceof TimeoutException
                    || e.getCause() instanceof ClusterException)
        .until(() -> Optional.ofNullable(request.apply(leader()).get(10, SECONDS)), answer -> true);
  }

  final long store(int sizeBytes) {
    long number = onLeader(node -> node.add(sizeBytes)).orElseThrow();
    confirmed.add(number);
    return number;
  }

  /**
   * Waits until each running node votes, and has what the leader has, with all that was confirmed.
   */
  final void awaitAgreement() throws IOException {
    await()
        .untilAsserted(
            () -> {
              TestNode leader = leader();
              Roll roll = leader.membership().roll();
              assertThat(roll.isJoint()).isFalse();
              for (TestNode node : running()) {
                assertThat(node.self().role())
                    .isIn(ClusterView.Role.LEADER, ClusterView.Role.FOLLOWER);
                assertThat(roll.voters())
                    .contains(new Voter(node.membership().voterId(), node.address));
                assertThat(node.numbers()).isEqualTo(leader.numbers()).containsAll(confirmed);
              }
            });
  }

  final void makeLeader(TestNode node) {
    await()
        .until(
            () ->
                onLeader(now -> now.cluster().transfer(node.name())).isPresent()
                    && leader() == node);
  }

  final void assertHasBody(TestNode node, long number, int sizeBytes) {
    await()
        .untilAsserted(
            () -> {
              makeLeader(node);
              assertThat(node.read(number))
                  .succeedsWithin(Duration.ofSeconds(10))
                  .isEqualTo(TestNode.body(number, sizeBytes));
            });
  }
}
