package io.freshet.cluster;

import io.freshet.log.Bookmark;
import io.freshet.log.StorageException;
import io.freshet.log.journal.Journal;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where the owner's replica and the steward meet. Any thread may call it. */
final class Berth {
  /** A wish that the lead go to a member. */
  record Handover(String successor, CompletableFuture<String> done) {}

  private final Runnable wakeOwner;

  /** Set when all bodies should be read and checked. The replica clears it as it begins. */
  final AtomicBoolean scrubDue = new AtomicBoolean(true);

  final AtomicReference<@Nullable Handover> handover = new AtomicReference<>();

  /** Whether the journal is known to be whole. Until then a scrub runs at full speed. */
  volatile boolean trusted;

  volatile boolean mayServe;
  volatile boolean majorityHasRoom = true;
  volatile boolean hasRoom = true;
  volatile @Nullable RaftNode raft;

  /** The member that should lead if this node has to give way. */
  volatile @Nullable String deputy;

  /** How far the journal is synced and applied. It is null until one has started. */
  volatile @Nullable Bookmark applied;

  private volatile @Nullable Replica replica;
  private volatile @Nullable String unfit;
  private volatile @Nullable StorageException failure;
  private long cluster;

  Berth(Runnable wakeOwner) {
    this.wakeOwner = wakeOwner;
  }

  void wakeOwner() {
    wakeOwner.run();
  }

  void requestScrub() {
    scrubDue.set(true);
    wakeOwner();
  }

  /** Lets the owner open the journal. */
  synchronized void offer(long clusterId, boolean whole) {
    cluster = clusterId;
    trusted = whole;
    applied = null;
    unfit = null;
    requestScrub();
  }

  synchronized @Nullable Replica open(Supplier<Journal> journal) {
    throwIfFailed();
    if (cluster == 0 || unfit != null) {
      return null;
    }
    if (replica != null) {
      throw new IllegalStateException("The last replica is still open.");
    }
    Replica opened = new Replica(this, cluster, journal.get());
    replica = opened;
    return opened;
  }

  @Nullable Replica replica() {
    return replica;
  }

  /** Gives the lead to the member that was wished for, or else to the deputy. */
  void handOver() {
    Handover wish = handover.getAndSet(null);
    String successor = wish == null ? deputy : wish.successor();
    RaftNode node = raft;
    CompletableFuture<String> outcome =
        node == null || successor == null
            ? CompletableFuture.failedFuture(new ClusterException("This node no longer leads."))
            : node.handOver(successor);
    if (wish != null) {
      Futures.forward(outcome, wish.done());
    }
  }

  void onClosed() {
    replica = null;
  }

  /** Says why the journal must be replaced. Its replica ends, and no other opens. */
  synchronized void condemn(String why) {
    if (unfit == null) {
      unfit = why;
      wakeOwner();
    }
  }

  @Nullable String unfit() {
    return unfit;
  }

  long appliedIndex() {
    Bookmark now = applied;
    return now == null ? -1 : now.index();
  }

  synchronized void fail(StorageException cause) {
    if (failure == null) {
      failure = cause;
      wakeOwner();
    }
  }

  boolean hasFailed() {
    return failure != null;
  }

  void throwIfFailed() {
    StorageException cause = failure;
    if (cause != null) {
      throw cause;
    }
  }
}
