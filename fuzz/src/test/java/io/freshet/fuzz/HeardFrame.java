package io.freshet.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** A STOMP frame from the broker, read strictly and with none of the broker's code. */
@SuppressWarnings("ArrayRecordComponent") // The record is never compared.
public record HeardFrame(String command, Map<String, String> headers, byte[] body) {
  private static final Set<String> COMMANDS = Set.of("CONNECTED", "MESSAGE", "RECEIPT", "ERROR");
  private static final JsonFactory JSON = new JsonFactory();

  /** Returns null if the bytes end before the frame does, and then their position means nothing. */
  public static HeardFrame read(ByteBuffer in) {
    String command = line(in);
    if (command == null) {
      return null;
    }
    assertThat(command).isIn(COMMANDS);
    Map<String, String> headers = new HashMap<>();
    for (String line = line(in); !"".equals(line); line = line(in)) {
      if (line == null) {
        return null;
      }
      String[] parts = line.split(":", command.equals("CONNECTED") ? 2 : -1);
      assertThat(parts).as("a header's name and value").hasSize(2);
      assertThat(parts[0]).as("a header's name").isNotEmpty();
      headers.putIfAbsent(unescaped(parts[0]), unescaped(parts[1]));
    }
    int length = Integer.parseInt(headers.getOrDefault("content-length", "0"));
    if (in.remaining() <= length) {
      return null;
    }
    byte[] body = new byte[length];
    assertThat(in.get(body).get()).as("the byte after the body").isZero();
    var frame = new HeardFrame(command, headers, body);
    frame.checkBody();
    return frame;
  }

  private static String line(ByteBuffer in) {
    for (int start = in.position(); in.hasRemaining(); ) {
      byte next = in.get();
      if (next == '\n') {
        return text(in.slice(start, in.position() - 1 - start));
      }
      if (next == 0 || next == '\r') {
        throw new AssertionError("A frame's head holds the byte " + next + ".");
      }
    }
    return null;
  }

  private static String unescaped(String text) {
    var plain = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      plain.append(next == '\\' ? "\r\n:\\".charAt("rnc\\".indexOf(text.charAt(++i))) : next);
    }
    return plain.toString();
  }

  private static String text(ByteBuffer bytes) {
    try {
      return UTF_8.newDecoder().decode(bytes).toString();
    } catch (CharacterCodingException e) {
      throw new AssertionError("A frame's text is not UTF-8.", e);
    }
  }

  private void checkBody() {
    switch (headers.getOrDefault("body-type", "")) {
      case "text" -> text(ByteBuffer.wrap(body));
      case "map" -> checkJson(JsonToken.START_OBJECT);
      case "stream" -> checkJson(JsonToken.START_ARRAY);
      default -> {}
    }
  }

  private void checkJson(JsonToken start) {
    try (JsonParser in = JSON.createParser(text(ByteBuffer.wrap(body)))) {
      assertThat(in.nextToken()).isEqualTo(start);
      while (!in.nextToken().isStructEnd()) {
        in.finishToken();
      }
      assertThat(in.nextToken()).as("what follows the JSON").isNull();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
