package io.freshet.server.internal.protocol;

import io.freshet.adapter.Door;
import io.freshet.adapter.Venue;
import io.freshet.core.port.ConnectionLink;
import io.freshet.core.port.RefusedException;
import io.freshet.core.session.ClientConnection;
import io.freshet.wire.Address;
import io.freshet.wire.ByteWriter;
import io.freshet.wire.ErrorCode;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.handler.ssl.SslHandler;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An open protocol's way into a node that does not serve. It checks no login, and tells nothing but
 * where the leader is. The socket's loop stands in for the owner.
 */
final class FollowerDoor implements Door {
  /** It keeps a few frames at most, and the lobby bounds the sockets. */
  private static final long MEMORY_BYTES = 1 << 20;

  private static final Venue.Terms NO_TERMS = new Venue.Terms(0, 0, 0, OpenProtocol.VERSION);

  private final Supplier<List<String>> leaderUrls;
  private final boolean secure;

  private record LoopOwner(EventLoop loop) implements Owner {
    @Override
    public void post(Runnable action) {
      loop.execute(action);
    }

    @Override
    public void run(Runnable action) {
      action.run();
    }

    @Override
    public void afterTurn(Runnable action) {
      loop.execute(action);
    }

    @Override
    public boolean isCurrentThread() {
      return true;
    }
  }

  private FollowerDoor(Supplier<List<String>> leaderUrls, boolean secure) {
    this.secure = secure;
    this.leaderUrls = leaderUrls;
  }

  static OpenHandler serve(
      OpenProtocol protocol, Channel channel, Supplier<List<String>> leaderUrls, long timeoutMs) {
    Owner owner = new LoopOwner(channel.eventLoop());
    InputMemory input = new InputMemory(MEMORY_BYTES, System::nanoTime);
    OutputMemory output = new OutputMemory(owner, MEMORY_BYTES);
    Venue venue = new Venue(NO_TERMS, System::currentTimeMillis, new SplittableRandom());
    return new OpenSocket(channel, owner, new ByteWriter(0), input, output, false, limit -> {})
        .start(
            protocol,
            new FollowerDoor(leaderUrls, channel.pipeline().get(SslHandler.class) != null),
            venue,
            timeoutMs);
  }

  @Override
  public boolean isCertified() {
    return true; // So that a client which knows only EXTERNAL gets as far as the others.
  }

  @Override
  public void logIn(String user, String password, Consumer<@Nullable RefusedException> answer) {
    answer.accept(null);
  }

  @Override
  public ClientConnection connect(long key, ConnectionLink link) throws RefusedException {
    List<String> urls = leaderUrls();
    throw new RefusedException(
        ErrorCode.STOPPING,
        "This node does not lead its cluster. "
            + (urls.isEmpty()
                ? "Try again, or try another node."
                : "Connect to " + urls.get(0) + "."));
  }

  /** Those of the kind that this client has used come first. */
  @Override
  public List<String> leaderUrls() {
    return leaderUrls.get().stream()
        .sorted(Comparator.comparing(url -> url.startsWith("ssl:") != secure))
        .toList();
  }

  @Override
  public boolean isLive(Address address) {
    return false;
  }

  @Override
  public void onLeft(@Nullable String reason) {}
}
