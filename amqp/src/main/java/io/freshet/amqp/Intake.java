package io.freshet.amqp;

import io.freshet.adapter.Chunks;
import org.apache.qpid.protonj2.engine.IncomingDelivery;
import org.apache.qpid.protonj2.engine.Receiver;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.LinkError;
import org.apache.qpid.protonj2.types.transport.ReceiverSettleMode;

/** A link on which the client sends: it gathers each message's transfers, and gives credit. */
abstract class Intake extends Attachment<Receiver> {
  private final Chunks chunks = new Chunks();
  private final int maxMessageBytes;
  private int credit;

  Intake(Channel channel, Receiver link, int maxMessageBytes) {
    super(channel, link);
    this.maxMessageBytes = maxMessageBytes;
    link.deliveryReadHandler(delivery -> onTransfer(delivery, Driver.bytesOf(delivery.readAll())));
  }

  /** Takes a whole message, and sees to it that the delivery is {@link #settle}d. */
  abstract void onMessage(IncomingDelivery delivery, byte[] message);

  /** Within the engine. */
  private void onTransfer(IncomingDelivery delivery, byte[] bytes) {
    if (!isStopped()) {
      driver.note(() -> take(delivery, bytes));
    } else if (link.isLocallyClosedOrDetached()
        && (delivery.isAborted() || !delivery.isPartial())) {
      onStray();
    }
  }

  /** The engine keeps what arrives on a link that we have closed, so there is a limit to that. */
  private void onStray() {
    if (--credit < 0) {
      driver.note(() -> peer.fail(Errors.violation("it sends past its credit on a closed link")));
    }
  }

  private void take(IncomingDelivery delivery, byte[] bytes) {
    chunks.add(bytes);
    peer.addIncoming(bytes.length);
    if (chunks.sizeBytes() > maxMessageBytes) {
      fail(
          Errors.of(
              LinkError.MESSAGE_SIZE_EXCEEDED,
              "The message has over %d bytes, the most that this link takes (max_message_size)."
                  .formatted(maxMessageBytes)));
    } else if (delivery.isAborted() || !delivery.isPartial()) {
      peer.addIncoming(-chunks.sizeBytes());
      byte[] message = chunks.take();
      if (--credit < 0) {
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

  @Override
  void release() {
    peer.addIncoming(-chunks.sizeBytes());
    chunks.clear();
  }

  @Override
  final void settleAll() {
    link.settle(delivery -> true);
  }

  @Override
  final void echoTerminus() {
    link.setSource(link.getRemoteSource());
  }
}
