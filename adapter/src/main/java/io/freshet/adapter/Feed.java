package io.freshet.adapter;

import static java.util.Objects.requireNonNull;

import io.freshet.core.backlog.Consumer;
import io.freshet.core.backlog.Outlet;
import io.freshet.core.backlog.Return;
import io.freshet.core.live.LiveData;
import io.freshet.core.port.ConsumerLink;
import io.freshet.core.port.LiveLink;
import io.freshet.core.port.RefusedException;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.LiveFrame;
import io.freshet.wire.Outcome;
import io.freshet.wire.Protocol;
import io.freshet.wire.Source;
import java.util.ArrayList;
import java.util.List;
import org.agrona.collections.LongArrayList;
import org.jspecify.annotations.Nullable;

/** A consumer, browser or live subscriber, as one whole message after another. */
public final class Feed implements ConsumerLink, LiveLink {
  /** The adapter's side. It must not call the core from these. */
  public interface Reader {
    /** Whether it would write a message at once. It wakes the feed when that becomes so. */
    boolean isReady();

    /** Takes a message, and calls {@link #onWritten} once it has let go of all its bytes. */
    void onDelivery(Delivery delivery);

    /** The core has closed the feed. */
    void onFailed(ErrorCode code, String text);
  }

  private static final long CHECK_WAIT_MS = 10_000;

  private final Client client;
  private final Lane lane;
  private final Source source;
  private final Reader reader;
  private final LongArrayList accepted = new LongArrayList();
  private @Nullable Outlet outlet;
  private @Nullable LiveMessages live;

  /** The parts of a large message, which come before its head. */
  private final List<byte[]> parts = new ArrayList<>(0);

  /** A small message that is large once it is unpacked, and waits for its share. */
  private @Nullable Delivery packed;

  /** What the message under way needs of {@link LargeMemory}, or 0. */
  private long shareBytes;

  private boolean checkingWait;
  private boolean closed;

  private Feed(Client client, Lane lane, Source source, Reader reader) {
    this.client = client;
    this.lane = lane;
    this.source = source;
    this.reader = reader;
  }

  /** Opens one with no credit. The name of a global subscription is outside the client id. */
  public static Feed open(Client client, Lane lane, Source source, boolean global, Reader reader)
      throws RefusedException {
    client.flushAcknowledgements();
    Feed feed = new Feed(client, lane, source, reader);
    Outlet subscriber = lane.session.subscribeLive(source, feed);
    feed.outlet = subscriber == null ? lane.session.subscribe(source, global, feed) : subscriber;
    client.feeds.add(feed);
    return feed;
  }

  /** Runs the action once a crash would not undo its subscription. */
  public void whenSubscribed(Runnable action) {
    if (outlet instanceof Consumer consumer) {
      lane.session.whenSubscribed(consumer, action);
    } else {
      action.run();
    }
  }

  /** Its destination's {@code prefetch}, or less than 0 if that has none. */
  public int prefetch() {
    return outlet instanceof Consumer consumer ? consumer.backlog().policy().prefetch() : -1;
  }

  /** Allows this many more deliveries to the reader, from now on. */
  public void setCredit(long messages) {
    if (!closed && outlet != null) {
      long handedOver = outlet.deliveredCount() - (packed == null ? 0 : 1);
      outlet.setCredit(handedOver + messages, Long.MAX_VALUE);
    }
  }

  /** Allows no more deliveries. It may be called from within {@link Reader#onDelivery}. */
  public void revokeCredit() {
    requireNonNull(outlet).revokeCredit();
  }

  /** Once the reader has all that waits and that its credit allows, ends the credit and acts. */
  public void drain(Runnable done) {
    if (!closed && outlet != null) {
      Outlet draining = outlet;
      draining.whenCaughtUp(
          () -> {
            draining.revokeCredit();
            done.run();
          });
    }
  }

  /** Whether a message is under way that the reader does not have yet. */
  public boolean isPreparing() {
    return packed != null;
  }

  public void wake() {
    if (closed || outlet == null) {
      return;
    }
    if (packed != null && hasShare()) {
      Delivery delivery = packed;
      packed = null;
      reader.onDelivery(delivery);
    }
    outlet.wake();
  }

  void wakeSoon() {
    client.line.post(this::wake);
  }

  /** Removes a message. It may be called from within {@link Reader#onDelivery}. */
  public void accept(long id) {
    if (id != Delivery.UNTRACKED) {
      if (accepted.isEmpty()) {
        client.onAccepted(this);
      }
      accepted.addLong(id);
    }
  }

  void flushAcknowledgements() {
    Consumer consumer = consumer();
    if (consumer != null && !accepted.isEmpty()) {
      lane.session.report(consumer, Outcome.DONE, accepted.toLongArray());
    }
    accepted.clear();
  }

  /**
   * Hands messages to a transaction, whose commit removes them. Returns false if the feed has
   * closed, so that they have gone back.
   */
  public boolean acceptIn(Lane transaction, long... ids) {
    Consumer consumer = consumer();
    if (consumer == null || consumer.isClosed()) {
      return false;
    }
    transaction.session.adopt(consumer, ids);
    return true;
  }

  public void giveBack(Return why, long... ids) {
    Consumer consumer = consumer();
    if (consumer != null) {
      consumer.giveBack(ids, why);
    }
  }

  /** Gives a message back for other consumers alone. */
  public void decline(Return why, long id) {
    Consumer consumer = consumer();
    if (consumer != null) {
      consumer.decline(id, why);
    }
  }

  /** Makes a dead letter of a message. */
  public void reject(long id) {
    Consumer consumer = consumer();
    if (consumer != null) {
      consumer.reject(id);
    }
  }

  boolean awaitsAcknowledgements() {
    return outlet != null && outlet.unreportedCount() > 0;
  }

  private @Nullable Consumer consumer() {
    return !closed && source.mode() != Source.Mode.BROWSE && outlet instanceof Consumer consumer
        ? consumer
        : null;
  }

  /** Closes it. What has not been settled comes back as if nobody had seen it. */
  public void close() {
    if (!closed) {
      flushAcknowledgements();
      forget();
      if (outlet instanceof Consumer consumer) {
        lane.session.closeConsumer(consumer);
      } else if (outlet instanceof LiveData.Subscriber subscriber) {
        lane.session.closeLive(subscriber);
      }
    }
  }

  void forget() {
    closed = true;
    parts.clear();
    packed = null;
    onWritten();
    client.onClosed(this);
  }

  /** The reader has let go of the last message that it was given. */
  public void onWritten() {
    if (shareBytes != 0 && parts.isEmpty() && packed == null) {
      shareBytes = 0;
      client.venue.largeMemory.release(this);
    }
  }

  @Override
  public boolean isWritable() {
    if (packed != null || (!parts.isEmpty() && !hasShare())) {
      return false;
    }
    boolean writable = reader.isReady() && client.line.isWritable();
    if (!writable) {
      client.onStalled(this);
    }
    return writable;
  }

  private boolean hasShare() {
    boolean has = client.venue.largeMemory.take(this, shareBytes, client.venue.nowMs());
    if (!has && !checkingWait) {
      checkingWait = true;
      client.line.postAfter(CHECK_WAIT_MS, this::checkWait);
    }
    return has;
  }

  private void checkWait() {
    checkingWait = false;
    if (!closed && shareBytes != 0 && !hasShare()) {
      for (Feed holder : client.venue.largeMemory.overdue(client.venue.nowMs())) {
        holder.client.dismiss(
            ErrorCode.LIMIT,
            "A large message was not taken in %d s, while others waited. Read sooner, or raise the broker's heap."
                .formatted(LargeMemory.PATIENCE_MS / 1000));
      }
    }
    wake();
  }

  @Override
  public void deliverPart(int messageBytes, byte[] part) {
    parts.add(part);
    shareBytes = 2L * messageBytes; // It, and what it is converted to.
  }

  @Override
  public void deliver(long id, int deliveryCount, long remainingMs, byte[] head) {
    boolean browsed = source.mode() == Source.Mode.BROWSE;
    Delivery delivery =
        new Delivery(browsed ? Delivery.UNTRACKED : id, deliveryCount, remainingMs, joined(head));
    long unpackedBytes = Body.unpackedBytes(delivery.message(), client.venue);
    if (unpackedBytes > Protocol.PART_BYTES && unpackedBytes > shareBytes / 2) {
      onWritten();
      shareBytes = 2 * unpackedBytes;
      packed = delivery;
      wakeSoon();
    } else {
      reader.onDelivery(delivery);
    }
  }

  private byte[] joined(byte[] head) {
    if (parts.isEmpty()) {
      return head;
    }
    parts.add(0, head);
    byte[] whole = Chunks.join(parts);
    parts.clear();
    return whole;
  }

  @Override
  public void send(LiveFrame frame) {
    if (frame instanceof LiveFrame.Opened opened) {
      live = new LiveMessages(source.address(), opened.key());
    } else {
      reader.onDelivery(new Delivery(Delivery.UNTRACKED, 1, 0, requireNonNull(live).of(frame)));
    }
  }

  @Override
  public int number() {
    return 0;
  }

  @Override
  public void onReset() {
    throw new IllegalStateException("A transaction only ever adopts a feed's messages.");
  }

  @Override
  public void onBrowseEnd() {}

  @Override
  public void onFailed(ErrorCode code, String text) {
    reader.onFailed(code, text);
  }
}
