package io.freshet.server.internal.protocol;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.LongSupplier;

/** Bounds the memory of all that sockets have sent and that cannot be acted on yet. */
final class InputMemory {
  /** What one socket keeps. One thread uses it. */
  final class Share {
    private final Runnable evict;
    private boolean listed;
    private long bytes;
    private long sinceNs;

    private Share(Runnable evict) {
      this.evict = evict;
    }

    /** Says how much it keeps now. Its age counts from when that was last little. */
    void hold(long newBytes) {
      if (newBytes > UNCOUNTED_BYTES) {
        listed = true;
        resize(this, newBytes);
      } else if (listed) {
        listed = false;
        remove(this);
      }
    }
  }

  static final String FULL =
      "Half-sent frames have filled their share of the broker's heap. Try again, or raise the heap.";

  /** The limit on sockets bounds this much, which spares streams of small frames the lock. */
  private static final int UNCOUNTED_BYTES = 2048;

  private static final long STALLED_NS = SECONDS.toNanos(1);

  private final long limitBytes;
  private final LongSupplier clockNs;

  /** Oldest first. */
  private final Set<Share> shares = new LinkedHashSet<>();

  private long usedBytes;

  InputMemory(long limitBytes, LongSupplier clockNs) {
    this.limitBytes = limitBytes;
    this.clockNs = clockNs;
  }

  /** The action must only post the closing of the socket: any loop may run it, under a lock. */
  Share share(Runnable evict) {
    return new Share(evict);
  }

  private synchronized void resize(Share share, long bytes) {
    long nowNs = clockNs.getAsLong();
    if (shares.add(share)) {
      share.sinceNs = nowNs;
    }
    usedBytes += bytes - share.bytes;
    share.bytes = bytes;
    while (usedBytes > limitBytes) {
      // In a rush of honest senders, ending the oldest would let no frame ever arrive whole.
      Share oldest = shares.iterator().next();
      Share victim = nowNs - oldest.sinceNs >= STALLED_NS ? oldest : share;
      remove(victim);
      victim.evict.run();
    }
  }

  private synchronized void remove(Share share) {
    shares.remove(share);
    usedBytes -= share.bytes;
    share.bytes = 0;
  }
}
