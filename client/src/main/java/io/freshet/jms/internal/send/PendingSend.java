package io.freshet.jms.internal.send;

import io.freshet.jms.internal.link.Convoy;
import io.freshet.jms.internal.link.Waiter;
import io.freshet.jms.internal.message.FreshetMessage;
import io.freshet.wire.MessageFormat;
import jakarta.jms.CompletionListener;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import org.jspecify.annotations.Nullable;

/** A send whose outcome a blocked caller or a completion listener is waiting for. */
final class PendingSend {
  /** The application's own object, which may be of another vendor's class. */
  final Message message;

  /** What is encoded again for a repeat. The application leaves it alone until the answer. */
  final FreshetMessage encodable;

  final int deliveryMode;
  final boolean transacted;

  /** Null if the caller blocks. */
  final @Nullable CompletionListener listener;

  long sequence;
  boolean answered;
  @Nullable JMSException failure;
  @Nullable Waiter waiter;
  @Nullable PendingSend next;

  /** Whether its caller is likely to send again as soon as this is confirmed. */
  boolean hasty;

  /** The round of the link's convoy that counts on the caller's next send. */
  Convoy.@Nullable Round round;

  PendingSend(
      Message message,
      FreshetMessage encodable,
      int deliveryMode,
      boolean transacted,
      @Nullable CompletionListener listener) {
    this.encodable = encodable;
    this.deliveryMode = deliveryMode;
    this.transacted = transacted;
    this.message = message;
    this.listener = listener;
  }

  boolean isPersistent() {
    return deliveryMode == MessageFormat.PERSISTENT;
  }

  /** On the thread that reads, just before the confirmation: leaves the waking to the convoy. */
  void joinIfHasty(Convoy convoy) {
    if (hasty && waiter != null && !answered) {
      round = convoy.expect(waiter, System.nanoTime());
      waiter = null;
    }
  }

  /** The first answer stands. */
  void answer(@Nullable JMSException refusal) {
    if (!answered) {
      answered = true;
      failure = refusal;
      if (waiter != null) {
        waiter.signal();
      }
    }
  }
}
