package io.freshet.system.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.Map;

/** A frame from the broker, with the first value of each header, unescaped. */
@SuppressWarnings("ArrayRecordComponent") // Frames are never compared.
record Frame(String command, Map<String, String> headers, byte[] body) {
  /** Returns null at the end of the stream. */
  static Frame read(InputStream in) throws IOException {
    String command = "";
    while (command != null && command.isEmpty()) {
      command = line(in);
    }
    if (command == null) {
      return null;
    }
    Map<String, String> headers = new LinkedHashMap<>();
    for (String line = line(in); !line.isEmpty(); line = line(in)) {
      String[] pair = line.split(":", -1);
      assertThat(pair).hasSize(2);
      assertThat(headers.put(unescaped(pair[0]), unescaped(pair[1]))).as(line).isNull();
    }
    byte[] body = in.readNBytes(Integer.parseInt(headers.getOrDefault("content-length", "0")));
    assertThat(in.read()).as("the byte after the body").isZero();
    return new Frame(command, headers, body);
  }

  private static String line(InputStream in) throws IOException {
    var line = new ByteArrayOutputStream();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        return null;
      }
      assertThat(next).isNotIn(0, (int) '\r');
      line.write(next);
    }
    return line.toString(UTF_8);
  }

  private static String unescaped(String text) {
    var plain = new StringBuilder();
    for (int at = 0; at < text.length(); at++) {
      char next = text.charAt(at);
      plain.append(next == '\\' ? "\r\n:\\".charAt("rnc\\".indexOf(text.charAt(++at))) : next);
    }
    return plain.toString();
  }

  /** A client's frame. Each header is a line, written as it is. */
  static String of(String command, String body, String... headers) {
    return command
        + "\n"
        + String.join("\n", headers)
        + (headers.length == 0 ? "\n" : "\n\n")
        + body
        + "\0";
  }

  String get(String header) {
    return headers.get(header);
  }

  String text() {
    return new String(body, UTF_8);
  }

  Frame is(String wanted) {
    assertThat(command).as("the command of %s", headers).isEqualTo(wanted);
    return this;
  }

  /** Checks headers, each given as {@code NAME:VALUE}. */
  Frame has(String... wanted) {
    for (String header : wanted) {
      String[] pair = header.split(":", 2);
      assertThat(headers).containsEntry(pair[0], pair[1]);
    }
    return this;
  }
}
