package io.freshet.system.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.jms.FreshetXAConnectionFactory;
import io.freshet.system.fixture.Background;
import io.freshet.system.fixture.Client;
import io.freshet.system.fixture.ConfiguredBroker;
import io.freshet.system.fixture.Messages;
import io.freshet.system.live.Feed;
import io.freshet.wire.Address;
import io.freshet.wire.BrokerFrame;
import io.freshet.wire.ClientFrame;
import io.freshet.wire.ClusterFrame;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.Frame;
import io.freshet.wire.Protocol;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.XAConnection;
import jakarta.jms.XASession;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Hashtable;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.naming.Context;
import javax.naming.InitialContext;
import javax.transaction.xa.XAResource;

/**
 * Records what this build's client and broker say, to the folder that its argument names. Committed
 * recordings are never made again: a new version or frame gets others beside them.
 */
public final class Conversations {
  /** The file of frames that need a fault, a wait or a cluster. It is decoded, and not replayed. */
  static final String RARE = "rare-frames.txt";

  /** What one connection does. It leaves no delivery on its way, so that no replay can differ. */
  private interface Script {
    void run(String url) throws Exception;
  }

  private Conversations() {}

  /** The broker that each conversation is held with, not yet started. */
  static ConfiguredBroker brokerIn(Path scratch) {
    var broker = new ConfiguredBroker(scratch);
    broker.set("http", "off");
    return broker
        .file("queues.conf", "full maxmsgs=1", ">")
        .file("topics.conf", "prices.> live", ">");
  }

  public static void main(String[] arguments) throws Exception {
    Path folder = Files.createDirectories(Path.of(arguments[0]));
    record(folder.resolve("queues.txt"), Conversations::queues);
    record(folder.resolve("transactions.txt"), Conversations::transactions);
    record(folder.resolve("topics.txt"), Conversations::topics);
    record(folder.resolve("xa.txt"), Conversations::xa);
    record(folder.resolve("live.txt"), Conversations::live);
    record(folder.resolve("lookup.txt"), Conversations::lookup);
    List<String> members = List.of("tcp://a:7222", "ssl://b:7243");
    Stream<Frame> rare =
        Stream.of(
            new ClientFrame.Ping(),
            new ClientFrame.Sync(3, true),
            new ClientFrame.Hold(1, 2, new long[] {5, 6, 9}),
            new ClientFrame.Release(1, 2, new long[] {9, 5}),
            new BrokerFrame.Ping(),
            new BrokerFrame.Goodbye(ErrorCode.STOPPING, "The broker is stopping."),
            new BrokerFrame.ConsumerFailed(2, ErrorCode.DAMAGED, "Cannot read a message."),
            new BrokerFrame.Gate(Address.queue("orders"), true),
            new ClusterFrame.Redirect(List.of(), members),
            new ClusterFrame.Redirect(List.of("ssl://b:7243"), members),
            new ClusterFrame.Members(7, 300, members));
    Files.write(folder.resolve(RARE), rare.map(frame -> Line.of(frame).toString()).toList());
  }

  private static void queues(String url) throws JMSException {
    try (Client client = Client.connect(url, null, Session.AUTO_ACKNOWLEDGE)) {
      Message headed = client.message("é", "int", 1, "text", "a", "flag", true, "real", 0.5);
      headed.setJMSCorrelationID("order-1");
      headed.setJMSType("order");
      headed.setJMSReplyTo(client.destination("queue:answers"));
      client.send("queue:orders", headed);
      client.send("queue:orders", Messages.padded(7, 270_000));
      assertThat(client.browse("queue:orders", "int = 1")).hasSize(1);
      Messages.take(client.consumer("queue:orders"), 2);
      client.session().createProducer(client.destination("queue:full"));
      client.send("queue:full", "fits");
      assertThatThrownBy(() -> client.send("queue:full", "no")).isInstanceOf(JMSException.class);
      client.session().createTemporaryQueue().delete();
    }
  }

  private static void transactions(String url) throws JMSException {
    try (Client client = Client.connect(url, null, Session.SESSION_TRANSACTED)) {
      client.send("queue:orders", "dropped");
      client.session().rollback();
      client.send("queue:orders", "kept");
      client.session().commit();
      MessageConsumer consumer = client.consumer("queue:orders");
      Messages.next(consumer);
      client.session().rollback();
      Messages.next(consumer);
      client.session().commit();
      assertThat(consumer.receiveNoWait()).isNull();
      client.session().close();
    }
  }

  private static void topics(String url) throws JMSException {
    try (Client client = Client.connect(url, "ann", Session.CLIENT_ACKNOWLEDGE)) {
      client.durable("news", "reader", "page > 1").close();
      client.send("topic:news", client.message("front page", "page", 1));
      client.send("topic:news", client.message("sports", "page", 2));
      try (MessageConsumer consumer = client.durable("news", "reader", "page > 1")) {
        Messages.next(consumer).acknowledge();
      }
      client.session().unsubscribe("reader");
      assertThatThrownBy(() -> client.session().unsubscribe("reader"))
          .isInstanceOf(JMSException.class);
    }
  }

  private static void xa(String url) throws Exception {
    try (XAConnection connection = new FreshetXAConnectionFactory(url).createXAConnection()) {
      XASession session = connection.createXASession();
      connection.start();
      Client client = new Client(connection, session, session.createProducer(null));
      XAResource resource = session.getXAResource();
      for (String name : List.of("dropped", "kept")) {
        resource.start(new Sample.Branch(name), XAResource.TMNOFLAGS);
        client.send("queue:orders", name);
        resource.end(new Sample.Branch(name), XAResource.TMSUCCESS);
        resource.prepare(new Sample.Branch(name));
      }
      resource.rollback(new Sample.Branch("dropped"));
      resource.commit(resource.recover(XAResource.TMSTARTRSCAN)[0], false);
      assertThat(client.browse("queue:orders")).containsExactly("kept");
    }
  }

  private static void live(String url) throws JMSException {
    try (Client client = Client.connect(url, null, Session.AUTO_ACKNOWLEDGE)) {
      Feed feed = new Feed(client).persistent();
      feed.image("prices.EUR", "BID", 1.25, "NAME", "euro");
      MessageConsumer table = client.consumer("topic:prices");
      Messages.next(table);
      while (table.receiveNoWait() != null) {
        // The rest of the snapshot.
      }
      feed.update("prices.EUR", "BID", 1.5);
      Messages.next(table);
      table.close();
    }
  }

  @SuppressWarnings({"JdkObsolete", "BanJNDI"}) // It asks only the broker that it started.
  private static void lookup(String url) throws Exception {
    var environment = new Hashtable<String, String>();
    environment.put(Context.INITIAL_CONTEXT_FACTORY, "io.freshet.jms.FreshetInitialContextFactory");
    environment.put(Context.PROVIDER_URL, url);
    Context names = new InitialContext(environment);
    names.lookup("full");
    names.close();
  }

  private static void record(Path file, Script script) throws Exception {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    List<String> lines = new CopyOnWriteArrayList<>();
    try (ConfiguredBroker broker = brokerIn(Files.createTempDirectory("conversation"));
        ServerSocket tap = new ServerSocket(0, 0, loopback)) {
      broker.start();
      Background<Void> client =
          Background.run(() -> script.run("tcp://127.0.0.1:" + tap.getLocalPort()));
      try (Socket near = tap.accept();
          Socket far = new Socket(loopback, broker.port())) {
        Background<Void> answers = Background.run(() -> pass(far, near, false, lines));
        pass(near, far, true, lines);
        far.shutdownOutput();
        answers.join();
      }
      client.join();
    }
    Files.write(file, lines);
  }

  private static void pass(Socket from, Socket to, boolean fromClient, List<String> lines)
      throws IOException {
    InputStream in = from.getInputStream();
    to.getOutputStream().write(in.readNBytes(Protocol.PREFACE_BYTES));
    while (true) {
      byte[] head = in.readNBytes(Frame.LENGTH_BYTES);
      if (head.length == 0) {
        return;
      }
      byte[] rest = in.readNBytes(ByteBuffer.wrap(head).getInt());
      byte[] frame = ByteBuffer.allocate(head.length + rest.length).put(head).put(rest).array();
      lines.add(Line.of(fromClient, frame).toString());
      to.getOutputStream().write(frame);
    }
  }
}
