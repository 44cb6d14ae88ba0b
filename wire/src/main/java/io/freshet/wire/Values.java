package io.freshet.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Typed values, read in place: a type byte and then the value. Properties, optional headers, map
 * bodies and stream bodies are made of them.
 *
 * <p>{@code at} is always the offset of a value's type byte. Only {@link #checkedEnd} may be given
 * bytes that have not been checked.
 */
public final class Values {
  public static final int NULL = 0;
  public static final int BOOLEAN = 1;
  public static final int BYTE = 2;
  public static final int SHORT = 3;
  public static final int CHAR = 4;
  public static final int INT = 5;
  public static final int LONG = 6;
  public static final int FLOAT = 7;
  public static final int DOUBLE = 8;
  public static final int STRING = 9;
  public static final int BYTES = 10;

  /** The width of each type up to {@link #DOUBLE}. The others carry a length. */
  private static final byte[] WIDTHS = {0, 1, 1, 2, 2, 4, 8, 4, 8};

  private Values() {}

  public static int type(byte[] bytes, int at) {
    return bytes[at];
  }

  /** The offset just past a value. */
  public static int end(byte[] bytes, int at) {
    int type = bytes[at];
    return type < STRING ? at + 1 + WIDTHS[type] : Sized.end(bytes, at + 1);
  }

  /** The offset just past a value that must be of a known type and end by {@code limit}. */
  public static int checkedEnd(byte[] bytes, int at, int limit) {
    if (at >= limit) {
      throw new MalformedException("a value is missing");
    }
    int type = bytes[at];
    if (type == STRING || type == BYTES) {
      return Sized.checkedEnd(bytes, at + 1, limit);
    }
    if (type < 0 || type > BYTES) {
      throw new MalformedException("a value has the unknown type " + type);
    }
    if (WIDTHS[type] >= limit - at) {
      throw new MalformedException("a value is cut short");
    }
    return at + 1 + WIDTHS[type];
  }

  public static boolean booleanAt(byte[] bytes, int at) {
    return bytes[at + 1] != 0;
  }

  /** Reads a BYTE, SHORT, CHAR, INT or LONG. */
  public static long longAt(byte[] bytes, int at) {
    return switch (bytes[at]) {
      case BYTE -> bytes[at + 1];
      case SHORT -> Bytes.getShort(bytes, at + 1);
      case CHAR -> (char) Bytes.getShort(bytes, at + 1);
      case INT -> Bytes.getInt(bytes, at + 1);
      case LONG -> Bytes.getLong(bytes, at + 1);
      default -> throw new MalformedException("type " + bytes[at] + " is not a whole number");
    };
  }

  public static float floatAt(byte[] bytes, int at) {
    return Float.intBitsToFloat(Bytes.getInt(bytes, at + 1));
  }

  /** Reads a FLOAT or a DOUBLE. */
  public static double doubleAt(byte[] bytes, int at) {
    return bytes[at] == FLOAT
        ? floatAt(bytes, at)
        : Double.longBitsToDouble(Bytes.getLong(bytes, at + 1));
  }

  /** Where the content of a STRING or BYTES starts. It runs to {@link #end}. */
  public static int contentStart(byte[] bytes, int at) {
    return Sized.start(bytes, at + 1);
  }

  public static String stringAt(byte[] bytes, int at) {
    return new String(bytes, contentStart(bytes, at), Sized.length(bytes, at + 1), UTF_8);
  }

  public static byte[] bytesAt(byte[] bytes, int at) {
    return Arrays.copyOfRange(bytes, contentStart(bytes, at), end(bytes, at));
  }

  /** Reads any value as its boxed type, a {@code String} or a {@code byte[]}. */
  public static @Nullable Object objectAt(byte[] bytes, int at) {
    return switch (bytes[at]) {
      case BOOLEAN -> Boolean.valueOf(booleanAt(bytes, at));
      case BYTE -> Byte.valueOf(bytes[at + 1]);
      case SHORT -> Short.valueOf((short) longAt(bytes, at));
      case CHAR -> Character.valueOf((char) longAt(bytes, at));
      case INT -> Integer.valueOf((int) longAt(bytes, at));
      case LONG -> Long.valueOf(longAt(bytes, at));
      case FLOAT -> Float.valueOf(floatAt(bytes, at));
      case DOUBLE -> Double.valueOf(doubleAt(bytes, at));
      case STRING -> stringAt(bytes, at);
      case BYTES -> bytesAt(bytes, at);
      default -> null;
    };
  }

  /** Whether a property with this value switches something on. */
  public static boolean isTrue(@Nullable Object value) {
    return value instanceof Number number
        ? number.doubleValue() != 0
        : Boolean.parseBoolean(String.valueOf(value));
  }

  public static void writeInt(ByteWriter out, int value) {
    out.writeByte(INT);
    out.writeInt(value);
  }

  public static void writeLong(ByteWriter out, long value) {
    out.writeByte(LONG);
    out.writeLong(value);
  }

  public static void writeDouble(ByteWriter out, double value) {
    out.writeByte(DOUBLE);
    out.writeLong(Double.doubleToRawLongBits(value));
  }

  public static void writeString(ByteWriter out, String value) {
    out.writeByte(STRING);
    out.writeString(value);
  }

  /** Writes null, a boxed primitive, a {@code String} or a {@code byte[]}. */
  public static void write(ByteWriter out, @Nullable Object value) {
    if (value == null) {
      out.writeByte(NULL);
    } else if (value instanceof String text) {
      writeString(out, text);
    } else if (value instanceof Integer number) {
      writeInt(out, number);
    } else if (value instanceof Long number) {
      writeLong(out, number);
    } else if (value instanceof Double number) {
      writeDouble(out, number);
    } else if (value instanceof Boolean truth) {
      out.writeByte(BOOLEAN);
      out.writeBoolean(truth);
    } else if (value instanceof Byte number) {
      out.writeByte(BYTE);
      out.writeByte(number);
    } else if (value instanceof Short number) {
      out.writeByte(SHORT);
      out.writeShort(number);
    } else if (value instanceof Character character) {
      out.writeByte(CHAR);
      out.writeShort(character);
    } else if (value instanceof Float number) {
      out.writeByte(FLOAT);
      out.writeInt(Float.floatToRawIntBits(number));
    } else if (value instanceof byte[] content) {
      out.writeByte(BYTES);
      out.writeSized(content);
    } else {
      throw new IllegalArgumentException("no value type for " + value.getClass().getName());
    }
  }
}
