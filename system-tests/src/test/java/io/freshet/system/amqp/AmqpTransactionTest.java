package io.freshet.system.amqp;

import static io.freshet.system.amqp.Amqp.condition;
import static io.freshet.system.amqp.Amqp.encode;
import static io.freshet.system.amqp.Amqp.hex;
import static io.freshet.system.amqp.Amqp.text;
import static io.freshet.system.fixture.Messages.attempt;
import static io.freshet.system.fixture.Messages.next;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.system.fixture.Client;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.nio.file.Path;
import java.util.List;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.Outcome;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.messaging.Released;
import org.apache.qpid.protonj2.types.transactions.Discharge;
import org.apache.qpid.protonj2.types.transactions.TransactionalState;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Local transactions, by frames and by Qpid JMS. */
class AmqpTransactionTest extends WithAmqp {
  private static final String ROLLBACK = "amqp:transaction:rollback";

  @Override
  void configure(Path folder) {
    broker.set("max_message_size", "1MB");
    broker.file("queues.conf", ">", "full.* maxmsgs=1,overflowPolicy=rejectIncoming");
  }

  private static TransactionalState in(Binary transaction, Outcome outcome) {
    return new TransactionalState().setTxnId(transaction).setOutcome(outcome);
  }

  @Test
  void qpidMovesAMessageOrDoesNot() throws Exception {
    own.send(queue, "in");
    Client qpid = qpid("", Session.SESSION_TRANSACTED);
    MessageConsumer consumer = qpid.consumer(queue);
    assertThat(attempt(next(consumer))).isEqualTo("in#1");
    qpid.send(queue + ".out", "dropped");
    qpid.session().rollback();

    assertThat(attempt(next(consumer))).isEqualTo("in#2");
    qpid.send(queue + ".out", "out");
    assertThat(own.browse(queue + ".out")).isEmpty();
    qpid.session().commit();
    qpid.close();
    assertThat(own.drain(queue)).isEmpty();
    assertThat(own.drain(queue + ".out")).containsExactly("out");
  }

  @Test
  void severalAreOpenAtOnceOnTheSameLinks() throws Exception {
    own.send(queue, "x", "y");
    RawSession raw = raw();
    RawLink control = raw.coordinator();
    RawLink sender = raw.sender(queue + ".out");
    RawLink receiver = raw.receiver(queue).credit(2);
    Binary first = control.declare();
    Binary second = control.declare();
    raw.settle(receiver.receive(), in(first, Accepted.getInstance()));
    raw.settle(receiver.receive(), in(second, Accepted.getInstance()));
    assertThat(sender.sendIn(first, text("1"))).isInstanceOf(Accepted.class);
    assertThat(sender.sendIn(second, text("2"))).isInstanceOf(Accepted.class);
    sender.sendAccepted(text("plain"));

    assertThat(control.discharge(second, false)).isInstanceOf(Accepted.class);
    assertThat(control.discharge(first, true)).isInstanceOf(Accepted.class);
    assertThat(own.drain(queue + ".out")).containsExactlyInAnyOrder("plain", "2");
    assertThat(receiver.drain()).containsExactly("x#1");
    assertThat(condition(control.discharge(first, false))).isEqualTo("amqp:transaction:unknown-id");
  }

  @Test
  void anOutcomeThatIsNotAcceptedWaitsForTheCommit() throws Exception {
    own.send(queue, "a");
    RawSession raw = raw();
    RawLink control = raw.coordinator();
    RawLink receiver = raw.receiver(queue).credit(1);
    Binary transaction = control.declare();
    raw.socket.write(
        RawSession.disposition(receiver.receive(), in(transaction, Released.getInstance())));
    assertThat(receiver.drain()).isEmpty();
    control.discharge(transaction, false);
    assertThat(raw.socket.expect(Disposition.class).getState()).isInstanceOf(Released.class);
    assertThat(receiver.drain()).containsExactly("a#0");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRefusedSendFailsTheCommit(boolean malformed) throws Exception {
    RawSession raw = raw();
    RawLink control = raw.coordinator();
    RawLink sender = raw.sender("queue:full." + name);
    Binary transaction = control.declare();
    sender.sendIn(transaction, text("a"));
    assertThat(sender.sendIn(transaction, malformed ? hex("ff") : text("b")))
        .isInstanceOf(Rejected.class);
    assertThat(condition(control.discharge(transaction, false))).isEqualTo(ROLLBACK);

    Binary next = control.declare();
    sender.sendIn(next, text("c"));
    assertThat(control.discharge(next, false)).isInstanceOf(Accepted.class);
    assertThat(own.drain("queue:full." + name)).containsExactly("c");
  }

  @Test
  void aSendThatIsDroppedWithItsLinkFailsTheCommit() throws Exception {
    RawSession raw = raw();
    RawLink control = raw.coordinator();
    RawLink sender = raw.sender(queue);
    Binary first = control.declare();
    Binary second = control.declare();
    sender.sendIn(first, text("a"));
    sender.write(sender.begin().setState(in(first, null)), text("x".repeat(2 << 20)));
    sender.write(sender.begin().setState(in(second, null)).setSettled(true), text("stray"));
    assertThat(condition(control.discharge(first, false))).isEqualTo(ROLLBACK);
    assertThat(condition(control.discharge(second, false))).isEqualTo(ROLLBACK);
    assertThat(own.drain(queue)).isEmpty();
  }

  @Test
  void aMessageThatIsHalfSentFailsTheCommit() throws Exception {
    RawSession raw = raw();
    RawLink control = raw.coordinator();
    RawLink sender = raw.sender(queue);
    Binary transaction = control.declare();
    sender.sendIn(transaction, text("a"));
    sender.writeFrame(sender.begin().setState(in(transaction, null)).setMore(true), text("b"));
    assertThat(condition(control.discharge(transaction, false))).isEqualTo(ROLLBACK);
    assertThat(own.drain(queue)).isEmpty();
  }

  @Test
  void acceptingWhatHasGoneBackToItsQueueFailsTheCommit() throws Exception {
    own.send(queue, "a");
    RawSession raw = raw();
    RawLink control = raw.coordinator();
    RawLink receiver = raw.receiver(queue).credit(1);
    RawLink.Arrival arrival = receiver.receive();
    String id = broker.admin().get("/consumers?pattern=" + name).ok().rows("id").get(0);
    broker.admin().delete("/consumers/" + id).ok();
    assertThat(receiver.ended()).isNotNull();

    Binary transaction = control.declare();
    raw.settle(arrival, in(transaction, Accepted.getInstance()));
    assertThat(condition(control.discharge(transaction, false))).isEqualTo(ROLLBACK);
    assertThat(own.drain(queue)).containsExactly("a");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anOpenOneRollsBackWithItsCoordinatorOrItsSocket(boolean socket) throws Exception {
    own.send(queue, "a");
    RawSession raw = raw();
    RawLink control = raw.coordinator();
    Binary transaction = control.declare();
    raw.settle(raw.receiver(queue).credit(1).receive(), in(transaction, Accepted.getInstance()));
    raw.sender(queue + ".out").sendIn(transaction, text("b"));
    if (socket) {
      raw.socket.close();
    } else {
      control.detach(true);
    }
    assertThat(attempt(next(own.consumer(queue)))).isEqualTo("a#2");
    assertThat(own.drain(queue + ".out")).isEmpty();
  }

  @Test
  void aCommitWaitsForTheSendsBeforeIt() throws Exception {
    RawSession raw = raw();
    RawLink control = raw.coordinator();
    RawLink sender = raw.sender(queue);
    Binary transaction = control.declare();
    List<String> texts = List.of("a".repeat(700_000), "b");
    for (String text : texts) {
      sender.write(sender.begin().setState(in(transaction, null)), text(text));
    }
    assertThat(control.discharge(transaction, false)).isInstanceOf(Accepted.class);
    assertThat(own.drain(queue)).isEqualTo(texts);
  }

  @Test
  void aFailureClosesTheLinkOfAControllerThatHadSettled() throws Exception {
    RawLink control = raw().coordinator();
    var discharge = new Discharge().setTxnId(new Binary(hex("00")));
    control.write(control.begin().setSettled(true), encode(new AmqpValue<>(discharge)));
    assertThat(condition(control.ended())).isEqualTo("amqp:transaction:unknown-id");
  }
}
