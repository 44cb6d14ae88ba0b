package io.freshet.jms.internal.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.jms.internal.destination.FreshetQueue;
import io.freshet.jms.internal.destination.FreshetTemporaryTopic;
import io.freshet.jms.internal.destination.FreshetTopic;
import io.freshet.wire.Address;
import io.freshet.wire.MessageFormat;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.TemporaryTopic;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class HeadersTest {
  private final FreshetMessage message = new FreshetMessage();

  @Test
  void aNewMessageHasTheDefaults() {
    List<Object> defaults = Arrays.asList(null, 0L, null, 2, 4, 0L, 0L, null, null, null);
    assertThat(headersOf(message)).isEqualTo(defaults);
    message.setJMSType(null);
    assertThat(headersOf(message)).isEqualTo(defaults);
    assertThat(message.getJMSRedelivered()).isFalse();
  }

  @Test
  void senderAndReceiverSeeTheSameHeaders() throws JMSException {
    var replyTo = new FreshetTemporaryTopic(Address.TEMPORARY_PREFIX + "é".repeat(99), null);
    message.setJMSType("tÿpe");
    message.setJMSCorrelationID("c-1");
    message.setJMSReplyTo(replyTo);
    message.setJMSMessageID("ID:ignored");
    message.prepareSend(Trips.QUEUE, 1, 9, 500, 30, 1_000, 3, 4, false, false);
    List<Object> expected =
        List.of(
            MessageFormat.messageId(3, 4),
            1_000L,
            Trips.QUEUE,
            1,
            9,
            1_500L,
            1_030L,
            "tÿpe",
            "c-1",
            replyTo);
    FreshetMessage received = Trips.receive(Trips.encode(message));
    assertThat(headersOf(message)).isEqualTo(expected);
    assertThat(headersOf(received)).isEqualTo(expected);
    received.setJMSPriority(9);
    assertThat(headersOf(received)).isEqualTo(expected);
    assertThat(received.getJMSReplyTo()).isInstanceOf(TemporaryTopic.class);
  }

  @Test
  void aDisabledTimestampStillCountsForExpiry() throws JMSException {
    message.prepareSend(Trips.QUEUE, 2, 4, 500, 0, 1_000, 3, 4, true, true);
    List<Object> expected =
        Arrays.asList(null, 0L, Trips.QUEUE, 2, 4, 1_500L, 1_000L, null, null, null);
    assertThat(headersOf(message)).isEqualTo(expected);
    assertThat(headersOf(Trips.receive(Trips.encode(message)))).isEqualTo(expected);
  }

  @Test
  void timesSaturate() throws JMSException {
    message.prepareSend(
        Trips.QUEUE, 2, 4, Long.MAX_VALUE, Long.MAX_VALUE, 1_000, 3, 4, false, false);
    for (FreshetMessage seen : List.of(message, Trips.receive(Trips.encode(message)))) {
      assertThat(seen.getJMSExpiration()).isEqualTo(Long.MAX_VALUE);
      assertThat(seen.getJMSDeliveryTime()).isEqualTo(Long.MAX_VALUE);
    }
  }

  @Test
  void eachSendReplacesTheLastOnesHeaders() throws JMSException {
    message.setJMSCorrelationID("kept");
    message.setJMSReplyTo((Queue) () -> "replies");
    message.prepareSend(new FreshetTopic("t"), 1, 0, 500, 30, 9, 3, 4, false, true);
    FreshetMessage received = Trips.receive(Trips.encode(message));
    assertThat(message.getJMSMessageID()).isEqualTo(MessageFormat.messageId(3, 4));
    List<Object> expected =
        Arrays.asList(
            MessageFormat.messageId(1, 2),
            1_000L,
            Trips.QUEUE,
            2,
            4,
            0L,
            1_000L,
            null,
            "kept",
            new FreshetQueue("replies"));
    for (FreshetMessage again : List.of(message, received)) {
      assertThat(headersOf(Trips.trip(again))).isEqualTo(expected);
      assertThat(headersOf(again)).isEqualTo(expected);
    }
  }

  @Test
  void aCorrelationIdOfBytesIsCopiedBothWays() throws JMSException {
    byte[] id = {0, -1, 2};
    message.setJMSCorrelationIDAsBytes(id);
    id[0] = 9;
    message.getJMSCorrelationIDAsBytes()[1] = 9;
    assertThat(Trips.trip(Trips.trip(message)).getJMSCorrelationIDAsBytes())
        .containsExactly(0, -1, 2);
    message.setJMSCorrelationID("ab");
    assertThat(message.getJMSCorrelationIDAsBytes()).containsExactly('a', 'b');
  }

  @Test
  void onlyAReceivedMessageIsAcknowledged() throws JMSException {
    var context = Trips.context();
    var sent = new FreshetObjectMessage(context);
    sent.acknowledge();
    FreshetMessage received = FreshetMessage.received(Trips.send(sent), 1, context);
    received.acknowledge();
    assertThat(context.acknowledged()).containsExactly(received);
  }

  @Property(tries = 200, seed = "1")
  void sizesAreExactForAnyText(@ForAll long seed) throws JMSException {
    var random = new Random(seed);
    String[] pieces = {"a", "é", "€", "\ud83d\ude00", "\ud800", "\udc00", "\0"};
    var builder = new StringBuilder();
    random.ints(random.nextInt(200), 0, pieces.length).forEach(i -> builder.append(pieces[i]));
    String text = builder.toString();
    var sent = new FreshetTextMessage();
    sent.setJMSType(text);
    sent.setJMSCorrelationID(text);
    sent.setStringProperty("p", text);
    sent.setText(text);
    FreshetTextMessage received = Trips.trip(sent);
    assertThat(
            List.of(
                received.getJMSType(),
                received.getJMSCorrelationID(),
                received.getStringProperty("p"),
                received.getText()))
        .containsOnly(new String(text.getBytes(UTF_8), UTF_8));
  }

  private static List<Object> headersOf(FreshetMessage m) {
    return Arrays.asList(
        m.getJMSMessageID(),
        m.getJMSTimestamp(),
        m.getJMSDestination(),
        m.getJMSDeliveryMode(),
        m.getJMSPriority(),
        m.getJMSExpiration(),
        m.getJMSDeliveryTime(),
        m.getJMSType(),
        m.getJMSCorrelationID(),
        m.getJMSReplyTo());
  }
}
