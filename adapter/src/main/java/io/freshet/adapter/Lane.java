package io.freshet.adapter;

import io.freshet.core.port.RefusedException;
import io.freshet.core.port.SessionLink;
import io.freshet.core.session.Session;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.MessageFormat;
import io.freshet.wire.Protocol;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One session of the core. Its sends go in order, each once there is credit for it, and a large one
 * in parts.
 */
public final class Lane implements SessionLink {
  /** Hears once what became of a send or a commit. It must not call the core. */
  public interface Answer {
    void onSafe();

    void onRefused(ErrorCode code, String text);
  }

  /** What a send is part of, and when its answer comes. */
  public enum Manner {
    /** It is safe after the sync. */
    CONFIRMED,
    /** It counts as safe once the core has taken it. */
    UNCONFIRMED,
    /** The same, and it takes effect with the commit. */
    TRANSACTED
  }

  /** What waiting takes beside a message's bytes. */
  private static final int ERRAND_BYTES = 128;

  private interface Errand {
    /** Returns false if it must wait for credit to finish. */
    boolean advance();

    long sizeBytes();
  }

  private record Unconfirmed(long sequence, Answer answer) {}

  final Session session;
  private final Client client;
  private final ArrayDeque<Errand> waiting = new ArrayDeque<>(0);
  private final ArrayDeque<Unconfirmed> unconfirmed = new ArrayDeque<>(0);
  private @Nullable RefusedException refusal;
  private long sequence;
  private long spentBytes;
  private long limitBytes = Protocol.INITIAL_SEND_CREDIT_BYTES;
  private long windowBytes = limitBytes;
  private boolean posted;

  Lane(Client client) throws RefusedException {
    this.client = client;
    this.session = client.core().openSession(client.venue.nextKey(), this);
  }

  /** Sends a sound native message. */
  public void send(byte[] message, Manner manner, Answer answer) {
    enqueue(new Send(message, manner, answer));
  }

  /** Runs an action, which may call the core, once the core has taken all earlier sends. */
  public void then(Runnable action) {
    enqueue(new Action(action));
  }

  /** Commits after all earlier sends. The lane is not to be used again. */
  public void commit(Answer answer) {
    then(
        () -> {
          try {
            client.flushAcknowledgements();
            session.commit(++sequence, answer::onSafe);
          } catch (RefusedException e) {
            answer.onRefused(e.code(), e.text());
          }
          client.onTransactionEnded(this);
        });
  }

  /** Rolls back at once, with the sends that still wait. The lane is not to be used again. */
  public void rollBack() {
    session.rollBack();
    List<Errand> dropped = List.copyOf(waiting);
    waiting.clear();
    for (Errand errand : dropped) {
      client.addWaiting(-errand.sizeBytes());
      if (errand instanceof Send send) {
        send.answer.onSafe(); // It is a part of the transaction, and shares its fate.
      } else {
        errand.advance();
      }
    }
    client.onTransactionEnded(this);
  }

  /** Closes it after all earlier sends, which are still answered. */
  public void close() {
    then(session::close);
  }

  /** Whether anything waits for credit. */
  public boolean isBusy() {
    return !waiting.isEmpty();
  }

  /** About how many bytes the core would like to be on their way. */
  public long windowBytes() {
    return windowBytes;
  }

  private void enqueue(Errand errand) {
    if (isBusy() || !errand.advance()) {
      waiting.addLast(errand);
      client.addWaiting(errand.sizeBytes());
    }
  }

  private void advance() {
    posted = false;
    while (client.isOpen() && isBusy()) {
      Errand errand = waiting.removeFirst(); // What it runs may use this lane.
      if (!errand.advance()) {
        waiting.addFirst(errand);
        return;
      }
      client.addWaiting(-errand.sizeBytes());
    }
  }

  @Override
  public void onCredit(long byteLimit) {
    limitBytes = byteLimit;
    windowBytes = Math.max(0, byteLimit - spentBytes);
    if (!posted) {
      posted = true;
      client.line.post(this::advance);
    }
  }

  @Override
  public void onConfirmed(long upTo) {
    while (!unconfirmed.isEmpty() && unconfirmed.getFirst().sequence <= upTo) {
      unconfirmed.removeFirst().answer.onSafe();
    }
  }

  /** The core refuses within the call that sends. */
  @Override
  public void onRefused(long refused, ErrorCode code, String text) {
    refusal = new RefusedException(code, text);
  }

  private record Action(Runnable action) implements Errand {
    @Override
    public boolean advance() {
      action.run();
      return true;
    }

    @Override
    public long sizeBytes() {
      return ERRAND_BYTES;
    }
  }

  private final class Send implements Errand {
    private final byte[] message;
    private final Manner manner;
    private final Answer answer;
    private int nextPartAt = Protocol.PART_BYTES;

    Send(byte[] message, Manner manner, Answer answer) {
      this.message = message;
      this.manner = manner;
      this.answer = answer;
    }

    @Override
    public boolean advance() {
      for (; nextPartAt < message.length; nextPartAt += Protocol.PART_BYTES) {
        if (spentBytes >= limitBytes) {
          return false;
        }
        byte[] part = piece(nextPartAt);
        session.sendPart(message.length, MessageFormat.isPersistent(message), part);
      }
      if (spentBytes >= limitBytes) {
        return false;
      }
      session.send(++sequence, piece(0), manner == Manner.CONFIRMED, manner == Manner.TRANSACTED);
      RefusedException refused = refusal;
      refusal = null;
      if (refused != null) {
        answer.onRefused(refused.code(), refused.text());
      } else if (manner == Manner.CONFIRMED) {
        unconfirmed.addLast(new Unconfirmed(sequence, answer));
      } else {
        answer.onSafe();
      }
      return true;
    }

    private byte[] piece(int from) {
      int to = Math.min(message.length, from + Protocol.PART_BYTES);
      spentBytes += to - from;
      return to - from == message.length ? message : Arrays.copyOfRange(message, from, to);
    }

    @Override
    public long sizeBytes() {
      return (long) ERRAND_BYTES + message.length;
    }
  }
}
