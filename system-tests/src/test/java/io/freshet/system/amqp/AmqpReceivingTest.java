package io.freshet.system.amqp;

import static io.freshet.system.amqp.Amqp.condition;
import static io.freshet.system.amqp.Amqp.source;
import static io.freshet.system.amqp.Amqp.text;
import static io.freshet.system.amqp.RawSession.receiving;
import static io.freshet.system.fixture.Messages.attempt;
import static io.freshet.system.fixture.Messages.next;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.system.amqp.RawLink.Arrival;
import io.freshet.system.fixture.Messages;
import io.freshet.system.live.Feed;
import jakarta.jms.Message;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnknownDescribedType;
import org.apache.qpid.protonj2.types.UnsignedInteger;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.ApplicationProperties;
import org.apache.qpid.protonj2.types.messaging.Modified;
import org.apache.qpid.protonj2.types.messaging.Received;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.messaging.Released;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.messaging.TerminusDurability;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.End;
import org.apache.qpid.protonj2.types.transport.Open;
import org.apache.qpid.protonj2.types.transport.Role;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.apache.qpid.protonj2.types.transport.Transfer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Credit, windows and outcomes on a consumer's link. */
class AmqpReceivingTest extends WithAmqp {
  @Test
  void creditBoundsDeliveriesAndADrainUsesUpTheRest() throws Exception {
    own.send(queue, "a", "b", "c");
    RawSession raw = raw();
    RawLink link = raw.receiver(queue).credit(1);
    assertThat(link.receive().attempt()).isEqualTo("a#0");
    assertThat(raw.receiver(queue).drain()).containsExactly("b#0", "c#0");

    assertThat(link.drain()).isEmpty();
    own.send(queue, "d");
    assertThat(own.drain(queue)).containsExactly("d");
  }

  @Test
  void theHighestCreditWorks() throws Exception {
    own.send(queue, "a");
    assertThat(raw().receiver(queue).credit(0xFFFFFFFFL).receive().attempt()).isEqualTo("a#0");
  }

  @Test
  void eachOutcomeHasItsEffect() throws Exception {
    own.send(queue, "accepted", "released", "modified", "failed", "none");
    RawSession raw = raw();
    RawLink link = raw.receiver(queue).credit(5);
    raw.settle(link.receive(), Accepted.getInstance());
    raw.settle(link.receive(), Released.getInstance());
    raw.settle(link.receive(), new Modified());
    raw.settle(link.receive(), new Modified(true, false));
    raw.settle(link.receive(), null);
    assertThat(link.drain()).containsExactly("released#0", "modified#0", "failed#1", "none#1");
  }

  @Test
  void aRejectedMessageIsADeadLetter() throws Exception {
    own.send(queue, "bad");
    RawSession raw = raw();
    raw.settle(raw.receiver(queue).credit(1).receive(), new Rejected());
    Message letter = next(own.consumer(UNDELIVERED));
    assertThat(Messages.text(letter)).isEqualTo("bad");
    assertThat(letter.getStringProperty("JMS_FRESHET_REASON")).isEqualTo("rejected");
    assertThat(own.browse(queue)).isEmpty();
  }

  @Test
  void failedDeliveriesCountTowardMaxRedeliveryAndReleasesDoNot() throws Exception {
    String entry = "{`name`: `%1$s`, `properties`: `maxRedelivery=2,deadLetter=%1$s.dead`}";
    broker.admin().post("/queues", entry.formatted(name)).ok();
    own.send(queue, "poison");
    RawSession raw = raw();
    RawLink link = raw.receiver(queue).credit(10);
    for (int i = 0; i < 3; i++) {
      raw.settle(link.receive(), Released.getInstance());
    }
    for (int failed = 0; failed < 2; failed++) {
      Arrival arrival = link.receive();
      assertThat(arrival.attempt()).isEqualTo("poison#" + failed);
      raw.settle(arrival, new Modified(true, false));
    }
    assertThat(Messages.text(next(own.consumer(queue + ".dead")))).isEqualTo("poison");
    assertThat(link.drain()).isEmpty();
  }

  @Test
  void whatIsUndeliverableHereWaitsForAnotherLink() throws Exception {
    own.send(queue, "a", "b");
    RawSession raw = raw();
    RawLink link = raw.receiver(queue).credit(1);
    raw.settle(link.receive(), new Modified(true, true));
    assertThat(link.drain()).containsExactly("b#0");
    assertThat(raw.receiver(queue).drain()).containsExactly("a#1");
  }

  @Test
  void aDrainGoesOnPastWhatIsTooLargeForTheLink() throws Exception {
    String large = "x".repeat(2000);
    own.send(queue, large, "a", large, "b");
    Attach attach = receiving(source(queue)).setMaxMessageSize(1000);
    assertThat(raw().attach(attach).opened().drain()).containsExactly("a#0", "b#0");
    assertThat(own.drain(queue)).containsExactly(large, large);
  }

  @Test
  void theBrokerSettlesAnOutcomeThatTheReceiverLeftUnsettled() throws Exception {
    own.send(queue, "a");
    RawSession raw = raw();
    Arrival arrival = raw.receiver(queue).credit(1).receive();
    raw.socket.write(RawSession.disposition(arrival, Accepted.getInstance()));
    Disposition answer = raw.socket.expect(Disposition.class);
    assertThat(answer.getSettled()).isTrue();
    assertThat(answer.getState()).isInstanceOf(Accepted.class);
    assertThat(own.browse(queue)).isEmpty();
  }

  @Test
  void oneDispositionSettlesARangeAcrossLinks() throws Exception {
    own.send(queue, "a", "b", "c");
    RawSession raw = raw();
    Arrival first = raw.receiver(queue).credit(1).receive();
    Arrival last = raw.receiver(queue).credit(1).receive();
    raw.socket.write(
        RawSession.disposition(first, Accepted.getInstance()).setLast(last.id()).setSettled(true));
    raw.close();
    assertThat(own.drain(queue)).containsExactly("c");
  }

  @ParameterizedTest
  @CsvSource({"link, 1", "session, 1", "connection, 1", "socket, 2"})
  void anUnsettledMessageComesAgain(String ending, int count) throws Exception {
    own.send(queue, "done", "a");
    RawSession raw = raw();
    RawLink link = raw.receiver(queue).credit(2);
    Arrival done = link.receive();
    link.receive();
    raw.socket.gather();
    raw.settle(done, Accepted.getInstance());
    switch (ending) {
      case "link" -> link.writeDetach(true);
      case "session" -> raw.socket.write(new End());
      case "connection" -> raw.socket.write(new Close());
      default -> {}
    }
    raw.socket.flush();
    if (ending.equals("socket")) {
      raw.socket.close();
    }
    assertThat(attempt(next(own.consumer(queue)))).isEqualTo("a#" + count);
  }

  @Test
  void aLinkWhoseSenderSettlesNeedsNoOutcome() throws Exception {
    own.send(queue, "a", "b");
    RawSession raw = raw();
    Attach attach = receiving(source(queue)).setSenderSettleMode(SenderSettleMode.SETTLED);
    assertThat(raw.attach(attach).opened().credit(1).receive().settled()).isTrue();
    raw.close();
    assertThat(own.drain(queue)).containsExactly("b");
  }

  @Test
  void aWindowThatAnotherLinksFlowWidensServesEveryLink() throws Exception {
    RawSession raw = new RawSession(socket());
    raw.window = 1;
    raw.open(new Open().setContainerId(name));
    RawLink link = raw.receiver(queue).credit(10);
    RawLink other = raw.sender(topic);
    own.send(queue, "a");
    assertThat(link.receive().attempt()).isEqualTo("a#0");

    raw.socket.write(other.flow(0));
    other.sendAccepted(text("so the flow has been read"));
    own.send(queue, "b", "c");
    assertThat(link.receive().attempt()).isEqualTo("b#0");
    raw.socket.write(other.flow(0));
    assertThat(link.receive().attempt()).isEqualTo("c#0");
  }

  @Test
  void aMessageCrossesANarrowWindowInSmallFrames() throws Exception {
    own.send(queue, "x".repeat(5000));
    RawSession raw = new RawSession(socket());
    raw.window = 1;
    raw.open(new Open().setContainerId(name).setMaxFrameSize(512));
    raw.receiver(queue).credit(1);
    var bytes = new ByteArrayOutputStream();
    for (boolean more = true; more; raw.socket.write(raw.flow())) {
      FrameSocket.Frame frame = raw.socket.await(Transfer.class::isInstance);
      assertThat(frame.payload().length).isLessThan(512);
      bytes.writeBytes(frame.payload());
      Transfer transfer = (Transfer) frame.said();
      more = transfer.getMore();
      if (more) {
        raw.socket.write(
            new Disposition().setRole(Role.RECEIVER).setFirst(0).setState(progress(bytes.size())));
      }
    }
    assertThat(new Arrival(0, false, bytes.toByteArray()).attempt())
        .isEqualTo("x".repeat(5000) + "#0");
  }

  private static Received progress(int bytes) {
    return new Received()
        .setSectionNumber(UnsignedInteger.ZERO)
        .setSectionOffset(UnsignedLong.valueOf(bytes));
  }

  @Test
  void aLiveCollectionComesOneCreditAtATime() throws Exception {
    Feed feed = new Feed(own).persistent();
    feed.rows("live." + name + ".a", "live." + name + ".b");
    RawLink link = raw().receiver("topic:live." + name);
    List<Object> types = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      var properties = link.credit(1).receive().section(ApplicationProperties.class);
      types.add(properties.getValue().get("JMS_METAFLUENT_MSG_TYPE"));
    }
    assertThat(types).map(Object::toString).containsExactlyInAnyOrder("4", "1", "4", "1", "3");
    assertThat(link.drainAll()).isEmpty();
    feed.update("live." + name + ".a", "V", 2);
    assertThat(link.drain()).containsExactly("{V=2}#0");
  }

  @Test
  void aBrowserLeavesTheMessagesWhateverItSays() throws Exception {
    own.send(queue, "a", "b");
    RawSession raw = raw();
    RawLink link = raw.receiver(source(queue).setDistributionMode(Symbol.valueOf("copy")));
    raw.settle(link.credit(1).receive(), Accepted.getInstance());
    assertThat(link.drain()).containsExactly("b#0");
    assertThat(own.drain(queue)).containsExactly("a", "b");
  }

  @Test
  void theAnswerHasOnlyTheFiltersThatApply() throws Exception {
    own.send(queue, own.message("a", "n", 1));
    own.send(queue, own.message("b", "n", 2));
    Symbol selector = Symbol.valueOf("apache.org:selector-filter:string");
    Map<Symbol, Object> filters =
        Map.of(
            Symbol.valueOf("mine"), new UnknownDescribedType(selector, "n = 2"),
            Symbol.valueOf("other"), new UnknownDescribedType(Symbol.valueOf("x:y"), "z"));
    RawLink link = raw().receiver(source(queue).setFilter(filters));
    assertThat(link.answer.getSource().getFilter()).containsOnlyKeys(Symbol.valueOf("mine"));
    assertThat(link.drain()).containsExactly("b#0");
  }

  @Test
  void detachingKeepsADurableSubscriptionAndClosingDeletesIt() throws Exception {
    RawSession raw = raw();
    Source durable = source(topic).setDurable(TerminusDurability.CONFIGURATION);
    raw.socket.gather();
    RawLink first = raw.attach(receiving(durable).setName("sub"));
    first.writeDetach(false);
    raw.socket.flush();
    assertThat(first.opened().ended()).isNull();
    own.send(topic, "a");

    RawLink again = raw.attach(receiving(null).setName("sub")).opened();
    assertThat(again.answer.getSource().getAddress()).isEqualTo(topic);
    assertThat(again.drain()).containsExactly("a#0");
    again.detach(true);

    RawLink gone = raw.attach(receiving(null).setName("sub")).opened();
    assertThat(gone.answer.getSource()).isNull();
    assertThat(condition(gone.ended())).isEqualTo("amqp:not-found");
  }

  @Test
  void aSubscriptionThatIsInUseIsLockedAndOutlivesTheRefusedLink() throws Exception {
    Source durable = source(topic).setDurable(TerminusDurability.CONFIGURATION);
    RawLink holder = raw().attach(receiving(durable).setName("sub")).opened();
    RawLink second = raw().attach(receiving(durable).setName("sub")).opened();
    assertThat(condition(second.ended())).isEqualTo("amqp:resource-locked");
    second.writeDetach(true);
    own.send(topic, "a");
    assertThat(holder.drain()).containsExactly("a#0");
  }

  @Test
  void aDynamicSourceEndsWithItsLink() throws Exception {
    RawSession raw = raw();
    RawLink link = raw.receiver(new Source().setDynamic(true));
    RawLink sender = raw().sender(link.answer.getSource().getAddress());
    sender.sendAccepted(text("a"));
    assertThat(link.drain()).containsExactly("a#0");
    link.detach(true);
    assertThat(condition(sender.send(text("b")))).isEqualTo("amqp:not-found");
  }

  @Test
  void aBareNameIsAQueueUnlessTheTerminusSaysTopic() throws Exception {
    RawSession raw = raw();
    RawLink ofQueue = raw.receiver(name);
    RawLink ofTopic = raw.receiver(source(name).setCapabilities(Symbol.valueOf("topic")));
    own.send(queue, "q");
    own.send(topic, "t");
    assertThat(ofQueue.drain()).containsExactly("q#0");
    assertThat(ofTopic.drain()).containsExactly("t#0");
  }

  @Test
  void aConsumerThatAnAdministratorClosesLosesItsLinkAlone() throws Exception {
    own.send(queue, "a");
    RawSession raw = raw();
    RawLink link = raw.receiver(queue).credit(1);
    Arrival late = link.receive();
    String id = broker.admin().get("/consumers?pattern=" + name).ok().rows("id").get(0);
    broker.admin().delete("/consumers/" + id).ok();
    assertThat(link.ended()).isNotNull();
    raw.settle(late, Accepted.getInstance());
    link.writeDetach(true);
    assertThat(raw.receiver(queue).drain()).containsExactly("a#1");
  }
}
