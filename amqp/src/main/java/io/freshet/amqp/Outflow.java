package io.freshet.amqp;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.freshet.adapter.Delivery;
import io.freshet.adapter.Feed;
import io.freshet.amqp.message.Addresses;
import io.freshet.amqp.message.Outbound;
import io.freshet.core.backlog.Return;
import io.freshet.core.port.RefusedException;
import io.freshet.wire.Address;
import io.freshet.wire.ByteWriter;
import io.freshet.wire.Bytes;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.Source;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.engine.OutgoingDelivery;
import org.apache.qpid.protonj2.engine.Sender;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.messaging.Modified;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.transport.LinkError;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.jspecify.annotations.Nullable;

/** A consumer's link: it subscribes, passes credit on, and writes each delivery. */
final class Outflow extends Attachment<Sender> implements Feed.Reader {
  /** A larger message is written in slices, each once the socket has room. */
  private static final int SLICE_BYTES = 64 * 1024;

  private @Nullable Feed feed;
  private @Nullable Outcomes outcomes;
  private org.apache.qpid.protonj2.types.messaging.@Nullable Source ours;

  /** The name of its durable subscription, if it has one. */
  private @Nullable String durable;

  private boolean global;
  private long maxMessageBytes = Long.MAX_VALUE;
  private long tags;
  private boolean draining;

  /** Whether the core has no credit only because a message is being passed over. */
  private boolean passing;

  // The message that is being written.
  private @Nullable ByteWriter encoded;
  private long messageId;
  private int writtenBytes;

  Outflow(Channel channel, Sender link) {
    super(channel, link);
  }

  @Override
  void open() throws RefusedException {
    var terminus = link.getRemoteSource();
    Source source;
    if (terminus == null) {
      global = Termini.isGlobal(link.getRemoteDesiredCapabilities());
      source =
          peer.client()
              .core()
              .findDurable(global ? Termini.sharedName(link.getName()) : link.getName(), global);
      terminus = Termini.describe(source, global);
    } else {
      source = Termini.read(terminus, addressOf(terminus), link.getName());
      global = source.mode().isShared() && Termini.isGlobal(terminus.getCapabilities());
    }
    Feed opened = Feed.open(peer.client(), channel.lane(), source, global, this);
    feed = opened;
    outcomes = new Outcomes(this, opened);
    durable = source.mode().isDurable() ? source.subscription() : null;
    UnsignedLong most = link.getRemoteMaxMessageSize();
    maxMessageBytes = most == null || most.longValue() <= 0 ? Long.MAX_VALUE : most.longValue();
    ours = terminus.setDefaultOutcome(new Modified(true, false));
    opened.whenSubscribed(
        () ->
            driver.note(
                () -> {
                  openAtOnce();
                  resume();
                }));
  }

  private Address addressOf(org.apache.qpid.protonj2.types.messaging.Source terminus)
      throws RefusedException {
    if (terminus.isDynamic()) {
      Address node = createNode(terminus.getCapabilities());
      terminus.setAddress(Addresses.text(node));
      return node;
    }
    return Addresses.ofNode(
        requireNonNullElse(terminus.getAddress(), ""), Termini.isTopic(terminus.getCapabilities()));
  }

  @Override
  void openAtOnce() {
    if (isStopped() || link.isLocallyOpen()) {
      return;
    }
    driver.call(
        () -> {
          echoTerminus();
          link.setSource(ours)
              .setSenderSettleMode(link.getRemoteSenderSettleMode())
              .setReceiverSettleMode(link.getRemoteReceiverSettleMode())
              .setOfferedCapabilities(Termini.SHARED_SUBSCRIPTIONS)
              .creditStateUpdateHandler(sender -> driver.note(this::resume))
              .deliveryStateUpdatedHandler(requireNonNull(outcomes)::onUpdated)
              .open();
        });
  }

  @Override
  void resume() {
    if (isStopped() || passing || feed == null || !link.isLocallyOpen()) {
      return;
    }
    write();
    feed.setCredit(Math.max(0, link.getCredit() - (encoded == null ? 0 : 1)));
    feed.wake();
    if (link.isDraining() && link.getCredit() > 0 && encoded == null && !draining) {
      draining = true;
      feed.drain(this::onDrained);
    }
  }

  /** Within the core, which has taken back the credit. */
  private void onDrained() {
    draining = false;
    if (isStopped() || passing) {
      return;
    }
    if (encoded == null && !requireNonNull(feed).isPreparing() && link.isDraining()) {
      driver.call(link::drained);
    } else if (!link.isDraining()) {
      driver.note(this::resume);
    }
  }

  @Override
  public boolean isReady() {
    return encoded == null && peer.mayDeliver();
  }

  @Override
  public void onDelivery(Delivery delivery) {
    ByteWriter message = Outbound.encode(delivery, peer.venue);
    if (message.size() > maxMessageBytes) {
      passOver(delivery.id(), message.size());
      return;
    }
    encoded = message;
    messageId = delivery.id();
    writtenBytes = 0;
    write();
    if (encoded == null && link.isDraining() && !draining) {
      driver.note(this::resume);
    }
  }

  /** Leaves a message for receivers that can take its size. */
  private void passOver(long id, int sizeBytes) {
    Feed from = requireNonNull(feed);
    from.onWritten();
    from.revokeCredit();
    passing = true;
    driver.note(
        () -> {
          passing = false;
          if (id == Delivery.UNTRACKED) {
            fail(
                Errors.of(
                    LinkError.MESSAGE_SIZE_EXCEEDED,
                    "A message has %d bytes, and the link's max-message-size is %d."
                        .formatted(sizeBytes, maxMessageBytes)));
          } else {
            from.decline(Return.UNSEEN, id);
            resume();
          }
        });
  }

  private void write() {
    while (encoded != null && mayWrite()) {
      ByteWriter message = encoded;
      int before = writtenBytes;
      driver.call(() -> writeSlice(message));
      if (writtenBytes == before) {
        return; // The connection has failed.
      }
      if (writtenBytes == message.size()) {
        encoded = null;
        requireNonNull(feed).onWritten();
        if (isPresettled()) {
          feed.accept(messageId);
        }
      }
    }
  }

  private boolean mayWrite() {
    return link.getCredit() > 0
        && channel.hasWindowFor(link)
        && (writtenBytes == 0 || peer.line.isWritable());
  }

  private void writeSlice(ByteWriter message) {
    OutgoingDelivery delivery = link.current() == null ? begin() : link.current();
    int end = Math.min(message.size(), writtenBytes + SLICE_BYTES);
    ProtonBuffer slice = Driver.wrap(message.array(), writtenBytes, end);
    delivery.streamBytes(slice, end == message.size());
    writtenBytes = end - slice.getReadableBytes();
  }

  private OutgoingDelivery begin() {
    byte[] tag = new byte[Long.BYTES];
    Bytes.putLong(tag, 0, tags++);
    OutgoingDelivery delivery = link.next().setTag(tag);
    if (isPresettled()) {
      delivery.settle();
    } else {
      requireNonNull(outcomes).expect(delivery, messageId);
    }
    return delivery;
  }

  private boolean isPresettled() {
    SenderSettleMode mode = link.getSenderSettleMode();
    return mode == SenderSettleMode.SETTLED
        || (mode != SenderSettleMode.UNSETTLED && messageId == Delivery.UNTRACKED);
  }

  @Override
  public void onFailed(ErrorCode code, String text) {
    driver.note(() -> fail(Errors.of(code, text)));
  }

  @Override
  void onClosed(Runnable answer) throws RefusedException {
    if (durable == null) {
      answer.run();
    } else {
      peer.client().core().unsubscribe(durable, global, answer);
    }
  }

  @Override
  void release() {
    encoded = null;
    if (feed != null) {
      feed.close();
      if (requireNonNull(outcomes).release() && link.isRemotelyOpen()) {
        channel.onCutOff(this);
      }
    }
  }

  @Override
  void settleAll() {
    link.settle(delivery -> true);
  }

  @Override
  void echoTerminus() {
    if (link.getRemoteTarget() instanceof Target target) {
      link.setTarget(target);
    }
  }
}
