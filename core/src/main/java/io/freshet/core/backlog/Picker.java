package io.freshet.core.backlog;

import io.freshet.core.ids.PriorityIds;
import io.freshet.core.message.BodyLoader;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the message that one consumer should look at next.
 *
 * <p>A consumer with no selector looks at the head of the backlog. One with a selector, or a
 * browser, has its own set of candidates, and strikes off each as it looks; so it never looks at a
 * message twice, however many it has passed over. So has one that has declined a message.
 */
final class Picker {
  private static final int STALE_CANDIDATES = 1024;

  private final Waiting waiting;
  private final PriorityIds ready;
  private @Nullable PriorityIds candidates;

  /** The places of the messages that this consumer has said it cannot take. */
  private @Nullable PriorityIds declined;

  /** Taken out of the backlog for this consumer, because it has their group. */
  private @Nullable PriorityIds assigned;

  Picker(Waiting waiting, boolean ownCandidates) {
    this.waiting = waiting;
    this.ready = waiting.ready;
    this.candidates = ownCandidates ? new PriorityIds() : null;
  }

  long footprintBytes() {
    return (candidates == null ? 0 : candidates.footprintBytes())
        + (declined == null ? 0 : declined.footprintBytes())
        + (assigned == null ? 0 : assigned.footprintBytes());
  }

  boolean hasCandidates() {
    return candidates != null;
  }

  /** Never picks a message again. It forgets those that no longer exist, when they are many. */
  void decline(long place, long backlogDepth, LongPredicate isGone) {
    if (candidates == null) {
      candidates = new PriorityIds();
      candidates.addAll(ready);
    }
    if (declined == null) {
      declined = new PriorityIds();
    }
    if (declined.size() > 2 * backlogDepth + STALE_CANDIDATES) {
      declined.removeIf(each -> isGone.test(PriorityIds.idOf(each)));
    }
    declined.add(place);
  }

  boolean hasDeclined(long place) {
    return declined != null && declined.contains(place);
  }

  /** The next place, or {@link PriorityIds#END}. */
  long peek() {
    long shared = source().first();
    return assigned == null ? shared : Math.min(shared, assigned.first());
  }

  /** Whether the message is still to be had. Another consumer may have taken a candidate. */
  boolean isAvailable(long place) {
    return candidates == null || isAssigned(place) || ready.contains(place);
  }

  boolean isAssigned(long place) {
    return assigned != null && assigned.contains(place);
  }

  /** Leaves a message for others. */
  void pass(long place) {
    if (candidates != null) {
      candidates.remove(place);
    }
  }

  /** Takes a message out of the backlog's waiting ones. */
  void take(long place, long entry) {
    pass(place);
    if (assigned == null || !assigned.remove(place)) {
      waiting.take(place, entry);
    }
  }

  void offer(long place) {
    if (candidates != null) {
      candidates.add(place);
    }
  }

  void offerAll(PriorityIds places) {
    if (candidates != null) {
      candidates.addAll(places);
    }
  }

  /** Keeps the candidates of a consumer that has stalled from outgrowing the backlog. */
  void dropStaleCandidates() {
    if (candidates != null && candidates.size() > 2L * ready.size() + STALE_CANDIDATES) {
      candidates.removeIf(place -> !ready.contains(place));
    }
  }

  void assign(long place) {
    if (assigned == null) {
      assigned = new PriorityIds();
    }
    assigned.add(place);
  }

  void showAssigned(Picker browser) {
    if (assigned != null) {
      browser.offerAll(assigned);
    }
  }

  /** Gives up the assigned messages, by id. */
  void drainAssigned(LongConsumer action) {
    if (assigned != null) {
      assigned.drain(place -> action.accept(PriorityIds.idOf(place)));
    }
  }

  /** Asks for the bytes of up to this many messages, from this place on. */
  void readAhead(long from, int count, BodyLoader loader) {
    PriorityIds places = assigned != null && assigned.contains(from) ? assigned : source();
    long place = from;
    for (int n = 0; n < count && place != PriorityIds.END; n++, place = places.after(place)) {
      if (!loader.load(PriorityIds.idOf(place))) {
        return;
      }
    }
  }

  private PriorityIds source() {
    return candidates == null ? ready : candidates;
  }
}
