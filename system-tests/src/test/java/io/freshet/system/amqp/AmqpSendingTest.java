package io.freshet.system.amqp;

import static io.freshet.system.amqp.Amqp.condition;
import static io.freshet.system.amqp.Amqp.encode;
import static io.freshet.system.amqp.Amqp.hex;
import static io.freshet.system.amqp.Amqp.text;
import static io.freshet.system.fixture.Messages.take;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.system.fixture.Messages;
import jakarta.jms.MessageConsumer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.ApplicationProperties;
import org.apache.qpid.protonj2.types.messaging.Properties;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.End;
import org.apache.qpid.protonj2.types.transport.Transfer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Credit, outcomes and pipelining on a producer's link. */
class AmqpSendingTest extends WithAmqp {
  @Override
  void configure(Path folder) {
    broker.set("max_message_size", "1MB");
    broker.file(
        "queues.conf", ">", "full maxmsgs=1,overflowPolicy=rejectIncoming", "slow flowControl=8KB");
  }

  @Test
  void aRefusalIsRejectedWithItsCauseAndTheLinkGoesOn() throws Exception {
    RawLink link = raw().sender("queue:full");
    link.sendAccepted(text("a"));
    assertThat(condition(link.send(text("b")))).isEqualTo("amqp:resource-limit-exceeded");
    assertThat(condition(link.send(hex("005377 a1 05 61")))).isEqualTo("amqp:decode-error");
    assertThat(own.drain("queue:full")).containsExactly("a");
    link.sendAccepted(text("c"));
    assertThat(own.drain("queue:full")).containsExactly("c");
  }

  @Test
  void aRefusalClosesTheLinkOfASenderThatHadSettled() throws Exception {
    RawSession raw = raw();
    RawLink link = raw.sender(queue);
    link.awaitCredit();
    raw.socket.gather();
    link.write(link.begin().setSettled(true), text("a"));
    link.write(link.begin().setSettled(true), hex("ff"));
    link.write(link.begin(), text("stray"));
    raw.socket.flush();
    assertThat(condition(link.ended())).isEqualTo("amqp:decode-error");
    link.writeDetach(true);
    raw.sender(queue).sendAccepted(text("b"));
    assertThat(own.drain(queue)).containsExactly("a", "b");
  }

  @Test
  void aMessageOverTheLimitClosesItsLinkAlone() throws Exception {
    RawSession raw = raw();
    RawLink link = raw.sender(queue);
    assertThat(link.answer.getMaxMessageSize().longValue()).isEqualTo(1 << 20);
    link.write(link.begin(), text("x".repeat(2 << 20)));
    assertThat(condition(link.ended())).isEqualTo("amqp:link:message-size-exceeded");
    link.writeDetach(true);
    raw.sender(queue).sendAccepted(text("a"));
    assertThat(own.drain(queue)).containsExactly("a");
  }

  @Test
  void headersAndPropertiesCountTwice() throws Exception {
    RawLink link = raw().sender(queue);
    link.sendAccepted(encode(new ApplicationProperties(Map.of("p", "x".repeat(120_000)))));
    assertThat(
            condition(
                link.send(encode(new ApplicationProperties(Map.of("p", "x".repeat(140_000)))))))
        .isEqualTo("amqp:resource-limit-exceeded");
  }

  @Test
  void anAbortedMessageIsDroppedAndOneThatIsSettledHalfWayIsKept() throws Exception {
    RawLink link = raw().sender(queue);
    Transfer aborted = link.begin();
    link.writeFrame(aborted.setMore(true), text("no"));
    link.writeFrame(aborted.setMore(false).setAborted(true), new byte[0]);
    Transfer settled = link.begin();
    link.writeFrame(settled.setMore(true), text("a"));
    link.writeFrame(settled.setMore(false).setSettled(true), new byte[0]);
    link.sendAccepted(text("b"));
    assertThat(own.drain(queue)).containsExactly("a", "b");
  }

  @Test
  void theAnonymousRelayFollowsEachMessagesAddress() throws Exception {
    MessageConsumer subscriber = own.consumer(topic);
    RawLink link = raw().sender(null);
    link.sendAccepted(encode(new Properties().setTo(topic), new AmqpValue<>("t")));
    link.sendAccepted(encode(new Properties().setTo(name), new AmqpValue<>("q")));
    assertThat(condition(link.send(text("nowhere")))).isEqualTo("amqp:not-found");
    assertThat(condition(link.send(encode(new Properties().setTo("a.>")))))
        .isEqualTo("amqp:not-found");
    assertThat(take(subscriber, 1)).containsExactly("t");
    assertThat(own.drain(queue)).containsExactly("q");
  }

  @ParameterizedTest
  @ValueSource(strings = {"queue:a.>", "/queue/a", "/topic/a", "queue://a", "topic://a"})
  void aLinkToAnInvalidAddressIsRefusedWithNoTarget(String address) throws Exception {
    RawLink link = raw().sender(address);
    assertThat(link.answer.<Target>getTarget()).isNull();
    assertThat(condition(link.ended())).isEqualTo("amqp:not-found");
  }

  @ParameterizedTest
  @ValueSource(strings = {"link", "session", "connection", "socket"})
  void sendsThatWaitForRoomAreKeptThoughTheirEndFollowsAtOnce(String ending) throws Exception {
    RawSession raw = raw();
    RawLink link = raw.sender(queue);
    link.awaitCredit();
    List<String> texts = IntStream.range(0, 40).mapToObj(n -> Messages.padded(n, 4000)).toList();
    raw.socket.gather();
    for (String text : texts) {
      link.write(link.begin().setSettled(ending.equals("socket")), text(text));
    }
    switch (ending) {
      case "link" -> link.writeDetach(true);
      case "session" -> raw.socket.write(new End());
      case "connection" -> raw.socket.write(new Close());
      default -> {}
    }
    raw.socket.flush();
    switch (ending) {
      case "link" -> assertThat(link.ended()).isNull();
      case "session" -> assertThat(raw.socket.expect(End.class).getError()).isNull();
      case "connection" -> assertThat(raw.socket.expect(Close.class).getError()).isNull();
      default -> raw.socket.hangUp();
    }
    assertThat(take(own.consumer(queue), texts.size())).isEqualTo(texts);
  }

  @Test
  void flowControlWithholdsCreditUntilAConsumerOfTheSameSessionMakesRoom() throws Exception {
    RawSession raw = raw();
    RawLink sender = raw.sender("queue:slow");
    int sent = 0;
    do {
      sender.sendAccepted(text(Messages.padded(sent++, 1000)));
      raw.roundTrip();
      assertThat(sent).isLessThan(1000);
    } while (sender.credit() > 0);
    raw.sender(queue).sendAccepted(text("other links go on"));

    RawLink receiver = raw.receiver("queue:slow").credit(sent);
    for (int i = 0; i < sent; i++) {
      raw.settle(receiver.receive(), Accepted.getInstance());
    }
    sender.sendAccepted(text("again"));
    assertThat(receiver.drain()).containsExactly("again#0");
  }

  @Test
  void linksComeAndGoOnOneSessionAndLeaveNothing() throws Exception {
    RawSession raw = raw();
    own.send(queue, "a");
    for (int i = 0; i < 50; i++) {
      RawLink link = raw.receiver(queue).credit(1);
      assertThat(link.receive().attempt()).isEqualTo("a#0");
      link.detach(i % 2 == 0);
      RawLink refused = raw.receiver("queue:$TMP$.gone");
      assertThat(refused.ended()).isNotNull();
      refused.writeDetach(true);
    }
    assertThat(broker.admin().get("/consumers?pattern=" + name).ok().number("total")).isZero();
  }
}
