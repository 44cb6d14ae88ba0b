package io.freshet.server.internal.protocol;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

/**
 * Decides when to leave a socket unread for a moment. AMQP's and STOMP's clients write each frame
 * by itself, and waking for every one costs both sides more than the frames do. So a client that
 * streams is read in batches, while one that waits for its answers is never held up.
 */
final class Pacer {
  static final long REST_NS = MILLISECONDS.toNanos(1);

  /** Only a client that does not wait, and a broker that is busy, get this many into one read. */
  private static final int STREAM_FRAMES = 32;

  private static final long STREAM_NS = SECONDS.toNanos(1);

  /** A rest that gathers fewer has bought nothing. */
  private static final int USEFUL_FRAMES = 4;

  private static final int MOST_USELESS_RESTS = 4;

  private long streamedAtNs;
  private int uselessRests = MOST_USELESS_RESTS;
  private boolean rested;

  /** Hears how many frames a read has brought, and returns whether to rest before the next. */
  boolean onRead(int frames, long nowNs) {
    if (frames >= STREAM_FRAMES) {
      streamedAtNs = nowNs;
      uselessRests = 0;
    } else if (rested) {
      uselessRests = frames < USEFUL_FRAMES ? uselessRests + 1 : 0;
    }
    rested =
        frames < STREAM_FRAMES
            && uselessRests < MOST_USELESS_RESTS
            && nowNs - streamedAtNs < STREAM_NS;
    return rested;
  }

  /** The sockets that rest all wake together, so that one turn serves them. */
  static long untilWakingNs(long nowNs) {
    return REST_NS - Math.floorMod(nowNs, REST_NS);
  }
}
