package io.freshet.adapter;

import io.freshet.wire.ByteWriter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The bytes of one message, as they arrive. It takes memory as they come, and copies them once. */
public final class Chunks {
  /** Smaller arrivals share an array, so that a trickle costs little more than its bytes. */
  private static final int LEAST_CHUNK_BYTES = 32 * 1024;

  private final List<byte[]> full = new ArrayList<>(0);
  private @Nullable ByteWriter tail;
  private long sizeBytes;

  /** Takes over an array. */
  public void add(byte[] bytes) {
    sizeBytes += bytes.length;
    if (tail == null && (full.isEmpty() || bytes.length >= LEAST_CHUNK_BYTES)) {
      full.add(bytes);
      return;
    }
    if (tail == null) {
      tail = new ByteWriter(bytes.length);
    }
    tail.writeRaw(bytes);
    if (tail.size() >= LEAST_CHUNK_BYTES) {
      closeTail();
    }
  }

  /** Takes a copy of all that is left in a buffer. */
  public void addRest(ByteBuffer bytes) {
    byte[] rest = new byte[bytes.remaining()];
    bytes.get(rest);
    add(rest);
  }

  public long sizeBytes() {
    return sizeBytes;
  }

  /** Returns all of them, and forgets them. */
  public byte[] take() {
    closeTail();
    byte[] whole = join(full);
    clear();
    return whole;
  }

  public void clear() {
    full.clear();
    tail = null;
    sizeBytes = 0;
  }

  private void closeTail() {
    if (tail != null) {
      full.add(tail.toArray());
      tail = null;
    }
  }

  static byte[] join(List<byte[]> pieces) {
    if (pieces.size() == 1) {
      return pieces.get(0);
    }
    ByteWriter whole = new ByteWriter(pieces.stream().mapToInt(piece -> piece.length).sum());
    pieces.forEach(whole::writeRaw);
    return whole.array();
  }
}
