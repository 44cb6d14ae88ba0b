package io.freshet.server.internal.protocol;

import static java.util.Objects.requireNonNull;

import io.freshet.adapter.Door;
import io.freshet.core.port.ConnectionLink;
import io.freshet.core.port.Limit;
import io.freshet.core.port.RefusedException;
import io.freshet.core.rules.Login;
import io.freshet.core.session.ClientConnection;
import io.freshet.wire.Address;
import io.freshet.wire.ErrorCode;
import io.netty.channel.Channel;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An open protocol's way into a broker that serves, with the native protocol's logins and limits.
 */
final class BrokerDoor implements Door, Lobby.Guest, Greeting.Listener {
  private final Reception.Shared shared;
  private final Channel channel;
  private final InetSocketAddress peer;
  private final OpenSocket socket;
  private Consumer<@Nullable RefusedException> answer = refusal -> {};
  private @Nullable Login login;

  BrokerDoor(Reception.Shared shared, Channel channel, OpenSocket socket) {
    this.shared = shared;
    this.channel = channel;
    this.peer = Reception.peerOf(channel);
    this.socket = socket;
  }

  @Override
  public boolean isCertified() {
    return Greeting.certifiedUser(shared.settings(), channel) != null;
  }

  @Override
  public void logIn(String user, String password, Consumer<@Nullable RefusedException> newAnswer) {
    answer = newAnswer;
    new Greeting(shared, channel, peer, user, password, this).begin();
  }

  @Override
  public boolean isWaiting() {
    return !socket.isClosed();
  }

  @Override
  public void onAdmitted(Login admitted) {
    login = admitted;
    answer.accept(null);
  }

  @Override
  public void onRefused(ErrorCode code, String text) {
    answer.accept(new RefusedException(code, text));
  }

  @Override
  public ClientConnection connect(long key, ConnectionLink link) throws RefusedException {
    ClientConnection connection = shared.broker().connect(key, 0, requireNonNull(login), link);
    shared.lobby().onAdmitted(this);
    socket.onAdmitted();
    return connection;
  }

  @Override
  public List<String> leaderUrls() {
    return List.of();
  }

  @Override
  public boolean isLive(Address address) {
    return shared.rules().liveNames().resolve(address) != null;
  }

  @Override
  public void onLeft(@Nullable String reason) {
    if (channel.isOpen()) {
      shared.lobby().onEnded(this);
    } else {
      shared.lobby().onClosed(this); // It may have been admitted after it closed.
    }
    socket.logEnd(reason);
  }

  @Override
  public void evict() {
    shared.broker().countHit(Limit.HANDSHAKES);
    socket.end(ErrorCode.LIMIT, Lobby.FULL);
    socket.close();
  }
}
