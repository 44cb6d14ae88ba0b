package io.freshet.amqp.message;

import io.freshet.wire.Bytes;
import io.freshet.wire.MalformedException;

/** Checks that bytes are a sound AMQP value, before anything else reads them. */
public final class Structure {
  public static final int MAX_DEPTH = 64;

  /** Elements that take no bytes would let a short array stand for any amount of memory. */
  private static final int MOST_EMPTY_ELEMENTS = 255;

  private static final int[] FIXED_WIDTHS = {0, 1, 2, 4, 8, 16};

  private Structure() {}

  /**
   * Returns the offset just past a value that must end by {@code limit}.
   *
   * @throws MalformedException if it is unsound, or nested too deeply
   */
  public static int check(byte[] bytes, int at, int limit) {
    return check(bytes, at, limit, 0);
  }

  private static int check(byte[] bytes, int at, int limit, int depth) {
    int codeAt = skipDescriptors(bytes, at, limit, depth);
    int levels = codeAt == at ? 0 : 1;
    return checkContent(bytes, bytes[codeAt] & 0xFF, codeAt + 1, limit, depth + levels);
  }

  private static int skipDescriptors(byte[] bytes, int from, int limit, int outerDepth) {
    int at = from;
    for (int depth = outerDepth; ; depth++) {
      need(at, 1, limit);
      if (depth > MAX_DEPTH) {
        throw new MalformedException("values are nested more than " + MAX_DEPTH + " deep");
      }
      if (bytes[at] != Codes.DESCRIBED) {
        return at;
      }
      at = check(bytes, at + 1, limit, depth + 1);
    }
  }

  private static int checkContent(byte[] bytes, int code, int at, int limit, int depth) {
    if (!isKnown(code)) {
      throw new MalformedException("0x%02x is no AMQP type".formatted(code));
    }
    if (code < Codes.BINARY8) {
      return need(at, fixedWidth(code), limit);
    }
    int width = sizeWidth(code);
    int start = need(at, width, limit);
    int end = need(start, size(bytes, at, width), limit);
    if (code >= Codes.LIST8) {
      int first = need(start, width, end);
      long count = size(bytes, start, width);
      int last =
          code >= Codes.ARRAY8
              ? checkArray(bytes, first, end, count, depth + 1)
              : checkItems(bytes, first, end, count, depth + 1);
      if (last != end || ((code & ~Codes.WIDE) == Codes.MAP8 && count % 2 != 0)) {
        throw new MalformedException("a list, map or array does not fit its size and count");
      }
    }
    return end;
  }

  private static int checkItems(byte[] bytes, int first, int end, long count, int depth) {
    int at = first;
    for (long i = 0; i < count; i++) {
      at = check(bytes, at, end, depth);
    }
    return at;
  }

  private static int checkArray(byte[] bytes, int first, int end, long count, int depth) {
    if (count == 0 && first == end) {
      return end;
    }
    int at = skipDescriptors(bytes, first, end, depth);
    int code = bytes[at++] & 0xFF;
    if (count > Math.max(end - at, MOST_EMPTY_ELEMENTS)) {
      throw new MalformedException("an array claims " + count + " elements");
    }
    boolean empty = code >> 4 == Codes.NULL >> 4;
    for (long i = 0; i < (empty ? Math.min(count, 1) : count); i++) {
      at = checkContent(bytes, code, at, end, depth);
    }
    return at;
  }

  private static boolean isKnown(int code) {
    int variant = code & 0xF;
    return switch (code >> 4) {
      case 0x4 -> code <= Codes.LIST0;
      case 0x5 -> code <= Codes.BOOLEAN;
      case 0x6, 0xc, 0xd -> variant <= 1;
      case 0x7 -> code <= Codes.DECIMAL32;
      case 0x8 -> code <= Codes.DECIMAL64;
      case 0x9 -> code == Codes.DECIMAL128 || code == Codes.UUID;
      case 0xa, 0xb -> variant <= 1 || variant == 3;
      case 0xe, 0xf -> variant == 0;
      default -> false;
    };
  }

  static int fixedWidth(int code) {
    return FIXED_WIDTHS[(code >> 4) - 4];
  }

  static int sizeWidth(int code) {
    return (code & Codes.WIDE) == 0 ? 1 : Integer.BYTES;
  }

  static long size(byte[] bytes, int at, int width) {
    return width == 1 ? bytes[at] & 0xFF : Integer.toUnsignedLong(Bytes.getInt(bytes, at));
  }

  private static int need(int at, long count, int limit) {
    if (count > limit - at) {
      throw new MalformedException("a value is cut short");
    }
    return at + (int) count;
  }
}
