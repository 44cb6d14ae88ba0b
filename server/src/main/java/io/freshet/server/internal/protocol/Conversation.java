package io.freshet.server.internal.protocol;

import io.freshet.core.Broker;
import io.freshet.core.port.ConnectionLink;
import io.freshet.core.port.Limit;
import io.freshet.core.port.RefusedException;
import io.freshet.core.rules.Login;
import io.freshet.core.rules.Rulebook;
import io.freshet.core.session.ClientConnection;
import io.freshet.server.internal.config.Settings;
import io.freshet.server.internal.security.AuditLog;
import io.freshet.wire.Address;
import io.freshet.wire.BrokerFrame;
import io.freshet.wire.BrokerFrame.Welcome;
import io.freshet.wire.ByteWriter;
import io.freshet.wire.ClientFrame;
import io.freshet.wire.ClusterFrame;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.MalformedException;
import io.netty.channel.Channel;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One socket, on the owner thread: how its conversation with the core begins and ends. */
final class Conversation
    implements ConnectionLink, Greeting.Listener, Lobby.Guest, Outbox.Listener {
  private static final Logger LOG = LoggerFactory.getLogger(Conversation.class);
  private static final String AGENT = "Freshet " + OpenProtocol.VERSION;

  private final Reception.Shared shared;
  private final Channel channel;
  private final InetSocketAddress peer;
  private final Outbox outbox;
  private final InputMemory.Share heldMemory;

  /** Null but while the login is being checked. */
  private @Nullable HeldFrames held;

  private ClientFrame.@Nullable Hello hello;

  /** Null before the welcome and after the end. */
  private @Nullable Requests requests;

  private ClusterFrame.@Nullable Members told;
  private boolean paused;
  private boolean ended;

  Conversation(
      Reception.Shared shared, Channel channel, InetSocketAddress peer, ByteWriter scratch) {
    this.shared = shared;
    this.channel = channel;
    this.peer = peer;
    this.outbox = new Outbox(channel, shared.owner(), scratch, shared.output(), this);
    this.heldMemory = shared.input().share(() -> shared.owner().post(this::onInputEvicted));
  }

  void onFrames(List<ClientFrame> frames) {
    try {
      for (int i = 0; i < frames.size() && !ended && !outbox.isClosed(); i++) {
        ClientFrame frame = frames.get(i);
        if (requests != null) {
          requests.lookAhead(frames, i);
          handle(frame, requests);
        } else if (held != null) {
          held.add(frame);
          heldMemory.hold(held.sizeBytes());
        } else {
          held = new HeldFrames();
          hello = (ClientFrame.Hello) frame;
          new Greeting(shared, channel, peer, hello.user(), hello.password(), this).begin();
        }
      }
    } catch (MalformedException e) {
      onMalformed(e);
    }
  }

  private void handle(ClientFrame frame, Requests open) {
    if (frame instanceof ClientFrame.Close close) {
      open.close(close);
      forget();
    } else if (!Lookups.answer(frame, shared.rules(), outbox)) {
      open.handle(frame);
    }
  }

  @Override
  public boolean isWaiting() {
    return held != null;
  }

  @Override
  public void onAdmitted(Login login) {
    ClientFrame.Hello greeted = Objects.requireNonNull(hello);
    List<ClientFrame> early = Objects.requireNonNull(held).all();
    stopHolding();
    try {
      ClientConnection connection =
          shared.broker().connect(greeted.connectionKey(), greeted.epoch(), login, this);
      requests = new Requests(connection, outbox);
      shared.lobby().onAdmitted(this);
      outbox.send(welcome());
      tellMembers();
      onFrames(early);
    } catch (RefusedException e) {
      Membership membership = shared.membership();
      if (membership != null && e.code() == ErrorCode.STOPPING) {
        // Even a client that connects for the first time then waits for the next leader.
        endWith(new ClusterFrame.Redirect(List.of(), membership.current().urls()));
      } else {
        onEnded(e.code(), e.text());
      }
    }
  }

  private Welcome welcome() {
    Broker broker = shared.broker();
    Settings settings = shared.settings();
    Rulebook rules = shared.rules();
    int flags =
        (rules.switches().checksSends() ? Welcome.CHECK_SENDS : 0)
            | (rules.switches().checksTemporarySends() ? Welcome.CHECK_TEMPORARY_SENDS : 0)
            | (rules.hasFlowControl() ? Welcome.FLOW_CONTROL : 0)
            | (shared.membership() != null ? Welcome.CLUSTER : 0);
    return new Welcome(
        broker.storeId(),
        broker.runId(),
        settings.heartbeatMs(),
        settings.limits().maxMessageBytes(),
        settings.limits().resumeMs(),
        flags,
        AGENT);
  }

  private void tellMembers() {
    Membership membership = shared.membership();
    if (membership != null && requests != null) {
      ClusterFrame.Members members = membership.current();
      if (!members.equals(told)) {
        told = members;
        outbox.send(members);
      }
    }
  }

  @Override
  public void onRefused(ErrorCode code, String text) {
    onEnded(code, text);
  }

  /** A heartbeat period has passed. */
  void ping() {
    if (held == null) {
      outbox.send(new BrokerFrame.Ping());
      tellMembers();
    } else {
      // A client is silent until its welcome, and a socket that is not read misses no heartbeat.
      paused = true;
      channel.config().setAutoRead(false);
    }
  }

  private void stopHolding() {
    held = null;
    hello = null;
    heldMemory.hold(0);
    if (paused) {
      paused = false;
      channel.config().setAutoRead(true);
    }
  }

  @Override
  public void evict() {
    if (!ended) {
      shared.broker().countHit(Limit.HANDSHAKES);
    }
    if (held != null) {
      onEnded(ErrorCode.LIMIT, Lobby.FULL);
    } else {
      forget();
      outbox.close();
    }
  }

  /** What it had sent and could not be acted on was dropped, for lack of memory. */
  void onInputEvicted() {
    if (!ended) {
      shared.broker().countHit(Limit.HALF_FRAMES);
      LOG.info("Closing {}: half-sent frames have filled their share of the heap.", outbox.peer());
      loseLink();
    }
    onEnded(ErrorCode.LIMIT, InputMemory.FULL);
  }

  @Override
  public void onUnread() {
    shared.broker().countHit(Limit.UNREAD);
  }

  @Override
  public void onWritable() {
    if (requests != null) {
      requests.onWritable();
    }
  }

  void onMalformed(MalformedException fault) {
    LOG.info("Closing {}: {}.", outbox.peer(), fault.getMessage());
    loseLink();
    onEnded(ErrorCode.PROTOCOL, "The client broke the protocol: " + fault.getMessage() + ".");
  }

  void onSocketClosed() {
    loseLink();
    outbox.close();
  }

  @Override
  public String peer() {
    return AuditLog.peer(peer);
  }

  @Override
  public void onGate(Address address, boolean closed) {
    outbox.send(new BrokerFrame.Gate(address, closed));
  }

  @Override
  public void onEnded(ErrorCode code, String text) {
    endWith(new BrokerFrame.Goodbye(code, text));
  }

  private void endWith(BrokerFrame last) {
    forget();
    outbox.send(last);
    outbox.close();
  }

  private void loseLink() {
    if (requests != null) {
      requests.onLinkLost();
    }
    forget();
  }

  private void forget() {
    stopHolding();
    requests = null;
    ended = true;
    shared.lobby().onEnded(this);
  }
}
