package io.freshet.system.properties;

import static io.freshet.system.fixture.Messages.attempts;
import static io.freshet.system.fixture.Messages.drain;
import static io.freshet.system.fixture.Messages.next;
import static io.freshet.system.fixture.Messages.numbers;
import static io.freshet.system.fixture.Messages.take;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.system.fixture.Client;
import io.freshet.system.fixture.Proxy;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExclusiveTest extends WithFiles {
  @Test
  void theOldestGetsEverythingAndTheNextTakesOverInOrder() throws Exception {
    Client sender = start("queues.conf", "q exclusive");
    Client first = broker.connect(Session.CLIENT_ACKNOWLEDGE);
    MessageConsumer active = first.consumer("queue:q");
    Client second = broker.connect();
    MessageConsumer standby = second.consumer("queue:q");
    MessageConsumer third = broker.connect().consumer("queue:q");
    sender.sendAll("queue:q", numbers(0, 5));

    next(active).acknowledge();
    assertThat(take(active, 2)).containsExactly("1", "2");
    assertThat(drain(standby)).isEmpty();
    first.close();
    assertThat(drain(third)).isEmpty();
    assertThat(attempts(standby, 4)).containsExactly("1#2", "2#2", "3#1", "4#1");
    second.close();
    sender.send("queue:q", "last");
    assertThat(take(third, 1)).containsExactly("last");
  }

  @Test
  void theStandbyTakesOverWhenTheActiveOneLosesItsLink() throws Exception {
    Client client = start("queues.conf", "q exclusive");
    try (var network = new Proxy(broker)) {
      Client failing =
          Client.connect(network.url() + "?reconnectTimeoutMs=0", null, Session.CLIENT_ACKNOWLEDGE);
      MessageConsumer active = failing.consumer("queue:q");
      MessageConsumer standby = client.consumer("queue:q");
      client.send("queue:q", "a", "b", "c");
      next(active).acknowledge();
      assertThat(take(active, 1)).containsExactly("b");
      assertThat(drain(standby)).isEmpty();

      network.cut();

      assertThat(take(standby, 2)).containsExactly("b", "c");
      failing.abandon();
    }
  }

  @Test
  void aReloadCanEndIt() throws Exception {
    Client client = start("queues.conf", "q exclusive");
    broker.connect(Session.AUTO_ACKNOWLEDGE, "prefetch=0").consumer("queue:q");
    MessageConsumer standby = client.consumer("queue:q");
    client.send("queue:q", "m");
    assertThat(drain(standby)).isEmpty();
    broker.file("queues.conf", "q").reload();
    assertThat(take(standby, 1)).containsExactly("m");
  }

  @Test
  void aDelayedRedeliveryHoldsBackWhatFollowsOnlyWhereOrderIsPromised() throws Exception {
    Client sender = start("queues.conf", "> redeliveryDelay=1hour", "one exclusive");
    sender.send("queue:one", "failing", "next");
    sender.send("queue:any", "failing", "next");
    sender.send("queue:grouped", sender.message("failing", "JMSXGroupID", "g"));
    sender.send("queue:grouped", sender.message("same group", "JMSXGroupID", "g"));
    sender.send("queue:grouped", sender.message("other group", "JMSXGroupID", "h"));

    assertThat(afterOneFailure("queue:one")).isEmpty();
    assertThat(afterOneFailure("queue:any")).containsExactly("next");
    assertThat(afterOneFailure("queue:grouped")).containsExactly("other group");
    assertThat(restart().drain("queue:one")).containsExactly("failing", "next");
  }

  private List<String> afterOneFailure(String queue) throws JMSException {
    Client client = broker.connect(Session.SESSION_TRANSACTED);
    MessageConsumer consumer = client.consumer(queue);
    assertThat(take(consumer, 1)).containsExactly("failing");
    client.session().rollback();
    return drain(consumer);
  }

  @Test
  void aDelayedRedeliveryComesWhenItsDelayIsOver() throws Exception {
    start("queues.conf", "q exclusive,redeliveryDelay=200msec").send("queue:q", "a", "b");
    Client client = broker.connect(Session.CLIENT_ACKNOWLEDGE);
    MessageConsumer consumer = client.consumer("queue:q");
    next(consumer);
    client.session().recover();
    assertThat(attempts(consumer, 2)).containsExactly("a#2", "b#1");
  }
}
