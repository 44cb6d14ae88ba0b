package io.freshet.stomp;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.freshet.adapter.Delivery;
import io.freshet.adapter.Feed;
import io.freshet.adapter.Lane;
import io.freshet.core.backlog.Return;
import io.freshet.core.port.RefusedException;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.MessageFormat;
import io.netty.handler.codec.stomp.StompCommand;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.agrona.collections.LongArrayList;
import org.jspecify.annotations.Nullable;

/** One subscription: it writes MESSAGE frames, and knows those that wait for an answer. */
final class Subscription implements Feed.Reader {
  /** The values of the header {@code ack}. */
  enum Mode {
    AUTO,
    CLIENT,
    CLIENT_INDIVIDUAL;

    static Mode of(String header) throws RefusedException {
      return switch (header) {
        case "auto" -> AUTO;
        case "client" -> CLIENT;
        case "client-individual" -> CLIENT_INDIVIDUAL;
        default ->
            throw StompFrame.bad("The header \"ack\" must be auto, client or client-individual.");
      };
    }
  }

  /** The messages that one ACK or NACK is for. */
  static final class Settled {
    private final Feed feed;
    private final long[] ids;

    private Settled(Feed feed, long[] ids) {
      this.feed = feed;
      this.ids = ids;
    }

    long sizeBytes() {
      return (long) Long.BYTES * ids.length;
    }

    void accept(@Nullable Lane transaction) {
      if (transaction == null) {
        Arrays.stream(ids).forEach(feed::accept);
      } else {
        feed.acceptIn(transaction, ids);
      }
    }

    /** Has them delivered again, or makes dead letters of them. */
    void refuse(boolean forGood) {
      if (forGood) {
        Arrays.stream(ids).forEach(feed::reject);
      } else {
        feed.giveBack(Return.FAILED, ids);
      }
    }
  }

  /** More than will ever be delivered, and far from overflowing. */
  private static final long ENDLESS_CREDIT = 1L << 60;

  final String number;
  private final Subscriptions parent;
  private final String id;
  private final Mode mode;
  private final Runnable release;

  /** The core's ids, oldest first, by what the client is to name each with. */
  private final Map<String, Long> unanswered = new LinkedHashMap<>();

  private @Nullable Feed feed;
  private long prefetch;
  private long count;

  Subscription(Subscriptions parent, String id, String number, Mode mode, Runnable release) {
    this.parent = parent;
    this.id = id;
    this.number = number;
    this.mode = mode;
    this.release = release;
  }

  void start(Feed opened, long mostUnanswered) {
    feed = opened;
    prefetch = mostUnanswered;
    opened.setCredit(mode == Mode.AUTO ? ENDLESS_CREDIT : prefetch);
  }

  @Override
  public boolean isReady() {
    return parent.writer.isIdle();
  }

  @Override
  public void onDelivery(Delivery delivery) {
    Feed from = requireNonNull(feed);
    String ack = number + "-" + ++count;
    String given = MessageFormat.messageId(delivery.message());
    String ours = delivery.id() == Delivery.UNTRACKED ? ack : "freshet-" + delivery.id();
    String messageId = parent.writer.carried(requireNonNullElse(given, ours));
    if (parent.isOld
        && mode != Mode.AUTO
        && (unanswered.containsKey(messageId) || messageId.length() > 256)) {
      messageId = ack; // In 1.1 the id is all that an ACK has, and senders may repeat one.
    }
    Map<String, String> headers = new LinkedHashMap<>();
    headers.put("subscription", id);
    headers.put("message-id", messageId);
    if (mode != Mode.AUTO) {
      headers.put("ack", ack);
      unanswered.put(parent.isOld ? messageId : ack, delivery.id());
    }
    Conversions.Content content = parent.conversions.fromNative(delivery, headers);
    long messageNumber = delivery.id();
    parent.writer.write(
        StompCommand.MESSAGE,
        headers,
        content.bytes(),
        content.from(),
        content.isText(),
        () -> {
          from.onWritten();
          if (mode == Mode.AUTO) {
            from.accept(messageNumber);
          }
        });
  }

  @Nullable Settled settle(String key) {
    if (!unanswered.containsKey(key)) {
      return null;
    }
    LongArrayList ids = new LongArrayList();
    if (mode == Mode.CLIENT) {
      for (var each = unanswered.values().iterator(); unanswered.containsKey(key); each.remove()) {
        ids.addLong(each.next());
      }
    } else {
      ids.addLong(unanswered.remove(key));
    }
    Feed from = requireNonNull(feed);
    from.setCredit(prefetch - unanswered.size());
    return new Settled(from, ids.toLongArray());
  }

  /** The application has had all that was written, so that comes back as redelivered. */
  void close() {
    Feed from = requireNonNull(feed);
    from.giveBack(Return.LOST, unanswered.values().stream().mapToLong(Long::longValue).toArray());
    from.close();
    release.run();
  }

  @Override
  public void onFailed(ErrorCode code, String text) {
    parent.failures.onFailure(new RefusedException(code, text), null);
  }
}
