package io.freshet.server.internal.runtime;

import io.freshet.server.internal.config.Endpoint;
import io.freshet.server.internal.config.Settings;
import io.freshet.server.internal.config.TlsSettings;
import io.freshet.server.internal.http.HttpAdapter;
import io.freshet.server.internal.http.HttpLimits;
import io.freshet.server.internal.protocol.Reception;
import io.freshet.server.internal.syslog.SyslogPorts;
import io.freshet.server.internal.tls.Expiry;
import io.freshet.server.internal.watch.Health;
import io.netty.channel.Channel;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The ports that the settings name, and which protocol each speaks. The owner opens and stops them.
 */
final class Ports {
  private static final Logger LOG = LoggerFactory.getLogger(Ports.class);

  private final Listeners listeners;
  private final List<Port> clients;
  private final @Nullable Port http;
  private final SyslogPorts syslog;

  /** These answer while no broker serves. A single node has none for clients. */
  private HttpAdapter idleHttp;

  private @Nullable Consumer<Channel> idleClients;

  private volatile @Nullable Crowd crowd;
  private @Nullable HttpAdapter httpAdapter;

  /** Takes the ports, and as yet answers only for the broker's health. */
  Ports(Listeners listeners, Settings settings, Health health) {
    this.listeners = listeners;
    clients = settings.listen().stream().map(each -> listeners.bind(each, "--listen")).toList();
    Endpoint address = settings.http();
    http = address == null ? null : listeners.bind(address, "--http");
    syslog = new SyslogPorts(listeners, settings.events().syslog());
    idleHttp = new HttpAdapter(HttpLimits.DEFAULTS, health::addAloneTo, () -> {});
    if (http != null) {
      http.open(idleHttp::attachOnce);
      if (!http.endpoint().secure() && isExposed(http.endpoint())) {
        LOG.warn(
            "Credentials sent to {} cross the network in clear text. Set http = https://HOST:PORT.",
            httpUrl());
      }
    }
  }

  SyslogPorts syslog() {
    return syslog;
  }

  List<String> urls() {
    return clients.stream().map(port -> port.endpoint().url()).toList();
  }

  /** The URLs for clients that are not on loopback. */
  List<String> exposedUrls() {
    return clients.stream()
        .map(Port::endpoint)
        .filter(Ports::isExposed)
        .map(Endpoint::url)
        .toList();
  }

  @Nullable String httpUrl() {
    if (http == null) {
      return null;
    }
    Endpoint address = http.endpoint();
    return (address.secure() ? "https://" : "http://") + address.host() + ":" + address.port();
  }

  private static boolean isExposed(Endpoint endpoint) {
    InetSocketAddress address = new InetSocketAddress(endpoint.host(), endpoint.port());
    return address.isUnresolved() || !address.getAddress().isLoopbackAddress();
  }

  /** Gives what answers on a node of a cluster, now and whenever no broker serves. */
  void standBy(Consumer<Channel> forClients, HttpAdapter forHttp) {
    idleClients = forClients;
    idleHttp = forHttp;
    syslog.standBy();
    clients.forEach(port -> port.openAside(forClients));
    withdrawHttp();
  }

  void open(Reception forClients, HttpAdapter forHttp) {
    crowd = idleClients == null ? null : new Crowd();
    Consumer<Channel> adapter = counted(forClients::attach);
    for (Port port : clients) {
      port.open(adapter);
    }
    if (http != null) {
      httpAdapter = forHttp;
      http.open(forHttp::attach);
    }
  }

  /** Has an adapter's sockets end with the broker that serves now. Any thread may call this. */
  Consumer<Channel> counted(Consumer<Channel> adapter) {
    Crowd current = crowd;
    return current == null ? adapter : adapter.andThen(current::add);
  }

  /**
   * Takes nothing more for the broker, and stands by. Completes when the syslog that was read is
   * stored.
   */
  CompletableFuture<Void> withdraw() {
    clients.forEach(port -> port.openAside(Objects.requireNonNull(idleClients)));
    withdrawHttp();
    return syslog.withdraw();
  }

  private void withdrawHttp() {
    if (http != null) {
      http.open(idleHttp::attachOnce);
    }
    if (httpAdapter != null) {
      httpAdapter.stop();
      httpAdapter = null;
    }
  }

  /** Closes what is left of the clients of a cluster's broker that has ended. */
  void closeClients() {
    if (crowd != null) {
      crowd.dismiss();
      crowd = null;
    }
  }

  /** Reads the files, so the owner must not call it. Returns the switch-over. */
  Runnable prepareCertificates(TlsSettings settings) {
    return listeners.prepareCertificates(settings);
  }

  @Nullable Expiry certificateExpiry() {
    return listeners.expiry();
  }

  /**
   * Takes no more sockets, nor requests but for its health. Completes when the syslog that was read
   * is stored.
   */
  CompletableFuture<Void> beginStop() {
    listeners.stopAcceptingExcept(http);
    withdrawHttp();
    return syslog.beginStop();
  }
}
