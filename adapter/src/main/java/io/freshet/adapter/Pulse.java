package io.freshet.adapter;

import io.freshet.wire.ErrorCode;

/** Keeps one socket's heartbeats, both ways. */
public final class Pulse {
  /** The quickest beat that a client may ask for. */
  public static final long LEAST_PERIOD_MS = 50;

  /** A timer keeps its dialogue in memory, so none is set for longer. */
  private static final long LONGEST_TIMER_MS = 10_000;

  private static final int CHECKS_PER_SILENCE = 4;

  private final Line line;
  private final Client client;
  private boolean wrote;
  private long silentMs;

  public Pulse(Line line, Client client) {
    this.line = line;
    this.client = client;
  }

  public void onRead() {
    silentMs = 0;
  }

  public void onWrote() {
    wrote = true;
  }

  /** Sees to it that no gap between writes is longer than this. */
  public void beat(long longestGapMs, Runnable beat) {
    line.postAfter(
        Math.min(Math.max(longestGapMs / 2, LEAST_PERIOD_MS / 2), LONGEST_TIMER_MS),
        () -> {
          if (client.isOpen()) {
            if (!wrote) {
              beat.run();
            }
            wrote = false;
            beat(longestGapMs, beat);
          }
        });
  }

  /**
   * Dismisses a client that is silent for this long. It counts periods, not time, so that a pause
   * of the broker's own is not blamed on the client.
   */
  public void listen(long silenceMs) {
    long periodMs = Math.min(Math.max(silenceMs / CHECKS_PER_SILENCE, 1), LONGEST_TIMER_MS);
    line.postAfter(
        periodMs,
        () -> {
          silentMs = client.isPaused() ? 0 : silentMs + periodMs;
          if (silentMs > silenceMs) {
            client.dismiss(
                ErrorCode.TIMED_OUT,
                "The client was silent for %d ms. Have it send heartbeats.".formatted(silenceMs));
          } else if (client.isOpen()) {
            listen(silenceMs);
          }
        });
  }
}
