package io.freshet.amqp;

import io.freshet.adapter.Chunks;
import org.apache.qpid.protonj2.engine.IncomingDelivery;
import org.apache.qpid.protonj2.engine.Receiver;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.transactions.TransactionalState;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.apache.qpid.protonj2.types.transport.LinkError;
import org.apache.qpid.protonj2.types.transport.ReceiverSettleMode;
import org.jspecify.annotations.Nullable;

/** A link on which the client sends: it gathers each message's transfers, and gives credit. */
abstract class Intake extends Attachment<Receiver> {
  private final Chunks chunks = new Chunks();
  private final int maxMessageBytes;
  private int credit;

  // Whether a delivery has more transfers to come; its id, and its transaction.
  private boolean halfThere;
  private long halfId;
  private @Nullable Transaction halfIn;

  Intake(Channel channel, Receiver link, int maxMessageBytes) {
    super(channel, link);
    this.maxMessageBytes = maxMessageBytes;
    link.deliveryReadHandler(delivery -> onTransfer(delivery, Driver.bytesOf(delivery.readAll())));
  }

  /** Takes a whole message, and sees to it that the delivery is {@link #settle}d. */
  abstract void onMessage(IncomingDelivery delivery, byte[] message);

  /** Within the engine. */
  private void onTransfer(IncomingDelivery delivery, byte[] bytes) {
    boolean ends = delivery.isAborted() || !delivery.isPartial();
    if (isStopped()) {
      onStray(delivery, ends);
    } else {
      if (ends && halfThere && delivery.isRemotelySettled()) {
        channel.forgetDelivery(halfId);
      } else if (!ends && !halfThere) {
        halfId = channel.deliveryId();
      }
      if (ends == halfThere) {
        countInTransaction(delivery, ends);
      }
      driver.note(() -> take(delivery, bytes));
    }
    halfThere = !ends;
  }

  private void countInTransaction(IncomingDelivery delivery, boolean ends) {
    if (!ends && delivery.getRemoteState() instanceof TransactionalState state) {
      halfIn = peer.transactions.find(state.getTxnId());
    }
    if (halfIn != null) {
      halfIn.addHalfSent(ends ? -1 : 1);
      halfIn = ends ? null : halfIn;
    }
  }

  /** The client had sent it before it heard that the link is closed. */
  private void onStray(IncomingDelivery delivery, boolean ends) {
    drop(delivery);
    if (!halfThere) {
      channel.forgetDelivery(channel.deliveryId());
    }
    if (ends && --credit < 0) { // The engine's link keeps each, so there is a limit.
      driver.note(() -> peer.fail(Errors.violation("it sends past its credit on a closed link")));
    }
  }

  /** A transaction must not commit without one of its sends. */
  private void drop(IncomingDelivery delivery) {
    if (delivery.getRemoteState() instanceof TransactionalState state) {
      peer.transactions.doom(state.getTxnId(), "The broker has closed a link that it sent on.");
    }
  }

  private void take(IncomingDelivery delivery, byte[] bytes) {
    chunks.add(bytes);
    peer.addIncoming(bytes.length);
    if (chunks.sizeBytes() > maxMessageBytes) {
      drop(delivery);
      fail(
          Errors.of(
              LinkError.MESSAGE_SIZE_EXCEEDED,
              "The message has over %d bytes, the most that this link takes (max_message_size)."
                  .formatted(maxMessageBytes)));
    } else if (delivery.isAborted() || !delivery.isPartial()) {
      peer.addIncoming(-chunks.sizeBytes());
      byte[] message = chunks.take();
      if (--credit < 0) {
        drop(delivery);
        fail(Errors.of(LinkError.TRANSFER_LIMIT_EXCEEDED, "The client sent past its credit."));
      } else if (delivery.isAborted()) {
        driver.call(delivery::settle);
        resume();
      } else {
        onMessage(delivery, message);
      }
    }
  }

  final void openLink() {
    link.setSource(link.getRemoteSource())
        .setSenderSettleMode(link.getRemoteSenderSettleMode())
        .setReceiverSettleMode(ReceiverSettleMode.FIRST)
        .setMaxMessageSize(UnsignedLong.valueOf(maxMessageBytes))
        .open();
  }

  /** Raises the credit to this much, once half of that is used. */
  final void topUp(int window) {
    if (!isStopped() && credit <= window / 2) {
      int more = window - credit;
      credit = window;
      driver.call(() -> link.addCredit(more));
    }
  }

  final void settle(IncomingDelivery delivery, DeliveryState state) {
    if (!isStopped() && !delivery.isSettled()) {
      driver.call(() -> delivery.disposition(state, true));
    }
  }

  /** A sender that has settled would not hear of a rejection, so its link is closed. */
  final void refuse(IncomingDelivery delivery, ErrorCondition error) {
    if (delivery.isRemotelySettled()) {
      driver.note(() -> fail(error));
    } else {
      settle(delivery, new Rejected(error));
    }
  }

  @Override
  void release() {
    if (halfThere) {
      channel.forgetDelivery(halfId);
    }
    peer.addIncoming(-chunks.sizeBytes());
    chunks.clear();
  }

  @Override
  final void settleAll() {
    link.settle(delivery -> !delivery.isPartial()); // The engine needs that one for what follows.
  }

  @Override
  final void echoTerminus() {
    link.setSource(link.getRemoteSource());
  }
}
