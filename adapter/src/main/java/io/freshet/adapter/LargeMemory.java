package io.freshet.adapter;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Bounds the large messages that are being delivered, each of which is whole in memory while it is
 * converted and written. Feeds take turns, and one message is always let through.
 *
 * @param <F> a feed
 */
final class LargeMemory<F> {
  /** How long a feed may keep others waiting. */
  static final long PATIENCE_MS = 60_000;

  private record Share(long bytes, long sinceMs) {}

  private final long budgetBytes;
  private final Consumer<F> wake;
  private final Map<F, Share> holders = new LinkedHashMap<>();
  private final Map<F, Long> waiting = new LinkedHashMap<>();
  private long usedBytes;

  LargeMemory(long budgetBytes, Consumer<F> wake) {
    this.wake = wake;
    this.budgetBytes = budgetBytes;
  }

  /** Whether a feed has its share. If not, it is woken when it should ask again. */
  boolean take(F feed, long bytes, long nowMs) {
    if (holders.containsKey(feed)) {
      return true;
    }
    waiting.put(feed, bytes);
    if (!waiting.keySet().iterator().next().equals(feed) || !fits(bytes)) {
      return false;
    }
    waiting.remove(feed);
    holders.put(feed, new Share(bytes, nowMs));
    usedBytes += bytes;
    wakeFirst();
    return true;
  }

  void release(F feed) {
    Share share = holders.remove(feed);
    usedBytes -= share == null ? 0 : share.bytes;
    waiting.remove(feed);
    wakeFirst();
  }

  /** The feeds that have had their shares for too long. */
  List<F> overdue(long nowMs) {
    return holders.entrySet().stream()
        .filter(holder -> nowMs - holder.getValue().sinceMs >= PATIENCE_MS)
        .map(Map.Entry::getKey)
        .toList();
  }

  private boolean fits(long bytes) {
    return holders.isEmpty() || usedBytes + bytes <= budgetBytes;
  }

  private void wakeFirst() {
    if (!waiting.isEmpty()) {
      Map.Entry<F, Long> first = waiting.entrySet().iterator().next();
      if (fits(first.getValue())) {
        wake.accept(first.getKey());
      }
    }
  }
}
