package io.freshet.core;

import static io.freshet.core.Declarations.queue;
import static io.freshet.core.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.backlog.Return;
import io.freshet.core.port.Count;
import io.freshet.core.rules.Policy;
import io.freshet.core.rules.Property;
import io.freshet.wire.Address;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.Outcome;
import io.freshet.wire.Stamp;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What protocols that settle one message at a time, and never resume, ask of the core. */
class SettlementTest {
  private final World world = new World();

  private static long takeFirst(TestConsumer consumer) {
    return consumer.deliveries.remove(0).id();
  }

  @Test
  void aMessageThatIsGivenBackComesAgainAndTheOthersStayOut() throws Exception {
    TestSession session = world.session();
    session.sendMany(3, label -> Draft.toQueue("q", label));
    TestConsumer consumer = session.consume("q");
    world.settle();
    consumer.core.giveBack(new long[] {takeFirst(consumer)}, Return.UNSEEN);
    consumer.core.giveBack(new long[] {takeFirst(consumer)}, Return.FAILED);
    world.settle();
    assertThat(consumer.labelsAndCounts()).containsExactly("2#1", "0#1", "1#2");
  }

  @Test
  void aDeclinedMessageWaitsForAnotherConsumerAndHoldsNothingUp() throws Exception {
    TestSession session = world.session();
    session.send(Draft.toQueue("q", "declined").inGroup("g"));
    session.send(Draft.toQueue("q", "waiting"));
    TestConsumer choosy = session.consume("q");
    choosy.core.setCredit(1, Long.MAX_VALUE);
    world.settle();
    choosy.core.decline(takeFirst(choosy), Return.UNSEEN);
    choosy.unlimited();
    world.settle();
    session.send(Draft.toQueue("q", "later"));
    world.settle();
    assertThat(choosy.labels()).containsExactly("waiting", "later");
    choosy.report(Outcome.DONE);

    assertThat(world.drain("q")).containsExactly("declined");
    world.assertHoldsNoMessage();
  }

  @Test
  void aConsumerThatDeclinesThousandsIsNeverOfferedOneAgain() throws Exception {
    TestSession session = world.session();
    TestConsumer choosy = session.consume("q");
    List<String> labels = session.sendMany(3000, label -> Draft.toQueue("q", label));
    world.settle();
    while (!choosy.deliveries.isEmpty()) {
      choosy.core.decline(takeFirst(choosy), Return.UNSEEN);
    }
    world.settle();
    assertThat(choosy.labels()).isEmpty();
    assertThat(world.drain("q")).isEqualTo(labels);
  }

  @Test
  void aDeclinedMessageWhoseTimeHasRunOutExpires() throws Exception {
    TestSession session = world.session();
    TestConsumer consumer = session.consume("q");
    session.send(Draft.toQueue("q", "m").livingMs(100));
    world.settle();
    world.advance(100);
    consumer.core.decline(takeFirst(consumer), Return.FAILED);
    assertThat(world.count(Count.EXPIRED)).isEqualTo(1);
    world.settle();
    world.assertHoldsNoMessage();
  }

  @Test
  void aRejectedMessageIsADeadLetterAtOnceAndAfterACrash() throws Exception {
    world.declare(queue("q", Property.MAX_REDELIVERY, 5));
    TestSession session = world.session();
    session.send(Draft.toQueue("q", "m"));
    TestConsumer consumer = session.consume("q");
    world.settle();
    long id = takeFirst(consumer);
    consumer.core.reject(id);
    consumer.core.reject(id);
    world.settle();
    world.crashAndRestart();

    assertThat(world.drain("q")).isEmpty();
    TestConsumer letters = world.session().consume(Policy.UNDELIVERED.name());
    world.settle();
    assertThat(letters.labels()).containsExactly("m");
    assertThat(Stamp.REASON.read(letters.lastHead)).isEqualTo("rejected");
  }

  @Test
  void aClientIdIsSharedOnlyByThoseThatDoNotAskToBeAlone() throws Exception {
    TestConnection first = world.connect();
    TestConnection second = world.connect();
    TestConnection loner = world.connect();
    first.core.setClientId("c", false);
    second.core.setClientId("c", false);
    first.close();
    assertRefused(ErrorCode.INVALID_CLIENT_ID, () -> loner.core.setClientId("c"));
    second.close();
    loner.core.setClientId("c");
    assertRefused(ErrorCode.INVALID_CLIENT_ID, () -> world.connect().core.setClientId("c", false));
  }

  @Test
  void aLostLinkThatCannotResumeLeavesNothingBehind() throws Exception {
    long idleBytes = world.broker.heldBytes();
    TestConnection connection = world.connect();
    connection.core.forgoResuming();
    String temporary = Address.TEMPORARY_PREFIX + "t";
    connection.core.createTemporary(Address.queue(temporary));
    connection.session().send(Draft.toQueue(temporary, "m"));
    world.settle();
    connection.loseLink();
    world.settle();
    assertThat(world.broker.heldBytes()).isEqualTo(idleBytes);
    world.assertHoldsNoMessage();
  }
}
