package io.freshet.system.amqp;

import static io.freshet.system.amqp.Amqp.condition;
import static io.freshet.system.fixture.Messages.take;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.system.fixture.Client;
import io.freshet.system.fixture.EmbeddedCluster;
import io.freshet.system.fixture.Patience;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnsignedShort;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.apache.qpid.protonj2.types.transport.Open;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("ci")
class AmqpClusterTest {
  @Test
  void aFollowerSendsClientsOnAndQpidOutlivesTheLeader(@TempDir Path folder) throws Exception {
    try (var cluster = new EmbeddedCluster(folder)) {
      cluster.start();
      Patience.await()
          .ignoreExceptions()
          .untilAsserted(() -> assertRedirects(cluster.follower(), cluster.leader()));

      String all =
          cluster.nodes().stream()
              .map(node -> "amqp://127.0.0.1:" + node.port())
              .collect(Collectors.joining(",", "failover:(", ")?failover.maxReconnectDelay=100"));
      var factory = new JmsConnectionFactory(all);
      try (Client qpid = Client.start(factory.createConnection(), null, Session.AUTO_ACKNOWLEDGE)) {
        qpid.send("queue:q", "before");
        cluster.leader().stop();
        qpid.send("queue:q", "after");
        MessageConsumer consumer = qpid.consumer("queue:q");
        // Any election may repeat a send or a delivery.
        List<String> texts = new ArrayList<>();
        while (!texts.contains("after")) {
          texts.addAll(take(consumer, 1));
        }
        assertThat(texts).startsWith("before");
      }
    }
  }

  private static void assertRedirects(EmbeddedCluster.Node follower, EmbeddedCluster.Node leader)
      throws IOException {
    try (var socket = new FrameSocket(follower.port())) {
      socket.writeBytes(FrameSocket.HEADER);
      socket.write(new Open().setContainerId("c"));
      socket.readHeader();
      socket.expect(Open.class);
      socket.write(new Close()); // It may have become the leader.
      ErrorCondition error = socket.expect(Close.class).getError();
      assertThat(condition(error)).isEqualTo("amqp:connection:redirect");
      assertThat(error.getInfo())
          .containsEntry(Symbol.valueOf("port"), UnsignedShort.valueOf((short) leader.port()));
    }
  }
}
