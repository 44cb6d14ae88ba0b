package io.freshet.frameworks.artemis;

import static io.freshet.frameworks.artemis.Artemis.jakartaClient;
import static io.freshet.frameworks.artemis.Artemis.javaxClient;
import static io.freshet.frameworks.fixture.Patience.LIMIT_MS;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.jms.FreshetConnectionFactory;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Queue;
import jakarta.jms.StreamMessage;
import jakarta.jms.Topic;
import java.io.File;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("ci")
class TransferTest extends WithTwoBrokers {
  private static final String CLASSES = Path.of("target/test-classes").toAbsolutePath().toString();

  @Test
  void aJavaxProviderGivesUpEveryKindOfMessageWithItsHeaders() throws Exception {
    Queue orders = there.createQueue("orders");
    Message sent = there.createTextMessage("Zürich");
    sent.setJMSCorrelationID("c-7");
    sent.setJMSType("order");
    sent.setJMSReplyTo(there.createTopic("replies"));
    sent.setShortProperty("count", (short) 2);
    sent.setStringProperty("JMSXGroupID", "g");
    there.createProducer().setPriority(7).setTimeToLive(3_600_000).send(orders, sent);
    Queue kinds = there.createQueue("kinds");
    byte[] large = new byte[700_000];
    new Random(1).nextBytes(large);
    StreamMessage stream = there.createStreamMessage();
    stream.writeLong(5);
    stream.writeString("six");
    there
        .createProducer()
        .setTimeToLive(0)
        .setDeliveryMode(DeliveryMode.NON_PERSISTENT)
        .send(kinds, large)
        .send(kinds, Map.<String, Object>of("price", 1.5))
        .send(kinds, stream)
        .send(kinds, there.createMessage());
    there.commit();

    startTransfer(javaxClient(), "queue:orders", "queue:kinds");

    assertThat(endsWith(0))
        .isEqualTo("queue:orders: moved 1 message\nqueue:kinds: moved 4 messages\n");
    Message moved = here.createConsumer(here.createQueue("orders")).receiveNoWait();
    assertThat(moved.getBody(String.class)).isEqualTo("Zürich");
    assertThat(moved.getJMSCorrelationID()).isEqualTo("c-7");
    assertThat(moved.getJMSType()).isEqualTo("order");
    assertThat(moved.getJMSReplyTo()).isEqualTo(here.createTopic("replies"));
    assertThat(moved.getJMSPriority()).isEqualTo(7);
    assertThat(moved.getJMSDeliveryMode()).isEqualTo(DeliveryMode.PERSISTENT);
    assertThat(moved.getJMSExpiration() - sent.getJMSExpiration()).isBetween(0L, 2000L);
    assertThat(moved.getObjectProperty("count")).isEqualTo((short) 2);
    assertThat(moved.getStringProperty("JMSXGroupID")).isEqualTo("g");
    assertThat(moved.getStringProperty("JMS_FRESHET_ORIGINAL_ID"))
        .isEqualTo(sent.getJMSMessageID());
    assertThat(moved.getLongProperty("JMS_FRESHET_ORIGINAL_TIMESTAMP"))
        .isEqualTo(sent.getJMSTimestamp());
    JMSConsumer rest = here.createConsumer(here.createQueue("kinds"));
    Message bytes = rest.receiveNoWait();
    assertThat(bytes.getBody(byte[].class)).isEqualTo(large);
    assertThat(bytes.getJMSDeliveryMode()).isEqualTo(DeliveryMode.NON_PERSISTENT);
    assertThat(bytes.getJMSExpiration()).isZero();
    assertThat((Object) rest.receiveNoWait().getBody(Map.class)).isEqualTo(Map.of("price", 1.5));
    var values = (StreamMessage) rest.receiveNoWait();
    assertThat(List.of(values.readObject(), values.readObject())).isEqualTo(List.of(5L, "six"));
    assertThat(rest.receiveNoWait().getBody(Object.class)).isNull();
    assertThat(drain(there, "orders")).isEmpty();
    assertThat(drain(there, "kinds")).isEmpty();
  }

  @Test
  void aDurablesMessagesReachThatSubscriptionAlone() throws Exception {
    ConnectionFactory ours = new FreshetConnectionFactory(freshet.url());
    drainDurable(artemis.factory(), "prices", "n > 0");
    List<String> sent = send(there.createTopic("prices"), 20);
    JMSConsumer bystander = here.createConsumer(here.createTopic("prices"));

    startTransfer(
        jakartaClient(),
        "topic:prices",
        "--durable=audit",
        "--client-id=prices",
        "--selector=n > 0",
        "--json");

    assertThat(endsWith(0))
        .isEqualTo("{\"source\":\"durable:prices:audit\",\"moved\":19,\"expired\":0}\n");
    assertThat(drain(bystander)).isEmpty();
    try (JMSContext owner = ours.createContext()) {
      JMSConsumer consumer = durable(owner, "prices", "n > 0");
      Message first = consumer.receiveNoWait();
      assertThat(first.getBody(String.class)).isEqualTo("1");
      assertThat(first.getJMSDestination()).isEqualTo(here.createTopic("prices"));
      assertThat(drain(consumer)).isEqualTo(sent.subList(2, 20));
    }
    assertThat(drainDurable(artemis.factory(), "prices", "n > 0")).isEmpty();
  }

  @Test
  void whatAFullQueueRefusesStaysAtTheSource() throws Exception {
    List<String> sent = send(there.createQueue("wide"), 30);

    startTransfer(jakartaClient(), "queue:wide", "--to", "queue:small");

    assertThat(endsWith(1)).contains("queue:wide: moved 7 messages", "maxmsgs", "still there");
    assertThat(drain(here, "small")).isEqualTo(sent.subList(0, 7));
    assertThat(drain(there, "wide")).isEqualTo(sent.subList(7, 30));
  }

  /** A publisher would not hear that a full subscriber missed its message. */
  @Test
  void whatAFullSubscriptionRefusesStaysAtTheSource() throws Exception {
    drainDurable(artemis.factory(), "narrow", null);
    List<String> sent = send(there.createTopic("narrow"), 30);

    startTransfer(
        jakartaClient(), "topic:narrow", "--durable=audit", "--client-id=narrow", "--selector=");

    assertThat(endsWith(1)).contains("moved 7 messages", "still there");
    assertThat(drainDurable(new FreshetConnectionFactory(freshet.url()), "narrow", null))
        .isEqualTo(sent.subList(0, 7));
    assertThat(drainDurable(artemis.factory(), "narrow", null)).isEqualTo(sent.subList(7, 30));
  }

  @Test
  void aKillInTheMiddleLosesNothingAndRepeatsAtMostABatch() throws Exception {
    List<String> sent = send(there.createQueue("deep"), 2000);
    JMSConsumer consumer = here.createConsumer(here.createQueue("deep"));

    startTransfer(jakartaClient(), "queue:deep", "--batch", "3");
    List<String> all = new ArrayList<>();
    while (all.size() < 20) {
      all.add(consumer.receive(LIMIT_MS).getBody(String.class));
    }
    process.destroyForcibly().onExit().join();

    // Artemis gives back what the dead client held a moment later.
    JMSConsumer source = there.createConsumer(there.createQueue("deep"));
    all.addAll(drain(consumer));
    assertThat(all).hasSizeLessThan(sent.size());
    while (all.stream().distinct().count() < sent.size()) {
      Message next = source.receive(LIMIT_MS);
      assertThat(next).as("one of the missing messages").isNotNull();
      all.add(next.getBody(String.class));
    }
    assertThat(all).hasSizeLessThanOrEqualTo(sent.size() + 3);
  }

  @Test
  void anObjectIsNeverDeserializedWithoutTrust() throws Exception {
    Path trace = folder.resolve("deserialized");
    Queue queue = there.createQueue("objects");
    List<String> before = send(queue, 5);
    there.createProducer().send(queue, new Tripwire(trace.toString()));
    there.commit();

    startTransfer(jakartaClient(), "queue:objects", "--jar", CLASSES);

    assertThat(endsWith(1)).contains("moved 5 messages", "Cannot move ID:", "--trusted-packages");
    assertThat(trace).doesNotExist();
    assertThat(drain(here, "objects")).isEqualTo(before);
    assertThat(there.createConsumer(queue).receive(LIMIT_MS)).isInstanceOf(ObjectMessage.class);
  }

  @Test
  void onlyTrustedPackagesAreDeserialized() throws Exception {
    Path trace = folder.resolve("deserialized");
    Queue queue = there.createQueue("trusted");
    there.createProducer().send(queue, new Tripwire(trace.toString())).send(queue, new File("f"));
    there.commit();

    startTransfer(
        javaxClient(),
        "queue:trusted",
        "--jar",
        CLASSES,
        "--trusted-packages",
        "io.freshet.frameworks");

    assertThat(endsWith(1)).contains("moved 1 message", "java.io.File", "--trusted-packages");
    assertThat(trace).exists();
    assertThat(
            here.createConsumer(here.createQueue("trusted"))
                .receiveBodyNoWait(Tripwire.class)
                .trace)
        .isEqualTo(trace.toString());
    assertThat(there.createConsumer(queue).receive(LIMIT_MS).getBody(File.class)).hasName("f");
  }

  private List<String> send(Destination destination, int count) {
    for (int n = 0; n < count; n++) {
      there.createProducer().setProperty("n", n).send(destination, Integer.toString(n));
    }
    there.commit();
    return IntStream.range(0, count).mapToObj(Integer::toString).toList();
  }

  /** The subscription "audit", whose client id is its topic's name. */
  private static JMSConsumer durable(JMSContext context, String name, String selector) {
    context.setClientID(name);
    Topic topic = context.createTopic(name);
    return context.createDurableConsumer(topic, "audit", selector, false);
  }

  private static List<String> drainDurable(ConnectionFactory factory, String topic, String selector)
      throws Exception {
    try (JMSContext context = factory.createContext()) {
      return drain(durable(context, topic, selector));
    }
  }

  /** Makes a file when it is deserialized. */
  private static final class Tripwire implements Serializable {
    private static final long serialVersionUID = 1;

    private final String trace;

    Tripwire(String trace) {
      this.trace = trace;
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      in.defaultReadObject();
      Files.writeString(Path.of(trace), "");
    }
  }
}
