package io.freshet.adapter;

/**
 * A whole native message on its way to a client.
 *
 * @param id by which it is settled, or {@link #UNTRACKED}
 * @param remainingMs how long it has to live, or 0 for ever
 */
@SuppressWarnings("ArrayRecordComponent") // The array is shared, and never changes.
public record Delivery(long id, int count, long remainingMs, byte[] message) {
  /** The id of a browser's or a live subscriber's delivery, which takes no acknowledgement. */
  public static final long UNTRACKED = 0;
}
