package io.freshet.events.opensearch;

/**
 * How many documents one tenant's bulks may have. A 429 does not say whether the cluster is busy
 * for now or can never hold so much, so the size shrinks at once and grows back slowly.
 */
final class BulkSize {
  /** Each try at a larger size may cost a pause. */
  static final int BULKS_BEFORE_GROWTH = 64;

  private int mostDocuments = Integer.MAX_VALUE;
  private int taken;

  synchronized int mostDocuments() {
    return mostDocuments;
  }

  synchronized void onRefused(int documents) {
    mostDocuments = Math.max(1, documents / 2);
    taken = 0;
  }

  synchronized void onTaken() {
    if (++taken == BULKS_BEFORE_GROWTH) {
      mostDocuments = (int) Math.min(2L * mostDocuments, Integer.MAX_VALUE);
      taken = 0;
    }
  }
}
