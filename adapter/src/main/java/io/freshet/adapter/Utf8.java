package io.freshet.adapter;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/** Checks text without decoding it. */
public final class Utf8 {
  private Utf8() {}

  public static boolean isValid(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && bytes[at] >= 0) {
      at++;
    }
    if (at == to) {
      return true;
    }
    ByteBuffer rest = ByteBuffer.wrap(bytes, at, to - at);
    CharBuffer scratch = CharBuffer.allocate(Math.min(to - at + 1, 4096));
    CharsetDecoder decoder = UTF_8.newDecoder();
    CoderResult result;
    do {
      result = decoder.decode(rest, scratch.clear(), true);
    } while (result.isOverflow());
    return !result.isError();
  }
}
