package io.freshet.core.backlog;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Which consumer of an exclusive queue is served: the oldest, once its forerunner is done. */
final class Succession {
  private boolean exclusive;
  private @Nullable Courier oldest;

  /** Open transactions with messages of this queue, which must come first if they come back. */
  private int holds;

  private long holderKey;

  boolean isExclusive() {
    return exclusive;
  }

  void setExclusive(boolean nowExclusive) {
    exclusive = nowExclusive;
  }

  boolean admits(Courier consumer) {
    return !exclusive
        || (consumer == oldest && (holds == 0 || holderKey == consumer.reader().sessionKey()));
  }

  void onJoined(Courier consumer) {
    if (oldest == null) {
      oldest = consumer;
    }
  }

  /** Is given those that remain, oldest first. */
  void onGone(Courier consumer, Collection<Courier> rest) {
    if (consumer == oldest) {
      oldest = rest.stream().filter(other -> !other.isBrowser()).findFirst().orElse(null);
      wakeOldest();
    }
  }

  /** Returns the action that ends the hold. */
  Runnable hold(long sessionKey) {
    if (!exclusive) {
      return () -> {};
    }
    holds++;
    holderKey = sessionKey;
    return () -> {
      holds--;
      wakeOldest();
    };
  }

  private void wakeOldest() {
    if (exclusive && oldest != null) {
      oldest.wake();
    }
  }
}
