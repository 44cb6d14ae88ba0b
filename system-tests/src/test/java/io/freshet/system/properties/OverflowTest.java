package io.freshet.system.properties;

import static io.freshet.system.fixture.Messages.drain;
import static io.freshet.system.fixture.Messages.next;
import static io.freshet.system.fixture.Messages.numbers;
import static io.freshet.system.fixture.Messages.padded;
import static io.freshet.system.fixture.Messages.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.system.fixture.Client;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.ResourceAllocationException;
import jakarta.jms.Session;
import jakarta.jms.TransactionRolledBackException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OverflowTest extends WithFiles {
  @ParameterizedTest
  @ValueSource(strings = {"maxmsgs=2", "maxbytes=3KB", "maxmsgs=2,overflowPolicy=rejectIncoming"})
  void aFullQueueRefusesAlsoAfterARestartUntilItHasRoom(String properties) throws Exception {
    start("queues.conf", "q " + properties).send("queue:q", padded(0, 1200), padded(1, 1200));
    Client client = restart();
    assertThatThrownBy(() -> client.send("queue:q", padded(2, 1200)))
        .isInstanceOf(ResourceAllocationException.class)
        .hasMessageContaining("Queue \"q\" is full");
    assertThat(count("refused")).isOne();

    assertThat(client.drain("queue:q")).hasSize(2);
    client.send("queue:q", padded(3, 1200));
    assertThat(client.drain("queue:q")).containsExactly(padded(3, 1200));
  }

  @Test
  void zeroIsNoLimit() throws Exception {
    Client client = start("queues.conf", "> maxmsgs=1,maxbytes=1", "q maxmsgs=0,maxbytes=0");
    client.send("queue:q", "a", "b");
    assertThat(client.drain("queue:q")).containsExactly("a", "b");
  }

  @Test
  void aRefusedSendRollsBackItsTransaction() throws Exception {
    start("queues.conf", "q maxmsgs=1");
    Client client = broker.connect(Session.SESSION_TRANSACTED);
    client.send("queue:q", "a", "b");
    assertThatThrownBy(client.session()::commit).isInstanceOf(TransactionRolledBackException.class);
    assertThat(client.drain("queue:q")).isEmpty();
  }

  @Test
  void underMaxbytesDiscardOldDropsAsManyAsTheNewcomerNeeds() throws Exception {
    Client client = start("queues.conf", "q maxbytes=4KB,overflowPolicy=discardOld");
    client.send("queue:q", padded(0, 1000), padded(1, 1000), padded(2, 1000));
    assertThat(count("discarded")).isZero();

    client.send("queue:q", padded(3, 2500));

    assertThat(restart().drain("queue:q")).map(String::strip).containsExactly("2", "3");
  }

  @ParameterizedTest
  @CsvSource({"default, 0, 1", "discardOld, 1, 2"})
  void maxbytesBoundsATopicsSubscriber(String policy, String first, String second)
      throws Exception {
    Client client = start("topics.conf", "t maxbytes=3KB,overflowPolicy=" + policy);
    broker.connectAs("idle").durable("t", "s", null).close();

    client.send("topic:t", padded(0, 1200), padded(1, 1200), padded(2, 1200));

    restart();
    assertThat(drain(broker.connectAs("idle").durable("t", "s", null)))
        .map(String::strip)
        .containsExactly(first, second);
  }

  @Test
  void discardOldKeepsTheNewestAndCountsTheRest() throws Exception {
    start("queues.conf", "q maxmsgs=3,overflowPolicy=discardOld")
        .sendAll("queue:q", numbers(0, 500));
    assertThat(count("discarded")).isEqualTo(497);
    assertThat(restart().drain("queue:q")).containsExactly("497", "498", "499");
  }

  @Test
  void onATopicOnlyTheFullSubscriberMissesAMessage() throws Exception {
    assertThat(publishPastAnIdleSubscriber("default")).containsExactly("0", "1");
  }

  @Test
  void onATopicDiscardOldTakesFromTheFullSubscriberAlone() throws Exception {
    assertThat(publishPastAnIdleSubscriber("discardOld")).containsExactly("2", "3");
  }

  /** Returns what the idle one, which has a wildcard, ends up with. */
  private List<String> publishPastAnIdleSubscriber(String policy) throws JMSException {
    start("topics.conf", "t.a maxmsgs=2,overflowPolicy=" + policy);
    broker.connectAs("idle").durable("t.*", "s", null).close();
    Client client = broker.connect(Session.CLIENT_ACKNOWLEDGE);
    MessageConsumer quick = client.consumer("topic:t.a");
    for (String text : numbers(0, 4)) {
      client.send("topic:t.a", text);
      Message message = next(quick);
      assertThat(text(message)).isEqualTo(text);
      message.acknowledge();
    }
    assertThat(count("discarded")).isEqualTo(2);
    restart();
    return drain(broker.connectAs("idle").durable("t.*", "s", null));
  }

  @Test
  void onATopicRejectIncomingRefusesForAllIfAnyIsFull() throws Exception {
    Client client = start("topics.conf", "t maxmsgs=1,overflowPolicy=rejectIncoming");
    broker.connectAs("idle").durable("t", "s", null).close();
    client.send("topic:t", "fills");
    MessageConsumer other = client.consumer("topic:t");
    assertThatThrownBy(() -> client.send("topic:t", "refused"))
        .isInstanceOf(ResourceAllocationException.class);
    assertThat(drain(other)).isEmpty();
  }
}
