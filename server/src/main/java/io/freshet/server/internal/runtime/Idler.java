package io.freshet.server.internal.runtime;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * How one thread waits for work: it polls for a moment while work keeps coming quickly, and
 * otherwise sleeps. Waking a sleeping processor takes tens of microseconds, and a blocking send
 * would pay that three times in the broker alone. An idle broker never polls, nor does one whose
 * processors are wanted by others.
 */
final class Idler {
  /** After losing its processor, it does not poll for this many times as long as it was gone. */
  private static final int RESPITE_FACTOR = 50;

  private static final long LONGEST_RESPITE_NS = MILLISECONDS.toNanos(500);

  private final long pollNs;
  private final LongSupplier clockNs;
  private boolean lastWaitWasShort;
  private long startNs;
  private long respiteEndNs;

  /** With a {@code pollNs} of 0 it always sleeps. */
  Idler(long pollNs, LongSupplier clockNs) {
    this.pollNs = pollNs;
    this.clockNs = clockNs;
    this.respiteEndNs = clockNs.getAsLong();
  }

  /**
   * Begins a wait. If this returns false, the caller sleeps and then calls {@link #onWoken}.
   *
   * @param poll says, without blocking, whether work has come
   */
  @SuppressWarnings("ThreadPriorityCheck") // Any thread with real work must go first.
  boolean poll(BooleanSupplier poll) {
    startNs = clockNs.getAsLong();
    if (!lastWaitWasShort || startNs - respiteEndNs < 0) {
      return false;
    }
    for (long nowNs = startNs; nowNs - startNs < pollNs; ) {
      if (poll.getAsBoolean()) {
        return true;
      }
      Thread.yield();
      long goneNs = clockNs.getAsLong() - nowNs;
      nowNs += goneNs;
      if (goneNs > pollNs) {
        respiteEndNs = nowNs + Math.min(RESPITE_FACTOR * goneNs, LONGEST_RESPITE_NS);
      }
    }
    return false;
  }

  /** Does not poll for this long. */
  void sleepFor(long durationNs) {
    long endNs = clockNs.getAsLong() + durationNs;
    respiteEndNs = endNs - respiteEndNs > 0 ? endNs : respiteEndNs;
  }

  void onWoken() {
    lastWaitWasShort = clockNs.getAsLong() - startNs < pollNs;
  }
}
