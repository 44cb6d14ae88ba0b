package io.freshet.adapter;

import static java.util.Objects.requireNonNull;

import io.freshet.core.backlog.Capacity;
import io.freshet.core.port.ConnectionLink;
import io.freshet.core.port.RefusedException;
import io.freshet.core.session.ClientConnection;
import io.freshet.wire.Address;
import io.freshet.wire.ErrorCode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A connection to the core for a protocol that cannot resume. It stops reading its socket while too
 * many of its sends wait, and once it has ended it never calls the core again.
 */
public final class Client implements ConnectionLink {
  /** The adapter's side. It must not call the core from these. */
  public interface Listener {
    /** The connection has ended. Tell the client why, and close the socket. */
    void onEnded(ErrorCode code, String text);

    /** A destination that held its producers back takes sends again. */
    void onGateOpened();
  }

  private static final long MOST_WAITING_BYTES = 1 << 20;

  /** How long the sends that came before the socket closed may go on waiting. */
  private static final long LINGER_MS = 5000;

  /** Idle lanes of transactions, which spare the next ones a session's records. */
  private static final int MOST_SPARE_LANES = 16;

  final Line line;
  final Venue venue;
  final Set<Feed> feeds = new LinkedHashSet<>();

  private final String protocol;
  private final Door door;
  private final Listener listener;
  private final Set<Address> closedGates = new HashSet<>(0);
  private final List<Feed> acknowledging = new ArrayList<>();
  private final Set<Feed> stalled = new LinkedHashSet<>();
  private final ArrayDeque<Lane> spareLanes = new ArrayDeque<>(0);
  private final Set<Capacity.Lease> leases = new HashSet<>();
  private @Nullable ClientConnection connection;
  private @Nullable Runnable whenSettled;
  private long waitingBytes;
  private long partialBytes;
  private long progress;
  private boolean paused;
  private boolean watching;
  private boolean posted;

  private Client(String protocol, Line line, Door door, Venue venue, Listener listener) {
    this.protocol = protocol;
    this.line = line;
    this.door = door;
    this.venue = venue;
    this.listener = listener;
  }

  /** Connects a socket that has logged in. */
  public static Client connect(
      String protocol, Line line, Door door, Venue venue, Listener listener)
      throws RefusedException {
    Client client = new Client(protocol, line, door, venue, listener);
    client.connection = door.connect(venue.nextKey(), client);
    client.connection.forgoResuming();
    return client;
  }

  public boolean isOpen() {
    return connection != null;
  }

  /** For as long as it {@link #isOpen}. What the client has acknowledged goes first. */
  public ClientConnection core() {
    flushAcknowledgements();
    return requireNonNull(connection);
  }

  public Lane openLane() throws RefusedException {
    return new Lane(this);
  }

  /** A lane for one transaction, which gives itself back when that ends. */
  public Lane begin() throws RefusedException {
    return spareLanes.isEmpty() ? openLane() : spareLanes.removeLast();
  }

  void onTransactionEnded(Lane lane) {
    if (spareLanes.size() < MOST_SPARE_LANES) {
      spareLanes.add(lane);
    } else {
      lane.close();
    }
  }

  public Address createTemporary(Address.Kind kind) throws RefusedException {
    Address address = venue.temporary(kind);
    core().createTemporary(address);
    return address;
  }

  public boolean isGateClosed(Address address) {
    return !closedGates.isEmpty() && closedGates.contains(address);
  }

  /** Counts what the client has sent and the core has yet to take. Less than 0 takes some off. */
  public void addWaiting(long bytes) {
    waitingBytes += bytes;
    progress += bytes < 0 ? 1 : 0;
    // A large message that has just come whole is in both counts until the read ends.
    line.hold(
        Math.max(waitingBytes, partialBytes + Math.min(waitingBytes, 2 * MOST_WAITING_BYTES)));
    if (paused != waitingBytes > MOST_WAITING_BYTES) {
      paused = !paused;
      line.setReading(!paused);
      watchPause();
    }
    if (waitingBytes == 0 && whenSettled != null) {
      line.post(this::runIfSettled);
    }
  }

  /** Says how much of the client's frames and messages is half there. */
  public void setPartial(long bytes) {
    partialBytes = bytes;
    addWaiting(0);
  }

  /** Whether its socket is not being read, so that silence means nothing. */
  public boolean isPaused() {
    return paused;
  }

  private void watchPause() {
    if (paused && !watching) {
      watching = true;
      long seen = progress;
      line.postAfter(venue.terms().silenceMs(), () -> checkPause(seen));
    }
  }

  /** The acknowledgements that would make room may lie unread behind the sends that need it. */
  private void checkPause(long seen) {
    watching = false;
    if (paused && progress == seen && feeds.stream().anyMatch(Feed::awaitsAcknowledgements)) {
      dismiss(
          ErrorCode.LIMIT,
          "This connection's sends wait for room, and hold up its acknowledgements. Send and"
              + " receive on separate connections, or wait for each send's answer.");
    } else if (isOpen()) {
      watchPause();
    }
  }

  /** Runs an action once the core has taken all that was sent, unless the connection ends first. */
  public void whenSettled(Runnable action) {
    whenSettled = action;
    runIfSettled();
  }

  private void runIfSettled() {
    Runnable action = whenSettled;
    if (waitingBytes == 0 && action != null && isOpen()) {
      whenSettled = null;
      action.run();
    }
  }

  void onAccepted(Feed feed) {
    acknowledging.add(feed);
    if (!posted) {
      posted = true;
      line.post(
          () -> {
            posted = false;
            flushAcknowledgements();
          });
    }
  }

  /** Hands the core the acknowledgements that have gathered, so that one record has many. */
  public void flushAcknowledgements() {
    if (isOpen()) {
      acknowledging.forEach(Feed::flushAcknowledgements);
    }
    acknowledging.clear();
  }

  void onStalled(Feed feed) {
    stalled.add(feed);
  }

  void onClosed(Feed feed) {
    feeds.remove(feed);
    stalled.remove(feed);
  }

  /** Wakes the feeds that could not write. */
  public void onWritable() {
    List<Feed> woken = new ArrayList<>(stalled);
    // The first to find the socket full is the one that filled it, and it would do so again.
    Collections.rotate(woken, -1);
    stalled.clear();
    woken.forEach(Feed::wake);
  }

  /** The orderly end. Runs the action when all that the connection has done is safe. */
  public void close(Runnable done) {
    ClientConnection closing = core();
    leave(null);
    closing.close(done);
  }

  /** The socket has closed. A client that sends and hangs up still has its whole messages taken. */
  public void onSocketClosed() {
    if (whenSettled == null) {
      whenSettled(() -> lose(null));
    }
    if (isOpen()) {
      line.postAfter(LINGER_MS, () -> lose(null));
    }
  }

  /** Ends it as a lost link, and tells the listener. */
  public void dismiss(ErrorCode code, String text) {
    if (isOpen()) {
      lose(text);
      listener.onEnded(code, text);
    }
  }

  /** Ends it as a lost link. The reason is for the log. */
  public void lose(@Nullable String reason) {
    if (isOpen()) {
      ClientConnection lost = core();
      leave(reason);
      lost.onLinkLost();
    }
  }

  private void leave(@Nullable String reason) {
    connection = null;
    List.copyOf(feeds).forEach(Feed::forget);
    leases.forEach(Capacity.Lease::release);
    leases.clear();
    door.onLeft(reason);
  }

  /**
   * Counts memory that the adapter keeps, until the returned action runs or the connection ends.
   */
  public Runnable reserve(long bytes) throws RefusedException {
    Capacity.Lease lease = core().reserve(bytes);
    leases.add(lease);
    return () -> {
      if (leases.remove(lease)) {
        lease.release();
      }
    };
  }

  @Override
  public void onEnded(ErrorCode code, String text) {
    leave(null);
    listener.onEnded(code, text);
  }

  @Override
  public void onGate(Address address, boolean closed) {
    if (closed) {
      closedGates.add(address);
    } else if (closedGates.remove(address)) {
      listener.onGateOpened();
    }
  }

  @Override
  public String peer() {
    return line.peer() + " (" + protocol + ")";
  }
}
