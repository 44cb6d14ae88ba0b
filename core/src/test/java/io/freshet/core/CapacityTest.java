package io.freshet.core;

import static io.freshet.core.Draft.toQueue;
import static io.freshet.core.Draft.toTopic;
import static io.freshet.core.Refusals.assertRefused;
import static io.freshet.core.World.KIB;
import static io.freshet.core.World.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.backlog.Return;
import io.freshet.core.port.Ceilings;
import io.freshet.core.port.ConnectionLink;
import io.freshet.core.port.Limit;
import io.freshet.core.port.RefusedException;
import io.freshet.core.session.ClientConnection;
import io.freshet.wire.Address;
import io.freshet.wire.BranchId;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.Outcome;
import io.freshet.wire.Source;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What clients can make the broker hold. The system tests have the plain refusals. */
class CapacityTest {
  private static final int MANY = 1_000_000;

  private World world;

  private interface Step {
    void take(int number) throws RefusedException;
  }

  private void start(int each, long memoryBytes) {
    start(each, memoryBytes, 256 * MIB);
  }

  private void start(int each, long memoryBytes, long indexBytes) {
    world =
        new World(
            MIB, indexBytes, 64 * MIB, new Ceilings(each, each, each, each, MANY, 8, memoryBytes));
  }

  /** Returns how many steps were taken before this limit refused one. */
  private int untilRefused(Limit limit, Step step) {
    long before = hits(limit);
    for (int number = 0; number < 20_000; number++) {
      try {
        step.take(number);
      } catch (RefusedException e) {
        assertThat(e.code()).as(e.text()).isEqualTo(ErrorCode.LIMIT);
      }
      if (hits(limit) > before) {
        return number;
      }
    }
    throw new AssertionError(limit + " refused nothing");
  }

  private long hits(Limit limit) {
    return world.admin().limitHits().get(limit);
  }

  private void assertAllIsGivenBack() {
    world.pass(World.RESUME_MS + 1);
    world.pass(World.RESUME_MS + 1);
    assertThat(world.broker.heldBytes()).isZero();
  }

  @Test
  void aResumingConnectionTakesThePlacesOfItsOldLink() throws Exception {
    start(1, MIB);
    TestSession session = world.session();
    session.consume("q");
    assertRefused(ErrorCode.LIMIT, world::connect);

    TestSession resumed = session.resume();
    resumed.consume("q");

    assertRefused(ErrorCode.LIMIT, world::connect);
    resumed.connection.close();
    assertAllIsGivenBack();
  }

  @Test
  void theBrokersOwnConnectionIsNotCounted() throws Exception {
    start(1, MIB);
    TestSession session = world.session();
    TestConsumer consumer = session.consume("q");
    ConnectionLink link = session.connection;
    ClientConnection own = world.broker.ownTopics().connect(link);

    var source = new Source(Address.topic("t"), Source.Mode.DURABLE, "s", null, false);
    own.openSession(1, session).subscribe(source, consumer);

    session.connection.close();
    world.session().consume("q");
  }

  @Test
  void aStartRestoresMoreDestinationsThanClientsMayMake() throws Exception {
    start(1, MIB);
    world.declare(Declarations.queue("a"), Declarations.queue("b"));
    TestSession session = world.session();
    session.send(toQueue("a", "1"));
    session.send(toQueue("b", "2"));
    world.settle();
    world.declare();

    world.crashAndRestart();

    session = world.session();
    long refused = session.send(toQueue("c", "3"));
    assertThat(session.refusals).containsOnlyKeys(refused);
    session.connection.close();
    assertThat(world.drain("a")).containsExactly("1");
    assertThat(world.drain("b")).containsExactly("2");
  }

  @Test
  void aReplacementThatIsRefusedLeavesTheSubscriptionAndItsMessages() throws Exception {
    start(1, 64 * KIB);
    TestSession session = world.session();
    session.subscribe("t", Source.Mode.SHARED_DURABLE, "s").close();
    session.send(toTopic("t", "kept"));
    world.settle();
    var costly =
        new Source(
            Address.topic("t"), Source.Mode.SHARED_DURABLE, "s", "a" + " OR a".repeat(100), false);

    assertRefused(ErrorCode.LIMIT, () -> session.open(costly));

    TestConsumer consumer = session.subscribe("t", Source.Mode.SHARED_DURABLE, "s");
    world.settle();
    assertThat(consumer.labels()).containsExactly("kept");
    consumer.close();
    session.subscribe("other", Source.Mode.SHARED_DURABLE, "s");
  }

  @Test
  void selectorsFillTheirShareAndPlainConsumersStillOpen() throws Exception {
    start(MANY, MIB);
    TestSession session = world.session();

    assertThat(untilRefused(Limit.MEMORY, n -> session.select("q", "a OR ".repeat(99) + "b")))
        .isBetween(5, 12);
    untilRefused(
        Limit.MEMORY, n -> session.connection.core.createTemporary(Address.queue("$TMP$." + n)));

    TestSession other = world.session();
    other.consume("q");
    other.connection.close();
    session.connection.close();
    assertAllIsGivenBack();
  }

  @Test
  void browsersOfADeepQueueAreBoundedOnlyWhileTheyAreOpen() throws Exception {
    start(MANY, MIB, 256 * KIB);
    TestSession session = world.session();
    session.sendMany(4000, label -> toQueue("q", label).persistent(false));
    world.settle();
    var browse = new Source(Address.queue("q"), Source.Mode.BROWSE, "", null, false);
    for (int i = 0; i < 1000; i++) {
      session.open(browse).close();
    }

    assertThat(untilRefused(Limit.MEMORY, n -> session.open(browse))).isBetween(10, 999);
  }

  @Test
  void consumersThatDeclineOnADeepQueueAreBoundedAndLoseNothing() throws Exception {
    start(MANY, MIB, 256 * KIB);
    TestSession session = world.session();
    List<String> labels = session.sendMany(4000, label -> toQueue("q", label).persistent(false));
    world.settle();
    var plain = new Source(Address.queue("q"), Source.Mode.PLAIN, "", null, false);
    List<TestConsumer> consumers = new ArrayList<>();

    Step decline =
        n -> {
          TestConsumer consumer = session.open(plain).allow(1);
          consumers.add(consumer);
          world.settle();
          consumer.core.decline(consumer.deliveries.remove(0).id(), Return.UNSEEN);
        };
    int allowed = untilRefused(Limit.MEMORY, decline);

    assertThat(allowed).isBetween(10, 999);
    assertThat(consumers.subList(0, allowed)).allMatch(each -> each.failure == null);
    assertThat(consumers.get(allowed).failure).isEqualTo(ErrorCode.LIMIT);
    assertThat(world.drain("q")).isEqualTo(labels);
  }

  @Test
  void aClosedConsumerCountsWhileATransactionHoldsItsMessage() throws Exception {
    start(3, MIB);
    TestSession session = world.session();
    session.sendMany(5, label -> toQueue("q", label));

    Step receive =
        n -> {
          TestConsumer consumer = session.consume("q");
          world.settle();
          consumer.report(Outcome.HELD, 1);
          consumer.close();
        };
    assertThat(untilRefused(Limit.CONSUMERS, receive)).isEqualTo(3);

    session.commit();
    receive.take(0);
  }

  @Test
  void lostSessionsKeepNewOnesOutAndAreNeverForgottenEarly() throws Exception {
    start(MANY, 64 * KIB);
    List<TestSession> lost = new ArrayList<>();

    untilRefused(
        Limit.LOST_SESSIONS,
        n -> {
          TestSession session = world.session();
          session.send(toTopic("t", "x"));
          session.connection.loseLink();
          lost.add(session);
        });

    TestSession resumed = lost.get(0).resume();
    resumed.sendAs(1, toQueue("q", "a repeat"), false);
    world.pass(World.RESUME_MS + 1);
    assertThat(world.drain("q")).isEmpty();
  }

  @Test
  void openTransactionsShareABoundAndSmallOnesGoOn() throws Exception {
    start(MANY, MIB);
    TestSession reader = world.session();
    for (int i = 0; i < 100; i++) {
      reader.subscribe("wide");
    }
    TestConnection writer = world.connect();

    assertThat(
            untilRefused(
                Limit.TRANSACTION, n -> writer.session().sendTransacted(toTopic("wide", "x"))))
        .isBetween(2, 10);

    TestSession small = writer.session();
    small.sendTransacted(toTopic("narrow", "x"));
    assertThat(small.refusals).isEmpty();
    writer.close();
    reader.connection.close();
    assertAllIsGivenBack();
  }

  @Test
  void branchesAreBoundedByTheHeap() throws Exception {
    start(MANY, 64 * KIB);
    TestSession session = world.session();

    int started =
        untilRefused(
            Limit.BRANCHES,
            n -> {
              var id = BranchId.of(1, new byte[] {(byte) n}, new byte[1]);
              session.connection.branches().start(session.core, id, 0);
              session.connection.branches().end(session.core, id, false);
            });

    assertThat(started).isEqualTo(16);
    session.connection.loseLink();
    assertAllIsGivenBack();
  }

  @Test
  void theCreditOfNewSessionsCannotOverfillTheIndex() throws Exception {
    start(MANY, 64 * KIB, 32 * KIB);
    TestConnection connection = world.connect();

    int sent =
        untilRefused(
            Limit.MEMORY,
            n -> {
              TestSession session = connection.session();
              session.send(toQueue("q", "x").persistent(false));
              session.core.close();
            });

    assertThat(sent).isBetween(1024, 2048);
    assertThat(world.drain("q")).hasSize(sent);
  }

  @Test
  void theCreditOfNewSessionsCannotOutrunTheDisk() throws Exception {
    start(MANY, 2 * MIB);
    TestConnection connection = world.connect();

    int sent =
        untilRefused(
            Limit.MEMORY, n -> connection.session().send(toQueue("q", "x").sized(128 * KIB)));

    assertThat(sent).isBetween(12, 20);
    world.settle();
    TestSession later = connection.session();
    later.send(toQueue("q", "x"));
    assertThat(later.refusals).isEmpty();
  }
}
