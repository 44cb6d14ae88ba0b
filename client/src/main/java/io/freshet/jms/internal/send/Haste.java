package io.freshet.jms.internal.send;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

/**
 * Tells whether a session's blocking sends come in a tight loop. A wrong yes delays other sessions'
 * sends, so it takes a long run. Unguarded, since a session has one sender at a time.
 */
final class Haste {
  static final long GAP_NS = MICROSECONDS.toNanos(50);
  static final int RUN = 16;

  private long answeredAtNs;
  private int run;

  Haste(long nowNs) {
    answeredAtNs = nowNs - GAP_NS;
  }

  /** Returns whether the send after this one is likely to follow its answer at once. */
  boolean onSend(long nowNs) {
    // Losing the processor now and then does not end a run.
    run = nowNs - answeredAtNs < GAP_NS ? Math.min(run + 1, 2 * RUN) : run / 2;
    return run >= RUN;
  }

  void onAnswered(long nowNs) {
    answeredAtNs = nowNs;
  }
}
