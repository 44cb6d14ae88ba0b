package io.freshet.core.backlog;

import io.freshet.core.ids.IdSet;
import io.freshet.core.message.Entry;
import io.freshet.core.port.Count;
import io.freshet.wire.Address;
import java.util.function.LongSupplier;

/**
 * What becomes of a backlog's messages that are out: each is consumed, given back, discarded or
 * made a dead letter.
 */
public final class Exits {
  private final Backlog backlog;

  Exits(Backlog backlog) {
    this.backlog = backlog;
  }

  /** Takes back messages that were out, and takes over the set. */
  public void giveBack(IdSet ids, Return why) {
    if (backlog.isClosed()) {
      backlog.services.store().releaseAll(ids, backlog.durability.isDurable());
      return;
    }
    ids.forEach(
        id -> {
          long entry = backlog.services.table().entry(id);
          if (why == Return.UNSEEN || backlog.redelivery.onReturned(id, entry, why)) {
            backlog.waiting.makeReady(id, entry);
          } else {
            deadLetter(id, DeadLetters.Reason.MAX_REDELIVERY);
          }
        });
    backlog.durability.recordAttempts();
  }

  /** Removes messages that were out and have been acknowledged, and takes over the set. */
  public void acknowledge(IdSet ids) {
    if (backlog.isClosed()) {
      backlog.services.store().releaseAll(ids, backlog.durability.isDurable());
    } else {
      backlog.count(Count.CONSUMED, ids.size());
      ids.forEach(this::remove);
      backlog.durability.recordRemovals();
    }
  }

  /** Removes a message that was out. The caller has {@link Durability} record the removals. */
  void remove(long id) {
    if (forget(id)) {
      backlog.durability.noteRemoval(id);
    }
  }

  /** Removes a message that was out and that nobody has consumed. */
  public void discard(long id, Count count) {
    backlog.count(count, 1);
    remove(id);
    backlog.durability.recordRemovalsSoon();
  }

  /** Lets go of a message that was out, and returns whether the ledger still has it here. */
  private boolean forget(long id) {
    long entry = backlog.services.table().entry(id);
    backlog.load().onRemoved(Entry.sizeBytes(entry));
    backlog.redelivery.forget(id);
    backlog.line.stir();
    if (!backlog.isLogged(entry)) {
      backlog.services.store().release(id);
    }
    return backlog.isLogged(entry);
  }

  /** Logs that held messages go if a transaction commits. It is numbered only if need be. */
  public void stageRemoval(IdSet held, LongSupplier transaction) {
    if (!backlog.isClosed()) {
      backlog.durability.stageRemoval(held, transaction);
    }
  }

  /** Removes what a transaction held, as it commits. It has staged the removal. */
  public void removeHeld(IdSet ids, Count count) {
    if (backlog.isClosed()) {
      backlog.services.store().releaseAll(ids, backlog.durability.isDurable());
    } else {
      backlog.count(count, ids.size());
      ids.forEach(this::forget);
    }
  }

  /** Ends a message that is out, because its time has run out. */
  void expire(long id) {
    if (Entry.isPreserved(backlog.services.table().entry(id))
        && backlog.deadLetterQueue() != null) {
      backlog.count(Count.EXPIRED, 1);
      deadLetter(id, DeadLetters.Reason.EXPIRED);
    } else {
      discard(id, Count.EXPIRED);
    }
  }

  void deadLetter(long id, DeadLetters.Reason reason) {
    Address target = backlog.deadLetterQueue();
    if (target == null) {
      discard(id, Count.DISCARDED);
    } else {
      backlog.services.deadLetters().add(new DeadLetters.Lot(backlog, reason, target), id);
    }
  }
}
