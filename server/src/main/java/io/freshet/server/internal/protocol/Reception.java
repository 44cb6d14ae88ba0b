package io.freshet.server.internal.protocol;

import io.freshet.adapter.Venue;
import io.freshet.core.Broker;
import io.freshet.core.rules.Rulebook;
import io.freshet.server.internal.config.Settings;
import io.freshet.server.internal.security.AuditLog;
import io.freshet.server.internal.security.Logins;
import io.freshet.wire.ByteWriter;
import io.freshet.wire.Protocol;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes sockets speak the native protocol, or AMQP or STOMP if their first byte says so. */
public final class Reception {
  /** What every conversation works with. */
  record Shared(
      Broker broker,
      Owner owner,
      Settings settings,
      Logins logins,
      AuditLog audit,
      Lobby lobby,
      InputMemory input,
      OutputMemory output,
      @Nullable Membership membership) {
    Rulebook rules() {
      return broker.administration().rules();
    }
  }

  private final Shared shared;

  /** Every outbox encodes through this, on the owner thread. */
  private final ByteWriter scratch = new ByteWriter(256);

  /** Made for the first client of an open protocol, which spares a start its classes. */
  private @Nullable Venue venue;

  public Reception(
      Broker broker,
      Owner owner,
      Settings settings,
      Logins logins,
      AuditLog auditLog,
      @Nullable Membership membership) {
    long socketBytes = settings.socketMemoryBytes();
    this.shared =
        new Shared(
            broker,
            owner,
            settings,
            logins,
            auditLog,
            new Lobby(settings.limits().ceilings().connections()),
            new InputMemory(socketBytes, System::nanoTime),
            new OutputMemory(owner, socketBytes),
            membership);
  }

  /** Sets up a new socket, on its loop. */
  public void attach(Channel channel) {
    Conversation conversation = new Conversation(shared, channel, peerOf(channel), scratch);
    seat(channel, conversation);
    Function<OpenProtocol, ChannelHandler> other =
        protocol -> {
          shared.owner.run(() -> shared.lobby.onClosed(conversation));
          return serve(protocol, channel, false);
        };
    channel.pipeline().addLast(new SocketHandler(channel, conversation, shared, other));
  }

  /** Has a socket whose WebSocket handshake is done speak STOMP, on its loop. */
  public void attachWebSocket(Channel channel) {
    OpenHandler handler = serve(OpenProtocol.STOMP, channel, true);
    InputMemory.Share memory = shared.input.share(handler::onInputEvicted);
    WebSocketFrames.addTo(channel.pipeline(), memory);
    channel.pipeline().addLast(handler);
  }

  private OpenHandler serve(OpenProtocol protocol, Channel channel, boolean webSocket) {
    OpenSocket socket =
        new OpenSocket(
            channel,
            shared.owner,
            scratch,
            shared.input,
            shared.output,
            webSocket,
            shared.broker::countHit);
    BrokerDoor door = new BrokerDoor(shared, channel, socket);
    seat(channel, door);
    return socket.start(protocol, door, venue(), shared.settings.handshakeTimeoutMs());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A close cannot fail.
  private void seat(Channel channel, Lobby.Guest guest) {
    shared.owner.run(() -> shared.lobby.onOpened(guest));
    // A socket that closes before it is active tells its handlers nothing.
    channel
        .closeFuture()
        .addListener(closed -> shared.owner.post(() -> shared.lobby.onClosed(guest)));
  }

  private synchronized Venue venue() {
    if (venue == null) {
      Settings settings = shared.settings;
      Venue.Terms terms =
          new Venue.Terms(
              settings.limits().maxMessageBytes(),
              settings.silentPeriods() * settings.heartbeatMs() / Protocol.MISSED_HEARTBEATS,
              settings.socketMemoryBytes(),
              OpenProtocol.VERSION);
      venue = new Venue(terms, shared.broker::nowMs, new SecureRandom());
    }
    return venue;
  }

  static InetSocketAddress peerOf(Channel channel) {
    return channel.remoteAddress() instanceof InetSocketAddress known
        ? known
        : InetSocketAddress.createUnresolved("unknown", 0); // It has closed already.
  }
}
