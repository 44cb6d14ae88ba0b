package io.freshet.system.formats;

import io.freshet.system.fixture.Client;
import io.freshet.system.fixture.EmbeddedCluster;
import io.freshet.system.fixture.EmbeddedCluster.Node;
import io.freshet.system.fixture.Patience;
import jakarta.jms.JMSException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Writes the folder of a cluster's member with this build, to the one that its argument names. */
public final class MemberSampleMaker {
  private MemberSampleMaker() {}

  public static void main(String[] arguments) throws Exception {
    Node kept;
    try (EmbeddedCluster cluster = new EmbeddedCluster(Files.createTempDirectory("member"))) {
      cluster.start();
      kept = cluster.nodes().get(0);
      makeCheckpoint(cluster, kept);
      cluster.transferTo(kept);
      // Raft's log keeps the entries that a member lacks.
      cluster.nodes().get(2).stop();
      cluster.connect().send("queue:orders", "first", "second");
      cluster.closeClients();
      kept.stop();
    }
    Path target = Path.of(arguments[0]);
    for (String part : List.of("journal", "cluster")) {
      Folders.copy(kept.dataFolder().resolve(part), target.resolve(part));
    }
    for (Path file : Folders.files(target)) {
      if (file.endsWith("in_use.lock")) { // It names this machine.
        Files.delete(file);
      }
    }
    SampleMaker.trimSegments(target);
  }

  /** A restart seals a segment, and one with no live body brings a checkpoint. */
  private static void makeCheckpoint(EmbeddedCluster cluster, Node node) throws JMSException {
    cluster.transferTo(node);
    Client client = cluster.connect();
    client.send("queue:orders", "consumed");
    client.drain("queue:orders");
    cluster.closeClients();
    node.stop();
    cluster.start();
    Patience.await()
        .until(
            () ->
                Folders.files(node.dataFolder().resolve("journal")).stream()
                    .anyMatch(file -> file.getFileName().toString().startsWith("checkpoint-")));
  }
}
