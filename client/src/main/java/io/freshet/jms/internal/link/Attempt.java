package io.freshet.jms.internal.link;

import io.freshet.jms.internal.url.BrokerUrl;
import io.freshet.jms.internal.url.Endpoint;
import io.freshet.wire.ClientFrame;
import jakarta.jms.JMSException;
import java.net.Socket;
import org.jspecify.annotations.Nullable;

/** One try at one address. One thread runs it, and any may abandon it. */
final class Attempt {
  final Endpoint endpoint;
  final long startNs = System.nanoTime();

  // Guarded by this.
  private @Nullable Socket socket;
  private boolean abandoned;

  Attempt(Endpoint endpoint) {
    this.endpoint = endpoint;
  }

  Answer run(BrokerUrl url, ClientFrame.Hello hello, int timeoutMs) {
    try {
      Origin origin = url.endpoints().contains(endpoint) ? Origin.URL : Origin.CLUSTER;
      TlsSetup tls = endpoint.secure() ? new TlsSetup(url, endpoint, origin) : null;
      return Handshake.with(endpoint, origin, tls, hello, timeoutMs, this::watch);
    } catch (JMSException e) {
      return new Answer.Failed(e);
    }
  }

  private synchronized void watch(Socket newest) {
    socket = newest;
    if (abandoned) {
      Handshake.discard(newest);
    }
  }

  /** Closes its socket, welcomed or not, and any that it goes on to open. */
  synchronized void abandon() {
    abandoned = true;
    if (socket != null) {
      Handshake.discard(socket);
    }
  }
}
