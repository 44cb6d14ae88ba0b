package io.freshet.core.backlog;

import io.freshet.core.ids.DeadlineHeap;
import io.freshet.core.ids.IdSet;
import io.freshet.core.ids.PriorityIds;
import io.freshet.core.message.Entry;
import io.freshet.core.port.Count;
import io.freshet.core.rules.Policy;
import io.freshet.core.time.Scheduler;
import org.jspecify.annotations.Nullable;

/** The messages of a backlog that nobody holds: each is ready, delayed, or withheld. */
final class Waiting {
  /** Change it only through this class, which keeps count of the bytes. */
  final PriorityIds ready = new PriorityIds();

  private final Backlog backlog;
  private final Services services;
  private final DeadlineHeap delayed = new DeadlineHeap();
  private final Scheduler.Task delayTimer;
  private final Scheduler.Task trimming;
  private final ExpirySweep.Cursor expiry;

  /** Those that cannot be read, or that the subscriber may not see. New rules try them again. */
  private IdSet withheld = new IdSet();

  /** Of the ready and the delayed. */
  private long sizeBytes;

  private @Nullable Policy trimTo;

  Waiting(Backlog backlog, Services services) {
    this.backlog = backlog;
    this.services = services;
    this.delayTimer = services.scheduler().task(this::endDelays);
    // Goes to the back of the turn's work, so that nothing is dropped that a consumer could take.
    this.trimming = services.scheduler().task(services.scheduler().task(this::trim)::runSoon);
    this.expiry = services.expirySweep().cursor(ready, this::onSwept);
  }

  long footprintBytes() {
    return delayed.footprintBytes() + withheld.footprintBytes();
  }

  /** How many of the backlog's messages are ready or out. */
  long dueCount() {
    return backlog.depth() - delayed.size() - withheld.size();
  }

  /** Adds a message that has just arrived. */
  void add(long id, long entry) {
    long deliverAtMs = Entry.isTimed(entry) ? services.table().deliverAtMs(id) : 0;
    if (deliverAtMs > services.nowMs()) {
      delay(id, entry, deliverAtMs);
    } else {
      makeReady(id, entry);
    }
    if (trimTo != null) {
      trimming.runSoon();
    }
  }

  void makeReady(long id, long entry) {
    long place = PriorityIds.place(Entry.priority(entry), id);
    ready.add(place);
    if (dueCount() == 1) {
      backlog.progressAtMs = services.nowMs();
    }
    backlog.line.stir();
    sizeBytes += Entry.sizeBytes(entry);
    if (Entry.isTimed(entry)) {
      expiry.expect(services.table().expiresAtMs(id));
    }
    backlog.dispatcher.onReady(place);
  }

  void delay(long id, long entry, long untilMs) {
    delayed.add(untilMs, id);
    backlog.line.stir();
    sizeBytes += Entry.sizeBytes(entry);
    delayTimer.runBy(untilMs);
  }

  void withhold(long id) {
    withheld.add(id);
    backlog.line.touch();
  }

  void retryWithheld() {
    IdSet ids = withheld;
    withheld = new IdSet();
    ids.forEach(id -> makeReady(id, services.table().entry(id)));
  }

  /** Takes a message out, and returns false if it was not ready. */
  boolean take(long place, long entry) {
    if (!ready.remove(place)) {
      return false;
    }
    sizeBytes -= Entry.sizeBytes(entry);
    backlog.line.touch();
    return true;
  }

  boolean take(long id) {
    long entry = services.table().entry(id);
    return Entry.isAlive(entry) && take(PriorityIds.place(Entry.priority(entry), id), entry);
  }

  IdSet takeAll() {
    backlog.line.touch();
    IdSet ids = ready.takeIds();
    while (!delayed.isEmpty()) {
      ids.add(delayed.removeEarliest());
    }
    ids.addAll(withheld);
    withheld = new IdSet();
    sizeBytes = 0;
    delayTimer.cancelTimer();
    expiry.cancel();
    return ids;
  }

  private long takeEarliestDelayed() {
    long id = delayed.removeEarliest();
    sizeBytes -= Entry.sizeBytes(services.table().entry(id));
    return id;
  }

  /** Whether some delays have ended, and their messages are not ready yet. */
  boolean hasOverdue() {
    return delayed.earliestMs() <= services.nowMs();
  }

  private void endDelays() {
    for (int n = 0; n < Dispatcher.SLICE && hasOverdue(); n++) {
      long id = takeEarliestDelayed();
      makeReady(id, services.table().entry(id));
    }
    delayTimer.runBy(delayed.earliestMs());
    backlog.redelivery.onDelaysEnded();
  }

  private void onSwept(long id) {
    take(id);
    backlog.exits.expire(id);
  }

  /** Has the oldest go as the messages that are on their way arrive, or with null, no longer. */
  void trimTo(@Nullable Policy policy) {
    trimTo = policy;
  }

  /** Counts only what waits: else a consumer's prefetch could cost it every new message. */
  private void trim() {
    Policy policy = trimTo;
    int discarded = 0;
    while (policy != null && policy.isExceededBy((long) ready.size() + delayed.size(), sizeBytes)) {
      if (discarded++ == Dispatcher.SLICE) {
        trimming.runNextTurn();
        return;
      }
      long id = ready.lowestId();
      if (id == IdSet.NONE || (!delayed.isEmpty() && delayed.earliestId() < id)) {
        id = takeEarliestDelayed();
      } else {
        take(id);
      }
      backlog.exits.discard(id, Count.DISCARDED);
    }
    if (backlog.load().isSettled()) {
      trimTo = null;
    }
    backlog.redelivery.onDelaysEnded();
  }
}
