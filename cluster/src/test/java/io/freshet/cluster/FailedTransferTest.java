package io.freshet.cluster;

import static io.freshet.cluster.Evictor.read;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.protocol.TransferLeadershipRequest;
import org.apache.ratis.server.RaftServer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class FailedTransferTest extends WithNodes {
  @Test
  @Tag("ci")
  void aClusterConfirmsAgainAfterATransferThatFailedAtOnce() throws Exception {
    startAll();
    long before = store(10);
    assertThat(failATransferAtOnce(leader()).getException())
        .hasMessageContaining("NULL_LOG_APPENDER");

    assertThat(store(10)).isGreaterThan(before);
    awaitAgreement();
  }

  /**
   * A successor that has just died takes Ratis down this path only if one thread outruns another.
   * One with no sender always does, but only a private call can name it.
   */
  private static RaftClientReply failATransferAtOnce(TestNode node) throws Exception {
    var division = (RaftServer.Division) read(node.cluster(), "berth", "raft", "division");
    var request =
        new TransferLeadershipRequest(
            ClientId.randomId(),
            division.getId(),
            division.getMemberId().getGroupId(),
            1,
            RaftPeerId.valueOf("nobody"),
            1000);
    Object transfers = read(division, "transferLeadership");
    Class<?> type = Class.forName(transfers.getClass().getName() + "$Context");
    var context = type.getDeclaredConstructor(TransferLeadershipRequest.class, Supplier.class);
    Method start = transfers.getClass().getDeclaredMethod("start", type);
    context.setAccessible(true);
    start.setAccessible(true);
    Supplier<?> noSender = () -> null;
    var reply =
        (CompletableFuture<?>) start.invoke(transfers, context.newInstance(request, noSender));
    return (RaftClientReply) reply.get();
  }
}
