package io.freshet.system.amqp;

import static io.freshet.system.fixture.Messages.attempts;
import static io.freshet.system.fixture.Messages.next;
import static io.freshet.system.fixture.Messages.numbers;
import static io.freshet.system.fixture.Messages.take;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.system.fixture.Client;
import io.freshet.system.fixture.Messages;
import io.freshet.system.live.Feed;
import jakarta.jms.BytesMessage;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import jakarta.jms.Topic;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a JMS application does, with Qpid JMS as its client. */
class QpidJmsTest extends WithAmqp {
  @Override
  void configure(Path folder) {
    broker.set("io_threads", 2);
  }

  @Test
  void aSelectorSeesHeadersAndProperties() throws Exception {
    Client qpid = qpid();
    Message wanted = qpid.message("c");
    qpid.send(queue, qpid.message("a", "n", 1));
    qpid.send(queue, qpid.message("b", "n", 2));
    qpid.send(queue, wanted);
    String byId = "JMSMessageID = '" + wanted.getJMSMessageID() + "'";
    assertThat(qpid.browse(queue)).containsExactly("a", "b", "c");
    assertThat(qpid.browse(queue, byId)).containsExactly("c");
    assertThat(Messages.drain(qpid.consumer(queue, "n > 1"))).containsExactly("b");
    assertThatThrownBy(
            () ->
                qpid("jms.validateSelector=false", Session.AUTO_ACKNOWLEDGE).consumer(queue, "n >"))
        .hasMessageContaining("amqp:invalid-field");
  }

  @Test
  void aConsumerWithNoPrefetchPullsOneAtATime() throws Exception {
    MessageConsumer consumer =
        qpid("jms.prefetchPolicy.all=0", Session.AUTO_ACKNOWLEDGE).consumer(queue);
    assertThat(consumer.receiveNoWait()).isNull();
    own.send(queue, "a", "b");
    assertThat(Messages.text(consumer.receiveNoWait())).isEqualTo("a");
    assertThat(own.drain(queue)).containsExactly("b");
  }

  @Test
  void closingCountsAnAttemptOnlyForWhatTheApplicationSaw() throws Exception {
    own.send(queue, "acknowledged", "seen", "prefetched");
    Client qpid = qpid("", Session.CLIENT_ACKNOWLEDGE);
    MessageConsumer consumer = qpid.consumer(queue);
    next(consumer).acknowledge();
    next(consumer);
    qpid.close();
    assertThat(attempts(own.consumer(queue), 2)).containsExactly("seen#2", "prefetched#1");
  }

  @Test
  void manyMessagesKeepTheirOrder() throws Exception {
    Client qpid = qpid();
    qpid.sendAll(queue, numbers(0, 5000));
    assertThat(take(qpid.consumer(queue), 5000)).isEqualTo(numbers(0, 5000));
  }

  @Test
  void noLocalLeavesOutTheConnectionsOwn() throws Exception {
    Client qpid = qpid();
    MessageConsumer consumer = qpid.session().createConsumer(qpid.destination(topic), null, true);
    qpid.send(topic, "mine");
    own.send(topic, "theirs");
    assertThat(take(consumer, 1)).containsExactly("theirs");
  }

  @Test
  void aDurableSubscriptionIsTheSameForEitherClient() throws Exception {
    Client qpid = qpid("jms.clientID=" + name, Session.AUTO_ACKNOWLEDGE);
    qpid.durable(name, "sub", "n = 1").close();
    own.send(topic, own.message("a", "n", 1));
    own.send(topic, own.message("no", "n", 2));
    try (MessageConsumer again = qpid.durable(name, "sub", "n = 1")) {
      assertThat(Messages.drain(again)).containsExactly("a");
    }
    qpid.close();
    own.send(topic, own.message("b", "n", 1));
    try (Client same = broker.connectAs(name)) {
      assertThat(Messages.drain(same.durable(name, "sub", "n = 1"))).containsExactly("b");
    }

    Session session = qpid("jms.clientID=" + name, Session.AUTO_ACKNOWLEDGE).session();
    session.unsubscribe("sub");
    assertThatThrownBy(() -> session.unsubscribe("sub"))
        .isInstanceOf(InvalidDestinationException.class);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aGlobalSubscriptionIsSharedWithOurClient(boolean durable) throws Exception {
    Client qpid = qpid("jms.prefetchPolicy.all=0", Session.AUTO_ACKNOWLEDGE);
    Client other = broker.connect(Session.AUTO_ACKNOWLEDGE, "prefetch=0");
    List<MessageConsumer> consumers = new ArrayList<>();
    for (Client each : List.of(qpid, qpid, other)) {
      Topic shared = each.session().createTopic(name);
      consumers.add(
          durable
              ? each.session().createSharedDurableConsumer(shared, name)
              : each.session().createSharedConsumer(shared, name));
    }
    own.send(topic, "0", "1", "2");
    for (int i = 0; i < 3; i++) {
      assertThat(Messages.text(next(consumers.get(i)))).isEqualTo(Integer.toString(i));
    }
    consumers.get(0).close();
    consumers.get(1).close();
    if (durable) {
      assertThatThrownBy(() -> qpid.session().unsubscribe(name))
          .hasMessageContaining("resource-locked");
      other.close();
      qpid.session().unsubscribe(name);
      assertThatThrownBy(() -> own.session().unsubscribe(name))
          .isInstanceOf(InvalidDestinationException.class);
    }
  }

  @Test
  void aSharedSubscriptionUnderAClientIdIsItsOwn() throws Exception {
    Session first = qpid("jms.clientID=" + name, Session.AUTO_ACKNOWLEDGE).session();
    Session second = qpid().session();
    MessageConsumer named = first.createSharedConsumer(first.createTopic(name), name);
    MessageConsumer global = second.createSharedConsumer(second.createTopic(name), name);
    own.send(topic, "a");
    assertThat(take(named, 1)).containsExactly("a");
    assertThat(take(global, 1)).containsExactly("a");
  }

  @ParameterizedTest
  @CsvSource({"true, true", "true, false", "false, true", "false, false"})
  void aReplyReachesATemporaryDestination(boolean qpidAsks, boolean isQueue) throws Exception {
    Client asker = qpidAsks ? qpid() : own;
    Client server = qpidAsks ? own : qpid();
    var replies =
        isQueue ? asker.session().createTemporaryQueue() : asker.session().createTemporaryTopic();
    MessageConsumer consumer = asker.session().createConsumer(replies);
    Message request = asker.message("?");
    request.setJMSReplyTo(replies);
    asker.send(queue, request);

    var replyTo = next(server.consumer(queue)).getJMSReplyTo();
    assertThat(replyTo).isInstanceOf(isQueue ? TemporaryQueue.class : TemporaryTopic.class);
    server.producer().send(replyTo, server.message("!"));
    assertThat(next(consumer).getJMSDestination()).isEqualTo(replies);

    consumer.close();
    if (replies instanceof TemporaryQueue temporary) {
      temporary.delete();
    } else {
      ((TemporaryTopic) replies).delete();
    }
    assertThatThrownBy(() -> server.producer().send(replyTo, server.message("late")))
        .isInstanceOf(InvalidDestinationException.class);
  }

  @Test
  void itFollowsALiveCollection() throws Exception {
    Feed feed = new Feed(own).persistent();
    feed.image("live.fx.EUR", "BID", 1.1, "ASK", 1.2);
    Client qpid = qpid();
    MessageConsumer consumer = qpid.consumer("topic:live.fx");
    assertThat(rows(consumer, 3))
        .containsExactly("4 EUR {}", "1 EUR {ASK=1.2, BID=1.1}", "3 null {}");
    feed.update("live.fx.EUR", "BID", 1.15);
    assertThat(rows(consumer, 1)).containsExactly("2 null {BID=1.15}");

    new Feed(qpid).persistent().image("live.fx.GBP", "BID", 1.3);
    assertThat(rows(consumer, 2)).containsExactly("4 GBP {}", "1 GBP {BID=1.3}");
    assertThatThrownBy(() -> qpid.send("topic:live.fx.GBP", "no map"))
        .hasMessageContaining("amqp:precondition-failed");
    assertThat(
            rows(
                qpid("jms.validateSelector=false", Session.AUTO_ACKNOWLEDGE)
                    .consumer("topic:live.fx.EUR", "ASK"),
                1))
        .containsExactly("1 EUR {ASK=1.2}");
  }

  /** Each as its type, its key and its fields. */
  private static List<String> rows(MessageConsumer consumer, int count) throws JMSException {
    List<String> rows = new ArrayList<>();
    while (rows.size() < count) {
      MapMessage message = (MapMessage) next(consumer);
      Map<String, Object> fields = new TreeMap<>();
      for (var names = message.getMapNames(); names.hasMoreElements(); ) {
        String field = (String) names.nextElement();
        fields.put(field, message.getObject(field));
      }
      rows.add(
          "%s %s %s"
              .formatted(
                  message.getByteProperty("JMS_METAFLUENT_MSG_TYPE"),
                  message.getStringProperty("JMS_FRESHET_KEY"),
                  fields));
    }
    return rows;
  }

  @ParameterizedTest
  @ValueSource(strings = {"qpid to own", "own to qpid", "qpid to qpid"})
  void largeMessagesArriveWholeAndInOrder(String route) throws Exception {
    Client qpid = qpid();
    Client from = route.startsWith("qpid") ? qpid : own;
    MessageConsumer to = (route.endsWith("qpid") ? qpid : own).consumer(queue);
    List<byte[]> bodies = new ArrayList<>();
    for (int size : new int[] {5_000_000, 10, 256 * 1024, 65_536}) {
      byte[] body = new byte[size];
      new Random(size).nextBytes(body);
      bodies.add(body);
      BytesMessage message = from.session().createBytesMessage();
      message.writeBytes(body);
      from.send(queue, message);
    }
    for (byte[] body : bodies) {
      assertThat(Arrays.mismatch(next(to).getBody(byte[].class), body)).isEqualTo(-1);
    }
  }
}
