package io.freshet.server.internal.runtime;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.freshet.server.FreshetServerException;
import io.freshet.server.internal.config.Endpoint;
import io.freshet.server.internal.config.Settings;
import io.freshet.server.internal.config.TlsSettings;
import io.freshet.server.internal.tls.Expiry;
import io.freshet.server.internal.tls.TlsLayer;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The listening sockets, and the loops that serve the sockets they accept. */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing depends on how a close ends.
public final class Listeners {
  private static final int KIB = 1024;
  private static final long BIND_TIMEOUT_MS = 30_000;
  private static final long GOODBYE_TIMEOUT_MS = 1000;
  private static final String SYSLOG_SETTING = "syslog_listen";

  private final OwnerLoop owner;
  private final Transport transport;
  private final Settings settings;
  private final EventLoopGroup ioLoops;
  private final List<Port> listening = new ArrayList<>();
  private final AtomicInteger openSockets = new AtomicInteger();

  /** Made for the first secure port, so that a broker with none loads no TLS class. */
  private volatile @Nullable TlsLayer tls;

  private @Nullable EventLoopGroup syslogLoops;
  private @Nullable EventLoopGroup httpLoop;
  private @Nullable EventLoopGroup doorLoop;

  Listeners(OwnerLoop owner, Transport transport, Settings settings) {
    this.owner = owner;
    this.transport = transport;
    this.settings = settings;
    this.ioLoops =
        settings.ioThreads() == 1
            ? owner.eventLoop()
            : new MultiThreadIoEventLoopGroup(
                settings.ioThreads(), new DefaultThreadFactory("freshet-io"), transport.handlers());
  }

  private ServerBootstrap bootstrap(EventLoopGroup accepting, EventLoopGroup serving) {
    return new ServerBootstrap()
        .group(accepting, serving)
        .channelFactory(transport.listeners())
        .option(ChannelOption.AUTO_READ, false)
        .childOption(ChannelOption.TCP_NODELAY, true)
        .childOption(ChannelOption.ALLOCATOR, PooledByteBufAllocator.DEFAULT)
        .childOption(
            ChannelOption.RECVBUF_ALLOCATOR,
            new AdaptiveRecvByteBufAllocator(2 * KIB, 8 * KIB, 256 * KIB).maxMessagesPerRead(2))
        .childOption(
            ChannelOption.WRITE_BUFFER_WATER_MARK, new WriteBufferWaterMark(256 * KIB, 512 * KIB));
  }

  /**
   * Takes a port, before the broker serves. The first secure one reads the certificates.
   *
   * @param flag {@code --listen} or {@code --http}, whichever gave the endpoint
   */
  Port bind(Endpoint endpoint, String flag) {
    boolean http = flag.equals("--http");
    String url =
        http
            ? (endpoint.secure() ? "https://" : "http://") + endpoint.host() + ":" + endpoint.port()
            : endpoint.url();
    return bind(http ? httpBootstrap() : bootstrap(acceptingLoop(), ioLoops), endpoint, url, flag);
  }

  /** A node of a cluster sends clients on to the leader even while its owner reads a journal. */
  private EventLoopGroup acceptingLoop() {
    if (settings.cluster() == null) {
      return owner.eventLoop();
    }
    if (doorLoop == null) {
      doorLoop =
          new MultiThreadIoEventLoopGroup(
              1, new DefaultThreadFactory("freshet-door"), transport.handlers());
    }
    return doorLoop;
  }

  /** HTTP keeps off the owner's loop, so that it answers while the owner recovers or is stuck. */
  private ServerBootstrap httpBootstrap() {
    EventLoopGroup loop =
        new MultiThreadIoEventLoopGroup(
            1, new DefaultThreadFactory("freshet-http"), transport.handlers());
    httpLoop = loop;
    return bootstrap(loop, ioLoops == owner.eventLoop() ? loop : ioLoops);
  }

  private Port bind(ServerBootstrap template, Endpoint endpoint, String url, String flag) {
    InetSocketAddress address = resolve(endpoint, url, flag);
    Greeter greeter =
        new Greeter(
            endpoint.secure() ? security(flag.equals("--http")) : channel -> {}, openSockets);
    if (settings.cluster() != null) {
      template.handler(new Greeter.Usher(greeter));
    }
    Channel channel = await(template.childHandler(greeter).bind(address), url, flag);
    int number = ((InetSocketAddress) channel.localAddress()).getPort();
    Port port =
        new Port(new Endpoint(endpoint.host(), number, endpoint.secure()), channel, greeter);
    listening.add(port);
    return port;
  }

  /**
   * The loop of all of syslog's sockets, which starts when first asked for. It has the JDK's
   * selector, since Netty's epoll reads all that a closed peer has left, even when told to pause.
   */
  public EventLoop syslogLoop() {
    if (syslogLoops == null) {
      syslogLoops =
          new MultiThreadIoEventLoopGroup(
              1, new DefaultThreadFactory("freshet-syslog"), NioIoHandler.newFactory());
    }
    return syslogLoops.next();
  }

  /** Takes a TCP port for syslog, before the broker serves. */
  public Port bindSyslog(Endpoint endpoint) {
    ServerBootstrap template =
        new ServerBootstrap()
            .group(syslogLoop())
            .channelFactory(NioServerSocketChannel::new)
            .option(ChannelOption.AUTO_READ, false)
            .childOption(ChannelOption.ALLOCATOR, PooledByteBufAllocator.DEFAULT);
    return bind(template, endpoint, endpoint.url(), SYSLOG_SETTING);
  }

  /** Takes a UDP port for syslog. It has no handler, and reads nothing until it is told to. */
  public Channel bindSyslogDatagrams(Endpoint endpoint) {
    String url = "udp://" + endpoint.host() + ":" + endpoint.port();
    Bootstrap template =
        new Bootstrap()
            .group(syslogLoop())
            .channelFactory(NioDatagramChannel::new)
            .option(ChannelOption.AUTO_READ, false)
            .option(ChannelOption.ALLOCATOR, PooledByteBufAllocator.DEFAULT)
            .handler(new ChannelInboundHandlerAdapter());
    return await(template.bind(resolve(endpoint, url, SYSLOG_SETTING)), url, SYSLOG_SETTING);
  }

  private static InetSocketAddress resolve(Endpoint endpoint, String url, String flag) {
    InetSocketAddress address = new InetSocketAddress(endpoint.host(), endpoint.port());
    if (address.isUnresolved()) {
      throw new FreshetServerException(
          "Cannot listen on %s: the host is unknown. Give %s an address of this machine."
              .formatted(url, flag),
          null);
    }
    return address;
  }

  private Channel await(ChannelFuture bound, String url, String flag) {
    bound.addListener(done -> owner.wake());
    owner.serveSocketsUntil(bound::isDone, BIND_TIMEOUT_MS);
    if (!bound.isSuccess()) {
      throw new FreshetServerException(
          "Cannot listen on " + url + ": " + explain(bound.cause(), flag), bound.cause());
    }
    return bound.channel();
  }

  private Consumer<Channel> security(boolean http) {
    TlsLayer layer = tls;
    if (layer == null) {
      layer = new TlsLayer(settings.tls(), settings.handshakeTimeoutMs());
      tls = layer;
    }
    return http ? layer::attachToHttp : layer::attach;
  }

  private static String explain(Throwable cause, String flag) {
    String text = String.valueOf(cause).toLowerCase(Locale.ROOT);
    if (text.contains("in use")) {
      return "the port is in use. Stop what holds it, or choose another with " + flag + ".";
    }
    if (text.contains("permission denied")) {
      return "permission denied. Choose a port above 1023 with " + flag + ".";
    }
    if (text.contains("assign requested address")) {
      return "this machine does not have that address. Give " + flag + " one that it has.";
    }
    return cause + ". Choose another address with " + flag + ".";
  }

  /**
   * Reads the certificates anew, and returns the action that has new sockets use them. Any thread
   * but the owner's may call this, and any may run the action.
   *
   * @throws io.freshet.server.ConfigurationException if a file cannot be used
   */
  Runnable prepareCertificates(TlsSettings changed) {
    TlsLayer layer = tls;
    return layer == null ? () -> {} : layer.prepare(changed);
  }

  /** Of the certificates in force, if a port has TLS. Any thread may ask. */
  @Nullable Expiry expiry() {
    TlsLayer layer = tls;
    return layer == null ? null : layer.expiry();
  }

  void stopAcceptingExcept(@Nullable Port spared) {
    listening.stream().filter(port -> port != spared).forEach(Port::close);
    listening.removeIf(port -> port != spared);
  }

  /** Gives the last frames a moment to leave, and stops the loops that are not the owner's. */
  void close(boolean lingering) {
    stopAcceptingExcept(null);
    owner.serveSocketsUntil(() -> !lingering || openSockets.get() == 0, GOODBYE_TIMEOUT_MS);
    if (doorLoop != null) {
      doorLoop.shutdownGracefully(0, 0, MILLISECONDS).awaitUninterruptibly();
    }
    if (httpLoop != null) {
      httpLoop.shutdownGracefully(0, 0, MILLISECONDS).awaitUninterruptibly();
    }
    if (ioLoops != owner.eventLoop()) {
      ioLoops.shutdownGracefully(0, 0, MILLISECONDS).awaitUninterruptibly();
    }
    if (syslogLoops != null) {
      syslogLoops.shutdownGracefully(0, 0, MILLISECONDS).awaitUninterruptibly();
    }
    TlsLayer layer = tls;
    if (layer != null) {
      layer.close();
    }
  }
}
