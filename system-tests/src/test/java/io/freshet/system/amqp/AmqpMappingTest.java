package io.freshet.system.amqp;

import static io.freshet.system.amqp.Amqp.encode;
import static io.freshet.system.amqp.Amqp.hex;
import static io.freshet.system.fixture.Messages.attempt;
import static io.freshet.system.fixture.Messages.next;
import static io.freshet.system.fixture.Messages.take;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.system.fixture.Client;
import io.freshet.system.fixture.Messages;
import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageEOFException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Session;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import java.io.Serializable;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.Decimal32;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnsignedByte;
import org.apache.qpid.protonj2.types.UnsignedInteger;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.UnsignedShort;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.ApplicationProperties;
import org.apache.qpid.protonj2.types.messaging.Data;
import org.apache.qpid.protonj2.types.messaging.Header;
import org.apache.qpid.protonj2.types.messaging.MessageAnnotations;
import org.apache.qpid.protonj2.types.messaging.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bodies, headers and properties between Qpid JMS and Freshet's own client, and from raw AMQP. */
class AmqpMappingTest extends WithAmqp {
  private static final Map<String, Object> PROPERTIES =
      Map.of(
          "aBoolean",
          true,
          "aByte",
          (byte) -1,
          "aShort",
          (short) -2,
          "anInt",
          -3,
          "aLong",
          1L << 40,
          "aFloat",
          1.5f,
          "aDouble",
          -2.5,
          "aString",
          "Zoë 🌊",
          "JMSXGroupID",
          "g",
          "JMSXGroupSeq",
          7);

  private static final List<Object> VALUES =
      List.of(
          true,
          (byte) 1,
          (short) 2,
          'é',
          3,
          4L,
          5f,
          6d,
          "a text of more than sixteen bytes",
          hex("00ff"));

  private Client from;
  private MessageConsumer to;

  private void between(String route) throws JMSException {
    Client qpid = qpid();
    from = route.startsWith("qpid") ? qpid : own;
    to = (route.endsWith("qpid") ? qpid : own).consumer(queue);
  }

  private <T extends Message> T carry(T message, Class<T> type) throws JMSException {
    from.send(queue, message);
    return type.cast(next(to));
  }

  @ParameterizedTest
  @ValueSource(strings = {"qpid to own", "own to qpid", "qpid to qpid"})
  void everyBodyArrives(String route) throws Exception {
    between(route);
    Session session = from.session();
    for (String text : Arrays.asList("Zoë 🌊".repeat(100), "", null)) {
      assertThat(carry(session.createTextMessage(text), TextMessage.class).getText())
          .isEqualTo(text);
    }
    for (Serializable object : Arrays.<Serializable>asList(new UUID(1, 2), null)) {
      assertThat(carry(session.createObjectMessage(object), ObjectMessage.class).getObject())
          .isEqualTo(object);
    }
    assertThat(carry(session.createMessage(), Message.class))
        .isNotInstanceOfAny(TextMessage.class, BytesMessage.class, ObjectMessage.class);

    BytesMessage bytes = session.createBytesMessage();
    bytes.writeBytes(hex("00ff80"));
    assertThat(carry(bytes, BytesMessage.class).getBody(byte[].class)).isEqualTo(hex("00ff80"));
    assertThat(carry(session.createBytesMessage(), BytesMessage.class).getBodyLength()).isZero();
    assertThat(carry(session.createMapMessage(), MapMessage.class).getMapNames().hasMoreElements())
        .isFalse();

    MapMessage map = session.createMapMessage();
    StreamMessage stream = session.createStreamMessage();
    for (int i = 0; i < VALUES.size(); i++) {
      map.setObject("k" + i, VALUES.get(i));
      stream.writeObject(VALUES.get(i));
    }
    map.setString("nothing", null);
    stream.writeObject(null);
    map = carry(map, MapMessage.class);
    stream = carry(stream, StreamMessage.class);
    for (int i = 0; i < VALUES.size(); i++) {
      assertThat(map.getObject("k" + i)).isEqualTo(VALUES.get(i));
      assertThat(stream.readObject()).isEqualTo(VALUES.get(i));
    }
    assertThat(map.itemExists("nothing")).isTrue();
    assertThat(stream.readObject()).isNull();
    assertThatThrownBy(stream::readObject).isInstanceOf(MessageEOFException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"qpid to own", "own to qpid", "qpid to qpid"})
  void everyHeaderAndPropertyArrives(String route) throws Exception {
    between(route);
    Message sent = from.message("a");
    for (var property : PROPERTIES.entrySet()) {
      sent.setObjectProperty(property.getKey(), property.getValue());
    }
    sent.setJMSType("order");
    sent.setJMSCorrelationID("mine");
    sent.setJMSReplyTo(from.destination("topic:replies"));
    from.producer().setPriority(7);
    from.producer().setTimeToLive(3_600_000);
    from.producer().setDeliveryDelay(20);
    Message got = carry(sent, Message.class);

    for (var property : PROPERTIES.entrySet()) {
      assertThat(got.getObjectProperty(property.getKey())).isEqualTo(property.getValue());
    }
    assertThat(((jakarta.jms.Queue) got.getJMSDestination()).getQueueName()).isEqualTo(name);
    assertThat(((Topic) got.getJMSReplyTo()).getTopicName()).isEqualTo("replies");
    assertThat(got.getJMSType()).isEqualTo("order");
    assertThat(got.getJMSCorrelationID()).isEqualTo("mine");
    assertThat(got.getJMSPriority()).isEqualTo(7);
    assertThat(got.getJMSDeliveryMode()).isEqualTo(DeliveryMode.PERSISTENT);
    assertThat(got.getJMSMessageID()).isEqualTo(sent.getJMSMessageID());
    assertThat(got.getJMSTimestamp()).isEqualTo(sent.getJMSTimestamp());
    assertThat(got.getJMSExpiration()).isEqualTo(sent.getJMSExpiration());
    assertThat(got.getJMSDeliveryTime()).isEqualTo(sent.getJMSDeliveryTime());
    assertThat(attempt(got)).isEqualTo("a#1");

    from.producer().setDeliveryDelay(0);
    Message other = from.nonPersistent().message("b");
    other.setJMSCorrelationIDAsBytes(hex("01ff"));
    got = carry(other, Message.class);
    assertThat(got.getJMSDeliveryMode()).isEqualTo(DeliveryMode.NON_PERSISTENT);
    assertThat(got.getJMSCorrelationIDAsBytes()).isEqualTo(hex("01ff"));
  }

  @Test
  void aMessageThatOurClientChangesAndSendsOnArrivesAsChanged() throws Exception {
    Client qpid = qpid();
    qpid.send(queue, "a text of more than sixteen bytes");
    TextMessage message = (TextMessage) next(own.consumer(queue));
    own.send(queue + ".on", message);
    message.clearBody();
    message.setText("b");
    own.send(queue + ".on", message);
    assertThat(take(qpid.consumer(queue + ".on"), 2))
        .containsExactly("a text of more than sixteen bytes", "b");
  }

  @Test
  void aCompressedBodyArrivesUnpacked() throws Exception {
    List<String> texts = List.of("x".repeat(1000), "y".repeat(600_000), "z");
    for (String text : texts) {
      own.send(queue, own.message(text, "JMS_TIBCO_COMPRESS", true));
    }
    assertThat(raw().receiver(queue).drain()).isEqualTo(texts.stream().map(t -> t + "#0").toList());
  }

  private Message fromRaw(Object... sections) throws Exception {
    raw().sender(queue).sendAccepted(encode(sections));
    try (MessageConsumer consumer = own.consumer(queue)) {
      return next(consumer);
    }
  }

  @Test
  void otherBodiesTakeTheNearestType() throws Exception {
    Data data = new Data("é".getBytes(UTF_8));
    assertThat(
            Messages.text(fromRaw(new Properties().setContentType("application/json"), data, data)))
        .isEqualTo("éé");
    assertThat(fromRaw(new Properties().setContentType("text/plain"), new Data(hex("ff"))))
        .isInstanceOf(BytesMessage.class);
    assertThat(fromRaw(new AmqpValue<>(new Binary(hex("01")))).getBody(byte[].class))
        .containsExactly(1);
    assertThat(((StreamMessage) fromRaw(new AmqpValue<>(42))).readObject()).isEqualTo(42);
    assertThat(((StreamMessage) fromRaw(new AmqpValue<>(List.of("a")))).readObject())
        .isEqualTo("a");
    Message bare = fromRaw(new Header().setPriority((byte) 200));
    assertThat(bare.getBody(Object.class)).isNull();
    assertThat(bare.getJMSPriority()).isEqualTo(9);
    assertThat(bare.getJMSDeliveryMode()).isEqualTo(DeliveryMode.NON_PERSISTENT);
  }

  @Test
  void aBodyWithNoJmsFormArrivesAsItsSections() throws Exception {
    for (Object value :
        List.of(
            Map.of(1, "a"),
            List.of(List.of(1)),
            new Decimal32(1),
            Collections.nCopies(50_000, 1.5))) {
      Message message = fromRaw(new AmqpValue<>(value));
      assertThat(message.getBody(byte[].class)).isEqualTo(encode(new AmqpValue<>(value)));
      assertThat(message.getStringProperty("JMS_FRESHET_UNCONVERTED")).startsWith("The AMQP");
    }
  }

  @Test
  void otherValuesTakeTheNearestTypeOrAreLeftOut() throws Exception {
    Message message =
        fromRaw(
            new Properties()
                .setUserId("ann".getBytes(UTF_8))
                .setContentType("image/png")
                .setContentEncoding("gzip")
                .setReplyToGroupId("r"),
            new ApplicationProperties(
                Map.of(
                    "ubyte",
                    UnsignedByte.valueOf((byte) -1),
                    "ushort",
                    UnsignedShort.valueOf((short) -1),
                    "uint",
                    UnsignedInteger.MAX_VALUE,
                    "ulong",
                    UnsignedLong.valueOf(-1L),
                    "time",
                    Date.from(Instant.ofEpochMilli(5)),
                    "symbol",
                    Symbol.valueOf("s"),
                    "uuid",
                    new UUID(0, 1),
                    "binary",
                    new Binary(hex("01")),
                    "nested",
                    List.of(1),
                    "JMS_TIBCO_SENDER",
                    "root")));
    Map<String, Object> properties = new HashMap<>();
    for (var names = message.getPropertyNames(); names.hasMoreElements(); ) {
      String key = (String) names.nextElement();
      properties.put(key, message.getObjectProperty(key));
    }
    assertThat(properties)
        .containsEntry("ubyte", (short) 255)
        .containsEntry("ushort", 65_535)
        .containsEntry("uint", 0xFFFFFFFFL)
        .containsEntry("ulong", "18446744073709551615")
        .containsEntry("time", 5L)
        .containsEntry("symbol", "s")
        .containsEntry("uuid", new UUID(0, 1).toString())
        .containsEntry("JMSXUserID", "ann")
        .containsEntry("JMS_AMQP_CONTENT_TYPE", "image/png")
        .containsEntry("JMS_AMQP_CONTENT_ENCODING", "gzip")
        .containsEntry("JMS_AMQP_REPLY_TO_GROUP_ID", "r")
        .doesNotContainKeys("binary", "nested", "JMS_TIBCO_SENDER");
  }

  @Test
  void anIdHasATextFormAndComesBackInItsOwnType() throws Exception {
    Map<Object, String> ids =
        Map.of(
            "plain",
            "ID:AMQP_NO_PREFIX:plain",
            new UUID(0, 1),
            "ID:AMQP_UUID:00000000-0000-0000-0000-000000000001",
            UnsignedLong.valueOf(7),
            "ID:AMQP_ULONG:7",
            new Binary(hex("0aff")),
            "ID:AMQP_BINARY:0AFF");
    RawSession raw = raw();
    RawLink sender = raw.sender(queue);
    RawLink replies = raw.receiver(queue + ".replies").credit(ids.size());
    for (Object id : ids.keySet()) {
      sender.sendAccepted(encode(new Properties().setMessageId(id).setReplyTo(name + ".replies")));
    }
    for (var id : ids.entrySet()) {
      Message request = next(own.consumer(queue, "JMSMessageID = '" + id.getValue() + "'"));
      Message reply = own.message("a");
      reply.setJMSCorrelationID(request.getJMSMessageID());
      own.producer().send(request.getJMSReplyTo(), reply);
      assertThat(replies.receive().section(Properties.class).getCorrelationId())
          .isEqualTo(id.getKey());
    }
  }

  @Test
  void aBinaryCorrelationIdCanBeSelectedAndEchoedInEitherForm() throws Exception {
    Binary id = new Binary(hex("00ff"));
    RawSession raw = raw();
    RawLink replies = raw.receiver(queue + ".replies").credit(2);
    raw.sender(queue)
        .sendAccepted(encode(new Properties().setCorrelationId(id).setReplyTo(name + ".replies")));
    Message request = next(own.consumer(queue, "JMSCorrelationID = 'ID:AMQP_BINARY:00FF'"));
    Message byText = own.message("a");
    byText.setJMSCorrelationID(request.getJMSCorrelationID());
    Message byBytes = own.message("b");
    byBytes.setJMSCorrelationIDAsBytes(request.getJMSCorrelationIDAsBytes());
    for (Message reply : List.of(byText, byBytes)) {
      own.producer().send(request.getJMSReplyTo(), reply);
      assertThat(replies.receive().section(Properties.class).getCorrelationId()).isEqualTo(id);
    }
  }

  @Test
  void timesCountFromTheSendersOwnClock() throws Exception {
    RawLink link = raw().sender(queue);
    var longAgo = new Properties().setCreationTime(1000);
    var due = new MessageAnnotations(Map.of(Symbol.valueOf("x-opt-delivery-time"), 3_601_000L));
    var delay = new MessageAnnotations(Map.of(Symbol.valueOf("x-opt-delivery-delay"), 3_600_000));
    link.sendAccepted(encode(due, longAgo, new AmqpValue<>("due in an hour")));
    link.sendAccepted(encode(delay, new AmqpValue<>("delayed an hour")));
    link.sendAccepted(encode(longAgo.setAbsoluteExpiryTime(3_601_000), new AmqpValue<>("lives")));
    assertThat(raw().receiver(queue).drain()).containsExactly("lives#0");
  }
}
