package io.freshet.jms.internal.link;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.freshet.wire.ByteWriter;
import io.freshet.wire.Bytes;
import io.freshet.wire.ClientFrame;
import io.freshet.wire.Frame;
import io.freshet.wire.Protocol;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/**
 * Buffers a link's frames and writes them. Whoever appends a frame also says when it must leave:
 *
 * <ul>
 *   <li>{@link #flush}: now, on the caller's thread;
 *   <li>{@link #flushStream}: soon, on the flusher thread, since more are about to follow;
 *   <li>{@link #flushLater}: with the next write, or after about a millisecond.
 * </ul>
 */
public final class FrameWriter {
  /** Something that holds frames back, so as to merge them, until a write is about to happen. */
  public interface Deferred {
    /** Appends the frames. */
    void collect();
  }

  /** With this much buffered, waiting for more gains nothing: the JDK writes 128 KiB at a time. */
  private static final int BATCH_BYTES = 120 * 1024;

  /** With this much buffered, a sender waits for the socket, so other frames never wait long. */
  private static final int BACKLOG_BYTES = 512 * 1024;

  private static final int FIRST_BUFFER_BYTES = 2 * 1024;
  private static final long SHORTEST_LINGER_NS = MICROSECONDS.toNanos(25);
  private static final long LONGEST_LINGER_NS = MICROSECONDS.toNanos(400);
  private static final long DEFERRAL_NS = MICROSECONDS.toNanos(500);

  private final Link link;
  private final Pipe pipe;
  private final long heartbeatNs;
  private final FlushTimer timer;
  private final Thread flusher = Threads.create("flusher", this::flushInBackground);
  private final Queue<Deferred> deferred = new ConcurrentLinkedQueue<>();

  /** Held during a write. It is taken before any monitor. */
  private final ReentrantLock writing = new ReentrantLock();

  private ByteWriter spare = new ByteWriter(FIRST_BUFFER_BYTES); // Guarded by `writing`.
  private volatile long lastWriteNs = System.nanoTime();

  // The last silence that was long enough for the broker to give the link up, as in a JVM's pause.
  private volatile long lapseStartNs = lastWriteNs;
  private volatile long lapseEndNs = lastWriteNs;

  // What has been asked for since the last write began.
  private volatile boolean dueNow;
  private volatile boolean dueSoon;
  private volatile boolean dueLater;

  private volatile boolean lingering;

  // Guarded by this.
  private ByteWriter buffer = new ByteWriter(FIRST_BUFFER_BYTES);
  private long dueLaterSinceNs;
  private boolean watched;

  FrameWriter(Link link, Pipe pipe, int heartbeatMs, FlushTimer timer) {
    this.link = link;
    this.pipe = pipe;
    this.heartbeatNs = MILLISECONDS.toNanos(heartbeatMs);
    this.timer = timer;
  }

  Thread thread() {
    return flusher;
  }

  /** Returns how many bytes are now buffered. */
  public int append(ClientFrame frame) {
    return append(frame, out -> out.writeRaw(frame.payload()));
  }

  /** Appends a frame whose payload is encoded in place. Returns how many bytes are now buffered. */
  public synchronized int append(ClientFrame frame, Consumer<ByteWriter> payload) {
    ByteWriter out = buffer;
    int start = out.reserve(Frame.LENGTH_BYTES);
    try {
      frame.writeFields(out);
      payload.accept(out);
    } catch (RuntimeException | Error e) {
      out.truncate(start);
      throw e;
    }
    Bytes.putInt(out.array(), start, out.size() - start - Frame.LENGTH_BYTES);
    return out.size();
  }

  /** Writes all that is buffered, or leaves it to the thread that is already writing. */
  public void flush() {
    dueNow = true;
    if (!Threads.mayUseSocket()) {
      LockSupport.unpark(flusher);
    } else if (writing.tryLock()) {
      writeAndUnlock();
    }
  }

  /** Writes if enough is buffered for a large write, and says whether it was so. */
  public boolean flushIfFull(int bufferedBytes) {
    if (bufferedBytes >= BACKLOG_BYTES && Threads.mayUseSocket()) {
      writing.lock();
      writeAndUnlock();
    } else if (bufferedBytes >= BATCH_BYTES) {
      flush();
    }
    return bufferedBytes >= BATCH_BYTES;
  }

  /** Has the flusher write what is buffered, with whatever follows in the meantime. */
  public void flushStream() {
    if (!dueSoon) {
      dueSoon = true;
      if (!lingering) {
        LockSupport.unpark(flusher);
      }
    }
  }

  /** For a thread that is about to wait, perhaps for an answer to the stream that it has sent. */
  public void endStream() {
    if (dueSoon) {
      flush();
    }
  }

  /** Lets what is buffered ride with the next write, if one comes soon. Never blocks. */
  public void flushLater() {
    if (dueLater) {
      return;
    }
    synchronized (this) {
      dueLaterSinceNs = System.nanoTime();
      dueLater = true;
      if (!watched) {
        watched = true;
        timer.watch(this);
      }
    }
  }

  /** As {@link #flushLater()}, for frames that are not yet appended. */
  public void flushLater(Deferred frames) {
    deferred.add(frames);
    flushLater();
  }

  /** Wakes the flusher if deferred frames found no ride. Returns whether to keep watching. */
  synchronized boolean onTick(long nowNs) {
    long ageNs = nowNs - dueLaterSinceNs;
    if (dueLater && ageNs >= DEFERRAL_NS) {
      dueNow = true;
      LockSupport.unpark(flusher);
    }
    watched = link.isOpen() && (dueLater || ageNs < FlushTimer.TICK_NS);
    return watched;
  }

  private void writeAndUnlock() {
    try {
      write();
      if (dueNow) {
        write(); // For those who came meanwhile. Only once, as this caller has its own work.
      }
    } catch (IOException e) {
      link.loseOnWrite(e);
    } catch (RuntimeException | Error e) {
      link.fail("frames could not be written: " + e, e);
    } finally {
      writing.unlock();
    }
    if (dueNow) {
      LockSupport.unpark(flusher);
    }
  }

  private void write() throws IOException {
    // Cleared before the buffer is taken, so whoever still sees a flag set is in this write.
    dueNow = false;
    dueSoon = false;
    dueLater = false;
    for (Deferred frames; (frames = deferred.poll()) != null; ) {
      frames.collect();
    }
    ByteWriter full;
    synchronized (this) {
      full = buffer;
      buffer = spare;
    }
    int size = full.size();
    full.truncate(0);
    spare = full.array().length > 4 * BACKLOG_BYTES ? new ByteWriter(BATCH_BYTES) : full;
    if (size > 0) {
      noteWrite(System.nanoTime());
      pipe.write(full.array(), size);
    }
  }

  private void noteWrite(long nowNs) {
    if (!link.isOpen()) {
      return;
    }
    if (nowNs - lastWriteNs > Protocol.MISSED_HEARTBEATS * heartbeatNs) {
      lapseStartNs = lastWriteNs;
      lapseEndNs = nowNs;
    }
    lastWriteNs = nowNs;
  }

  /** The time of the last write, unless that may have followed the broker's giving up. */
  long lastSignOfLifeNs() {
    boolean outlivedLapse = lastWriteNs - lapseEndNs > Protocol.MISSED_HEARTBEATS * heartbeatNs;
    return outlivedLapse || lapseStartNs == lapseEndNs ? lastWriteNs : lapseStartNs;
  }

  private void flushInBackground() {
    long lingerNs = 0;
    while (link.isOpen()) {
      Thread.interrupted(); // A stray interrupt would turn every wait into a spin.
      boolean streaming = dueSoon;
      if (streaming || dueNow) {
        writing.lock();
        writeAndUnlock();
      }
      lingering = streaming;
      if (streaming) {
        // The pause grows with the stream: a short burst leaves at once, a long one in large
        // writes.
        lingerNs = Math.min(Math.max(2 * lingerNs, SHORTEST_LINGER_NS), LONGEST_LINGER_NS);
        LockSupport.parkNanos(this, lingerNs);
      } else if (!dueSoon && !dueNow && link.isOpen()) {
        lingerNs = 0;
        awaitWorkOrPing();
      }
    }
  }

  private void awaitWorkOrPing() {
    long untilPingNs = heartbeatNs - (System.nanoTime() - lastWriteNs);
    if (untilPingNs > 0) {
      LockSupport.parkNanos(this, untilPingNs);
    } else {
      append(new ClientFrame.Ping());
      dueNow = true;
    }
  }
}
