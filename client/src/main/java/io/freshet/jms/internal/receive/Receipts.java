package io.freshet.jms.internal.receive;

import io.freshet.jms.internal.link.Failures;
import io.freshet.jms.internal.link.Line;
import io.freshet.jms.internal.message.FreshetMessage;
import io.freshet.jms.internal.message.MessageContext;
import io.freshet.wire.ClientFrame;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.Protocol;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The messages that a session has handed over under explicit acknowledgement. Any thread may
 * acknowledge any of them. The inbox's monitor guards this.
 */
final class Receipts {
  private static final String LOST =
      "The link to the broker was lost before the acknowledgement, so the message will come again.";
  private static final String RECOVERED =
      "recover() was called before the acknowledgement, so the message will come again.";

  /** One handing over of one message. */
  private final class Receipt implements Handed {
    final Feed feed;
    final long id;

    /** Why it can no longer be acknowledged. */
    @Nullable String voided;

    Receipt(Delivery delivery) {
      this.feed = delivery.feed;
      this.id = delivery.id;
    }

    @Override
    public void acknowledge(FreshetMessage message) throws JMSException {
      synchronized (inbox) {
        checkUsable();
        if (voided != null) {
          throw tooLate(voided);
        }
        accept(this);
      }
      awaitSyncIfPromised();
    }

    @Override
    public MessageContext session() {
      return session;
    }
  }

  private final Inbox inbox;
  private final Line line;
  private final MessageContext session;

  private final Set<Receipt> held = new LinkedHashSet<>();

  /** Acknowledged, and not yet told to the broker. */
  private final List<Receipt> due = new ArrayList<>();

  private boolean lostSome;

  Receipts(Inbox inbox, Line line, MessageContext session) {
    this.inbox = inbox;
    this.line = line;
    this.session = session;
  }

  /** Returns the context for a message that is being handed over. */
  MessageContext issue(Delivery delivery) {
    Receipt receipt = new Receipt(delivery);
    held.add(receipt);
    return receipt;
  }

  /** Acknowledges all that is still held. The caller holds no monitor. */
  void acknowledgeAll() throws JMSException {
    synchronized (inbox) {
      checkUsable();
      boolean onlyLost = lostSome && held.isEmpty();
      lostSome = false;
      if (onlyLost) {
        throw tooLate(LOST);
      }
      List.copyOf(held).forEach(this::accept);
    }
    awaitSyncIfPromised();
  }

  private void checkUsable() throws JMSException {
    if (inbox.hasEnded()) {
      throw Failures.closed("session");
    }
    line.check();
    if (!inbox.link.isOpen()) {
      onLinkLost();
    }
  }

  private static JMSException tooLate(String reason) {
    return new IllegalStateException(reason, ErrorCode.ROLLED_BACK.name());
  }

  private void accept(Receipt receipt) {
    if (held.remove(receipt)) {
      due.add(receipt);
      if (inbox.mode != AckMode.EXPLICIT) {
        inbox.reporter.defer();
      }
    }
  }

  private void awaitSyncIfPromised() throws JMSException {
    if (inbox.mode == AckMode.EXPLICIT) {
      inbox.sync();
    }
  }

  /** Appends the acknowledgements, in a frame for each run that came through one consumer. */
  void append() {
    if (due.isEmpty()) {
      return;
    }
    long[] ids = new long[Math.min(due.size(), Protocol.MAX_ACK_IDS)];
    int count = 0;
    Feed feed = due.get(0).feed;
    for (Receipt receipt : due) {
      if (receipt.feed != feed || count == ids.length) {
        release(feed, Arrays.copyOf(ids, count));
        feed = receipt.feed;
        count = 0;
      }
      ids[count++] = receipt.id;
    }
    release(feed, Arrays.copyOf(ids, count));
    due.clear();
  }

  private void release(Feed feed, long[] ids) {
    inbox.link.writer().append(new ClientFrame.Release(inbox.session, feed.id, ids));
    inbox.feeds.keepUntilSynced(feed, ids);
  }

  void onLinkLost() {
    append(); // The old link takes nothing, but the next repeats them.
    lostSome |= !held.isEmpty();
    voidAll(LOST);
  }

  /** The session's reports are appended, and a rollback follows them. */
  void onRecovered() {
    lostSome = false;
    voidAll(RECOVERED);
  }

  private void voidAll(String reason) {
    held.forEach(receipt -> receipt.voided = reason);
    held.clear();
  }
}
