package io.freshet.jms.internal.link;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/** Logs one kind of warning at most once in ten seconds, and counts the rest. */
public final class BoundedLog {
  private static final long QUIET_NS = SECONDS.toNanos(10);

  private long nextNs = System.nanoTime();
  private long skipped;

  /** Returns whether it was logged. */
  public boolean warn(String text, @Nullable Throwable cause) {
    long skippedBefore;
    synchronized (this) {
      long nowNs = System.nanoTime();
      if (nowNs - nextNs < 0) {
        skipped++;
        return false;
      }
      nextNs = nowNs + QUIET_NS;
      skippedBefore = skipped;
      skipped = 0;
    }
    String suffix = skippedBefore == 0 ? "" : " (" + skippedBefore + " more were not logged.)";
    write(text + suffix, cause);
    return true;
  }

  /** Logs without a bound, for what only ever follows a warning that was logged. */
  public static void write(String text, @Nullable Throwable cause) {
    // The text may quote a destination's name, which must not start a line of its own.
    String line = text.replaceAll("[\\p{Cc}\\u2028\\u2029]", "?");
    System.getLogger("io.freshet.jms").log(Level.WARNING, line, cause);
  }
}
