package io.freshet.cluster;

import static io.freshet.cluster.Evictor.read;
import static org.assertj.core.api.Assertions.assertThat;

import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.raftlog.RaftLogBase;
import org.apache.ratis.util.AutoCloseableLock;
import org.apache.ratis.util.AwaitToRun;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class EvictorTest extends WithNodes {
  @Test
  @Tag("ci")
  void closingTheLogDoesNotWaitForATrimThatWaitsForTheLogAndAStopEndsTheThread() throws Exception {
    startAll();
    Object raft = read(leader().cluster(), "berth", "raft");
    var log = (RaftLogBase) ((RaftServer.Division) read(raft, "division")).getRaftLog();
    var eviction = (AwaitToRun) read(log, "cacheEviction");
    var thread = (Thread) read(raft, "evictor");

    try (AutoCloseableLock unused = log.writeLock()) { // As the log's own close does.
      eviction.signal();
      eviction.close();
      assertThat(thread.isAlive()).isTrue();
    }

    stopAll(nodes);
    await().until(() -> !thread.isAlive());
  }
}
