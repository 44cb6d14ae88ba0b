package io.freshet.server.internal.protocol;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Bounds the sockets that have no connection, yet or any more. The oldest makes way for the newest,
 * so sockets that stall cannot keep out a client that is quick, or one that resumes. It is not safe
 * for several threads.
 */
final class Lobby {
  /** One socket. */
  interface Guest {
    void evict();
  }

  static final String FULL =
      "Too many sockets wait to log in. Try again, or raise max_connections.";

  private static final int LEAST_SPARE_SOCKETS = 64;

  private final long maxSockets;
  private final Set<Guest> waiting = new LinkedHashSet<>();
  private final Set<Guest> admitted = new HashSet<>();

  Lobby(int maxConnections) {
    this.maxSockets = (long) maxConnections + maxConnections / 8 + LEAST_SPARE_SOCKETS;
  }

  void onOpened(Guest guest) {
    waiting.add(guest);
    if (waiting.size() + admitted.size() > maxSockets) {
      Guest oldest = waiting.iterator().next();
      waiting.remove(oldest);
      oldest.evict();
    }
  }

  void onAdmitted(Guest guest) {
    waiting.remove(guest);
    admitted.add(guest);
  }

  /** Its connection has ended, and its socket may stay open. */
  void onEnded(Guest guest) {
    if (admitted.remove(guest)) {
      waiting.add(guest);
    }
  }

  void onClosed(Guest guest) {
    waiting.remove(guest);
    admitted.remove(guest);
  }
}
