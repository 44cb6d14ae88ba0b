package io.freshet.jms.internal.receive;

import io.freshet.jms.internal.link.Line;
import io.freshet.jms.internal.link.Link;
import io.freshet.jms.internal.link.WaitList;
import io.freshet.jms.internal.link.Waiter;
import io.freshet.jms.internal.message.FreshetMessage;
import io.freshet.jms.internal.message.MessageContext;
import io.freshet.jms.internal.send.Outbox;
import io.freshet.jms.internal.url.Option;
import io.freshet.wire.ClientFrame;
import jakarta.jms.JMSException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What a session's feeds share: whether messages flow, and the threads that wait for them. */
public final class Inbox {
  /** An XA session changes it, under the monitor, for the length of a branch. */
  volatile AckMode mode;

  /** Set if the session exists only to feed a connection consumer. */
  volatile @Nullable Lender lender;

  final Borrower borrower = new Borrower(this);
  final boolean syncsAcks;
  final int session;
  final Dispatcher dispatcher;
  final Settlement settlement;
  final Feeds feeds;
  final Reporter reporter = new Reporter(this);
  final IdleClock idle = new IdleClock();

  /** Set under the modes that acknowledge each message by itself. */
  final @Nullable Receipts receipts;

  /** Deliveries not yet handed over. It belongs to the thread that is reading. */
  final List<Delivery> arriving = new ArrayList<>();

  /** The live frames that came before those. */
  final LiveArrivals arrivingLive = new LiveArrivals();

  /** Whether the broker waits for credit or a report, for a flush outside the monitor. */
  volatile boolean writeDue;

  /** The link on which the broker has, or last had, the session. Changed under the monitor. */
  volatile Link link;

  private final Line line;
  private final Outbox outbox;
  private final MessageContext browsedContext;
  private final WaitList waiting = new WaitList();

  private boolean started;
  private boolean closing;
  private boolean ended;
  private boolean lineEnded;

  /** From the loss of a link until every session's consumers are open on the next. */
  private boolean suspended;

  /** Commits and rollbacks under way. The broker may be taking the prefetch back meanwhile. */
  private int settling;

  /** The outbox numbers the commits. The context goes into each received message. */
  public Inbox(
      Line line,
      Link link,
      int session,
      AckMode mode,
      Outbox outbox,
      Arrivals arrivals,
      MessageContext context) {
    this.line = line;
    this.session = session;
    this.mode = mode;
    this.outbox = outbox;
    this.feeds = new Feeds(this, line, arrivals);
    this.receipts = mode.isExplicit() ? new Receipts(this, line, context) : null;
    this.link = link;
    this.settlement = new Settlement(this, outbox, line, context);
    this.browsedContext = new Browsed(context);
    this.syncsAcks = mode == AckMode.AUTO && line.url().get(Option.SYNC_ACKS);
    this.dispatcher = new Dispatcher(this, line);
  }

  /** A browsed message was not consumed, so acknowledging it acknowledges nothing. */
  private record Browsed(MessageContext session) implements Handed {
    @Override
    public void acknowledge(FreshetMessage message) {}
  }

  public Settlement settlement() {
    return settlement;
  }

  public Feeds feeds() {
    return feeds;
  }

  public Borrower borrower() {
    return borrower;
  }

  public Link link() {
    return link;
  }

  /** The link is gone, and no thread reads it any more. */
  public synchronized void suspend() {
    suspended = true;
    outbox.suspend();
    settlement.onLinkLost();
    dispatcher.onLinkLost();
    feeds.forEach(Feed::suspend);
    waiting.signalAll();
  }

  /**
   * Lets the live consumers hear that their data is stale, before they hear that there will be no
   * other link. Whoever finds that out calls this, with the monitor held.
   */
  void onLineEnded() {
    if (!lineEnded) {
      lineEnded = true;
      feeds.forEach(feed -> feed.reportStale(LiveFeed.LINK_LOST));
    }
  }

  /** Moves to a link on which the session is open, opens the consumers, and grants no credit. */
  public synchronized void attach(Link next, long lastCommit, boolean inTime) {
    reporter.leaveLink();
    boolean sameStore = next.hasSameStore(link);
    if (!sameStore) {
      dispatcher.onStoreChanged();
    }
    link = next;
    outbox.attach(next, lastCommit, inTime);
    feeds.restore(next, sameStore);
  }

  /** Lets messages flow on the new link. The caller then flushes it. */
  public synchronized void resumeOnNewLink() {
    suspended = false;
    outbox.resume();
    resume();
  }

  /** Starts or stops the flow of messages. The caller then calls {@link #flushIfDue}. */
  public synchronized void setStarted(boolean nowStarted) {
    started = nowStarted;
    resume();
  }

  void resume() {
    if (isFlowing()) {
      feeds.forEach(feed -> feed.grantIfNeeded(false));
      waiting.signalAll();
    } else if (isStranded()) {
      waiting.signalAll();
    }
  }

  boolean isFlowing() {
    return started && !closing && settling == 0 && !suspended && link.isOpen();
  }

  /** Whether messages would flow but for a lost link. Live ones need none to be handed over. */
  boolean isStranded() {
    return started && !closing && (suspended || lineEnded);
  }

  boolean isClosing() {
    return closing;
  }

  boolean hasEnded() {
    return ended;
  }

  public boolean isListenerThread() {
    return dispatcher.isCurrentThread() || borrower.isCurrentThread();
  }

  /** Waits for the listener call that is under way, if any. */
  public synchronized void awaitListener() {
    dispatcher.awaitReturn();
    borrower.awaitReturn();
    Lender current = lender;
    if (current != null) {
      current.awaitReturn();
    }
  }

  /** Waits on the monitor, which the caller holds. An interrupt is kept for the caller. */
  void awaitUntil(BooleanSupplier condition) {
    boolean interrupted = false;
    while (!condition.getAsBoolean()) {
      try {
        wait();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Has the calling listener's message held. Returns false if a lost link has taken it back. */
  boolean holdRunning() {
    return dispatcher.holdRunning() && borrower.holdRunning();
  }

  void checkNotFenced() throws JMSException {
    outbox.checkNotFenced();
  }

  synchronized void acceptArrivals() {
    if (!arrivingLive.isEmpty()) {
      arrivingLive.handOver(feeds);
    }
    for (Delivery delivery : arriving) {
      if (delivery.feed.isOpen()) {
        delivery.feed.enqueue(delivery);
      }
    }
    arriving.clear();
    waiting.signalAll();
  }

  FreshetMessage decode(Delivery delivery, boolean browsed) {
    if (delivery instanceof LiveDelivery live) {
      // Where acknowledge() covers the whole session, it does so on this message as on any.
      return FreshetMessage.live(
          live.notice, receipts == null ? settlement.context(delivery) : browsedContext);
    }
    return FreshetMessage.received(
        delivery.bytes,
        delivery.deliveryCount,
        browsed ? browsedContext : settlement.context(delivery));
  }

  /** Begins a wait for deliveries, which {@link #await} must end. */
  Waiter enlist(Link used) {
    idle.beginWait(System.nanoTime());
    return waiting.enlist(used);
  }

  /** Begins a wait for messages to flow, which is no part of the session's idle time. */
  Waiter enlistUntimed() {
    return waiting.enlist(link);
  }

  /** Returns how long it waited. */
  long await(Link used, Waiter waiter, long timeoutNs) throws InterruptedException {
    long startNs = System.nanoTime();
    long endNs;
    try {
      flushIfDue();
      used.writer().endStream();
      used.await(waiter, timeoutNs);
    } finally {
      synchronized (this) {
        endNs = System.nanoTime();
        idle.endWait(endNs);
      }
    }
    return endNs - startNs;
  }

  /** Makes the threads that wait for deliveries look again. */
  public synchronized void wake() {
    waiting.signalAll();
  }

  /** Writes what the broker is waiting for. The caller holds no monitor. */
  public void flushIfDue() {
    if (writeDue) {
      writeDue = false;
      link.writer().flush();
    }
  }

  /** Waits until the acknowledgements so far are on the broker's disk. A new link repeats them. */
  void sync() throws JMSException {
    synchronized (this) {
      reporter.append();
    }
    line.call(request -> new ClientFrame.Sync(request, true));
  }

  /** Under {@code syncAcks}, does {@link #sync}. */
  void syncIfAsked() {
    try {
      if (syncsAcks) {
        sync();
      }
    } catch (JMSException e) {
      // The broker may have removed the message, so the application must still get it. It hears of
      // the lost link at its next call.
    }
  }

  /** Hands out no messages until {@link #unpause}. The caller holds the monitor. */
  void pause() {
    settling++;
  }

  /** The caller holds no monitor. */
  void unpause() {
    synchronized (this) {
      settling--;
      resume();
    }
    flushIfDue();
  }

  /** Hands out no more messages. Blocked receivers return null. */
  public synchronized void beginClose() {
    closing = true;
    waiting.signalAll();
    borrower.giveBackAll();
    Lender current = lender;
    if (current != null) {
      current.onClosing();
    }
  }

  /**
   * Waits for the listener, appends the last reports and ends every feed. Returns whether the
   * broker has anything of this session's to take back.
   */
  public boolean close() {
    beginClose();
    dispatcher.join();
    synchronized (this) {
      awaitListener();
      ended = true;
      reporter.append();
      return feeds.abandonAll() || settlement.holding;
    }
  }
}
