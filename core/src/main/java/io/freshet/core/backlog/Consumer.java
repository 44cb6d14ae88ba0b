package io.freshet.core.backlog;

import io.freshet.core.ids.IdSet;
import io.freshet.core.ids.PriorityIds;
import io.freshet.core.message.Entry;
import io.freshet.core.port.ConsumerLink;
import io.freshet.core.port.Count;
import io.freshet.core.port.RefusedException;
import io.freshet.expression.Selector;
import io.freshet.wire.ErrorCode;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Takes what a client reports of the messages that it was delivered, until it closes. */
public final class Consumer extends Courier {
  private Capacity.@Nullable Lease lease;

  Consumer(Backlog backlog, Reader reader, @Nullable Selector selector, ConsumerLink link) {
    super(backlog, reader, selector, link);
  }

  public Backlog backlog() {
    return backlog;
  }

  /** Its place among the broker's consumers, which a transaction keeps while it refers to this. */
  public Capacity.Lease lease() {
    return Objects.requireNonNull(lease);
  }

  public void setLease(Capacity.Lease newLease) {
    lease = newLease;
  }

  /** Removes messages. One that is waiting goes too: it was consumed before a link was lost. */
  public void acknowledge(long[] ids) {
    if (closed || isBrowser()) {
      return;
    }
    int removed = 0;
    for (long id : ids) {
      if (report(id) || backlog.take(id)) {
        backlog.exits.remove(id);
        removed++;
      }
    }
    backlog.count(Count.CONSUMED, removed);
    backlog.durability.recordRemovals();
  }

  /** Removes messages whose time ran out at the client. */
  public void expire(long[] ids) {
    for (long id : ids) {
      if (report(id)) {
        backlog.exits.expire(id);
      }
    }
  }

  /** Gives back delivered messages, and stays open. */
  public void giveBack(long[] ids, Return why) {
    IdSet returned = new IdSet();
    moveTo(returned, ids);
    backlog.exits.giveBack(returned, why);
  }

  /**
   * Gives back a delivered message for other consumers alone, unless its time has run out. The
   * first costs a copy of the backlog's ids, and the consumer fails if there is no memory for that.
   */
  public void decline(long id, Return why) {
    if (!isUnreported(id)) {
      return;
    }
    long entry = table.entry(id);
    if (remainingMs(id, entry) < 0) {
      expire(new long[] {id});
      return;
    }
    if (!picker.hasCandidates()) {
      long copyBytes = backlog.candidateBytes();
      try {
        backlog.services.capacity().checkCopy(copyBytes);
      } catch (RefusedException e) {
        giveBack(new long[] {id}, why);
        fail(
            e.code(),
            "A consumer that passes over a message costs as much as a selector. " + e.text());
        return;
      }
      lease().addCopy(copyBytes);
      backlog.dispatcher.onChoosy(this);
    }
    long place = PriorityIds.place(Entry.priority(entry), id);
    picker.decline(place, backlog.depth(), each -> !Entry.isAlive(table.entry(each)));
    giveBack(new long[] {id}, why);
  }

  /** Makes a dead letter of a delivered message that its receiver calls invalid. */
  public void reject(long id) {
    if (report(id)) {
      backlog.exits.deadLetter(id, DeadLetters.Reason.REJECTED);
    }
  }

  /** Hands delivered messages to a transaction, which must remove them or give them back. */
  public void moveTo(IdSet held, long[] ids) {
    for (long id : ids) {
      if (report(id)) {
        held.add(id);
      }
    }
  }

  /** Keeps an exclusive queue from another session until the returned action has run. */
  public Runnable holdSuccession() {
    return backlog.dispatcher.succession.hold(reader().sessionKey());
  }

  /** Takes back what has not been reported on, so that returned messages can go ahead of it. */
  public void reset() {
    if (!closed) {
      takeBack(Return.UNSEEN);
      link.onReset();
      wake();
    }
  }

  /**
   * Closes the consumer.
   *
   * @param why how the messages that it did not report on come back
   */
  public void close(Return why) {
    if (!closed) {
      closed = true;
      backlog.onConsumerClosed(this);
      takeBack(why);
      giveUpAssigned();
      caughtUp();
    }
  }

  @Override
  public void fail(ErrorCode code, String text) {
    if (!closed) {
      link.onFailed(code, text);
      close(Return.INTERRUPTED);
    }
  }
}
