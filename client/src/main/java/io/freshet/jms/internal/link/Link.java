package io.freshet.jms.internal.link;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.freshet.jms.internal.url.Endpoint;
import io.freshet.wire.BrokerFrame;
import io.freshet.wire.ClientFrame;
import io.freshet.wire.ClusterFrame;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.Protocol;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.net.Socket;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** One socket to a broker, from its welcome to its end, with all that ends with it. */
public final class Link {
  private record Ending(String text, @Nullable Throwable cause, boolean recoverable) {}

  /** How long a failed write lets the reader look for the broker's own explanation. */
  private static final long GOODBYE_NS = MILLISECONDS.toNanos(100);

  private final Endpoint endpoint;
  private final Socket socket;
  private final BrokerFrame.Welcome welcome;
  private final Receiver receiver;
  private final Consumer<ClusterFrame.Members> onMembers;
  private final Consumer<Link> onLost;
  private final long requestTimeoutNs;
  private final FlushTimer timer;
  private final FrameReader reader;
  private final FrameWriter writer;
  private final Convoy convoy = new Convoy();
  private final Registry<Reply> replies = new Registry<>();
  private final AtomicReference<@Nullable Ending> ending = new AtomicReference<>();

  Link(
      Handshake handshake,
      Receiver receiver,
      Consumer<ClusterFrame.Members> onMembers,
      Consumer<Link> onLost,
      int requestTimeoutMs) {
    this.endpoint = handshake.endpoint();
    this.socket = handshake.socket();
    this.welcome = handshake.welcome();
    this.receiver = receiver;
    this.onMembers = onMembers;
    this.onLost = onLost;
    this.requestTimeoutNs =
        requestTimeoutMs == 0 ? Waiter.FOREVER : MILLISECONDS.toNanos(requestTimeoutMs);
    this.timer = FlushTimer.acquire();
    this.reader = new FrameReader(this, handshake.pipe(), welcome.heartbeatMs());
    this.writer = new FrameWriter(this, handshake.pipe(), welcome.heartbeatMs(), timer);
  }

  void start() {
    try {
      reader.thread().start();
      writer.thread().start();
    } catch (OutOfMemoryError noMoreThreads) {
      close();
      throw noMoreThreads;
    }
  }

  public BrokerFrame.Welcome welcome() {
    return welcome;
  }

  String address() {
    return endpoint.toString();
  }

  /** Whether the broker still has what it had not logged on the other link. */
  public boolean hasSameRun(Link other) {
    return welcome.runId() == other.welcome.runId();
  }

  /** Whether message ids, sessions and branches mean the same on both links. */
  public boolean hasSameStore(Link other) {
    return welcome.storeId() == other.welcome.storeId();
  }

  /** Whether the broker is sure to remember still how far this lost link's sessions had got. */
  boolean isRemembered() {
    // The broker may have given the link up while this side still wrote to it.
    long marginMs =
        Math.min((Protocol.MISSED_HEARTBEATS + 1L) * welcome.heartbeatMs(), welcome.resumeMs() / 2);
    long absentMs = NANOSECONDS.toMillis(System.nanoTime() - writer.lastSignOfLifeNs());
    return absentMs < welcome.resumeMs() - marginMs;
  }

  public FrameWriter writer() {
    return writer;
  }

  public Convoy convoy() {
    return convoy;
  }

  long requestTimeoutNs() {
    return requestTimeoutNs;
  }

  public boolean isOpen() {
    return ending.get() == null;
  }

  /** False if it ended through a fault that a new link would only repeat. */
  boolean isRecoverable() {
    Ending ended = ending.get();
    return ended == null || ended.recoverable();
  }

  /** Throws if the link has ended. */
  void check() throws JMSException {
    if (!isOpen()) {
      throw failure();
    }
  }

  /** Why the link has ended, as it must have. */
  public JMSException failure() {
    Ending ended = Objects.requireNonNull(ending.get());
    Throwable cause = ended.cause();
    return cause == null ? Failures.lost(ended.text()) : Failures.lost(ended.text(), cause);
  }

  /** Appends the frame that is made for a request number. {@link Reply#await} flushes it. */
  public Reply request(IntFunction<ClientFrame> frame) {
    return request(frame, answer -> {});
  }

  /** The same, with an action that the reading thread runs on each frame of the answer. */
  public Reply request(IntFunction<ClientFrame> frame, Consumer<BrokerFrame> onAnswer) {
    Reply reply = replies.add(request -> new Reply(this, request, onAnswer));
    writer.append(frame.apply(reply.request()));
    return reply;
  }

  public Waiter newWaiter() {
    return new Waiter(reader);
  }

  /**
   * Waits for a signal or the timeout, perhaps reading the socket meanwhile. The caller holds no
   * monitor, and looks at its condition again afterwards. Whoever holds a waiter signals it when
   * the link is replaced, or the line ends.
   */
  public void await(Waiter waiter, long timeoutNs) throws InterruptedException {
    try {
      reader.await(waiter, timeoutNs);
    } finally {
      waiter.signal();
    }
  }

  /** As {@link #await}, but an interrupt only ends this one wait early, and is kept. */
  public void awaitUninterruptibly(Waiter waiter, long timeoutNs) {
    boolean interrupted = Thread.interrupted();
    try {
      await(waiter, timeoutNs);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  void onFrame(BrokerFrame frame) {
    if (frame instanceof BrokerFrame.Ok ok) {
      answer(ok.request(), frame);
    } else if (frame instanceof BrokerFrame.Failure failure) {
      answer(failure.request(), frame);
    } else if (frame instanceof BrokerFrame.Goodbye goodbye) {
      boolean denied = goodbye.code() == ErrorCode.NOT_AUTHORIZED;
      lose(goodbye.text(), denied ? Failures.of(goodbye.code(), goodbye.text()) : null);
    } else if (frame instanceof BrokerFrame.Prepared prepared) {
      Reply reply = replies.get(prepared.request());
      if (reply != null) {
        reply.onPart(frame);
      }
    } else if (frame instanceof ClusterFrame.Members members) {
      onMembers.accept(members);
    } else if (!(frame instanceof BrokerFrame.Ping)) {
      receiver.onFrame(frame);
    }
  }

  private void answer(int request, BrokerFrame frame) {
    receiver.handOver();
    Reply reply = replies.remove(request);
    if (reply != null) {
      reply.complete(frame);
    }
  }

  void onReadEnd() {
    receiver.handOver();
  }

  /** Answers and a goodbye may still lie unread, so the reader gets a moment to find them. */
  void loseOnWrite(IOException cause) {
    long startNs = System.nanoTime();
    while (isOpen() && System.nanoTime() - startNs < GOODBYE_NS) {
      awaitUninterruptibly(newWaiter(), MILLISECONDS.toNanos(1));
    }
    lose(String.valueOf(cause.getMessage()), cause);
  }

  /** Gives the link up. The caller holds no monitor. */
  void lose(String reason, @Nullable Throwable cause) {
    lose(reason, cause, true);
  }

  /** Gives up the link and its line, after a fault in what was read or written. */
  void fail(String reason, Throwable cause) {
    lose(reason, cause, false);
  }

  private void lose(String reason, @Nullable Throwable cause, boolean recoverable) {
    String text = "The connection to " + endpoint + " was lost: " + reason;
    if (end(new Ending(text.endsWith(".") ? text : text + ".", cause, recoverable))) {
      onLost.accept(this);
    }
  }

  /** Closes the link, and waits until none of its frames can reach the receiver any more. */
  void retire() {
    close();
    reader.stop();
  }

  /** Ends the link, if it has not ended, and waits for its threads. */
  void close() {
    end(new Ending("The connection is closed.", null, true));
    Threads.join(reader.thread());
    Threads.join(writer.thread());
  }

  private boolean end(Ending why) {
    if (!ending.compareAndSet(null, why)) {
      return false;
    }
    Handshake.discard(socket);
    LockSupport.unpark(reader.thread());
    LockSupport.unpark(writer.thread());
    replies.all().forEach(Reply::wake);
    timer.release();
    return true;
  }
}
