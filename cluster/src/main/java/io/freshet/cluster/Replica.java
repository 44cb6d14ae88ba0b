package io.freshet.cluster;

import static java.util.Objects.requireNonNull;

import io.freshet.log.Bookmark;
import io.freshet.log.Log;
import io.freshet.log.StateMachine;
import io.freshet.log.journal.DamageException;
import io.freshet.log.journal.Journal;
import io.freshet.log.journal.JournalCopy;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The log of one broker in a cluster. Its machine follows the leader's records, and leads at most
 * once. When it {@link #isOver}, close it and open another for a new broker: a leader's state runs
 * ahead of its log, and cannot be wound back.
 */
public final class Replica implements Log {
  private static final Logger LOG = LoggerFactory.getLogger(Replica.class);
  private static final long MAX_UNSYNCED_BYTES = 16 << 20;
  private static final long SETTLE_NS = 2_000_000_000L;
  private static final long RETRY_MS = 100;

  /** Once the journal has applied its position, the broker's records have been up to theirs. */
  private record Landing(long journalPosition, long position) {}

  private final Berth berth;
  private final long cluster;
  private final Journal journal;
  private final Scrub scrub;
  private final ArrayDeque<Landing> landings = new ArrayDeque<>();
  private final WantedCopies wantedCopies = new WantedCopies();
  private @Nullable StateMachine machine;
  private @Nullable Tenure tenure;

  /** The index of the last entry that the journal was given, and whether it has a bookmark. */
  private long taken;

  private boolean marked;
  private long lastProposer;
  private long tryToLeadAtMs;
  private boolean leading;
  private boolean over;
  private volatile boolean closed;

  Replica(Berth berth, long cluster, Journal journal) {
    this.berth = berth;
    this.cluster = cluster;
    this.journal = journal;
    this.scrub = new Scrub(berth, journal);
  }

  /** Damage does not make it throw. It is then over, and the node fetches another journal. */
  @Override
  public void start(StateMachine newMachine) {
    try {
      journal.start(new Follower(newMachine));
    } catch (DamageException e) {
      berth.condemn(e.damage().text());
      over = true;
      return;
    }
    machine = newMachine;
    Bookmark applied = bookmarkOf(newMachine);
    taken = applied.index();
    marked = taken >= 0;
    berth.applied = applied;
  }

  /** A journal that seeds this cluster may have followed another. */
  private Bookmark bookmarkOf(StateMachine of) {
    return of.bookmark().cluster() == cluster ? of.bookmark() : Bookmark.NONE;
  }

  /** Whether it has lost the lead, or its journal must be replaced. */
  public boolean isOver() {
    return over;
  }

  /** The term in which it leads. Ask only once its machine has been told that it does. */
  public long term() {
    return tenure().term();
  }

  /** Whether the broker should finish what it has taken and stop, so that another node can lead. */
  public boolean isHandoverWanted() {
    return berth.handover.get() != null;
  }

  /** Fixes a copy of the journal. Any thread may call this. */
  public CompletableFuture<JournalCopy> copy() {
    CompletableFuture<JournalCopy> copy = wantedCopies.add();
    if (closed) {
      wantedCopies.refuseAll();
    }
    berth.wakeOwner();
    return copy;
  }

  @Override
  public long append(byte[] record, int length) {
    return tenure().append(record, length);
  }

  @Override
  public long append(byte[] record, int length, long bodyId, byte[] body) {
    return tenure().append(record, length, bodyId, body);
  }

  /** One that has ended takes records too, and drops them. */
  private Tenure tenure() {
    if (tenure == null || !leading) {
      throw new IllegalStateException("This node has not begun to lead.");
    }
    return tenure;
  }

  @Override
  public void requestCommit() {
    if (tenure != null) {
      tenure.requestCommit();
    }
  }

  /** The broker hears nothing of a damaged body: its clients get it from the next leader. */
  @Override
  public void read(long[] ids, Receiver receiver) {
    journal.read(
        ids,
        new Receiver() {
          @Override
          public void onRead(long id, byte[] body) {
            receiver.onRead(id, body);
          }

          @Override
          public void onUnreadable(long id, String reason) {
            Scrub.condemn(berth, reason);
          }
        });
  }

  @Override
  public void release(long id) {
    journal.release(id);
  }

  @Override
  public boolean hasRoom() {
    return journal.hasRoom() && berth.majorityHasRoom;
  }

  @Override
  public long pendingBytes() {
    return journal.pendingBytes() + (tenure == null ? 0 : tenure.pendingBytes());
  }

  @Override
  public void poll() {
    berth.throwIfFailed();
    journal.poll();
    if (over) {
      return;
    }
    takeCommitted();
    wantedCopies.serveFrom(journal);
    if (berth.unfit() != null || (leading && tenure().hasEnded())) {
      end();
    }
  }

  private void end() {
    over = true;
    if (tenure != null) {
      tenure.end();
    }
    if (leading) {
      requireNonNull(machine).onLeadership(false);
    }
  }

  private void takeCommitted() {
    RaftNode raft = berth.raft;
    while (raft != null && journal.pendingBytes() < MAX_UNSYNCED_BYTES && berth.unfit() == null) {
      Inbox.Committed entry = raft.inbox().poll();
      if (entry == null) {
        return;
      }
      if (entry.index() > taken) {
        take(entry);
      }
    }
  }

  private void take(Inbox.Committed entry) {
    if (marked && entry.index() != taken + 1) {
      berth.condemn("Its journal lacks the entries before " + entry.index() + ".");
      return;
    }
    taken = entry.index();
    // A journal gets its first bookmark from the first leader that serves, which ends the founding.
    marked |= !entry.data().isEmpty();
    if (!marked) {
      return;
    }
    long journalPosition =
        journal.appendTogether(
            () -> {
              lastProposer = entry.data().isEmpty() ? 0 : Entry.appendTo(journal, entry.data());
              byte[] bookmark = new Bookmark(cluster, entry.term(), entry.index()).toRecord();
              journal.append(bookmark, bookmark.length);
            });
    if (tenure != null && lastProposer == tenure.id()) {
      landings.addLast(new Landing(journalPosition, tenure.onCommitted()));
      journal.requestCommit();
    }
  }

  @Override
  public long flush(long nowMs) {
    if (over) {
      return Long.MAX_VALUE;
    }
    berth.hasRoom = journal.hasRoom();
    long nextMs = Math.min(leading ? Long.MAX_VALUE : tryToLead(nowMs), scrub.tick(nowMs));
    if (tenure != null && tenure.isStalled(nowMs)) {
      LOG.warn("This node leads, but nothing commits, so it gives way. Check its disk.");
      end();
      return nowMs;
    }
    nextMs = Math.min(nextMs, tenure == null ? Long.MAX_VALUE : tenure.flush(nowMs));
    return Math.min(nextMs, journal.flush(nowMs));
  }

  /** Until its first entry has been applied, the machine knows nothing of a tenure. */
  private long tryToLead(long nowMs) {
    if (tenure != null && tenure.hasEnded()) {
      tenure.end();
      tenure = null;
      landings.clear();
      tryToLeadAtMs = nowMs + RETRY_MS;
    }
    RaftNode raft = berth.raft;
    long term = raft == null || !berth.mayServe ? RaftNode.NO_TERM : raft.leadingTerm();
    if (tenure != null || raft == null || term == RaftNode.NO_TERM) {
      return Long.MAX_VALUE;
    }
    if (nowMs < tryToLeadAtMs) {
      return tryToLeadAtMs;
    }
    tenure = new Tenure(raft, term);
    return Long.MAX_VALUE;
  }

  /** A leader first waits a little for what it has appended, and then hands the lead on. */
  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    try {
      if (tenure != null) {
        settle(tenure);
      }
      berth.handOver();
    } finally {
      wantedCopies.refuseAll();
      scrub.close();
      try {
        journal.close();
      } finally {
        berth.onClosed();
      }
    }
  }

  private void settle(Tenure last) {
    last.proposeTheRest();
    long endNs = System.nanoTime() + SETTLE_NS;
    while (!last.isSettled() && !last.hasEnded() && System.nanoTime() - endNs < 0) {
      takeCommitted();
      LockSupport.parkNanos(500_000);
    }
    last.end();
  }

  /** The broker's machine as the journal sees it, whose positions and leadership are its own. */
  private final class Follower implements StateMachine {
    private final StateMachine broker;

    Follower(StateMachine broker) {
      this.broker = broker;
    }

    @Override
    public void apply(ByteBuffer buffer, int from, int to) {
      broker.apply(buffer, from, to);
    }

    @Override
    public void onCommitted(long journalPosition) {
      if (machine != null) {
        berth.applied = bookmarkOf(broker);
      }
      Landing last = null;
      while (!landings.isEmpty() && landings.getFirst().journalPosition <= journalPosition) {
        last = landings.removeFirst();
      }
      if (last != null && leading) {
        broker.onCommitted(last.position);
      } else if (last != null && !over && !closed && !requireNonNull(tenure).hasEnded()) {
        leading = true;
        broker.onLeadership(true);
      }
    }

    @Override
    public Snapshot snapshot() {
      return broker.snapshot();
    }

    @Override
    public void restore(InputStream in) throws IOException {
      broker.restore(in);
    }

    @Override
    public boolean holdsBody(long id) {
      return broker.holdsBody(id);
    }

    @Override
    public void onLeadership(boolean ofTheJournal) {}
  }
}
