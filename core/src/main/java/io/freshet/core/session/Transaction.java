package io.freshet.core.session;

import io.freshet.core.backlog.Backlog;
import io.freshet.core.backlog.Capacity;
import io.freshet.core.backlog.Consumer;
import io.freshet.core.backlog.Costs;
import io.freshet.core.backlog.Return;
import io.freshet.core.backlog.Services;
import io.freshet.core.ids.IdSet;
import io.freshet.core.ledger.StagedTransaction;
import io.freshet.core.live.Publisher;
import io.freshet.core.message.Entry;
import io.freshet.core.port.Count;
import io.freshet.core.port.Limit;
import io.freshet.core.port.Limits;
import io.freshet.core.port.RefusedException;
import io.freshet.core.routing.Destinations;
import io.freshet.core.routing.Identity;
import io.freshet.wire.ErrorCode;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Sends and receives that take effect together or not at all. It is used once, and needs no
 * session.
 *
 * <p>Its persistent sends are logged as they come, so they take no more memory than any others, and
 * one record commits them.
 */
final class Transaction {
  /** Its part in one backlog. */
  private static final class Share {
    /** The additions that are not logged. */
    final IdSet additions = new IdSet();

    /** What it has received. */
    final IdSet held = new IdSet();

    final Set<Consumer> receivedFrom = new LinkedHashSet<>(2);

    // Of all its additions.
    long addedCount;
    long addedBytes;

    @Nullable Runnable successionHold;

    /** Closed consumers count for as long as this keeps them in memory. */
    void forgetConsumers() {
      receivedFrom.forEach(consumer -> consumer.lease().release());
      receivedFrom.clear();
    }

    void end(Backlog backlog, Capacity capacity) {
      forgetConsumers();
      capacity.addOpenWork(-Costs.SHARE_BYTES);
      if (successionHold != null) {
        successionHold.run();
      }
      backlog.onTransactionEnded();
    }
  }

  /** A transaction with a part in this few backlogs is as small as its session. */
  private static final int FEW_BACKLOGS = 4;

  private final Count removals;
  private final Services services;
  private final Map<Backlog, Share> shares = new LinkedHashMap<>(2);
  private final Set<Consumer> consumers = new LinkedHashSet<>(2);

  /** Its number in the log, or 0 while it has logged nothing. */
  private long id;

  private long sendCount;
  private @Nullable String refusal;
  private @Nullable Publications publications;

  Transaction(Services services) {
    this(services, Count.CONSUMED);
  }

  /** One whose removals count as something else than consumed. */
  Transaction(Services services, Count removals) {
    this.services = services;
    this.removals = removals;
  }

  /** Takes up a transaction that an earlier run of the broker prepared. */
  static Transaction restore(
      Services services, long id, StagedTransaction staged, Destinations destinations) {
    Transaction transaction = new Transaction(services);
    transaction.id = id;
    staged
        .additions()
        .forEach(
            (key, ids) ->
                destinations
                    .restored(key)
                    .ifPresent(backlog -> transaction.addLogged(backlog, ids)));
    staged
        .removals()
        .forEach(
            (key, ids) ->
                destinations
                    .restored(key)
                    .ifPresent(backlog -> transaction.share(backlog).held.addAll(ids)));
    return transaction;
  }

  private void addLogged(Backlog backlog, IdSet ids) {
    ids.forEach(each -> add(backlog, each, Entry.sizeBytes(services.table().entry(each)), true));
  }

  boolean hasPartIn(Backlog backlog) {
    return shares.containsKey(backlog);
  }

  boolean isEmpty() {
    return shares.isEmpty();
  }

  boolean holdsFrom(Consumer consumer) {
    Share share = shares.get(consumer.backlog());
    return share != null && share.receivedFrom.contains(consumer);
  }

  boolean holdsAny() {
    return shares.values().stream().anyMatch(share -> !share.held.isEmpty());
  }

  /** The number under which to log its work. */
  long id() {
    if (id == 0) {
      id = services.recorder().nextId();
    }
    return id;
  }

  boolean isLogged() {
    return id != 0;
  }

  /** Counts a send to this many backlogs against the limits. */
  void admitSend(Identity sender, int backlogs) throws RefusedException {
    if (refusal != null) {
      throw new RefusedException(ErrorCode.ROLLED_BACK, refusal);
    }
    Limits limits = services.limits();
    long most = Math.min(limits.ceilings().transactionMessages(), limits.maxMessagesPerHolder());
    if (++sendCount > most && !sender.isOwn()) {
      throw services
          .capacity()
          .refuse(
              Limit.TRANSACTION,
              "A transaction may send %d messages at most (max_transaction_messages). Commit sooner."
                  .formatted(most));
    }
    if (shares.size() + backlogs > FEW_BACKLOGS) {
      services.capacity().checkOpenWork();
    }
  }

  Publications publications(Publisher publisher) {
    if (publications == null) {
      publications = new Publications(publisher, services.capacity());
    }
    return publications;
  }

  /** Applies its publishes to live topics, just before its commit. If it cannot, it is doomed. */
  void publish() {
    if (publications != null && refusal != null) {
      publications.onRefused(refusal);
    } else if (publications != null) {
      try {
        publications.apply(this::id);
      } catch (RefusedException e) {
        doom(e.text());
      }
    }
  }

  private void dropPublications() {
    if (publications != null) {
      publications.drop();
      publications = null;
    }
  }

  /** One of its sends was refused, so it can never commit. */
  void doom(String text) {
    if (refusal == null) {
      refusal = text;
    }
  }

  @Nullable String refusal() {
    return refusal;
  }

  /** Will add a message to a backlog. If it is not logged there, this takes over a reference. */
  void add(Backlog backlog, long messageId, int sizeBytes, boolean logged) {
    Share share = share(backlog);
    share.addedCount++;
    share.addedBytes += sizeBytes;
    backlog.load().reserve(sizeBytes);
    backlog.load().stage(sizeBytes);
    if (!logged) {
      share.additions.add(messageId);
    }
  }

  void hold(Consumer consumer, long[] ids) {
    consumers.add(consumer);
    adopt(consumer, ids);
  }

  /** Holds messages of a consumer that serves others too, and that a rollback must not reset. */
  void adopt(Consumer consumer, long[] ids) {
    Share share = share(consumer.backlog());
    consumer.moveTo(share.held, ids);
    if (share.receivedFrom.add(consumer)) {
      consumer.lease().retain();
    }
    if (share.successionHold == null) {
      share.successionHold = consumer.holdSuccession();
    }
  }

  /** Holds a message that was taken out of a backlog by other means than a consumer. */
  void hold(Backlog backlog, long messageId) {
    share(backlog).held.add(messageId);
  }

  /** Removes some of the held messages now, whatever becomes of the rest. */
  void release(Backlog backlog, long[] ids) {
    Share share = shares.get(backlog);
    if (share == null) {
      return;
    }
    IdSet released = new IdSet();
    for (long messageId : ids) {
      if (share.held.remove(messageId)) {
        released.add(messageId);
      }
    }
    backlog.exits().acknowledge(released);
    if (share.held.isEmpty() && share.addedCount == 0) {
      shares.remove(backlog);
      share.end(backlog, services.capacity());
    }
  }

  void onClosed(Consumer consumer) {
    consumers.remove(consumer);
  }

  private Share share(Backlog backlog) {
    Share share = shares.get(backlog);
    if (share == null) {
      share = new Share();
      shares.put(backlog, share);
      backlog.onTransactionJoined();
      services.capacity().addOpenWork(Costs.SHARE_BYTES);
    }
    return share;
  }

  /** Logs the removal of what it received. It takes no more work after this. */
  void stage() {
    shares.forEach((backlog, share) -> backlog.exits().stageRemoval(share.held, this::id));
    shares.values().forEach(Share::forgetConsumers);
    consumers.removeIf(Consumer::isClosed);
    dropPublications();
  }

  /**
   * Commits a transaction that has been staged.
   *
   * @param claim the mark of the session whose commit this is, if it is any session's
   * @param done runs when the commit is safe
   */
  void commit(SendMarks.@Nullable Claim claim, long sequence, Runnable done) {
    shares.forEach(
        (backlog, share) -> {
          backlog.exits().removeHeld(share.held, removals);
          backlog.load().stage(-share.addedBytes);
        });
    if (claim != null) {
      claim.mark.onCommit(sequence);
      claim.logged |= isLogged();
    }
    Runnable finish =
        () -> {
          shares.forEach(
              (backlog, share) -> {
                share.additions.forEach(backlog::addReserved);
                share.end(backlog, services.capacity());
              });
          done.run();
        };
    if (isLogged()) {
      services
          .recorder()
          .commit(id, claim == null ? 0 : claim.sessionKey, claim == null ? 0 : sequence);
      services.recorder().whenCommitted(finish);
    } else {
      finish.run();
    }
  }

  /**
   * Drops its sends, and has what it received delivered again.
   *
   * @param resettable which consumers can give back their prefetch, because their client waits
   */
  void rollBack(Predicate<Consumer> resettable, Return why) {
    if (isLogged()) {
      services.recorder().abort(id);
    }
    dropPublications();
    consumers.stream().filter(resettable).forEach(Consumer::reset);
    shares.forEach(
        (backlog, share) -> {
          services.store().releaseAll(share.additions, false);
          backlog.load().stage(-share.addedBytes);
          backlog.cancelReservations(share.addedCount, share.addedBytes);
          backlog.exits().giveBack(share.held, why);
          share.end(backlog, services.capacity());
        });
  }
}
