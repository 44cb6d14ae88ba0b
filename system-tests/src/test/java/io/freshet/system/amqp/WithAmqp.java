package io.freshet.system.amqp;

import io.freshet.system.fixture.Client;
import io.freshet.system.fixture.ConfiguredBroker;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.apache.qpid.protonj2.types.transport.Open;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** One broker for all of a class's tests, each of which has destinations of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class WithAmqp {
  static final String UNDELIVERED = "queue:$sys.undelivered";

  private final List<Client> clients = new ArrayList<>();
  private final List<FrameSocket> sockets = new ArrayList<>();
  private int tests;

  ConfiguredBroker broker;

  /** For this test alone. */
  String name;

  String queue;
  String topic;

  /** Freshet's own client, which acknowledges automatically. */
  Client own;

  /** Where a test class gives its settings and files. */
  void configure(Path folder) {}

  Client connectOwn() throws JMSException {
    return broker.connect();
  }

  @BeforeAll
  final void startBroker(@TempDir Path folder) {
    broker = new ConfiguredBroker(folder);
    configure(folder);
    broker.start();
  }

  @BeforeEach
  final void connect() throws JMSException {
    name = "n" + ++tests;
    queue = "queue:" + name;
    topic = "topic:" + name;
    own = connectOwn();
  }

  @AfterEach
  final void disconnect() throws IOException {
    clients.forEach(Client::abandon);
    clients.clear();
    for (FrameSocket socket : sockets) {
      socket.close();
    }
    sockets.clear();
    broker.closeClients();
  }

  @AfterAll
  final void stopBroker() {
    broker.close();
  }

  final void restart() throws Exception {
    disconnect();
    broker.restart();
    own = connectOwn();
  }

  final Client qpid() throws JMSException {
    return qpid("", Session.AUTO_ACKNOWLEDGE);
  }

  /** A started Qpid JMS client, with URL options such as {@code jms.clientID=c}. */
  final Client qpid(String options, int sessionMode) throws JMSException {
    String url = "amqp://127.0.0.1:" + broker.port() + "?" + options;
    Client client =
        Client.start(new JmsConnectionFactory(url).createConnection(), null, sessionMode);
    clients.add(client);
    return client;
  }

  final FrameSocket socket() throws IOException {
    FrameSocket socket = new FrameSocket(broker.port());
    sockets.add(socket);
    return socket;
  }

  /** Its container id is the test's {@link #name}. */
  final RawSession raw() throws IOException {
    return new RawSession(socket()).open(new Open().setContainerId(name));
  }
}
