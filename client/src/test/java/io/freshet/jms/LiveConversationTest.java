package io.freshet.jms;

import static com.metafluent.jms.common.DynamicDataConventions.ID_PROPERTY_NAME;
import static com.metafluent.jms.common.DynamicDataConventions.MSG_TYPE_PROPERTY_NAME;
import static com.metafluent.jms.common.DynamicDataConventions.NEXT_ID_PROPERTY_NAME;
import static com.metafluent.jms.common.DynamicDataConventions.PREV_ID_PROPERTY_NAME;
import static com.metafluent.jms.common.DynamicDataConventions.STATE_PROPERTY_NAME;
import static com.metafluent.jms.common.DynamicDataConventions.SYNC_PROPERTY_NAME;
import static com.metafluent.jms.common.DynamicDataConventions.TEXT_PROPERTY_NAME;
import static io.freshet.jms.FakeBroker.inBackground;
import static jakarta.jms.DeliveryMode.NON_PERSISTENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.metafluent.jms.common.DynamicDataConventions.MsgType;
import com.metafluent.jms.common.DynamicDataConventions.StateCode;
import io.freshet.jms.internal.destination.FreshetTopic;
import io.freshet.jms.internal.message.FreshetMapMessage;
import io.freshet.jms.internal.message.FreshetMessage;
import io.freshet.wire.BrokerFrame;
import io.freshet.wire.ByteWriter;
import io.freshet.wire.ClientFrame;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.Live;
import io.freshet.wire.LiveFrame;
import jakarta.jms.Connection;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageNotWriteableException;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How live frames become messages, and what the client writes in return. */
class LiveConversationTest {
  private static final Topic TOPIC = Freshet.topic("T");
  private static final String TYPE = MSG_TYPE_PROPERTY_NAME;

  private FakeBroker broker;
  private Connection connection;
  private Session session;
  private MessageConsumer consumer;
  private int number;

  /** The key is that of a single stream, or null. */
  private void subscribe(int mode, int prefetch, String key) throws Exception {
    broker = new FakeBroker();
    String url = broker.url() + "?reconnectTimeoutMs=0&syncAcks=true&prefetch=" + prefetch;
    Future<Connection> connecting =
        inBackground(new FreshetConnectionFactory(url)::createConnection);
    broker.accept();
    broker.welcome(600_000);
    connection = connecting.get();
    connection.setExceptionListener(expected -> {});
    session = connection.createSession(mode);
    broker.expect(ClientFrame.OpenSession.class);
    Future<MessageConsumer> subscribing = inBackground(() -> session.createConsumer(TOPIC));
    var subscribe = broker.expect(ClientFrame.Subscribe.class);
    number = subscribe.consumer();
    broker.send(new LiveFrame.Opened(number, key, 0), new BrokerFrame.Ok(subscribe.request(), 0));
    consumer = subscribing.get();
    connection.start();
    broker.expect(ClientFrame.Credit.class);
  }

  @AfterEach
  void hangUp() throws Exception {
    if (broker != null) {
      broker.close();
      connection.close();
    }
  }

  /** What a publisher sent: a price, a property of its own, and live ones that must not show. */
  private static byte[] published(int priority) throws JMSException {
    var message = new FreshetMapMessage();
    message.setInt("BID", priority);
    message.setJMSType("tick");
    message.setStringProperty("desk", "fx");
    message.setByteProperty(TYPE, MsgType.RESET.value());
    message.setByteProperty(STATE_PROPERTY_NAME, StateCode.CLOSED.value());
    message.setLongProperty(ID_PROPERTY_NAME, 99);
    message.setBooleanProperty(SYNC_PROPERTY_NAME, true);
    message.setBooleanProperty(Freshet.LIVE_KEEP, true);
    message.prepareSend(
        new FreshetTopic("T.A"), NON_PERSISTENT, priority, 1, 0, 1, 0, 1, false, false);
    return encode(message);
  }

  private static byte[] encode(FreshetMessage message) throws JMSException {
    int size = message.encodedSize();
    var out = new ByteWriter(size);
    message.encode(out);
    assertThat(out.size()).isEqualTo(size);
    return out.toArray();
  }

  private LiveFrame image(long stream) throws JMSException {
    return new LiveFrame.Image(number, stream, Live.OK, "", published(0));
  }

  private static Map<String, Object> properties(Message message) throws JMSException {
    Map<String, Object> all = new HashMap<>();
    for (Enumeration<?> names = message.getPropertyNames(); names.hasMoreElements(); ) {
      String name = (String) names.nextElement();
      assertThat(all.put(name, message.getObjectProperty(name))).isNull();
    }
    all.remove("JMSXDeliveryCount");
    return all;
  }

  private static StateCode stateOf(Message message) throws JMSException {
    return StateCode.code(message.getByteProperty(STATE_PROPERTY_NAME));
  }

  @Test
  void eachTypeHasItsOwnPropertiesAndNoOthers() throws Exception {
    subscribe(Session.AUTO_ACKNOWLEDGE, 100, null);
    broker.send(
        new LiveFrame.Place(number, 7, 0, 0, "A"),
        image(7),
        new LiveFrame.Status(number, 0, Live.OK, "", true),
        new LiveFrame.Update(number, 7, Live.CORRECTION, false, published(9)),
        new LiveFrame.Update(number, 7, Live.UPDATE, true, published(9)),
        new LiveFrame.Place(number, 8, 7, 0, null),
        new LiveFrame.Status(number, 8, Live.DENIED, "no", false));
    String id = ID_PROPERTY_NAME;
    String previous = PREV_ID_PROPERTY_NAME;
    String next = NEXT_ID_PROPERTY_NAME;
    String state = STATE_PROPERTY_NAME;
    String text = TEXT_PROPERTY_NAME;
    String key = Freshet.LIVE_KEY;

    expect(Map.of(TYPE, (byte) 4, id, 7L, previous, -1L, next, -1L, key, "A"));
    expect(Map.of(TYPE, (byte) 1, id, 7L, state, (byte) 1, text, "", key, "A", "desk", "fx"));
    expect(Map.of(TYPE, (byte) 3, state, (byte) 1, text, "", SYNC_PROPERTY_NAME, true));
    expect(Map.of(TYPE, (byte) 5, id, 7L, "desk", "fx"));
    expect(Map.of(TYPE, (byte) 2, id, 7L, Freshet.LIVE_CONFLATED, true, "desk", "fx"));
    expect(Map.of(TYPE, (byte) 4, id, 8L, previous, 7L, next, -1L));
    expect(Map.of(TYPE, (byte) 3, id, 8L, state, (byte) 4, text, "no"));
  }

  private void expect(Map<String, Object> properties) throws JMSException {
    var message = (MapMessage) consumer.receive();
    assertThat(properties(message)).isEqualTo(properties);
    assertThat(message.getJMSDestination()).isEqualTo(TOPIC);
    assertThat(message.itemExists("BID")).isEqualTo(properties.containsKey("desk"));
  }

  @Test
  void livePropertiesConvertForwardAndClearLikeAnyOthers() throws Exception {
    subscribe(Session.AUTO_ACKNOWLEDGE, 100, "A");
    broker.send(image(0));
    var message = (FreshetMessage) consumer.receive();

    assertThat(message.getIntProperty(TYPE)).isEqualTo(1);
    assertThat(message.getStringProperty(STATE_PROPERTY_NAME)).isEqualTo("1");
    assertThat(message.getStringProperty(Freshet.LIVE_KEY)).isEqualTo("A");
    assertThat(message.getBooleanProperty(SYNC_PROPERTY_NAME)).isFalse();
    assertThat(message.propertyExists(ID_PROPERTY_NAME)).isFalse();
    assertThat(message.getJMSType()).isEqualTo("tick");
    assertThatThrownBy(() -> message.getDoubleProperty(TYPE))
        .isInstanceOf(MessageFormatException.class);
    assertThatThrownBy(() -> message.setIntProperty("n", 1))
        .isInstanceOf(MessageNotWriteableException.class);

    message.setJMSPriority(1);
    assertThat(message.getJMSDestination()).isEqualTo(TOPIC);
    var forwarded = FreshetMessage.received(encode(message), 1, null);
    assertThat(properties(forwarded)).isEqualTo(properties(message)).hasSize(5);

    message.clearProperties();
    message.setByteProperty(TYPE, (byte) 2);
    assertThat(message.getByteProperty(TYPE)).isEqualTo((byte) 2);
    assertThat(properties(FreshetMessage.received(encode(message), 1, null)))
        .isEqualTo(Map.of(TYPE, (byte) 2));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 22, 23, 24})
  void noSessionModeAcknowledgesOrTakesBack(int mode) throws Exception {
    subscribe(mode, 100, "A");
    broker.send(image(0), image(0), image(0), image(0));
    consumer.receive().acknowledge();
    consumer.receive();
    if (mode == Session.SESSION_TRANSACTED) {
      session.rollback();
      session.commit();
    } else {
      session.recover();
    }
    BlockingQueue<Message> heard = new LinkedBlockingQueue<>();
    consumer.setMessageListener(
        message -> {
          if (heard.add(message) && mode == Session.AUTO_ACKNOWLEDGE) {
            throw new IllegalStateException("planned by the test");
          }
        });
    heard.take();
    assertThat(heard.take().getJMSRedelivered()).isFalse();

    Future<?> closing =
        inBackground(
            () -> {
              consumer.close();
              return null;
            });
    broker.answer(broker.expect(ClientFrame.CloseConsumer.class).request());
    closing.get();
  }

  @Test
  void eachFrameTakesTheCreditOfOneMessageOfItsSize() throws Exception {
    subscribe(Session.AUTO_ACKNOWLEDGE, 4, null);
    broker.send(new LiveFrame.Place(number, 1, 0, 0, "A"), image(1));
    consumer.receive();
    consumer.receive();

    assertThat(broker.expect(ClientFrame.Credit.class))
        .isEqualTo(new ClientFrame.Credit(number, 6, 4_194_304 + published(0).length));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aReceiverHearsThatItsDataIsStaleBeforeItHearsWhy(boolean linkEnds) throws Exception {
    subscribe(Session.AUTO_ACKNOWLEDGE, 100, "A");
    broker.send(image(0));
    assertThat(stateOf(consumer.receive())).isEqualTo(StateCode.OK);
    if (linkEnds) {
      broker.hangUp();
    } else {
      broker.send(new BrokerFrame.ConsumerFailed(number, ErrorCode.LIMIT, "too much"));
    }

    assertThat(stateOf(consumer.receive())).isEqualTo(StateCode.STALE);
    assertThatThrownBy(consumer::receive).hasMessageContaining(linkEnds ? "lost" : "too much");
  }

  @Test
  void soDoesAListener() throws Exception {
    subscribe(Session.AUTO_ACKNOWLEDGE, 100, "A");
    BlockingQueue<Message> heard = new LinkedBlockingQueue<>();
    consumer.setMessageListener(heard::add);
    broker.send(image(0));
    broker.hangUp();

    assertThat(stateOf(heard.take())).isEqualTo(StateCode.OK);
    assertThat(stateOf(heard.take())).isEqualTo(StateCode.STALE);
  }

  @Test
  void onlyAListOfKeysMayHaveALongName() throws Exception {
    String longest = "T.?KEY_=" + "A.L,".repeat(Live.MAX_KEY_LIST_BYTES / 4 - 2);

    assertThat(Freshet.topic(longest).getTopicName()).hasSize(Live.MAX_KEY_LIST_BYTES);
    assertThatThrownBy(() -> Freshet.topic(longest + "B"))
        .isInstanceOf(InvalidDestinationRuntimeException.class)
        .hasMessageContaining("at most 65536");
    assertThatThrownBy(() -> Freshet.queue(longest)).hasMessageContaining("at most 1024");
  }

  @Test
  void thePropertyNamesAreThoseOfTheConventions() {
    assertThat(
            List.of(
                MSG_TYPE_PROPERTY_NAME,
                STATE_PROPERTY_NAME,
                TEXT_PROPERTY_NAME,
                ID_PROPERTY_NAME,
                NEXT_ID_PROPERTY_NAME,
                PREV_ID_PROPERTY_NAME,
                SYNC_PROPERTY_NAME))
        .containsExactly(
            "JMS_METAFLUENT_MSG_TYPE",
            "JMS_METAFLUENT_STATE",
            "JMS_METAFLUENT_TEXT",
            "JMS_METAFLUENT_ID",
            "JMS_METAFLUENT_NEXT_ID",
            "JMS_METAFLUENT_PREV_ID",
            "JMS_METAFLUENT_SYNC");
  }

  @Test
  void theCodesAreThoseOfTheConventions() {
    assertThat(MsgType.values())
        .extracting(type -> MsgType.type(type.value()) + " " + type.value())
        .containsExactly(
            "IMAGE 1", "UPDATE 2", "STATUS 3", "STREAM_UPDATE 4", "CORRECTION 5", "RESET 6");
    assertThat(StateCode.values())
        .extracting(state -> StateCode.code(state.value()) + " " + state.value())
        .containsExactly("OK 1", "STALE 2", "INVALID 3", "DENIED 4", "CLOSED 5");
    assertThatThrownBy(() -> MsgType.type((byte) 7)).hasMessageContaining("not a message type");
    assertThatThrownBy(() -> StateCode.code((byte) 0)).hasMessageContaining("not a state");
  }
}
