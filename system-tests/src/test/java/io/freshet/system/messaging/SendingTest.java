package io.freshet.system.messaging;

import static io.freshet.system.fixture.Messages.drain;
import static io.freshet.system.fixture.Messages.next;
import static io.freshet.system.fixture.Messages.numbers;
import static io.freshet.system.fixture.Messages.take;
import static io.freshet.system.fixture.Messages.text;
import static io.freshet.system.fixture.Patience.await;
import static jakarta.jms.DeliveryMode.NON_PERSISTENT;
import static jakarta.jms.DeliveryMode.PERSISTENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.system.fixture.Client;
import io.freshet.system.fixture.WithEmbeddedBroker;
import jakarta.jms.CompletionListener;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.TemporaryQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class SendingTest extends WithEmbeddedBroker {
  @Test
  void completionsComeInTheOrderOfTheSendsAndBeforeCloseReturns() throws Exception {
    Outcomes outcomes = new Outcomes();
    Destination queue = client.destination("queue:orders");
    for (int n = 0; n < 1000; n++) {
      int mode = n % 3 == 0 ? PERSISTENT : NON_PERSISTENT;
      client.producer().send(queue, client.message("" + n), mode, 4, 0, outcomes);
    }

    client.close();

    assertThat(outcomes.all).isEqualTo(numbers(0, 1000));
    assertThat(broker.connect().drain("queue:orders")).hasSize(1000);
  }

  @Test
  void aRefusalReachesItsOwnCompletionListenerAndNoOther() throws Exception {
    Client owner = broker.connect();
    TemporaryQueue gone = owner.session().createTemporaryQueue();
    MessageProducer doomed = client.session().createProducer(gone);
    owner.close();
    Outcomes outcomes = new Outcomes();
    Destination queue = client.destination("queue:orders");

    client.producer().send(queue, client.message("a"), outcomes);
    doomed.send(client.message("b"), outcomes);
    client.producer().send(queue, client.message("c"), outcomes);

    await().until(() -> outcomes.all.size() == 3);
    assertThat(outcomes.all).containsExactly("a", "b: InvalidDestinationException", "c");
  }

  @Test
  void blockingAndAsynchronousSendsKeepTheirOrder() throws Exception {
    Destination queue = client.destination("queue:orders");
    Outcomes outcomes = new Outcomes();
    for (int n = 0; n < 200; n += 2) {
      client.producer().send(queue, client.message("" + n), outcomes);
      client.send("queue:orders", "" + (n + 1));
    }

    assertThat(client.drain("queue:orders")).isEqualTo(numbers(0, 200));
  }

  @Test
  void sessionsThatSendInTightLoopsAllFinishThoughEachStopsAtItsOwnTime() throws Exception {
    List<Callable<Void>> senders = new ArrayList<>();
    for (int n = 1; n <= 6; n++) {
      Session session = client.connection().createSession();
      MessageProducer producer = session.createProducer(session.createQueue("orders." + n));
      List<String> texts = numbers(0, 100 * n);
      senders.add(
          () -> {
            for (String text : texts) {
              producer.send(session.createTextMessage(text));
            }
            return null;
          });
    }

    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      for (Future<Void> sender : threads.invokeAll(senders)) {
        sender.get();
      }
    } finally {
      threads.shutdown();
    }

    for (int n = 1; n <= 6; n++) {
      assertThat(client.drain("queue:orders." + n)).isEqualTo(numbers(0, 100 * n));
    }
  }

  @Test
  void nonPersistentSendsArriveThoughTheSenderClosesAtOnce() throws Exception {
    try (Client sender = broker.connect().nonPersistent()) {
      for (String number : numbers(0, 20_000)) {
        sender.send("queue:orders", number);
      }
    }

    assertThat(client.drain("queue:orders")).isEqualTo(numbers(0, 20_000));
  }

  @Test
  void theEndOfABurstArrivesThoughTheSenderThenDoesNothing() throws Exception {
    MessageConsumer consumer = broker.connect().consumer("queue:orders");

    client.nonPersistent().send("queue:orders", numbers(0, 100).toArray(String[]::new));

    assertThat(take(consumer, 100)).isEqualTo(numbers(0, 100));
  }

  @Test
  void aSendIsPersistentAtPriorityFourUnlessToldOtherwiseWithinZeroToNine() throws Exception {
    Destination queue = client.destination("queue:orders");
    for (int priority : List.of(-1, 10)) {
      assertThatThrownBy(() -> client.producer().setPriority(priority))
          .isInstanceOf(JMSException.class)
          .hasMessageContaining("0 to 9");
      assertThatThrownBy(
              () ->
                  client.producer().send(queue, client.message("refused"), PERSISTENT, priority, 0))
          .isInstanceOf(JMSException.class)
          .hasMessageContaining("0 to 9");
    }
    client.send("queue:orders", "plain");

    Message received = next(client.consumer("queue:orders"));
    assertThat(text(received)).isEqualTo("plain");
    assertThat(received.getJMSPriority()).isEqualTo(4);
    assertThat(received.getJMSDeliveryMode()).isEqualTo(PERSISTENT);
  }

  @Test
  void higherPrioritiesGoFirstAlsoAfterARestart() throws Exception {
    Destination queue = client.destination("queue:orders");
    for (String text : List.of("4a", "0a", "9a", "4b", "9b", "5a", "0b")) {
      client.producer().send(queue, client.message(text), PERSISTENT, text.charAt(0) - '0', 0);
    }
    List<String> expected = List.of("9a", "9b", "5a", "4a", "4b", "0a", "0b");
    assertThat(client.browse("queue:orders")).isEqualTo(expected);

    restart();

    assertThat(client.drain("queue:orders")).isEqualTo(expected);
  }

  @Test
  void anExpiredMessageIsNeitherShownNorDelivered() throws Exception {
    Destination queue = client.destination("queue:orders");
    client.producer().send(queue, client.message("brief"), PERSISTENT, 4, 50);
    client.producer().send(queue, client.message("lasting"), PERSISTENT, 4, 600_000);

    await().until(() -> client.browse("queue:orders"), List.of("lasting")::equals);
    restart();

    assertThat(client.drain("queue:orders")).containsExactly("lasting");
  }

  @Test
  void aMessageExpiresInsideTheConsumersPrefetch() throws Exception {
    MessageConsumer consumer = client.consumer("queue:orders");
    assertThat(drain(consumer)).isEmpty();
    client.producer().setTimeToLive(100);
    client.send("queue:orders", "brief");
    client.producer().setTimeToLive(0);
    client.send("queue:orders", "lasting");
    // This one outlives the first, so the broker's clock shows when that has expired.
    client.producer().setTimeToLive(500);
    client.send("queue:clock", "tick");

    await().until(() -> client.browse("queue:clock").isEmpty());

    assertThat(drain(consumer)).containsExactly("lasting");
  }

  /** Lists the texts of finished sends, each with the kind of its failure if it had one. */
  private static final class Outcomes implements CompletionListener {
    final List<String> all = new CopyOnWriteArrayList<>();

    @Override
    public void onCompletion(Message message) {
      all.add(text(message));
    }

    @Override
    public void onException(Message message, Exception exception) {
      all.add(text(message) + ": " + exception.getClass().getSimpleName());
    }
  }
}
