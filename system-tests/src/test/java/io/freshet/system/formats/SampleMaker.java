package io.freshet.system.formats;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.jms.FreshetXAConnectionFactory;
import io.freshet.system.fixture.AdminRoutes;
import io.freshet.system.fixture.Client;
import io.freshet.system.fixture.ConfiguredBroker;
import io.freshet.system.fixture.EventBroker;
import io.freshet.system.fixture.EventBroker.Tenant;
import io.freshet.system.fixture.Messages;
import io.freshet.system.fixture.Patience;
import io.freshet.system.live.Feed;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.XAConnection;
import jakarta.jms.XASession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/**
 * Writes a sample with this build, to the folder that its argument names. A committed sample is
 * never written again: a new format or record type gets another beside it.
 */
public final class SampleMaker {
  private static final int BLOCK_BYTES = 4096;
  private static final String PASSWORD = "only-a-sample";

  private SampleMaker() {}

  public static void main(String[] arguments) throws Exception {
    Path scratch = Files.createTempDirectory("sample");
    Path second = scratch.resolve("second");
    try (ConfiguredBroker broker = Sample.brokerIn(scratch)) {
      fill(broker, "old");
      // A salvage puts all that it finds in a checkpoint.
      Sample.JOBS.salvage(broker.dataFolder(), second.resolve("data"));
    }
    try (ConfiguredBroker broker = Sample.brokerIn(second)) {
      fill(broker, "new");
      trimSegments(broker.dataFolder());
      // The records of a start must come after the last checkpoint too.
      broker.start();
      broker.stop();
      Sample.JOBS.backup(broker.dataFolder(), Path.of(arguments[0]));
    }
    trimSegments(Path.of(arguments[0]));
  }

  static void trimSegments(Path data) throws IOException {
    for (Path file : Folders.files(data.resolve("journal"))) {
      if (file.getFileName().toString().startsWith("segment-")) {
        trim(file);
      }
    }
  }

  /** Cuts off the blocks of zeroes that a segment was prepared with. */
  private static void trim(Path segment) throws IOException {
    byte[] bytes = Files.readAllBytes(segment);
    int last = bytes.length - 1;
    while (last >= BLOCK_BYTES && bytes[last] == 0) {
      last--;
    }
    Files.write(segment, Arrays.copyOf(bytes, (last / BLOCK_BYTES + 1) * BLOCK_BYTES));
  }

  private static void fill(ConfiguredBroker broker, String half) throws Exception {
    broker.set("authorization", "enabled");
    broker.start();
    define(broker.admin(), half);
    broker.admin().post("/import", Sample.declarations(half)).ok();
    Client client = broker.logIn(half, PASSWORD, half, Session.AUTO_ACKNOWLEDGE);
    fillQueue(client, half);
    client.durable(half + ".news", "reader", "page > 1").close();
    client.send("topic:" + half + ".news", client.message("front page", "page", 1));
    client.send("topic:" + half + ".news", client.message("sports", "page", 2));
    client.durable(half + ".news", "dropped", null).close();
    client.session().unsubscribe("dropped");
    client.send("queue:" + half + ".full", "fits");
    assertThatThrownBy(() -> client.send("queue:" + half + ".full", "refused"))
        .isInstanceOf(JMSException.class);
    new Feed(client).persistent().image(half + ".prices.EUR", "BID", 1.25, "NAME", "euro");
    new Feed(client).persistent().chain("chain." + half + ".prices.majors", "EUR");
    createView(broker, half);
    sendHeaders(client, half);
    sendByAmqp(broker, half);
    client.send("queue:" + half + ".inbox", "held");
    client.close();
    prepare(broker.url(), half);
    addTenant(new EventBroker(broker.admin()), half);
    broker.stop();
  }

  private static void define(AdminRoutes admin, String half) {
    admin.post("/users", "{`name`: `%s`, `password`: `%s`}".formatted(half, PASSWORD)).ok();
    admin.post("/queues", "{`name`: `" + half + ".full`, `properties`: `maxmsgs=1`}").ok();
    admin.post("/topics", "{`name`: `" + half + ".prices.>`, `properties`: `live`}").ok();
  }

  private static void createView(ConfiguredBroker broker, String half) throws SQLException {
    broker.admin().post("/roles", "{`user`: `" + half + "`, `role`: `administrator`}").ok();
    try (Connection connection =
            DriverManager.getConnection("jdbc:freshet:" + broker.url(), half, PASSWORD);
        Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE VIEW %s.doubled AS SELECT BID * 2 AS TWICE FROM %1$s.prices".formatted(half));
    }
  }

  private static void fillQueue(Client client, String half) throws JMSException {
    String queue = "queue:" + half + ".orders";
    client.send(queue, "consumed", Sample.WAITING.get(0));
    Client transacted = client.sibling(Session.SESSION_TRANSACTED);
    MessageConsumer consumer = transacted.consumer(queue);
    Messages.next(consumer);
    transacted.session().commit();
    Messages.next(consumer);
    transacted.send(queue, "rolled back");
    consumer.close();
    transacted.session().rollback();

    Message plain = client.message(Sample.WAITING.get(1), "count", 3);
    plain.setJMSCorrelationID("order-1");
    client.send(queue, plain);
    client.send(queue, Sample.WAITING.get(2));
    transacted.send(queue, Sample.WAITING.get(3));
    transacted.session().commit();
  }

  private static void sendHeaders(Client client, String half) throws JMSException {
    MapMessage message = client.session().createMapMessage();
    message.setLong("amount", 7);
    message.setJMSType("invoice");
    message.setJMSReplyTo(client.destination("topic:answers"));
    try (MessageProducer producer =
        client.session().createProducer(client.destination("queue:" + half + ".headers"))) {
      producer.setDeliveryDelay(1);
      producer.send(message, DeliveryMode.PERSISTENT, 7, Sample.TIME_TO_LIVE_MS);
    }
  }

  private static void sendByAmqp(ConfiguredBroker broker, String half) throws JMSException {
    try (Client qpid = Sample.connectByAmqp(broker, half, PASSWORD)) {
      Message message = qpid.message("by AMQP", "count", 3);
      message.setJMSReplyTo(qpid.destination("queue:answers"));
      Sample.amqpOf(message).setTracingAnnotation("x-opt-mine", "kept");
      qpid.send("queue:" + half + ".amqp", message);
    }
  }

  private static void prepare(String url, String half) throws Exception {
    try (XAConnection connection =
        new FreshetXAConnectionFactory(url).createXAConnection(half, PASSWORD)) {
      XASession session = connection.createXASession();
      connection.start();
      Client client = new Client(connection, session, session.createProducer(null));
      Xid branch = new Sample.Branch(half);
      session.getXAResource().start(branch, XAResource.TMNOFLAGS);
      Messages.next(client.consumer("queue:" + half + ".inbox"));
      client.send("queue:" + half + ".outbox", "promised");
      session.getXAResource().end(branch, XAResource.TMSUCCESS);
      session.getXAResource().prepare(branch);
    }
  }

  private static void addTenant(EventBroker routes, String half) {
    Tenant tenant = routes.createTenant(half);
    long shop = tenant.add("producers", "{`name`: `shop`}");
    long web = tenant.add("profiles", "{`name`: `web`, `event_producer_ids`: [" + shop + "]}");
    tenant.add("hosts", "{`hostname`: `web1`, `profile_id`: " + web + "}");
    tenant.publish(EventBroker.event("web1", "shop", "card declined")).is(204);
    tenant.publish(EventBroker.event("db1", "cron", "vacuum done")).is(204);
    Patience.await().until(() -> Sample.found(tenant, "").size() == 2);
  }
}
