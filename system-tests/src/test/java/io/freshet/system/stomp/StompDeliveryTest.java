package io.freshet.system.stomp;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.JMSException;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Acknowledgements, receipts, transactions and kinds of subscription. */
class StompDeliveryTest extends WithStomp {
  private static final String INDIVIDUAL = "ack:client-individual";

  private Stomp sendAll(Stomp stomp, String destination, String... texts) throws IOException {
    for (String text : texts) {
      stomp.send(destination, text);
    }
    return stomp;
  }

  private List<String> left(String queue) throws JMSException {
    return broker.connect().drain("queue:" + queue);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.1", "1.2"})
  void eachModeRemovesWhatItCovers(String version) throws Exception {
    broker.start();
    Stomp stomp = open().hello("accept-version:1.0, " + version);
    stomp.next().is("CONNECTED").has("version:" + version);
    for (String mode : List.of("auto", "client", "client-individual")) {
      sendAll(stomp, "/queue/" + mode, "a", "b", "c")
          .subscribe("/queue/" + mode, "ack:" + mode, "id:" + mode);
      Frame second = stomp.messages(3).get(1);
      if (!mode.equals("auto")) {
        stomp.settle("ACK", second).settle("NACK", second);
      }
    }
    stomp.ask("UNSUBSCRIBE", "id:client").subscribe("/queue/client", INDIVIDUAL);
    assertThat(stomp.message().has("redelivered:true", "delivery-count:2").text()).isEqualTo("c");
    assertThat(stomp.disconnect()).isEmpty();

    broker.restart();
    assertThat(left("auto")).isEmpty();
    assertThat(left("client")).containsExactly("c");
    assertThat(left("client-individual")).containsExactly("a", "c");
  }

  @Test
  void aMessageThatEachClientLeavesBehindDiesInTheEnd() throws Exception {
    broker.file("queues.conf", "q maxRedelivery=2,deadLetter=dead", "dead").start();
    Stomp watcher = connect().send("/queue/q", "poison").subscribe("/queue/dead");
    for (int count = 1; count <= 3; count++) {
      Stomp worker = connect().subscribe("/queue/q", INDIVIDUAL);
      worker.message().has("delivery-count:" + count);
      worker.disconnect();
    }
    watcher.message().has("JMS_FRESHET_REASON:maxRedelivery");
  }

  @Test
  void refusedMessagesComeAgainOrDie() throws Exception {
    broker.file("queues.conf", "q maxRedelivery=2,deadLetter=dead", "dead").start();
    Stomp stomp = connect().send("/queue/q", "twice").subscribe("/queue/q", INDIVIDUAL);
    stomp.subscribe("/queue/dead", "id:dead").settle("NACK", stomp.message());
    Frame again = stomp.message().has("delivery-count:2");
    stomp
        .ask("BEGIN", "transaction:t")
        .settle("ACK", again, "transaction:t")
        .ask("ABORT", "transaction:t");
    stomp.message().has("subscription:dead", "JMS_FRESHET_REASON:maxRedelivery");

    stomp.send("/queue/q", "once").settle("NACK", stomp.message(), "requeue:false");
    stomp
        .message()
        .has("subscription:dead", "JMS_FRESHET_REASON:rejected", "JMS_FRESHET_ORIGIN:queue:q");

    stomp.send("/queue/q", "at last").ask("BEGIN", "transaction:t");
    stomp
        .settle("NACK", stomp.message(), "requeue:false", "transaction:t")
        .ask("ABORT", "transaction:t");
    again = stomp.message().has("subscription:s", "delivery-count:2");
    stomp
        .ask("BEGIN", "transaction:t")
        .settle("NACK", again, "requeue:false", "transaction:t")
        .ask("COMMIT", "transaction:t");
    stomp.message().has("subscription:dead", "JMS_FRESHET_REASON:rejected");
  }

  @Test
  void prefetchBoundsWhatWaitsForAnAnswer() throws Exception {
    broker.file("queues.conf", "q prefetch=2").start();
    Stomp stomp =
        sendAll(connect(), "/queue/q", "a", "b", "c", "d", "e", "f")
            .subscribe("/queue/q", INDIVIDUAL);
    assertThat(stomp.texts(2)).containsExactly("a", "b");
    Stomp single = connect().subscribe("/queue/q", INDIVIDUAL, "prefetch-count:1");
    assertThat(single.settle("ACK", single.message()).texts(1)).containsExactly("d");
    assertThat(left("q")).containsExactly("e", "f");
  }

  @Test
  void transactionsAreApartAndEndWithTheLink() throws Exception {
    broker.start();
    Stomp stomp = sendAll(connect(), "/queue/in", "a", "b").subscribe("/queue/in", INDIVIDUAL);
    List<Frame> taken = stomp.messages(2);
    for (String name : List.of("kept", "aborted", "open")) {
      stomp.ask("BEGIN", "transaction:" + name).send("/queue/out", name, "transaction:" + name);
    }
    stomp
        .settle("ACK", taken.get(0), "transaction:kept")
        .settle("ACK", taken.get(1), "transaction:open");
    assertThat(left("out")).isEmpty();
    stomp
        .ask("UNSUBSCRIBE", "id:s")
        .ask("ABORT", "transaction:aborted")
        .ask("COMMIT", "transaction:kept")
        .close();

    Stomp next = connect().subscribe("/queue/in", INDIVIDUAL);
    assertThat(next.message().has("redelivered:true").text()).isEqualTo("b");
    next.close();
    broker.closeClients();
    broker.restart();
    assertThat(left("out")).containsExactly("kept");
    assertThat(left("in")).containsExactly("b");
  }

  @Test
  void receiptsKeepTheirOrderAndPrecedeAnError() throws Exception {
    broker.start();
    Stomp stomp = connect();
    stomp.write(
        Frame.of("SEND", "kept", "destination:/queue/q", "receipt:1")
            + Frame.of("BEGIN", "", "transaction:t", "receipt:2")
            + Frame.of("SEND", "passing", "destination:/queue/q", "persistent:false", "receipt:3")
            + Frame.of("SEND", "refused", "destination:/queue/a.*", "receipt:4")
            + Frame.of("SEND", "later", "destination:/queue/q", "receipt:5"));
    stomp
        .receipt("1")
        .receipt("2")
        .receipt("3")
        .error("INVALID_DESTINATION", "a.*")
        .has("receipt-id:4");
    connect()
        .write(Frame.of("SEND", "too", "destination:/queue/q", "receipt:1") + "BAD\n\n\0")
        .receipt("1")
        .error("PROTOCOL", "no command");

    broker.restart();
    assertThat(left("q")).containsExactly("kept", "too");
  }

  @Test
  void selectorsWildcardsAndNoLocalChoose() throws Exception {
    broker.start();
    Stomp stomp =
        connect().subscribe("/topic/a.*", "selector:qty > 5 AND JMSType = 't'", "no-local:true");
    String[] wanted = {"qty:6", "type:t", "property-types:qty=int"};
    stomp.send("/topic/a.b", "own", wanted);
    connect()
        .send("/topic/a.b", "a string", "qty:6", "type:t")
        .send("/topic/a.c", "wanted", wanted);
    assertThat(stomp.message().has("destination:/topic/a.c").text()).isEqualTo("wanted");
    stomp.subscribe("/queue/q", "id:blank", "selector:").send("/queue/q", "any");
    assertThat(stomp.texts(1)).containsExactly("any");
  }

  @Test
  void aDurableSubscriptionLastsUntilItIsDeleted() throws Exception {
    broker.start();
    Stomp first =
        connect("client-id:me").subscribe("/topic/t", "durable:true", "subscription-name:n");
    open().hello("client-id:me").error("INVALID_CLIENT_ID", "me");
    first.ask("UNSUBSCRIBE", "id:s").send("/topic/t", "kept").disconnect();
    broker.restart();

    Stomp second = connect("client-id:me").subscribe("/topic/t", "durable:true", "id:n");
    assertThat(second.texts(1)).containsExactly("kept");
    second.ask("UNSUBSCRIBE", "id:n", "durable:true").send("/topic/t", "missed");
    second.subscribe("/topic/t", "durable:true", "id:n").send("/topic/t", "new");
    assertThat(second.texts(1)).containsExactly("new");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void consumersOfASharedSubscriptionDivideIt(boolean durable) throws Exception {
    broker.start();
    String[] headers = {"shared:true", "durable:" + durable, INDIVIDUAL, "prefetch-count:1"};
    Stomp one = connect().subscribe("/topic/t", headers);
    Stomp other = connect().subscribe("/topic/t", headers);
    sendAll(one, "/topic/t", "a", "b");
    assertThat(List.of(one.message().text(), other.message().text()))
        .containsExactlyInAnyOrder("a", "b");
  }
}
