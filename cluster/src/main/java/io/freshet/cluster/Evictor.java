package io.freshet.cluster;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.reflect.Field;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.ratis.server.raftlog.RaftLog;
import org.jspecify.annotations.Nullable;

/**
 * Takes over the ending of the thread that trims the cache of Ratis's log. Ratis waits for that
 * thread while it holds the log's lock, so a close never returns if the thread has just been asked
 * to trim. Ratis also closes itself, and has no setting for any of this.
 */
final class Evictor {
  private Evictor() {}

  /**
   * Returns the thread, which goes on working until it is interrupted; null if Ratis has ended it.
   */
  static @Nullable Thread takeFrom(RaftLog log) throws IOException {
    try {
      var thread = (AtomicReference<?>) read(log, "cacheEviction", "daemon");
      return (Thread) thread.getAndSet(null);
    } catch (ReflectiveOperationException e) {
      throw new IOException("This is not the version of Ratis that Freshet was built with.", e);
    }
  }

  /** Follows a path of private fields. */
  static Object read(Object from, String... path) throws ReflectiveOperationException {
    Object value = from;
    for (String name : path) {
      Field field = value.getClass().getDeclaredField(name);
      field.setAccessible(true);
      value = requireNonNull(field.get(value));
    }
    return value;
  }
}
