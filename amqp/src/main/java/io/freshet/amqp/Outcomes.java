package io.freshet.amqp;

import io.freshet.adapter.Delivery;
import io.freshet.adapter.Feed;
import io.freshet.core.backlog.Return;
import org.apache.qpid.protonj2.engine.OutgoingDelivery;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.Modified;
import org.apache.qpid.protonj2.types.messaging.Received;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.messaging.Released;
import org.apache.qpid.protonj2.types.transactions.TransactionalState;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.jspecify.annotations.Nullable;

/** Acts on what a receiver says of one link's deliveries. */
final class Outcomes {
  private final Attachment<?> link;
  private final Peer peer;
  private final Driver driver;
  private final Feed feed;

  /** Of the deliveries that we have yet to settle. */
  private int unsettled;

  Outcomes(Attachment<?> link, Feed feed) {
    this.link = link;
    this.peer = link.peer;
    this.driver = link.driver;
    this.feed = feed;
  }

  /** A delivery keeps its message's id until it has an outcome. */
  void expect(OutgoingDelivery delivery, long id) {
    delivery.setLinkedResource(id);
    unsettled++;
    peer.addUnsettled(1);
  }

  /** Within the engine. */
  void onUpdated(OutgoingDelivery delivery) {
    driver.note(() -> take(delivery));
  }

  private void take(OutgoingDelivery delivery) {
    Long id = delivery.getLinkedResource();
    if (id == null || link.isStopped()) {
      return;
    }
    DeliveryState state = delivery.getRemoteState();
    if (state instanceof Received && !delivery.isRemotelySettled()) {
      return;
    }
    if (delivery.isPartial()) {
      peer.fail(Errors.violation("it answered a delivery before it had all of it"));
      return;
    }
    if (state instanceof TransactionalState pending && pending.getOutcome() != null) {
      delivery.setLinkedResource(null);
      takeInTransaction(delivery, id, pending);
    } else if (isOutcome(state) || delivery.isRemotelySettled()) {
      delivery.setLinkedResource(null);
      apply(id, state);
      if (delivery.isRemotelySettled()) {
        settle(delivery, null);
      } else {
        peer.client().core().sync(true, () -> settle(delivery, state));
      }
    }
  }

  private static boolean isOutcome(@Nullable DeliveryState state) {
    return state instanceof org.apache.qpid.protonj2.types.messaging.Outcome;
  }

  /** The core holds what is accepted. Any other outcome waits here for the commit. */
  private void takeInTransaction(OutgoingDelivery delivery, long id, TransactionalState state) {
    Transaction transaction = peer.transactions.find(state.getTxnId());
    if (transaction == null) {
      link.fail(Transactions.unknown());
      return;
    }
    boolean accepted = state.getOutcome() instanceof Accepted;
    if (accepted && id != Delivery.UNTRACKED && !feed.acceptIn(transaction.lane, id)) {
      transaction.doom(Transactions.CONSUMER_CLOSED);
    }
    if (accepted && delivery.isRemotelySettled()) {
      settle(delivery, null);
      return;
    }
    transaction.whenEnded(
        committed -> {
          if (!accepted) {
            apply(id, committed ? state.getOutcome() : null);
          }
          settle(
              delivery,
              committed && state.getOutcome() instanceof DeliveryState outcome
                  ? outcome
                  : new Modified(true, false));
        });
  }

  /** With no outcome, the delivery has failed. */
  private void apply(long id, @Nullable Object outcome) {
    if (id == Delivery.UNTRACKED) {
      return;
    }
    if (outcome instanceof Accepted) {
      feed.accept(id);
    } else if (outcome instanceof Rejected) {
      feed.reject(id);
    } else if (outcome instanceof Released) {
      feed.giveBack(Return.UNSEEN, id);
    } else if (outcome instanceof Modified modified) {
      Return why = modified.isDeliveryFailed() ? Return.FAILED : Return.UNSEEN;
      if (modified.isUndeliverableHere()) {
        feed.decline(why, id);
      } else {
        feed.giveBack(why, id);
      }
    } else {
      feed.giveBack(Return.FAILED, id);
    }
  }

  private void settle(OutgoingDelivery delivery, @Nullable DeliveryState state) {
    if (!link.isStopped()) {
      unsettled--;
      peer.addUnsettled(-1);
      driver.call(() -> delivery.disposition(state, true));
    }
  }

  /** Returns whether any delivery was unsettled. */
  boolean release() {
    boolean any = unsettled > 0;
    peer.addUnsettled(-unsettled);
    unsettled = 0;
    return any;
  }
}
