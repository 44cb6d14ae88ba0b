package io.freshet.system.stomp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.system.fixture.EmbeddedCluster;
import io.freshet.system.fixture.Patience;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The open protocols on the nodes of a cluster. An election may come between any two steps. */
@Tag("ci")
class StompClusterTest {
  private EmbeddedCluster cluster;

  @BeforeEach
  void start(@TempDir Path folder) {
    cluster = new EmbeddedCluster(folder);
    cluster.start();
  }

  @AfterEach
  void stop() {
    cluster.close();
  }

  @Test
  void onlyTheLeaderServes() throws Exception {
    Patience.await().ignoreExceptions().untilAsserted(this::aFollowerNamesTheLeaderInStomp);
    Patience.await().ignoreExceptions().untilAsserted(this::aFollowerNamesTheLeaderInAmqp);
    Patience.await().ignoreExceptions().untilAsserted(this::aWebSocketEndsWithTheLead);
  }

  private void aFollowerNamesTheLeaderInStomp() throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), cluster.follower().port())) {
      Stomp.on(socket)
          .hello()
          .error("STOPPING", "does not lead")
          .has("leader:" + cluster.leader().url());
    }
  }

  private void aFollowerNamesTheLeaderInAmqp() {
    var factory = new JmsConnectionFactory("amqp://127.0.0.1:" + cluster.follower().port());
    assertThatThrownBy(
            () -> {
              try (var connection = factory.createConnection()) {
                connection.start();
              }
            })
        .hasMessageContaining(cluster.leader().url());
  }

  private void aWebSocketEndsWithTheLead() throws Exception {
    EmbeddedCluster.Node leader = cluster.leader();
    try (Page page = Page.open(Page.plain(), leader.httpUrl())) {
      new Stomp(page).connect().send("/queue/q", "confirmed");
      cluster.transferTo(cluster.follower());
      Frame last = page.read();
      if (last != null) {
        last.is("ERROR").has("code:STOPPING");
        assertThat(page.read()).isNull();
      }
    }
    try (Page page = Page.open(Page.plain(), cluster.leader().httpUrl())) {
      assertThat(new Stomp(page).connect().subscribe("/queue/q", "ack:client").texts(1))
          .containsExactly("confirmed");
    }
  }
}
