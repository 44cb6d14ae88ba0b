package io.freshet.jms.internal.send;

import io.freshet.jms.internal.link.Failures;
import io.freshet.jms.internal.link.Line;
import io.freshet.jms.internal.link.Link;
import io.freshet.jms.internal.link.Reply;
import io.freshet.jms.internal.link.WaitList;
import io.freshet.jms.internal.link.Waiter;
import io.freshet.wire.ByteWriter;
import io.freshet.wire.Bytes;
import io.freshet.wire.ClientFrame;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.MessageFormat;
import io.freshet.wire.Protocol;
import jakarta.jms.JMSException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Numbers a session's sends, keeps them within its credit, and carries the unanswered ones from one
 * link to the next. {@link Sender} holds the monitor when it calls what is not public.
 */
public final class Outbox {
  private final Line line;
  private final int session;
  private final Completions completions;
  private final PendingSends pending;
  private final WaitList blocked = new WaitList();

  /** The link on which the broker has, or last had, the session. Changed under the monitor. */
  private volatile Link link;

  private volatile boolean transacted;
  private volatile boolean fenced;
  private long sequence;

  // The newest run of transacted sends. A refusal may come after its XA branch was left.
  private long stagedAfter;
  private long lastStaged;

  private long sentBytes;
  private long byteLimit = Protocol.INITIAL_SEND_CREDIT_BYTES;
  private boolean sentUnconfirmed;
  private boolean transactionHasSends;
  private boolean suspended;
  private boolean closed;
  private Supplier<JMSException> whyEnded = () -> Failures.closed("session");
  private @Nullable Repeats repeats;
  private Commit.History history = new Commit.History(0, 0);

  /** The large message whose frames are going out. No other may come between them. */
  private @Nullable Upload uploading;

  public Outbox(Line line, Link link, int session, boolean transacted) {
    this.link = link;
    this.line = line;
    this.session = session;
    this.transacted = transacted;
    this.completions = new Completions(this, line);
    this.pending = new PendingSends(completions::onAnswered);
  }

  Link link() {
    return link;
  }

  boolean isTransacted() {
    return transacted;
  }

  /** Begins a wait for whatever may let a send go on. */
  Waiter enlist() {
    return blocked.enlist(link);
  }

  boolean isUploading(Upload upload) {
    return uploading == upload;
  }

  /** Returns how many bytes the link has buffered. */
  int appendPart(Upload upload) {
    sentBytes += upload.partBytes();
    int bufferedBytes = upload.appendPart(link.writer(), session);
    uploading = upload;
    return bufferedBytes;
  }

  synchronized void endUpload(Upload upload, boolean sent) {
    if (uploading == upload) {
      uploading = null;
      closed |= !sent; // The broker would join its parts to the next message.
      blocked.signalAll();
    }
  }

  boolean hasRoom(boolean midway) {
    return sentBytes < byteLimit
        && repeats == null
        && (uploading == null || midway)
        && sequence + 1 - pending.oldestSequence() < Protocol.MAX_UNCONFIRMED_SENDS
        && (completions.outstanding() < Protocol.MAX_UNCONFIRMED_SENDS
            || completions.isCurrentThread());
  }

  /** Returns how many bytes the link has buffered. */
  int append(
      Consumer<ByteWriter> payload,
      int payloadBytes,
      boolean staged,
      @Nullable PendingSend tracked) {
    boolean hasListener = tracked != null && tracked.listener != null;
    if (hasListener) {
      completions.prepare();
    }
    var frame = new ClientFrame.Send(session, sequence + 1, tracked != null, staged, Bytes.EMPTY);
    int bufferedBytes = link.writer().append(frame, payload);
    sequence++;
    sentBytes += payloadBytes;
    sentUnconfirmed |= tracked == null;
    if (staged) {
      transactionHasSends = true;
      lastStaged = sequence;
    }
    if (tracked != null) {
      tracked.sequence = sequence;
      pending.add(tracked);
    }
    if (hasListener) {
      completions.expect();
    }
    return bufferedBytes;
  }

  /** Waits until a condition holds, which is looked at under the monitor. */
  private void awaitUntil(BooleanSupplier condition) {
    while (true) {
      Link used;
      Waiter waiter;
      synchronized (this) {
        if (condition.getAsBoolean()) {
          return;
        }
        used = link;
        waiter = blocked.enlist(used);
      }
      used.awaitUninterruptibly(waiter, Waiter.FOREVER);
    }
  }

  /** Whether later sends belong to a transaction. */
  public synchronized void setTransacted(boolean nowTransacted) {
    if (nowTransacted) {
      stagedAfter = sequence;
    }
    transacted = nowTransacted;
  }

  /** Whether to refuse work, because another thread has ended the branch that it was meant for. */
  public synchronized void setFenced(boolean nowFenced) {
    fenced = nowFenced;
    blocked.signalAll();
  }

  public void checkNotFenced() throws JMSException {
    if (fenced) {
      throw Failures.of(
          ErrorCode.ROLLED_BACK,
          "The transaction manager has aborted the session's XA branch. Start another, or call"
              + " recover() to use the session outside a branch.");
    }
  }

  /**
   * Appends a commit, which takes the next number in the sequence of sends. Returns null if the
   * caller must first {@link #awaitRepeats}.
   */
  public synchronized @Nullable Commit requestCommit(Commit.Request frames) {
    if (repeats != null) {
      return null;
    }
    long number = ++sequence;
    Reply reply = link.request(request -> frames.frame(request, session, number));
    return new Commit(this, line, link, number, reply);
  }

  /** Waits until the sends from before a lost link have all left again, or that link is lost. */
  public void awaitRepeats() {
    awaitUntil(() -> repeats == null);
  }

  /** Waits for the link after a lost one. Returns null if the session ends first. */
  Commit.@Nullable History awaitHistory(Link lost) {
    awaitUntil(() -> link != lost || closed);
    synchronized (this) {
      return link == lost ? null : history;
    }
  }

  public synchronized boolean transactionHasSends() {
    return transactionHasSends;
  }

  /** Later sends belong to another transaction. */
  public synchronized void endTransaction() {
    transactionHasSends = false;
  }

  /** Whether there are sends that no confirmation, commit or rollback has settled. */
  public synchronized boolean hasUnsettledSends() {
    return sentUnconfirmed || transactionHasSends || pending.oldestSequence() != Long.MAX_VALUE;
  }

  /** The link is gone, and with it the open transaction's sends. */
  public synchronized void suspend() {
    suspended = true;
    repeats = null;
    sentBytes = 0;
    byteLimit = Protocol.INITIAL_SEND_CREDIT_BYTES;
    if (uploading != null) {
      uploading.rewind();
      uploading = null;
    }
    pending.answerIf(
        send -> send.transacted,
        Failures.of(
            ErrorCode.ROLLED_BACK, "The link was lost, so the transaction will be rolled back."));
    // These are never repeated, and their senders never hear of their fate.
    pending.answerIf(send -> send.deliveryMode == MessageFormat.RELIABLE, null);
    onAnswers();
  }

  /**
   * Moves to a new link, on which nothing is sent before {@link #resume}.
   *
   * @param inTime whether the broker has had no time to forget the session
   */
  public synchronized void attach(Link next, long lastCommit, boolean inTime) {
    if (!inTime) {
      pending.failAll(
          Failures.lost(
              "The link was lost for longer than the broker remembers a session's sends, so the"
                  + " message was not sent again. The broker may or may not have it."));
    } else if (!next.hasSameRun(link)) {
      // Nothing was logged that could tell a repeat, and these must be delivered at most once.
      pending.answerIf(
          send -> !send.isPersistent(),
          Failures.lost(
              "The broker restarted or another node took over, so the non-persistent message was"
                  + " not sent again. It may or may not have been delivered."));
    }
    boolean remembered = inTime && next.hasSameStore(link);
    history = new Commit.History(lastCommit, remembered ? history.forgottenThrough() : sequence);
    link = next;
    repeats = new Repeats(session, pending);
    onAnswers();
  }

  public synchronized void resume() {
    suspended = false;
    repeat();
    onAnswers();
  }

  /** Appends as many repeats as the credit allows. */
  private void repeat() {
    Repeats due = repeats;
    if (due != null && !suspended) {
      while (!due.isDone() && sentBytes < byteLimit) {
        sentBytes += due.appendNext(link.writer());
      }
      repeats = due.isDone() ? null : due;
      link.writer().flushStream();
      completions.wake();
    }
  }

  public boolean isCompletionThread() {
    return completions.isCurrentThread();
  }

  /** Waits until the completion listeners of all sends made so far have returned. */
  public void awaitCompletions() {
    completions.awaitAll();
  }

  /** Makes blocked sends look again at whether they can go on, or must give up. */
  public synchronized void wake() {
    blocked.signalAll();
  }

  /** Refuses further sends, and waits for the outcome of those that were made. */
  public void close() {
    link.writer().endStream();
    synchronized (this) {
      closed = true;
      onAnswers();
    }
    awaitUntil(() -> pending.oldestSequence() == Long.MAX_VALUE);
    completions.join();
  }

  boolean hasEnded() {
    return closed;
  }

  public synchronized void onCredit(long newByteLimit) {
    byteLimit = newByteLimit;
    repeat();
    blocked.signalAll();
  }

  public synchronized void onConfirm(long confirmedSequence) {
    if (link.isOpen()) { // Nobody reads a lost link, so its convoy wakes nobody.
      pending.joinIfHasty(confirmedSequence, link.convoy());
    }
    pending.confirmThrough(confirmedSequence);
    onAnswers();
  }

  /** Returns false if nobody will hear of the refusal, here or at a commit. */
  public synchronized boolean onRefuse(long refusedSequence, JMSException refusal) {
    boolean awaited = pending.refuse(refusedSequence, refusal);
    onAnswers();
    return awaited || (refusedSequence > stagedAfter && refusedSequence <= lastStaged);
  }

  /**
   * The broker would not open the session. A send that comes now is told why, as earlier ones are.
   */
  public synchronized void refuse(Supplier<JMSException> refusal) {
    whyEnded = refusal;
    abort(refusal.get());
  }

  JMSException whyEnded() {
    return whyEnded.get();
  }

  /** The broker does not have the session, so no answer will come for sends that have none. */
  public synchronized void abort(JMSException failure) {
    closed = true;
    repeats = null;
    pending.failAll(failure);
    onAnswers();
  }

  private void onAnswers() {
    completions.wake();
    blocked.signalAll();
  }
}
