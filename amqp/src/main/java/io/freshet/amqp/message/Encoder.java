package io.freshet.amqp.message;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.wire.ByteWriter;
import io.freshet.wire.Bytes;
import org.jspecify.annotations.Nullable;

/** Writes AMQP values. */
final class Encoder {
  final ByteWriter out;

  Encoder(int capacity) {
    out = new ByteWriter(capacity);
  }

  void section(int descriptor) {
    out.writeByte(Codes.DESCRIBED);
    out.writeByte(Codes.SMALL_ULONG);
    out.writeByte(descriptor);
  }

  /**
   * Starts a {@link Codes#LIST32} or a {@link Codes#MAP32}, and returns what {@link #end} needs.
   */
  int begin(int code) {
    out.writeByte(code);
    return out.reserve(2 * Integer.BYTES);
  }

  /** The count of a map includes its keys. */
  void end(int begun, int count) {
    Bytes.putInt(out.array(), begun, out.size() - begun - Integer.BYTES);
    Bytes.putInt(out.array(), begun + Integer.BYTES, count);
  }

  /** Writes a binary, string or symbol, by the code of its narrow form. */
  void sized(int narrowCode, byte[] bytes, int from, int length) {
    if (length <= 0xFF) {
      out.writeByte(narrowCode);
      out.writeByte(length);
    } else {
      out.writeByte(narrowCode | Codes.WIDE);
      out.writeInt(length);
    }
    out.writeRaw(bytes, from, length);
  }

  /** A symbol is ASCII, so any other character becomes a question mark. */
  void symbol(@Nullable String text) {
    if (text == null) {
      value(null);
    } else {
      byte[] ascii = text.getBytes(US_ASCII);
      sized(Codes.SYMBOL8, ascii, 0, ascii.length);
    }
  }

  /** Writes a uint, or null for less than 0. */
  void unsigned(long number) {
    if (number < 0) {
      value(null);
    } else {
      out.writeByte(Codes.UINT);
      out.writeInt((int) number);
    }
  }

  /** Writes null for 0. */
  void timestamp(long timeMs) {
    if (timeMs == 0) {
      value(null);
    } else {
      eightBytes(Codes.TIMESTAMP, timeMs);
    }
  }

  void eightBytes(int code, long bits) {
    out.writeByte(code);
    out.writeLong(bits);
  }

  /** Writes any of the objects that {@link Values#objectAt} gives. */
  void value(@Nullable Object value) {
    if (value == null) {
      out.writeByte(Codes.NULL);
    } else if (value instanceof String text) {
      byte[] utf8 = text.getBytes(UTF_8);
      sized(Codes.STRING8, utf8, 0, utf8.length);
    } else if (value instanceof byte[] bytes) {
      sized(Codes.BINARY8, bytes, 0, bytes.length);
    } else if (value instanceof Boolean truth) {
      out.writeByte(truth ? Codes.TRUE : Codes.FALSE);
    } else if (value instanceof Character character) {
      fourBytes(Codes.CHAR, character);
    } else {
      number((Number) value);
    }
  }

  private void number(Number value) {
    if (value instanceof Byte number) {
      out.writeByte(Codes.BYTE);
      out.writeByte(number);
    } else if (value instanceof Short number) {
      out.writeByte(Codes.SHORT);
      out.writeShort(number);
    } else if (value instanceof Integer number) {
      fourBytes(Codes.INT, number);
    } else if (value instanceof Float number) {
      fourBytes(Codes.FLOAT, Float.floatToRawIntBits(number));
    } else if (value instanceof Double number) {
      eightBytes(Codes.DOUBLE, Double.doubleToRawLongBits(number));
    } else {
      eightBytes(Codes.LONG, value.longValue());
    }
  }

  private void fourBytes(int code, int bits) {
    out.writeByte(code);
    out.writeInt(bits);
  }
}
