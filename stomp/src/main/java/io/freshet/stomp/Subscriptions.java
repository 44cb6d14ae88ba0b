package io.freshet.stomp;

import static java.util.Objects.requireNonNullElse;

import io.freshet.adapter.Client;
import io.freshet.adapter.Feed;
import io.freshet.adapter.Lane;
import io.freshet.core.port.RefusedException;
import io.freshet.wire.Address;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.Source;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One connection's subscriptions. */
final class Subscriptions {
  /** Hears of an error that ends the connection. It does not call the core. */
  interface Failures {
    void onFailure(RefusedException refusal, @Nullable String receipt);
  }

  private static final int MAX_ID_LENGTH = 1024;
  private static final int USUAL_PREFETCH = 1000;
  private static final int MOST_PREFETCH = 100_000;
  private static final Pattern ACK_ID = Pattern.compile("[0-9]+-[0-9]+");
  private static final String NAME = "subscription-name";

  /** What a subscription keeps for each message that waits for its acknowledgement. */
  private static final int UNACKNOWLEDGED_BYTES = 128;

  final Conversions conversions;
  final FrameWriter writer;
  final Failures failures;
  final boolean isOld;

  private final Client client;
  private final Lane lane;
  private final Map<String, Subscription> byId = new LinkedHashMap<>();
  private final Map<String, Subscription> byNumber = new HashMap<>();
  private long count;

  Subscriptions(
      Client client,
      Lane lane,
      Conversions conversions,
      FrameWriter writer,
      boolean isOld,
      Failures failures) {
    this.client = client;
    this.lane = lane;
    this.conversions = conversions;
    this.writer = writer;
    this.isOld = isOld;
    this.failures = failures;
  }

  void subscribe(StompFrame frame, Runnable done) throws RefusedException {
    String id = frame.require("id");
    if (byId.containsKey(id) || id.length() > MAX_ID_LENGTH) {
      throw StompFrame.bad(
          "Give each subscription an id of its own, of " + MAX_ID_LENGTH + " characters at most.");
    }
    Subscription.Mode mode = Subscription.Mode.of(requireNonNullElse(frame.get("ack"), "auto"));
    long asked = frame.number("prefetch-count", 0, 1, MOST_PREFETCH);
    Source source = sourceOf(frame);
    Runnable release = client.reserve(2L * id.length() + UNACKNOWLEDGED_BYTES * asked);
    Subscription subscription = new Subscription(this, id, Long.toString(++count), mode, release);
    Feed feed = Feed.open(client, lane, source, false, subscription);
    byId.put(id, subscription);
    byNumber.put(subscription.number, subscription);
    long usual =
        feed.prefetch() < 0
            ? USUAL_PREFETCH
            : Math.min(Math.max(1, feed.prefetch()), MOST_PREFETCH);
    feed.whenSubscribed(done);
    subscription.start(feed, asked == 0 ? usual : asked);
  }

  private Source sourceOf(StompFrame frame) throws RefusedException {
    Address address = conversions.address(frame.require("destination"));
    boolean durable = frame.flag("durable");
    boolean shared = frame.flag("shared");
    if (address.isQueue() && (durable || shared)) {
      throw StompFrame.bad(
          "Only a topic has durable and shared subscriptions. A queue needs neither header.");
    }
    if (frame.flag("browser")) {
      throw StompFrame.bad("STOMP cannot browse a queue. Use freshet browse, JMS or AMQP.");
    }
    if (durable && !shared && client.core().view().clientId().isEmpty()) {
      throw new RefusedException(
          ErrorCode.ILLEGAL_STATE,
          "A durable subscription needs a client id, unless it is shared. Give CONNECT the header client-id.");
    }
    Source.Mode alone = durable ? Source.Mode.DURABLE : Source.Mode.PLAIN;
    Source.Mode together = durable ? Source.Mode.SHARED_DURABLE : Source.Mode.SHARED;
    return new Source(
        address,
        shared ? together : alone,
        durable || shared ? nameOf(frame) : "",
        frame.get("selector"),
        frame.flag("no-local"));
  }

  private static String nameOf(StompFrame frame) throws RefusedException {
    return requireNonNullElse(frame.get(NAME), frame.require("id"));
  }

  void unsubscribe(StompFrame frame, Runnable done) throws RefusedException {
    String id = frame.require("id");
    boolean deletes = frame.flag("durable");
    Subscription subscription = byId.remove(id);
    if (subscription != null) {
      byNumber.remove(subscription.number);
      subscription.close();
    }
    if (deletes) {
      client.core().unsubscribe(nameOf(frame), done);
    } else if (subscription == null) {
      throw StompFrame.bad("No subscription has the id " + StompFrame.quote(id) + ".");
    } else {
      done.run();
    }
  }

  /** Finds what an ACK or a NACK is for. Null means that it was settled or taken back before. */
  Subscription.@Nullable Settled settle(StompFrame frame) throws RefusedException {
    String key = frame.require(isOld ? "message-id" : "id");
    Subscription subscription =
        isOld
            ? byId.get(frame.require("subscription"))
            : byNumber.get(key.substring(0, Math.max(0, key.indexOf('-'))));
    if (!isOld && !ACK_ID.matcher(key).matches()) {
      throw StompFrame.bad("The id of an ACK or NACK must be the header \"ack\" of its MESSAGE.");
    }
    return subscription == null ? null : subscription.settle(key);
  }

  void closeAll() {
    byId.values().forEach(Subscription::close);
  }
}
