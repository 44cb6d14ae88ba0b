package io.freshet.amqp;

import io.freshet.amqp.message.Structure;
import io.freshet.amqp.message.Value;
import io.freshet.wire.ByteWriter;
import io.freshet.wire.Bytes;
import io.freshet.wire.MalformedException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a socket's bytes into protocol headers and frames, and checks each before the engine does.
 */
final class Frames {
  static final int HEADER_BYTES = 8;
  static final int MAX_FRAME_BYTES = 256 * 1024;

  /** The limit until the connection is open. */
  static final int MAX_EARLY_FRAME_BYTES = 8 * 1024;

  private @Nullable ByteWriter partial;
  private int limitBytes = MAX_EARLY_FRAME_BYTES;

  void onOpened() {
    limitBytes = MAX_FRAME_BYTES;
  }

  /** Returns null if the bytes run out first. */
  byte @Nullable [] nextHeader(ByteBuffer bytes) {
    return take(bytes, HEADER_BYTES);
  }

  /** Returns null if the bytes run out first. */
  byte @Nullable [] nextFrame(ByteBuffer bytes) {
    int size;
    if (partial == null && bytes.remaining() >= Integer.BYTES) {
      size = bytes.getInt(bytes.position());
    } else {
      ByteWriter start = gather(bytes, Integer.BYTES);
      if (start.size() < Integer.BYTES) {
        return null;
      }
      size = Bytes.getInt(start.array(), 0);
    }
    if (size < HEADER_BYTES || size > limitBytes) {
      throw new MalformedException(
          "a frame claims %s bytes, and the limit is %d"
              .formatted(Integer.toUnsignedString(size), limitBytes));
    }
    return take(bytes, size);
  }

  /** What a frame says, or null if it is empty. */
  static @Nullable Value performative(byte[] frame) {
    int at = 4 * (frame[4] & 0xFF);
    if (at < HEADER_BYTES || at > frame.length) {
      throw new MalformedException("a frame's body starts outside it");
    }
    if (at == frame.length) {
      return null;
    }
    Structure.check(frame, at, frame.length);
    return new Value(frame, at);
  }

  static int channel(byte[] frame) {
    return Bytes.getShort(frame, 6) & 0xFFFF;
  }

  int partialBytes() {
    return partial == null ? 0 : partial.array().length;
  }

  private byte @Nullable [] take(ByteBuffer bytes, int size) {
    if (partial == null && bytes.remaining() >= size) {
      byte[] whole = new byte[size];
      bytes.get(whole);
      return whole;
    }
    ByteWriter gathered = gather(bytes, size);
    if (gathered.size() < size) {
      return null;
    }
    partial = null;
    return gathered.toArray();
  }

  private ByteWriter gather(ByteBuffer bytes, int size) {
    if (partial == null) {
      partial = new ByteWriter(HEADER_BYTES);
    }
    partial.fillFrom(bytes, size);
    return partial;
  }
}
