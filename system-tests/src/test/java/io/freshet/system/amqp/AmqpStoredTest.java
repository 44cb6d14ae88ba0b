package io.freshet.system.amqp;

import static io.freshet.system.amqp.Amqp.encode;
import static io.freshet.system.amqp.Amqp.hex;
import static io.freshet.system.amqp.Amqp.source;
import static io.freshet.system.amqp.Amqp.text;
import static io.freshet.system.fixture.Messages.next;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.system.amqp.RawLink.Arrival;
import io.freshet.system.fixture.Client;
import io.freshet.system.fixture.Messages;
import io.freshet.system.fixture.Patience;
import jakarta.jms.Message;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.Data;
import org.apache.qpid.protonj2.types.messaging.Header;
import org.apache.qpid.protonj2.types.messaging.MessageAnnotations;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.junit.jupiter.api.Test;

/** What the broker keeps of an AMQP message, through bridges, dead letters and restarts. */
class AmqpStoredTest extends WithAmqp {
  private static final byte[] DURABLE = encode(new Header().setDurable(true));

  /** Wide forms of small values, a descriptor by name, two data sections and a footer. */
  private static final byte[] BARE =
      encode(
          hex("00 80 0000000000000073 d0 0000000d 00000001 80 0000000000000007"),
          hex("005374 d1 00000011 00000002 b1 00000001 6e 00 a3 01 78 a1 01 79"),
          hex("00 a3 10"),
          "amqp:data:binary".getBytes(UTF_8),
          hex("b0 00000002 0102"),
          new Data("a run that is long enough to be shared".getBytes(UTF_8)),
          hex("005378 c1 06 02 a3 01 66 56 01"));

  @Override
  void configure(Path folder) {
    broker.file("bridges.conf", "[topic:bridged]", "queue=bridged");
  }

  private static Object annotation(Arrival arrival, String key) {
    return arrival.section(MessageAnnotations.class).getValue().get(Symbol.valueOf(key));
  }

  @Test
  void theBareMessageIsTheSameAfterABridgeADeadLetterAndARestart() throws Exception {
    var annotations =
        new MessageAnnotations(
            Map.of(
                Symbol.valueOf("x-opt-mine"), 1, Symbol.valueOf("x-opt-freshet-sender"), "root"));
    RawSession raw = raw();
    raw.sender("topic:bridged").sendAccepted(encode(DURABLE, annotations, BARE));
    Arrival bridged = raw.receiver("queue:bridged").credit(1).receive();
    assertThat(bridged.bytes()).endsWith(BARE);
    raw.settle(bridged, new Rejected());
    Patience.await().until(() -> raw.receiver(browsing(UNDELIVERED)).drainAll().size() == 1);
    raw.close();

    restart();
    RawSession later = raw();
    Arrival letter = later.receiver(UNDELIVERED).credit(1).receive();
    assertThat(letter.bytes()).endsWith(BARE);
    Arrival head =
        new Arrival(0, false, Arrays.copyOf(letter.bytes(), letter.bytes().length - BARE.length));
    assertThat(Amqp.decode(head.bytes())).hasSize(2);
    assertThat(annotation(head, "x-opt-mine")).isEqualTo(1);
    assertThat(annotation(head, "x-opt-freshet-reason")).isEqualTo("rejected");
    assertThat(annotation(head, "x-opt-freshet-origin")).isEqualTo("queue:bridged");
    assertThat(annotation(head, "x-opt-freshet-sender")).isNull();
    later.settle(letter, Accepted.getInstance());
    later.close();
  }

  private static Source browsing(String address) {
    return source(address).setDistributionMode(Symbol.valueOf("copy"));
  }

  @Test
  void aDeadLetterNoLongerExpires() throws Exception {
    Client qpid = qpid();
    qpid.producer().setTimeToLive(1);
    qpid.send(queue, qpid.message("late", "JMS_TIBCO_PRESERVE_UNDELIVERED", true));
    Message letter = next(qpid.consumer(UNDELIVERED));
    assertThat(Messages.text(letter)).isEqualTo("late");
    assertThat(letter.getJMSExpiration()).isZero();
  }

  @Test
  void whatWasAcceptedEitherWayOutlastsARestartAndAStopIsAnnounced() throws Exception {
    RawSession raw = raw();
    RawLink sender = raw.sender(queue);
    String large = "x".repeat(600_000);
    sender.sendAccepted(text("taken"));
    sender.sendAccepted(text("kept"));
    sender.sendAccepted(encode(new AmqpValue<>("not durable")));
    sender.sendAccepted(text(large));
    raw.socket.write(
        RawSession.disposition(raw.receiver(queue).credit(1).receive(), Accepted.getInstance()));
    raw.socket.expect(Disposition.class);

    own.close();
    broker.stop();
    assertThat(raw.socket.expectFailure()).isEqualTo("amqp:connection:forced");
    broker.start();
    assertThat(broker.connect().drain(queue)).containsExactly("kept", large);
  }
}
