package io.freshet.server.internal.syslog;

import io.freshet.events.flow.Flow;
import io.freshet.events.message.MessageRules;
import io.freshet.events.tenant.Tenants;
import io.freshet.server.internal.config.Endpoint;
import io.freshet.server.internal.config.SyslogEndpoint;
import io.freshet.server.internal.runtime.Listeners;
import io.freshet.server.internal.runtime.Port;
import io.netty.channel.Channel;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The ports that {@code syslog_listen} names. The owner makes, opens and stops them, and any thread
 * may ask for the URLs and counts. With no port there is no thread.
 */
public final class SyslogPorts {
  private static final Logger LOG = LoggerFactory.getLogger(SyslogPorts.class);

  private record Taken(SyslogEndpoint listener, String url, Consumer<Receiver> opening) {}

  private final Listeners listeners;
  private final List<Port> streamPorts = new ArrayList<>();
  private final List<Channel> datagramPorts = new ArrayList<>();
  private final List<Taken> ports;
  private final Tally tally = new Tally();
  private @Nullable Receiver receiver;

  /** Takes the ports, without reading from them yet. */
  public SyslogPorts(Listeners listeners, List<SyslogEndpoint> endpoints) {
    this.listeners = listeners;
    this.ports = endpoints.stream().map(this::take).toList();
  }

  private Taken take(SyslogEndpoint listener) {
    if (listener.udp()) {
      Channel channel = listeners.bindSyslogDatagrams(listener.address());
      datagramPorts.add(channel);
      int number = ((InetSocketAddress) channel.localAddress()).getPort();
      return new Taken(
          listener,
          "udp://" + listener.address().host() + ":" + number,
          opened -> opened.attachDatagrams(channel, listener));
    }
    Port port = listeners.bindSyslog(listener.address());
    streamPorts.add(port);
    return new Taken(
        listener,
        port.endpoint().url(),
        opened -> port.open(channel -> opened.attachStream(channel, listener)));
  }

  /** In the order of the settings, with the ports that they got and without their options. */
  public List<String> urls() {
    return ports.stream().map(Taken::url).toList();
  }

  public void open(Tenants tenants, Flow flow, MessageRules rules) {
    if (ports.isEmpty()) {
      return;
    }
    Receiver opened =
        new Receiver(listeners.syslogLoop(), tenants, flow, rules, SyslogLimits.DEFAULTS, tally);
    receiver = opened;
    for (Taken port : ports) {
      warnAbout(port, tenants);
      port.opening().accept(opened);
    }
  }

  private static void warnAbout(Taken port, Tenants tenants) {
    Endpoint address = port.listener().address();
    String tenant = port.listener().tenant();
    if (!address.secure() && isExposed(address)) {
      LOG.warn(
          "Syslog sent to {} crosses the network in clear text, {}. Use an ssl:// listener.",
          port.url(),
          tenant == null
              ? "tokens included"
              : "and whoever reaches it can add events to tenant \"" + tenant + '"');
    }
    if (tenant != null && tenants.find(tenant) == null) {
      LOG.warn(
          "Syslog sent to {} is refused until you create its tenant \"{}\".", port.url(), tenant);
    }
  }

  private static boolean isExposed(Endpoint endpoint) {
    InetSocketAddress address = new InetSocketAddress(endpoint.host(), endpoint.port());
    return address.isUnresolved() || !address.getAddress().isLoopbackAddress();
  }

  /**
   * Stops reading. It completes, on another thread, when all that was read is stored or refused.
   */
  public CompletableFuture<Void> beginStop() {
    streamPorts.forEach(Port::close);
    return receiver == null ? CompletableFuture.completedFuture(null) : receiver.beginStop();
  }

  /** Turns senders away until the ports are opened, and again after each {@link #withdraw}. */
  public void standBy() {
    refuseStreams();
    for (Channel port : datagramPorts) {
      port.pipeline().addLast(new Turnaway(tally));
      port.config().setAutoRead(true);
    }
  }

  private void refuseStreams() {
    streamPorts.forEach(port -> port.open(channel -> Turnaway.refuse(channel, tally)));
  }

  /** As {@link #beginStop}, but the ports stand by for another broker. */
  public CompletableFuture<Void> withdraw() {
    refuseStreams();
    Receiver last = receiver;
    receiver = null;
    return last == null ? CompletableFuture.completedFuture(null) : last.withdraw();
  }

  public Map<String, Long> counts() {
    return tally.snapshot();
  }
}
