package io.freshet.system.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.jms.FreshetXAConnectionFactory;
import io.freshet.live.LiveView;
import io.freshet.log.Remains;
import io.freshet.log.disk.FolderDisk;
import io.freshet.log.journal.Survey;
import io.freshet.server.internal.data.Report;
import io.freshet.system.fixture.AdminRoutes;
import io.freshet.system.fixture.Client;
import io.freshet.system.fixture.ConfiguredBroker;
import io.freshet.system.fixture.EventBroker;
import io.freshet.system.fixture.EventBroker.Tenant;
import io.freshet.system.fixture.Messages;
import io.freshet.system.fixture.Patience;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.XAConnection;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every later build must read the committed data folder as the build that wrote it did. */
class StoredFormatTest {
  @TempDir Path scratch;
  private ConfiguredBroker broker;

  @BeforeEach
  void copySample() throws IOException {
    broker = Sample.copyIn(scratch);
  }

  @AfterEach
  void closeBroker() {
    broker.close();
  }

  @Test
  void theSampleHoldsACheckpointAndEveryTypeOfRecord() throws Exception {
    Set<Integer> present = new TreeSet<>();
    AtomicBoolean restored = new AtomicBoolean();
    new Survey(FolderDisk.openToRead(broker.dataFolder().resolve("journal")), bytes -> {})
        .replay(
            new Remains.Reader() {
              @Override
              public void restore(InputStream in) {
                restored.set(true);
              }

              @Override
              public void apply(ByteBuffer buffer, int from, int to) {
                present.add((int) buffer.get(from));
              }

              @Override
              public void onGap() {
                throw new AssertionError("The sample has a gap.");
              }
            });

    Map<String, Integer> types = new TreeMap<>();
    for (Field field : Class.forName("io.freshet.core.ledger.RecordType").getDeclaredFields()) {
      field.setAccessible(true);
      if (field.getType() == int.class) {
        types.put(field.getName(), field.getInt(null));
      }
    }
    types.keySet().removeAll(Set.of("FORMAT_VERSION", "MAX_IDS"));
    assertThat(restored).isTrue();
    assertThat(types.values()).containsAll(present);
    types.values().removeAll(present);
    assertThat(types).as("the types that need a new sample from SampleMaker").isEmpty();
  }

  @Test
  void itIsSound() {
    Report report = Sample.JOBS.verify(broker.dataFolder());

    assertThat(report.lines()).isEmpty();
    assertThat(report.contents()).isEqualTo("20 messages and 4 indexed events");
  }

  @ParameterizedTest
  @ValueSource(strings = {"old", "new"})
  void aBrokerFindsAllThatItHolds(String half) throws Exception {
    broker.start();
    Client client = broker.connectAs(half);

    assertMessages(client, half);
    assertHeaders(client, half);
    assertAmqpMessage(client, half);
    assertDefinitions(broker.admin(), half);
    assertOnlyRow(client, "chain." + half + ".prices.majors", Map.of("BID", 1.25, "NAME", "euro"));
    assertOnlyRow(client, half + ".prices.EUR", Map.of("BID", 1.25, "NAME", "euro"));
    assertOnlyRow(client, half + ".doubled", Map.of("TWICE", 2.5));
    assertPreparedBranch(client, half);
    assertEvents(new EventBroker(broker.admin()).tenant(half));
  }

  /** Its members' ports are stored, so it does not start here as a cluster. */
  @Test
  void aMembersFolderIsSoundAndItsCopyIsASingleNode() throws Exception {
    Path member = scratch.resolve("member");
    Folders.copy(Sample.MEMBER, member);

    assertThat(Sample.JOBS.verify(member).isSound()).isTrue();
    try (ConfiguredBroker single = Sample.brokerIn(scratch.resolve("single"))) {
      Sample.JOBS.backup(member, single.dataFolder());
      single.start();
      assertThat(single.connect().drain("queue:orders")).containsExactly("first", "second");
    }
  }

  private static void assertOnlyRow(Client client, String topic, Map<String, Object> fields)
      throws JMSException {
    try (LiveView view = LiveView.open(client.connection(), topic)) {
      Patience.await()
          .until(
              () -> view.snapshot().rows().stream().map(LiveView.Row::fields).toList(),
              List.of(fields)::equals);
    }
  }

  private static void assertMessages(Client client, String half) throws JMSException {
    MessageConsumer orders = client.consumer("queue:" + half + ".orders");
    assertThat(Messages.attempt(Messages.next(orders))).isEqualTo("returned#2");
    Message plain = Messages.next(orders);
    assertThat(Messages.attempt(plain)).isEqualTo("plain é#1");
    assertThat(plain.getObjectProperty("count")).isEqualTo(3);
    assertThat(plain.getJMSCorrelationID()).isEqualTo("order-1");
    assertThat(Messages.drain(orders)).isEqualTo(Sample.WAITING.subList(2, 4));
    assertThat(Messages.drain(client.durable(half + ".news", "reader", "page > 1")))
        .containsExactly("sports");
    assertThatThrownBy(() -> client.session().unsubscribe("dropped"))
        .isInstanceOf(jakarta.jms.InvalidDestinationException.class);
    assertThatThrownBy(() -> client.send("queue:" + half + ".full", "one more"))
        .hasMessageContaining("maxmsgs=1");
  }

  private static void assertHeaders(Client client, String half) throws JMSException {
    var message = (MapMessage) Messages.next(client.consumer("queue:" + half + ".headers"));
    assertThat(message.getObject("amount")).isEqualTo(7L);
    assertThat(message.getJMSType()).isEqualTo("invoice");
    assertThat(message.getJMSReplyTo()).isEqualTo(client.destination("topic:answers"));
    assertThat(message.getJMSPriority()).isEqualTo(7);
    assertThat(message.getJMSDeliveryTime()).isEqualTo(message.getJMSTimestamp() + 1);
    assertThat(message.getJMSExpiration())
        .isEqualTo(message.getJMSTimestamp() + Sample.TIME_TO_LIVE_MS);
  }

  /** Qpid's ids end in the numbers of its connection, session, producer and message. */
  private void assertAmqpMessage(Client client, String half) throws JMSException {
    String queue = "queue:" + half + ".amqp";
    assertThat(client.browse(queue, "count = 3 AND JMSMessageID LIKE 'ID:%:1:1:1-1'"))
        .containsExactly("by AMQP");
    try (Client qpid = Sample.connectByAmqp(broker, null, null)) {
      Message message = Messages.next(qpid.consumer(queue));
      assertThat(Messages.text(message)).isEqualTo("by AMQP");
      assertThat(Sample.amqpOf(message).getTracingAnnotation("x-opt-mine")).isEqualTo("kept");
      assertThat(message.getJMSMessageID()).endsWith(":1:1:1-1");
      assertThat(message.getObjectProperty("count")).isEqualTo(3);
      assertThat(message.getJMSReplyTo()).isEqualTo(qpid.destination("queue:answers"));
    }
  }

  private static void assertDefinitions(AdminRoutes admin, String half) throws IOException {
    assertThat(admin.post("/import", Sample.declarations(half)).ok().number("unchanged"))
        .isEqualTo(10);
    assertThat(admin.get("/users/" + half).ok().text("name")).isEqualTo(half);
    assertThat(admin.get("/durables/reader?clientId=" + half).ok().text("user")).isEqualTo(half);
  }

  private void assertPreparedBranch(Client client, String half) throws Exception {
    assertThat(client.drain("queue:" + half + ".inbox")).isEmpty();
    assertThat(client.drain("queue:" + half + ".outbox")).isEmpty();
    try (XAConnection xa = new FreshetXAConnectionFactory(broker.url()).createXAConnection()) {
      xa.createXASession().getXAResource().commit(new Sample.Branch(half), false);
    }
    assertThat(client.drain("queue:" + half + ".inbox")).isEmpty();
    assertThat(client.drain("queue:" + half + ".outbox")).containsExactly("promised");
  }

  private static void assertEvents(Tenant tenant) {
    assertThat(tenant.get("/hosts").ok().objects("hosts"))
        .map(host -> host.text("hostname"))
        .containsExactly("web1", "db1");
    assertThat(Sample.found(tenant, "host:web1 declined")).containsExactly("card declined");

    tenant.publish(EventBroker.event("web1", "shop", "card accepted")).is(204);
    Patience.await().until(() -> Sample.found(tenant, "accepted").size() == 1);
    assertThat(Sample.found(tenant, ""))
        .containsExactlyInAnyOrder("card declined", "vacuum done", "card accepted");
  }
}
