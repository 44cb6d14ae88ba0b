package io.freshet.jms.internal.link;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.freshet.wire.BrokerFrame;
import io.freshet.wire.ByteReader;
import io.freshet.wire.Bytes;
import io.freshet.wire.Frame;
import io.freshet.wire.MalformedException;
import io.freshet.wire.Protocol;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * Reads a link's socket, on one thread at a time.
 *
 * <p>A thread that must wait for the broker <i>leads</i> if nobody is reading: it reads the socket
 * itself, which saves the wake-up of a hand-over. Otherwise it <i>follows</i>: it parks until the
 * thread that reads signals it. The background thread reads whenever there are followers and no
 * leader, and when nobody has led for a while. It steps back once it has served the last follower,
 * in the hope that this thread will come again.
 */
final class FrameReader {
  /** A socket read ignores signals and interrupts, so a leader that hears nothing soon follows. */
  private static final int LEAD_MS = 10;

  /** How often the background thread, once it has stepped back, looks whether others still read. */
  private static final long NAP_NS = MILLISECONDS.toNanos(10);

  private static final int FIRST_BUFFER_BYTES = 8 * 1024;
  private static final int MAX_BUFFER_BYTES = Frame.LENGTH_BYTES + Protocol.MAX_FRAME_BYTES;

  private final Link link;
  private final Pipe pipe;
  private final int heartbeatMs;
  private final Thread background = Threads.create("reader", this::readInBackground);
  private final AtomicBoolean reading = new AtomicBoolean();
  private final AtomicInteger followers = new AtomicInteger();
  private volatile boolean followerLeft;
  private volatile boolean ledLately;

  // These belong to the thread that set `reading`.
  private ByteBuffer buffer = ByteBuffer.allocate(FIRST_BUFFER_BYTES);
  private int filled;
  private long silentMs;

  FrameReader(Link link, Pipe pipe, int heartbeatMs) {
    this.link = link;
    this.pipe = pipe;
    this.heartbeatMs = heartbeatMs;
  }

  Thread thread() {
    return background;
  }

  /** Returns once the waiter is signalled or the time is up. */
  void await(Waiter waiter, long timeoutNs) throws InterruptedException {
    long startNs = timeoutNs == Waiter.FOREVER ? 0 : System.nanoTime();
    if (Threads.mayUseSocket() && reading.compareAndSet(false, true)) {
      lead(waiter, startNs, timeoutNs);
    }
    if (!waiter.isOver() && remainingNs(startNs, timeoutNs) > 0) {
      follow(waiter, startNs, timeoutNs);
    }
  }

  private static long remainingNs(long startNs, long timeoutNs) {
    return timeoutNs == Waiter.FOREVER ? timeoutNs : timeoutNs - (System.nanoTime() - startNs);
  }

  private void lead(Waiter waiter, long startNs, long timeoutNs) {
    try {
      while (!waiter.isOver() && !Thread.currentThread().isInterrupted()) {
        long remainingNs = remainingNs(startNs, timeoutNs);
        int patienceMs = (int) Math.min(LEAD_MS, NANOSECONDS.toMillis(remainingNs) + 1);
        if (remainingNs <= 0 || !read(patienceMs)) {
          break;
        }
      }
    } finally {
      ledLately = true;
      reading.set(false);
      if (followers.get() > 0) {
        LockSupport.unpark(background);
      }
    }
  }

  private void follow(Waiter waiter, long startNs, long timeoutNs) throws InterruptedException {
    followers.incrementAndGet();
    if (!waiter.markParked()) {
      removeFollower();
      return;
    }
    if (!reading.get()) {
      LockSupport.unpark(background);
    }
    for (long leftNs; !waiter.isOver() && (leftNs = remainingNs(startNs, timeoutNs)) > 0; ) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      if (timeoutNs == Waiter.FOREVER) {
        LockSupport.park(this);
      } else {
        LockSupport.parkNanos(this, leftNs);
      }
    }
  }

  /** Once the link has ended, waits for the last leader, and lets no other lead. */
  void stop() {
    while (!reading.compareAndSet(false, true)) {
      LockSupport.parkNanos(this, MILLISECONDS.toNanos(1));
    }
  }

  void removeFollower() {
    followerLeft = true;
    followers.decrementAndGet();
  }

  private void readInBackground() {
    while (link.isOpen()) {
      ledLately = false;
      LockSupport.parkNanos(this, NAP_NS);
      Thread.interrupted(); // A stray interrupt would turn every nap into a spin.
      boolean needed = followers.get() > 0 || !ledLately;
      while (needed && link.isOpen() && reading.compareAndSet(false, true)) {
        do {
          followerLeft = false;
          read(heartbeatMs);
        } while (link.isOpen() && (followers.get() > 0 || !followerLeft));
        reading.set(false);
        needed = followers.get() > 0;
      }
    }
  }

  /** Reads once and handles every whole frame. Returns false if nothing came. */
  private boolean read(int patienceMs) {
    try {
      int count = pipe.read(buffer.array(), filled, buffer.capacity() - filled, patienceMs);
      if (count < 0) {
        link.lose("the broker closed it", null);
        return false;
      }
      silentMs = 0;
      filled += count;
      handleFrames();
      return true;
    } catch (SocketTimeoutException e) {
      // Only time spent listening counts, so a pause of this JVM is not blamed on the broker.
      silentMs += patienceMs;
      if (silentMs >= (long) heartbeatMs * Protocol.MISSED_HEARTBEATS) {
        link.lose("the broker sent nothing for " + silentMs + " ms", null);
      }
    } catch (IOException e) {
      link.lose(String.valueOf(e.getMessage()), e);
    } catch (MalformedException e) {
      link.fail("the broker sent a malformed frame: " + e.getMessage(), e);
    } catch (RuntimeException | Error e) {
      link.fail("a frame could not be handled: " + e, e); // The place in the stream is unknown.
    } finally {
      link.convoy().onReadEnd();
    }
    return false;
  }

  private void handleFrames() {
    byte[] bytes = buffer.array();
    int start = 0;
    while (filled - start >= Frame.LENGTH_BYTES && link.isOpen()) {
      int length = Bytes.getInt(bytes, start);
      if (length < 1 || length > Protocol.MAX_FRAME_BYTES) {
        throw new MalformedException("its length is " + length);
      }
      int end = start + Frame.LENGTH_BYTES + length;
      if (end > filled) {
        break;
      }
      link.onFrame(BrokerFrame.read(new ByteReader(buffer, start + Frame.LENGTH_BYTES, end)));
      start = end;
    }
    link.onReadEnd();
    boolean wasFull = filled == bytes.length;
    filled -= start;
    System.arraycopy(bytes, start, bytes, 0, filled);
    if (wasFull && bytes.length < MAX_BUFFER_BYTES) {
      buffer = ByteBuffer.wrap(Arrays.copyOf(bytes, Math.min(4 * bytes.length, MAX_BUFFER_BYTES)));
    }
  }
}
