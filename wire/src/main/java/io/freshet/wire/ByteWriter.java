package io.freshet.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A growing array that is written at its end. {@link ByteReader} reads what this writes. */
public final class ByteWriter {
  private static final int LARGEST_ARRAY = Integer.MAX_VALUE - 8;

  private byte[] bytes;
  private int size;

  public ByteWriter(int capacity) {
    bytes = new byte[capacity];
  }

  /** The backing array, whose first {@link #size} bytes count. A later write may replace it. */
  public byte[] array() {
    return bytes;
  }

  public int size() {
    return size;
  }

  /** Forgets everything past the first {@code newSize} bytes. */
  public void truncate(int newSize) {
    size = newSize;
  }

  public byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  /** Appends {@code count} bytes for the caller to fill in, and returns their offset. */
  public int reserve(int count) {
    int offset = size;
    if (count > bytes.length - offset) {
      grow(count);
    }
    size = offset + count;
    return offset;
  }

  private void grow(int count) {
    int needed = Math.addExact(size, count);
    bytes = Arrays.copyOf(bytes, Math.max(needed, (int) Math.min(2L * size, LARGEST_ARRAY)));
  }

  public void writeByte(int value) {
    int offset = reserve(1);
    bytes[offset] = (byte) value;
  }

  public void writeBoolean(boolean value) {
    writeByte(value ? 1 : 0);
  }

  public void writeShort(int value) {
    int offset = reserve(2);
    Bytes.putShort(bytes, offset, (short) value);
  }

  public void writeInt(int value) {
    int offset = reserve(4);
    Bytes.putInt(bytes, offset, value);
  }

  public void writeLong(long value) {
    int offset = reserve(8);
    Bytes.putLong(bytes, offset, value);
  }

  /** Writes seven bits a byte, lowest first; the top bit says that more follow. */
  public void writeVarLong(long value) {
    long rest = value;
    while ((rest & ~0x7FL) != 0) {
      writeByte((int) rest | 0x80);
      rest >>>= 7;
    }
    writeByte((int) rest);
  }

  public void writeRaw(byte[] source) {
    writeRaw(source, 0, source.length);
  }

  public void writeRaw(byte[] source, int from, int length) {
    int offset = reserve(length);
    System.arraycopy(source, from, bytes, offset, length);
  }

  /** Moves bytes over until it has this many, and returns whether it has. */
  public boolean fillFrom(ByteBuffer source, int wantedSize) {
    int count = Math.max(0, Math.min(wantedSize - size, source.remaining()));
    int offset = reserve(count);
    source.get(bytes, offset, count);
    return size >= wantedSize;
  }

  /** Writes a length and then the bytes. */
  public void writeSized(byte[] source) {
    writeVarLong(source.length);
    writeRaw(source);
  }

  /** Writes a length and then UTF-8. */
  public void writeString(String text) {
    int length = text.length();
    if (length < 0x80) {
      // Names and symbols are short and ASCII, and this spares each an array.
      int start = reserve(1 + length);
      int seen = 0;
      bytes[start] = (byte) length;
      for (int i = 0; i < length; i++) {
        char c = text.charAt(i);
        seen |= c;
        bytes[start + 1 + i] = (byte) c;
      }
      if (seen < 0x80) {
        return;
      }
      size = start;
    }
    writeSized(text.getBytes(UTF_8));
  }

  public void writeOptionalString(@Nullable String text) {
    writeBoolean(text != null);
    if (text != null) {
      writeString(text);
    }
  }
}
