package io.freshet.server.internal.protocol;

import io.freshet.cluster.ClusterView;
import io.freshet.server.internal.cluster.Neighbours;
import io.freshet.server.internal.config.Settings;
import io.freshet.wire.ClusterFrame;
import io.netty.channel.Channel;
import java.util.List;

/**
 * Answers clients on a node that does not serve, by saying where the others are. It checks no
 * login, so it tells nothing but addresses. Any loop may use it.
 */
public final class Redirector {
  private final Neighbours neighbours;
  private final long handshakeTimeoutMs;

  /** Guarded by itself. Nobody is ever admitted. */
  private final Lobby lobby;

  public Redirector(Neighbours neighbours, Settings settings) {
    this(neighbours, settings.handshakeTimeoutMs(), settings.limits().ceilings().connections());
  }

  Redirector(Neighbours neighbours, long handshakeTimeoutMs, int maxConnections) {
    this.neighbours = neighbours;
    this.handshakeTimeoutMs = handshakeTimeoutMs;
    this.lobby = new Lobby(maxConnections);
  }

  /** Sets up a new socket, on its loop. */
  @SuppressWarnings("FutureReturnValueIgnored") // A close cannot fail.
  public void attach(Channel channel) {
    // By way of its loop, so that the lobby hears of the close when it is done with the newcomer.
    Lobby.Guest guest = () -> channel.eventLoop().execute(channel::close);
    synchronized (lobby) {
      lobby.onOpened(guest);
    }
    channel
        .closeFuture()
        .addListener(
            closed -> {
              synchronized (lobby) {
                lobby.onClosed(guest);
              }
            });
    channel
        .pipeline()
        .addLast(
            new RedirectHandler(
                this::redirect,
                handshakeTimeoutMs,
                protocol ->
                    FollowerDoor.serve(protocol, channel, this::leaderUrls, handshakeTimeoutMs)));
  }

  /** This node may have been elected and not yet serve. Its clients must then wait. */
  private List<String> leaderUrls() {
    ClusterView view = neighbours.view();
    List<ClusterView.Node> leader =
        view.node(view.leader()).filter(node -> !node.name().equals(view.self())).stream().toList();
    return Membership.urlsOf(leader, neighbours);
  }

  private ClusterFrame.Redirect redirect() {
    return new ClusterFrame.Redirect(
        leaderUrls(), Membership.urlsOf(neighbours.view().nodes(), neighbours));
  }
}
