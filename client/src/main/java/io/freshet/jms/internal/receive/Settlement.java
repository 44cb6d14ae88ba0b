package io.freshet.jms.internal.receive;

import io.freshet.jms.internal.link.Failures;
import io.freshet.jms.internal.link.Line;
import io.freshet.jms.internal.link.Reply;
import io.freshet.jms.internal.message.FreshetMessage;
import io.freshet.jms.internal.message.MessageContext;
import io.freshet.jms.internal.send.Commit;
import io.freshet.jms.internal.send.Outbox;
import io.freshet.wire.ClientFrame;
import io.freshet.wire.ErrorCode;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;

/** Ends a session's transactions. What {@code acknowledge} or {@code recover} covers is one too. */
public final class Settlement {
  /** The context of the messages that one link has delivered. */
  private final class Origin implements Handed {
    /** Whether the link was lost before all of them were acknowledged. */
    volatile boolean tookBack;

    @Override
    public void acknowledge(FreshetMessage message) throws JMSException {
      if (tookBack) {
        synchronized (inbox) {
          doomed = false;
        }
        throw lostWork();
      }
      session.acknowledge(message);
    }

    @Override
    public MessageContext session() {
      return session;
    }
  }

  private final Inbox inbox;
  private final Outbox outbox;
  private final Line line;
  private final MessageContext session;
  private volatile Origin origin = new Origin();

  /** Whether the transaction has received anything on the present link. */
  boolean holding;

  /** Whether a lost link took some of the transaction's work with it. */
  private boolean doomed;

  Settlement(Inbox inbox, Outbox outbox, Line line, MessageContext session) {
    this.inbox = inbox;
    this.outbox = outbox;
    this.line = line;
    this.session = session;
  }

  /** The context for a message that is being handed to the application. */
  MessageContext context(Delivery delivery) {
    MessageContext receipt = delivery.receipt;
    return receipt == null ? origin : receipt;
  }

  /** The session has taken a message into its transaction. The caller holds the inbox's monitor. */
  void onHeld(Delivery delivery) {
    holding = true;
    Receipts receipts = inbox.receipts;
    if (receipts != null) {
      delivery.receipt = receipts.issue(delivery);
    }
  }

  /** Notes what a lost link has taken. The caller holds the inbox's monitor. */
  void onLinkLost() {
    if (holding && inbox.mode == AckMode.CLIENT) {
      origin.tookBack = true;
    }
    Receipts receipts = inbox.receipts;
    if (receipts != null) {
      receipts.onLinkLost();
    }
    origin = new Origin();
    doomed |= hasWork();
    forgetWork();
  }

  private boolean hasWork() {
    return holding || outbox.transactionHasSends();
  }

  void forgetWork() {
    holding = false;
    outbox.endTransaction();
  }

  /** Acknowledges all that a session that is not transacted has handed over. */
  public void acknowledgeAll() throws JMSException {
    Receipts receipts = inbox.receipts;
    if (receipts == null) {
      commit();
    } else {
      receipts.acknowledgeAll();
    }
  }

  /** Acknowledges all that the session holds, together with its transacted sends if it has any. */
  public void commit() throws JMSException {
    Commit commit;
    Origin committed;
    while (true) {
      synchronized (inbox) {
        if (!inbox.link.isOpen()) {
          onLinkLost();
        }
        // Acknowledging what came after a loss is sound: what came before it will come again.
        if (doomed && (inbox.mode == AckMode.TRANSACTED || !holding)) {
          commit = null;
          committed = origin;
          break;
        }
        line.check();
        if (!hasWork()) {
          return;
        }
        inbox.reporter.append();
        commit = outbox.requestCommit(ClientFrame.Commit::new);
        if (commit != null) {
          committed = origin;
          doomed = false;
          forgetWork();
          inbox.pause();
          break;
        }
      }
      outbox.awaitRepeats();
    }
    if (commit == null) {
      rollBackWork();
      throw lostWork();
    }
    try {
      if (!commit.await()) {
        committed.tookBack = inbox.mode == AckMode.CLIENT;
        throw lostWork();
      }
    } finally {
      inbox.unpause();
    }
  }

  private JMSException lostWork() {
    if (inbox.mode == AckMode.TRANSACTED) {
      return Failures.of(
          ErrorCode.ROLLED_BACK,
          "The link to the broker was lost, so the transaction was rolled back. Do it again.");
    }
    return new IllegalStateException(
        "The link to the broker was lost, so the messages were not acknowledged. They will come"
            + " again.",
        ErrorCode.ROLLED_BACK.name());
  }

  /** Returns all that the session holds for redelivery, and drops its transacted sends. */
  public void rollback() throws JMSException {
    line.check();
    synchronized (inbox) {
      inbox.holdRunning();
    }
    rollBackWork();
  }

  /** Needs no new link, since the broker rolls back whatever a lost one leaves. */
  void rollBackWork() throws JMSException {
    Reply reply;
    synchronized (inbox) {
      doomed = false;
      inbox.reporter.append();
      Receipts receipts = inbox.receipts;
      if (receipts != null) {
        receipts.onRecovered();
      }
      if (!hasWork()) {
        return;
      }
      forgetWork();
      reply = inbox.link.request(request -> new ClientFrame.Rollback(request, inbox.session));
      inbox.pause();
    }
    try {
      reply.awaitUnlessLost();
    } finally {
      inbox.unpause();
    }
  }
}
