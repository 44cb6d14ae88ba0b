package io.freshet.amqp;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.freshet.adapter.Client;
import io.freshet.adapter.Door;
import io.freshet.adapter.Line;
import io.freshet.adapter.Pulse;
import io.freshet.adapter.Venue;
import io.freshet.amqp.message.Addresses;
import io.freshet.amqp.message.Value;
import io.freshet.core.port.RefusedException;
import io.freshet.wire.ErrorCode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.qpid.protonj2.engine.Connection;
import org.apache.qpid.protonj2.engine.Session;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.apache.qpid.protonj2.types.transport.Open;
import org.jspecify.annotations.Nullable;

/** One AMQP connection, from its header to its close. */
final class Peer implements Client.Listener {
  static final int MAX_SESSIONS = 4096;
  static final int MAX_LINKS_PER_SESSION = 4096;

  /** Deliveries wait while the client has this many that it has not settled. */
  static final int MAX_UNSETTLED = 100_000;

  private static final int SMALLEST_FRAME_BYTES = 512;

  /** What the engine keeps for a session or link, and for each byte of the frame that opened it. */
  private static final int ENDPOINT_BYTES = 2048;

  private static final int DECODED_BYTES_PER_BYTE = 16;

  private static final Symbol SOLE_CONNECTION = Symbol.valueOf("sole-connection-for-container");
  private static final Symbol OPEN_FAILED = Symbol.valueOf("amqp:connection-establishment-failed");
  private static final String CONTAINER_ID = "freshet";

  final Driver driver;
  final Line line;
  final Venue venue;
  final Transactions transactions = new Transactions();

  private final Frames frames;
  private final Door door;
  private final boolean loggedIn;
  private final Runnable onEnd;
  private final Connection connection;

  /** By the client's numbers. */
  private final Map<Integer, Channel> channels = new LinkedHashMap<>();

  private @Nullable Client client;
  private @Nullable Pulse pulse;

  // Of the frame that the engine is being given.
  private int frameBytes;
  private int frameChannel;

  private long incomingBytes;
  private int unsettled;
  private boolean closing;
  private boolean ended;

  Peer(
      Driver driver,
      Frames frames,
      Line line,
      Door door,
      Venue venue,
      boolean loggedIn,
      Runnable onEnd) {
    this.driver = driver;
    this.frames = frames;
    this.line = line;
    this.door = door;
    this.venue = venue;
    this.loggedIn = loggedIn;
    this.onEnd = onEnd;
    connection = driver.engine.connection();
    connection
        .setChannelMax(MAX_SESSIONS - 1)
        .openHandler(opened -> driver.note(this::onOpen))
        .closeHandler(closed -> driver.note(this::onClose))
        .localCloseHandler(closed -> driver.note(this::onClosedByEngine))
        .sessionOpenHandler(session -> driver.note(() -> onBegin(session)));
  }

  /** For as long as events run. */
  Client client() {
    return requireNonNull(client);
  }

  void onFrame(byte[] frame, @Nullable Value performative) {
    if (closing) {
      return;
    }
    frameBytes = frame.length;
    frameChannel = Frames.channel(frame);
    Channel channel = channels.get(frameChannel);
    if (channel == null || performative == null) {
      driver.ingest(frame);
    } else {
      channel.onFrame(frame, performative);
    }
  }

  /** Hears that a read has been taken, which left this much of a frame. */
  void onRead(int partialBytes) {
    if (client != null && client.isOpen()) {
      requireNonNull(pulse).onRead();
      client.flushAcknowledgements();
      client.setPartial(partialBytes + incomingBytes);
    } else {
      line.hold(ended ? 0 : partialBytes);
    }
  }

  private void onOpen() {
    if (loggedIn) {
      connect();
    } else {
      door.logIn(
          "", "", refusal -> driver.run(refusal == null ? this::connect : () -> refuse(refusal)));
    }
  }

  private void connect() {
    long idleMs = connection.getRemoteIdleTimeout();
    try {
      if (connection.getRemoteMaxFrameSize() < SMALLEST_FRAME_BYTES
          || (idleMs > 0 && idleMs < Pulse.LEAST_PERIOD_MS)) {
        throw new RefusedException(
            ErrorCode.PROTOCOL,
            "Ask for frames of at least %d bytes, and an idle timeout of at least %d ms."
                .formatted(SMALLEST_FRAME_BYTES, Pulse.LEAST_PERIOD_MS));
      }
      client = Client.connect("AMQP", line, door, venue, this);
      String containerId = requireNonNullElse(connection.getRemoteContainerId(), "");
      if (!containerId.isEmpty()) {
        boolean alone = Termini.has(connection.getRemoteDesiredCapabilities(), SOLE_CONNECTION);
        client.core().setClientId(containerId, alone);
      }
    } catch (RefusedException e) {
      refuse(e);
      return;
    }
    driver.runWhile(client::isOpen);
    frames.onOpened();
    driver.call(this::open);
    pulse = new Pulse(line, client);
    driver.whenWriting(pulse::onWrote);
    pulse.listen(venue.terms().silenceMs());
    if (idleMs > 0) {
      pulse.beat(idleMs / 2, driver::writeEmptyFrame);
    }
  }

  private void open() {
    connection
        .setContainerId(CONTAINER_ID)
        .setIdleTimeout(venue.terms().silenceMs() / 2) // The specification advises half.
        .setOfferedCapabilities(
            SOLE_CONNECTION,
            Symbol.valueOf("ANONYMOUS-RELAY"),
            Symbol.valueOf("DELAYED_DELIVERY"),
            Termini.SHARED_SUBSCRIPTIONS)
        .setProperties(
            Map.of(
                Symbol.valueOf("product"),
                "Freshet",
                Symbol.valueOf("version"),
                venue.terms().version(),
                Symbol.valueOf("queue-prefix"),
                Addresses.QUEUE_PREFIX,
                Symbol.valueOf("topic-prefix"),
                Addresses.TOPIC_PREFIX))
        .open();
  }

  private void refuse(RefusedException refusal) {
    List<String> leader = refusal.code() == ErrorCode.STOPPING ? door.leaderUrls() : List.of();
    fail(
        leader.isEmpty()
            ? Errors.ofConnection(refusal.code(), refusal.text())
            : Errors.redirect(leader.get(0), refusal.text()));
  }

  private void onBegin(Session session) {
    if (client == null) {
      fail(Errors.violation("it began a session before the connection was open"));
      return;
    }
    Runnable release = reserve();
    if (release != null) {
      Channel channel = new Channel(this, frameChannel, session, release);
      channels.put(frameChannel, channel);
      channel.begin();
    }
  }

  /** Counts the session or link that has just been opened, or fails and returns null. */
  @Nullable Runnable reserve() {
    try {
      return client().reserve(ENDPOINT_BYTES + (long) DECODED_BYTES_PER_BYTE * frameBytes);
    } catch (RefusedException e) {
      fail(Errors.of(e));
      return null;
    }
  }

  void onSessionEnded(int channel) {
    channels.remove(channel);
  }

  /** Counts the bytes of messages that are half there. */
  void addIncoming(long bytes) {
    incomingBytes += bytes;
  }

  boolean mayDeliver() {
    return unsettled < MAX_UNSETTLED;
  }

  void addUnsettled(int count) {
    boolean wasFull = !mayDeliver();
    unsettled += count;
    if (wasFull && mayDeliver()) {
      driver.note(() -> client().onWritable());
    }
  }

  void onWritable() {
    if (client != null) {
      driver.run(
          () -> {
            List.copyOf(channels.values()).forEach(Channel::resume);
            client().onWritable();
          });
    }
  }

  @Override
  public void onGateOpened() {
    driver.note(() -> List.copyOf(channels.values()).forEach(Channel::resume));
  }

  private void onClose() {
    closing = true;
    if (client == null) {
      finish(null);
    } else {
      driver.stop(); // The engine would throw at any more work on its links.
      client.whenSettled(() -> client().close(() -> finish(null)));
    }
  }

  private void onClosedByEngine() {
    lose(connection.getCondition());
    stop();
  }

  void onSocketClosed() {
    if (client == null) {
      lose(null);
      stop();
    } else {
      closing = true;
      client.onSocketClosed();
    }
  }

  /** Ends the connection as a lost link, and tells the client why. */
  void fail(ErrorCondition error) {
    lose(error);
    finish(error);
  }

  private void lose(@Nullable ErrorCondition error) {
    String reason = error == null ? null : error.getDescription();
    if (client != null) {
      client.lose(reason);
    } else if (!ended) {
      door.onLeft(reason);
    }
  }

  @Override
  public void onEnded(ErrorCode code, String text) {
    finish(Errors.ofConnection(code, text));
  }

  private void finish(@Nullable ErrorCondition error) {
    if (!ended && !connection.isLocallyClosed()) {
      if (!connection.isLocallyOpen()) {
        Map<Symbol, Object> failed = error == null ? null : Map.of(OPEN_FAILED, true);
        driver.writeDirectly(new Open().setContainerId(CONTAINER_ID).setProperties(failed));
      }
      driver.writeDirectly(new Close().setError(error));
    }
    stop();
  }

  private void stop() {
    ended = true;
    closing = true;
    driver.stop();
    onEnd.run();
    line.close();
  }
}
