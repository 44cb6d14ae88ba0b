package io.freshet.system.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.server.internal.data.DataJobs;
import io.freshet.system.fixture.Client;
import io.freshet.system.fixture.ConfiguredBroker;
import io.freshet.system.fixture.EventBroker.Tenant;
import io.freshet.system.fixture.Messages;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import javax.transaction.xa.Xid;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.apache.qpid.jms.message.JmsMessage;
import org.apache.qpid.jms.message.facade.JmsMessageFacade;

/**
 * The data folder that an earlier build wrote, and what is in it. It holds everything twice, under
 * the names of its two halves: once in a checkpoint, and once in the records after that.
 */
final class Sample {
  static final Path FOLDER = Path.of("src/test/resources/formats/data-1");

  /** A member of a cluster, whose {@code queue:orders} has "first" and "second". */
  static final Path MEMBER = FOLDER.resolveSibling("data-1-member");

  static final List<String> HALVES = List.of("old", "new");
  static final DataJobs JOBS = new DataJobs((activity, bytes) -> {});

  static final long TIME_TO_LIVE_MS = Duration.ofDays(36_500).toMillis();

  /** What waits in each half's queue. The third travels and is stored in parts. */
  static final List<String> WAITING =
      List.of("returned", "plain é", Messages.padded(7, 270_000), "committed");

  /** An XA branch that has received "held" from its half's inbox, and sent "promised". */
  record Branch(String half) implements Xid {
    @Override
    public int getFormatId() {
      return 7;
    }

    @Override
    public byte[] getGlobalTransactionId() {
      return half.getBytes(UTF_8);
    }

    @Override
    public byte[] getBranchQualifier() {
      return new byte[] {0, -1};
    }
  }

  private Sample() {}

  /** A broker that has not started, and whose data folder is a copy of the sample. */
  static ConfiguredBroker copyIn(Path scratch) throws IOException {
    Folders.copy(FOLDER, scratch.resolve("data"));
    return brokerIn(scratch);
  }

  /** A broker that keeps events of any age, so that today's date decides nothing. */
  static ConfiguredBroker brokerIn(Path scratch) {
    var broker = new ConfiguredBroker(scratch);
    broker.set("events_retention", "36500d");
    broker.set("events_disk_reserve", 0);
    return broker;
  }

  /** The body of an import with every type of declaration, under a half's names. */
  static String declarations(String half) throws IOException {
    return Files.readString(FOLDER.resolveSibling("import-1.json")).replace("HALF", half);
  }

  /** A started client of Qpid's. */
  static Client connectByAmqp(ConfiguredBroker broker, String user, String password)
      throws JMSException {
    var factory = new JmsConnectionFactory(user, password, "amqp://127.0.0.1:" + broker.port());
    return Client.start(factory.createConnection(), null, Session.AUTO_ACKNOWLEDGE);
  }

  /** The way to a message's annotations, which only the sender's own encoding keeps. */
  static JmsMessageFacade amqpOf(Message message) {
    return ((JmsMessage) message).getFacade();
  }

  /** The texts of a tenant's events that a search finds now. */
  static List<String> found(Tenant tenant, String query) {
    return tenant.search(query).ok().objects("events").stream().map(e -> e.text("msg")).toList();
  }
}
