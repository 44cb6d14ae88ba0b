package io.freshet.amqp.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.wire.Bytes;
import java.util.Arrays;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One AMQP value that has passed {@link Structure#check}, read in place. */
@SuppressWarnings("ArrayRecordComponent") // A view of the array, which is never compared.
public record Value(byte[] bytes, int at) {
  /** What {@link #toJms} gives for a value that JMS has no type for. */
  static final Object UNFIT = new Object();

  static final Value NULL = new Value(new byte[] {Codes.NULL}, 0);

  private static final Map<String, Integer> DESCRIPTORS =
      Map.ofEntries(
          Map.entry("amqp:attach:list", 0x12),
          Map.entry("amqp:flow:list", 0x13),
          Map.entry("amqp:transfer:list", 0x14),
          Map.entry("amqp:disposition:list", 0x15),
          Map.entry("amqp:detach:list", 0x16),
          Map.entry("amqp:declare:list", 0x31),
          Map.entry("amqp:discharge:list", 0x32),
          Map.entry("amqp:transactional-state:list", 0x34),
          Map.entry("amqp:sasl-response:list", 0x43),
          Map.entry("amqp:header:list", Codes.HEADER),
          Map.entry("amqp:delivery-annotations:map", Codes.DELIVERY_ANNOTATIONS),
          Map.entry("amqp:message-annotations:map", Codes.ANNOTATIONS),
          Map.entry("amqp:properties:list", Codes.PROPERTIES),
          Map.entry("amqp:application-properties:map", Codes.APPLICATION_PROPERTIES),
          Map.entry("amqp:data:binary", Codes.DATA),
          Map.entry("amqp:amqp-sequence:list", Codes.SEQUENCE),
          Map.entry("amqp:amqp-value:*", Codes.VALUE),
          Map.entry("amqp:footer:map", Codes.FOOTER));

  int code() {
    return bytes[at] & 0xFF;
  }

  /** The offset just past it. */
  int end() {
    int code = code();
    if (code == Codes.DESCRIBED) {
      return described().end();
    }
    return code < Codes.BINARY8
        ? at + 1 + Structure.fixedWidth(code)
        : contentStart() + (int) Structure.size(bytes, at + 1, Structure.sizeWidth(code));
  }

  /** Where the content of a binary, string or symbol starts. */
  int contentStart() {
    return at + 1 + Structure.sizeWidth(code());
  }

  /** The number of its descriptor, or -1 if it has none that is known. */
  public long descriptor() {
    if (code() != Codes.DESCRIBED) {
      return -1;
    }
    Value name = new Value(bytes, at + 1);
    return name.isText() ? DESCRIPTORS.getOrDefault(name.text(), -1) : name.number(-1);
  }

  /** What follows its descriptor. */
  public Value described() {
    return new Value(bytes, new Value(bytes, at + 1).end());
  }

  public boolean isNull() {
    return code() == Codes.NULL;
  }

  public boolean isTrue() {
    return code() == Codes.TRUE || (code() == Codes.BOOLEAN && bytes[at + 1] != 0);
  }

  /** Whether it is a string or a symbol. */
  boolean isText() {
    return is(Codes.STRING8) || is(Codes.SYMBOL8);
  }

  boolean isBinary() {
    return is(Codes.BINARY8);
  }

  boolean isList() {
    return code() == Codes.LIST0 || is(Codes.LIST8);
  }

  boolean isMap() {
    return is(Codes.MAP8);
  }

  private boolean is(int narrowCode) {
    return (code() & ~Codes.WIDE) == narrowCode;
  }

  /** How many values a list or a map has, keys included; 0 for anything else. */
  int count() {
    return is(Codes.LIST8) || isMap()
        ? (int) Structure.size(bytes, contentStart(), Structure.sizeWidth(code()))
        : 0;
  }

  /** The first of those. */
  Value first() {
    return new Value(bytes, contentStart() + Structure.sizeWidth(code()));
  }

  /** The value that follows it. */
  Value next() {
    return new Value(bytes, end());
  }

  /** The first fields of a list, with a null value for each that is missing. */
  public Value[] fields(int wanted) {
    Value[] fields = new Value[wanted];
    int count = isList() ? count() : 0;
    for (int i = 0; i < wanted; i++) {
      fields[i] = i >= count ? NULL : i == 0 ? first() : fields[i - 1].next();
    }
    return fields;
  }

  /** Whether it is text that starts with this ASCII. */
  boolean startsWith(String ascii) {
    if (!isText() || end() - contentStart() < ascii.length()) {
      return false;
    }
    for (int i = ascii.length() - 1, start = contentStart(); i >= 0; i--) {
      if (bytes[start + i] != ascii.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  boolean isText(String ascii) {
    return isText() && end() - contentStart() == ascii.length() && startsWith(ascii);
  }

  String text() {
    return new String(bytes, contentStart(), end() - contentStart(), UTF_8);
  }

  @Nullable String textOrNull() {
    return isText() ? text() : null;
  }

  /** The content of a binary, or nothing if it is none. */
  public byte[] binary() {
    return isBinary() ? Arrays.copyOfRange(bytes, contentStart(), end()) : Bytes.EMPTY;
  }

  /** A whole number of any width, or a timestamp. */
  public long number(long otherwise) {
    return switch (code()) {
      case Codes.UINT0, Codes.ULONG0 -> 0;
      case Codes.UBYTE, Codes.SMALL_UINT, Codes.SMALL_ULONG -> bytes[at + 1] & 0xFF;
      case Codes.BYTE, Codes.SMALL_INT, Codes.SMALL_LONG -> bytes[at + 1];
      case Codes.USHORT -> Bytes.getShort(bytes, at + 1) & 0xFFFF;
      case Codes.SHORT -> Bytes.getShort(bytes, at + 1);
      case Codes.UINT -> Integer.toUnsignedLong(Bytes.getInt(bytes, at + 1));
      case Codes.INT -> Bytes.getInt(bytes, at + 1);
      case Codes.ULONG, Codes.LONG, Codes.TIMESTAMP -> Bytes.getLong(bytes, at + 1);
      default -> otherwise;
    };
  }

  UUID uuid() {
    return new UUID(Bytes.getLong(bytes, at + 1), Bytes.getLong(bytes, at + 9));
  }

  /** As the narrowest JMS type that holds every value of its own, or {@link #UNFIT}. */
  @Nullable Object toJms() {
    long number = number(0);
    return switch (code()) {
      case Codes.NULL -> null;
      case Codes.TRUE, Codes.FALSE, Codes.BOOLEAN -> Boolean.valueOf(isTrue());
      case Codes.BYTE -> Byte.valueOf((byte) number);
      case Codes.UBYTE, Codes.SHORT -> Short.valueOf((short) number);
      case Codes.USHORT, Codes.SMALL_INT, Codes.INT -> Integer.valueOf((int) number);
      case Codes.UINT0,
          Codes.SMALL_UINT,
          Codes.UINT,
          Codes.ULONG0,
          Codes.SMALL_ULONG,
          Codes.SMALL_LONG,
          Codes.LONG,
          Codes.TIMESTAMP ->
          Long.valueOf(number);
      case Codes.ULONG -> number < 0 ? Long.toUnsignedString(number) : Long.valueOf(number);
      case Codes.FLOAT -> Float.valueOf(Float.intBitsToFloat(Bytes.getInt(bytes, at + 1)));
      case Codes.DOUBLE -> Double.valueOf(Double.longBitsToDouble(Bytes.getLong(bytes, at + 1)));
      case Codes.CHAR -> character(Bytes.getInt(bytes, at + 1));
      case Codes.UUID -> uuid().toString();
      default -> isText() ? text() : isBinary() ? binary() : UNFIT;
    };
  }

  private static Object character(int codePoint) {
    if (Character.isBmpCodePoint(codePoint)) {
      return (char) codePoint;
    }
    return Character.isValidCodePoint(codePoint) ? Character.toString(codePoint) : UNFIT;
  }
}
