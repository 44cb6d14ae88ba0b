package io.freshet.jms.internal.send;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import io.freshet.jms.internal.link.Convoy;
import io.freshet.jms.internal.link.Failures;
import io.freshet.jms.internal.link.FrameWriter;
import io.freshet.jms.internal.link.Line;
import io.freshet.jms.internal.link.Link;
import io.freshet.jms.internal.link.Waiter;
import io.freshet.jms.internal.message.FreshetMessage;
import io.freshet.jms.internal.url.Option;
import io.freshet.wire.Address;
import io.freshet.wire.BrokerFrame.Welcome;
import io.freshet.wire.ByteWriter;
import io.freshet.wire.MessageFormat;
import io.freshet.wire.Protocol;
import jakarta.jms.CompletionListener;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The calling thread's part of a send: it waits for room in the {@link Outbox}, decides when the
 * message is written, and waits for the answer if it must. No lock is held during a wait, so that
 * holds up nothing else.
 */
public final class Sender {
  /** Sends this close together are a stream. No answer comes back from a broker so fast. */
  private static final long STREAM_GAP_NS = MICROSECONDS.toNanos(20);

  private final Line line;
  private final Outbox outbox;
  private final Gates gates;
  private final Patience patience;
  private final Haste haste = new Haste(System.nanoTime());

  /** The round of the link's convoy that counts on the next blocking send. Unguarded too. */
  private Convoy.@Nullable Round round;

  /** Unguarded: it only tunes when a write happens, and a session has one sender at a time. */
  private long lastSendNs = System.nanoTime() - STREAM_GAP_NS;

  public Sender(Line line, Outbox outbox, Gates gates) {
    this.line = line;
    this.outbox = outbox;
    this.gates = gates;
    this.patience = new Patience(line.url().get(Option.SEND_TIMEOUT_MS));
  }

  /**
   * Sends a message whose headers are set.
   *
   * @param original what the application passed, for the listener
   * @param abandoned whether the producer has closed; looked at while waiting for room
   */
  public void send(
      FreshetMessage message,
      Message original,
      Address to,
      int deliveryMode,
      @Nullable CompletionListener listener,
      BooleanSupplier abandoned)
      throws JMSException {
    Welcome welcome = outbox.link().welcome();
    boolean staged = outbox.isTransacted();
    boolean blocks = listener == null && !staged && awaitsAnswer(deliveryMode, to, welcome);
    PendingSend tracked =
        blocks || listener != null
            ? new PendingSend(original, message, deliveryMode, staged, listener)
            : null;
    int size = message.encodedSizeWithin(welcome.maxMessageBytes());
    int bufferedBytes;
    if (size <= Protocol.PART_BYTES) {
      bufferedBytes =
          appendWhenAllowed(to, null, message::encode, size, staged, tracked, abandoned);
    } else {
      Upload upload = new Upload(message, size, deliveryMode == MessageFormat.PERSISTENT);
      bufferedBytes = upload(to, upload, staged, tracked, abandoned);
    }
    FrameWriter writer = outbox.link().writer();
    if (blocks && tracked != null) {
      writeAndAwait(tracked, bufferedBytes);
    } else if (!writer.flushIfFull(bufferedBytes)) {
      scheduleWrite(writer, tracked == null && staged);
    } else {
      lastSendNs = System.nanoTime();
    }
  }

  private void writeAndAwait(PendingSend send, int bufferedBytes) throws JMSException {
    Link link = outbox.link();
    long nowNs = System.nanoTime();
    boolean followed = link.convoy().arrive(round, nowNs);
    round = null;
    if (!followed) {
      link.writer().flush();
    } else if (!link.writer().flushIfFull(bufferedBytes)) {
      link.writer().flushLater();
    }
    awaitAnswer(send, haste.onSend(nowNs));
    round = send.round;
    haste.onAnswered(System.nanoTime());
  }

  private static boolean awaitsAnswer(int deliveryMode, Address to, Welcome welcome) {
    if (deliveryMode != MessageFormat.NON_PERSISTENT) {
      return deliveryMode == MessageFormat.PERSISTENT;
    }
    return welcome.has(Welcome.CHECK_SENDS | Welcome.CHECK_TEMPORARY_SENDS)
        && welcome.has(to.isTemporary() ? Welcome.CHECK_TEMPORARY_SENDS : Welcome.CHECK_SENDS);
  }

  private void scheduleWrite(FrameWriter writer, boolean awaitsCommit) {
    if (awaitsCommit) {
      writer.flushLater();
      return;
    }
    long nowNs = System.nanoTime();
    if (nowNs - lastSendNs < STREAM_GAP_NS) {
      writer.flushStream();
      lastSendNs = nowNs;
    } else {
      writer.flush();
      lastSendNs = System.nanoTime(); // The write's own time is no part of the gap.
    }
  }

  private int upload(
      Address to,
      Upload upload,
      boolean staged,
      @Nullable PendingSend tracked,
      BooleanSupplier abandoned)
      throws JMSException {
    boolean sent = false;
    try {
      int bufferedBytes =
          appendWhenAllowed(
              to, upload, upload::writeHead, upload.headBytes(), staged, tracked, abandoned);
      sent = true;
      return bufferedBytes;
    } finally {
      outbox.endUpload(upload, sent);
    }
  }

  /** Appends any parts, and then the send. Returns how many bytes the link has buffered. */
  private int appendWhenAllowed(
      Address to,
      @Nullable Upload upload,
      Consumer<ByteWriter> payload,
      int payloadBytes,
      boolean staged,
      @Nullable PendingSend tracked,
      BooleanSupplier abandoned)
      throws JMSException {
    long waitedNs = 0;
    while (true) {
      Link used;
      Waiter waiter = null;
      long patienceNs = 0;
      int bufferedBytes = 0;
      boolean midway;
      Address gated;
      synchronized (outbox) {
        line.check();
        if (outbox.hasEnded()) {
          throw outbox.whyEnded();
        }
        used = outbox.link();
        midway = upload != null && outbox.isUploading(upload);
        if (!midway) {
          outbox.checkNotFenced();
        }
        gated = !midway && gates.isClosed(to) ? to : null;
        if (gated != null || !used.isOpen() || !outbox.hasRoom(midway)) {
          if (!midway && abandoned.getAsBoolean()) {
            throw Failures.closed("producer");
          }
          patienceNs = patience.remainingNs(midway, waitedNs, used, gated);
          waiter = outbox.enlist();
        } else if (upload == null || upload.partBytes() == 0) {
          return outbox.append(payload, payloadBytes, staged, tracked);
        } else {
          bufferedBytes = outbox.appendPart(upload);
        }
      }
      if (waiter == null) {
        used.writer().flushIfFull(bufferedBytes);
        waitedNs = 0;
      } else {
        waitedNs += Patience.await(used, waiter, patienceNs, midway, gated);
      }
    }
  }

  /** The answer is worth having, so an interrupt does not end this wait. */
  private void awaitAnswer(PendingSend send, boolean hasty) throws JMSException {
    while (true) {
      Link used;
      Waiter waiter;
      synchronized (outbox) {
        if (send.answered) {
          break;
        }
        used = outbox.link();
        waiter = used.newWaiter();
        send.waiter = waiter;
        send.hasty = hasty;
      }
      used.awaitUninterruptibly(waiter, Waiter.FOREVER);
    }
    JMSException failure = send.failure;
    if (failure != null) {
      failure.fillInStackTrace(); // It was made on the thread that read the answer.
      throw failure;
    }
  }

  /** From now on, a send waits for room only briefly. */
  public void beginClose() {
    synchronized (outbox) {
      patience.beginClose();
      outbox.wake();
    }
  }
}
