package io.freshet.jms.internal.link;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import org.jspecify.annotations.Nullable;

/**
 * Lets the sessions of one link share a write. When one read answers several threads that each send
 * again at once, all but the last of them leave their message in the buffer. They then also share
 * the broker's read, its sync and its answer, so they stay together. No thread waits for a timer
 * unless one that was expected does not come.
 */
public final class Convoy {
  /** Threads that are expected together. The convoy's monitor guards it. */
  public static final class Round {
    private final long sinceNs;
    private int missing;

    private Round(long sinceNs) {
      this.sinceNs = sinceNs;
    }
  }

  /** A thread that has not come by now has found other work. */
  static final long PATIENCE_NS = MILLISECONDS.toNanos(1);

  /** Belongs to the thread that reads. */
  private final WaitList answered = new WaitList();

  /** Guarded by this. */
  private Round round = new Round(0);

  Convoy() {}

  /**
   * On the thread that reads: counts on a thread to send again, and returns its round. It is woken
   * at the end of the read, so that none sets out before all are counted.
   */
  public synchronized Round expect(Waiter waiter, long nowNs) {
    answered.add(waiter);
    if (!isExpecting(nowNs)) {
      round = new Round(nowNs);
    }
    round.missing++;
    return round;
  }

  void onReadEnd() {
    answered.signalAll();
  }

  /** Takes a thread that has appended its message. Returns whether others are about to follow. */
  public synchronized boolean arrive(@Nullable Round itsRound, long nowNs) {
    if (round.equals(itsRound)) {
      round.missing--;
    }
    return isExpecting(nowNs);
  }

  private boolean isExpecting(long nowNs) {
    return round.missing > 0 && nowNs - round.sinceNs < PATIENCE_NS;
  }
}
