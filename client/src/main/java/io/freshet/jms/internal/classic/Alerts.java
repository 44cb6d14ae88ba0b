package io.freshet.jms.internal.classic;

import io.freshet.jms.internal.link.BoundedLog;
import io.freshet.jms.internal.link.Threads;
import jakarta.jms.ExceptionListener;
import jakarta.jms.JMSException;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Tells a connection's listeners of failures and of lost and restored links, one at a time. It has
 * a thread only while there is something to tell, and a listener may close the connection from it.
 */
final class Alerts {
  private final BoundedLog log = new BoundedLog();
  private final BoundedLog losses = new BoundedLog();
  private final @Nullable LinkWatcher watcher;
  private volatile @Nullable ExceptionListener listener;

  /** So that the log never ends on a loss that has been mended. The telling thread's alone. */
  private boolean lossLogged;

  // Guarded by this.
  private final Queue<Runnable> untold = new ArrayDeque<>();
  private boolean telling;
  private boolean silenced;

  Alerts(@Nullable LinkWatcher watcher) {
    this.watcher = watcher;
  }

  @Nullable ExceptionListener listener() {
    return listener;
  }

  void setListener(@Nullable ExceptionListener newListener) {
    listener = newListener;
  }

  void raise(JMSException failure) {
    tell(
        () -> {
          ExceptionListener current = listener;
          if (current != null) {
            current.onException(failure);
          } else {
            log.warn(String.valueOf(failure.getMessage()), null);
          }
        });
  }

  /** If the client does not reconnect, {@link #raise} follows, and is all that the log needs. */
  void onLinkLost(JMSException cause, boolean reconnecting) {
    LinkWatcher current = watcher;
    if (current != null) {
      tell(() -> current.onLost().accept(cause));
    } else if (reconnecting) {
      tell(() -> logLoss(cause));
    }
  }

  void onLinkRestored(String url) {
    LinkWatcher current = watcher;
    if (current != null) {
      tell(() -> current.onRestored().accept(url));
    } else {
      tell(() -> logRestoration(url));
    }
  }

  private void logLoss(JMSException cause) {
    lossLogged |= losses.warn(cause.getMessage() + " The client is reconnecting.", null);
  }

  private void logRestoration(String url) {
    if (lossLogged) {
      lossLogged = false;
      BoundedLog.write("The client has reconnected to " + url + ".", null);
    }
  }

  private synchronized void tell(Runnable news) {
    if (!silenced) {
      untold.add(news);
      if (!telling) {
        Threads.create("exception-listener", this::tellAll).start();
        telling = true;
      }
    }
  }

  /** The connection is closing, so what happens to it no longer matters. */
  synchronized void silence() {
    silenced = true;
  }

  private synchronized @Nullable Runnable next() {
    telling = !untold.isEmpty();
    return untold.poll();
  }

  private void tellAll() {
    for (Runnable news; (news = next()) != null; ) {
      try {
        news.run();
      } catch (Throwable e) {
        log.warn("An ExceptionListener or a LinkListener threw an exception.", e);
      }
    }
  }
}
