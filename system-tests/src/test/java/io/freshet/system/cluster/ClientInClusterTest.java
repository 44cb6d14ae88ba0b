package io.freshet.system.cluster;

import static io.freshet.system.fixture.Messages.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.jms.FreshetConnectionFactory;
import io.freshet.jms.FreshetInitialContextFactory;
import io.freshet.jms.FreshetXAConnectionFactory;
import io.freshet.system.fixture.Client;
import io.freshet.system.fixture.EmbeddedCluster;
import io.freshet.system.fixture.EmbeddedCluster.Node;
import io.freshet.system.fixture.FreePorts;
import io.freshet.system.fixture.Messages;
import io.freshet.system.fixture.Patience;
import io.freshet.system.fixture.RawClient;
import io.freshet.wire.BrokerFrame;
import io.freshet.wire.ClientFrame;
import io.freshet.wire.ClusterFrame;
import io.freshet.wire.Protocol;
import jakarta.jms.Session;
import jakarta.jms.XAConnection;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.List;
import java.util.Properties;
import javax.naming.Context;
import javax.transaction.xa.XAResource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What real nodes tell a client, and what it makes of that. */
@Tag("ci")
class ClientInClusterTest {
  @TempDir static Path folder;
  private static EmbeddedCluster cluster;

  @BeforeAll
  static void start() {
    cluster = new EmbeddedCluster(folder);
    for (Node node : cluster.nodes()) {
      node.set("heartbeat", "1s");
      node.write("factories.conf", "[billing]\nurl = tcp://" + node.port() + "\n");
    }
    cluster.start();
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void aConnectionFollowsTheLeadAwayAndBack() throws Exception {
    Node first = cluster.leader();
    Node other = cluster.follower();
    Client client = cluster.connect(other.url(), "traveller", Session.AUTO_ACKNOWLEDGE);

    client.sendAll("queue:work", numbers(0, 10));
    cluster.transferTo(other);
    client.sendAll("queue:work", numbers(10, 20));
    cluster.transferTo(first);
    client.sendAll("queue:work", numbers(20, 30));

    assertThat(Messages.take(client.consumer("queue:work"), 30)).isEqualTo(numbers(0, 30));
  }

  @Test
  @SuppressWarnings("BanJNDI") // It asks only the test's own nodes.
  void jndiXaAndJdbcNeedOnlyAFollower() throws Exception {
    String url = cluster.follower().url() + "?initialConnectTimeoutMs=60000";
    Properties environment = new Properties();
    environment.put(Context.PROVIDER_URL, url);
    Context names = new FreshetInitialContextFactory().getInitialContext(environment);

    assertThat(names.lookup("billing")).isInstanceOf(FreshetConnectionFactory.class);
    try (XAConnection xa = new FreshetXAConnectionFactory(url).createXAConnection();
        var jdbc = DriverManager.getConnection(url.replace("tcp:", "jdbc:freshet:"))) {
      assertThat(xa.createXASession().getXAResource().recover(XAResource.TMSTARTRSCAN)).isEmpty();
      Patience.await().until(() -> jdbc.isValid(0));
    }
  }

  /** A link that is lost on the way starts the story again, with another port. */
  @Test
  void theLeaderTellsOfAMembersNewAddress() {
    Patience.await()
        .ignoreExceptionsInstanceOf(IOException.class)
        .untilAsserted(
            () -> {
              Node moved = cluster.follower();
              String added = "tcp://127.0.0.1:" + FreePorts.next();
              moved.stop();
              try (RawClient raw = greet()) {
                raw.expect(BrokerFrame.Welcome.class);
                List<String> urls = raw.expect(ClusterFrame.Members.class).urls();
                moved.set("listen", added);
                moved.start();
                for (int beats = 0; beats < 30 && !urls.contains(added); beats++) {
                  raw.write(new ClientFrame.Ping());
                  urls = raw.readFrame() instanceof ClusterFrame.Members news ? news.urls() : urls;
                }
                assertThat(urls).contains(added, moved.url());
              } finally {
                cluster.start();
              }
            });
  }

  private static RawClient greet() throws IOException {
    RawClient raw = new RawClient("127.0.0.1", cluster.leader().port(), (int) Patience.LIMIT_MS);
    raw.write(Protocol.preface());
    raw.write(RawClient.hello());
    assertThat(raw.read(Protocol.PREFACE_BYTES)).isEqualTo(Protocol.preface());
    return raw;
  }
}
