package io.freshet.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Reads what {@link ByteWriter} wrote. It trusts no length: running out of bytes is a {@link
 * MalformedException}, thrown before anything is allocated.
 */
public final class ByteReader {
  private final ByteBuffer buffer;
  private final int end;
  private int position;

  /** Reads the buffer's remaining bytes, and leaves its position alone. */
  public ByteReader(ByteBuffer buffer) {
    this(buffer, buffer.position(), buffer.limit());
  }

  public ByteReader(ByteBuffer buffer, int from, int to) {
    this.buffer = buffer;
    this.position = from;
    this.end = to;
  }

  public int remaining() {
    return end - position;
  }

  private int take(int count) {
    if (count < 0 || count > end - position) {
      throw new MalformedException(count + " bytes are needed where " + remaining() + " are left");
    }
    int offset = position;
    position = offset + count;
    return offset;
  }

  public void skip(int count) {
    take(count);
  }

  /** Returns 0 to 255. */
  public int readByte() {
    return buffer.get(take(1)) & 0xFF;
  }

  public boolean readBoolean() {
    return readByte() != 0;
  }

  public int readInt() {
    return buffer.getInt(take(4));
  }

  public long readLong() {
    return buffer.getLong(take(8));
  }

  public long readVarLong() {
    long value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      byte next = buffer.get(take(1));
      if (shift == 63 && next > 1) {
        break;
      }
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
    throw new MalformedException("a number runs past 64 bits");
  }

  /** Reads a variable-length number that must lie between 0 and {@link Integer#MAX_VALUE}. */
  public int readVarInt() {
    long value = readVarLong();
    if (value < 0 || value > Integer.MAX_VALUE) {
      throw new MalformedException(value + " is out of range");
    }
    return (int) value;
  }

  /** Reads the length of a list whose items take at least a byte each. */
  public int readCount() {
    int count = readVarInt();
    if (count > remaining()) {
      throw new MalformedException(count + " items cannot fit in " + remaining() + " bytes");
    }
    return count;
  }

  public byte[] readRaw(int length) {
    int offset = take(length);
    byte[] copy = new byte[length];
    buffer.get(offset, copy);
    return copy;
  }

  public byte[] readRest() {
    return readRaw(remaining());
  }

  public byte[] readSized() {
    return readRaw(readVarInt());
  }

  public String readString() {
    return new String(readSized(), UTF_8);
  }

  public @Nullable String readOptionalString() {
    return readBoolean() ? readString() : null;
  }
}
