package io.freshet.server.internal.http;

import io.netty.channel.Channel;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Shares out the limit on connections. A socket is sure of its seat only while it has a request
 * under way, so idle and stalled ones cannot lock others out. Any thread may call this.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing depends on how a close ends.
final class Seats {
  /** One socket's claim. */
  final class Seat {
    private final Channel channel;

    private Seat(Channel channel) {
      this.channel = channel;
    }

    /** Keeps the seat for a request. Returns false if the socket got none, or has lost it. */
    boolean occupy() {
      synchronized (Seats.this) {
        return idle.remove(this) && serving.add(this);
      }
    }

    /** Its socket speaks HTTP no more. */
    void leave() {
      Seats.this.leave(this);
    }

    /** Its request is answered, so a new socket may displace it. */
    void offer() {
      synchronized (Seats.this) {
        if (serving.remove(this)) {
          idle.add(this);
        }
      }
    }
  }

  private final int limit;
  private final Runnable onLimitHit;
  private final Set<Seat> serving = new HashSet<>();

  /** The longest idle comes first. */
  private final Set<Seat> idle = new LinkedHashSet<>();

  /** These stay open to be told why they have no seat. */
  private final Set<Seat> refused = new LinkedHashSet<>();

  Seats(int limit, Runnable onLimitHit) {
    this.limit = limit;
    this.onLimitHit = onLimitHit;
  }

  /** The claim ends when the socket closes. */
  Seat take(Channel channel) {
    Seat seat = new Seat(channel);
    Seat displaced = place(seat);
    channel.closeFuture().addListener(closed -> leave(seat));
    if (displaced != null) {
      displaced.channel.close();
    }
    return seat;
  }

  /** Returns the one that makes way, if any. */
  private synchronized @Nullable Seat place(Seat seat) {
    if (serving.size() + idle.size() >= limit) {
      onLimitHit.run();
    }
    Set<Seat> line = serving.size() < limit ? idle : refused;
    int room = serving.size() < limit ? limit - serving.size() : limit;
    line.add(seat);
    if (line.size() <= room) {
      return null;
    }
    Seat oldest = line.iterator().next();
    line.remove(oldest);
    return oldest;
  }

  private synchronized void leave(Seat seat) {
    serving.remove(seat);
    idle.remove(seat);
    refused.remove(seat);
  }
}
