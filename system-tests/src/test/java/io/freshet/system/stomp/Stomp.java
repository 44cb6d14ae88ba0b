package io.freshet.system.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.system.fixture.Patience;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A STOMP client that does only what a test says. */
final class Stomp implements Closeable {
  /** What carries its frames. */
  interface Carrier extends Closeable {
    void write(byte[] bytes) throws IOException;

    /** Returns null once the broker has closed it. */
    Frame read() throws IOException;
  }

  private record Plain(Socket socket, InputStream in) implements Carrier {
    @Override
    public void write(byte[] bytes) throws IOException {
      socket.getOutputStream().write(bytes);
    }

    @Override
    public Frame read() throws IOException {
      return Frame.read(in);
    }

    @Override
    public void close() throws IOException {
      socket.close();
    }
  }

  private final Carrier carrier;

  /** Messages that came while it waited for a receipt. */
  private final List<Frame> early = new ArrayList<>();

  private int receipts;

  Stomp(Carrier carrier) {
    this.carrier = carrier;
  }

  static Stomp on(Socket socket) throws IOException {
    socket.setSoTimeout((int) Patience.LIMIT_MS);
    socket.setTcpNoDelay(true);
    return new Stomp(new Plain(socket, new BufferedInputStream(socket.getInputStream())));
  }

  /** Asks for version 1.2, unless the headers name another. */
  Stomp hello(String... headers) throws IOException {
    return frame("CONNECT", "", with(headers, "accept-version:1.2"));
  }

  Stomp connect(String... headers) throws IOException {
    hello(headers).next().is("CONNECTED");
    return this;
  }

  Stomp write(String text) throws IOException {
    return write(text.getBytes(UTF_8));
  }

  Stomp write(byte[] bytes) throws IOException {
    carrier.write(bytes);
    return this;
  }

  Stomp frame(String command, String body, String... headers) throws IOException {
    return write(Frame.of(command, body, headers));
  }

  /** Writes a frame with no body, and waits for its receipt. */
  Stomp ask(String command, String... headers) throws IOException {
    return frame(command, "", with(headers, "receipt:" + ++receipts)).receipt("" + receipts);
  }

  /** Waits for the receipt. */
  Stomp send(String destination, String body, String... headers) throws IOException {
    return send(destination, body.getBytes(UTF_8), headers);
  }

  Stomp send(String destination, byte[] body, String... headers) throws IOException {
    String[] all =
        with(
            headers,
            "destination:" + destination,
            "content-length:" + body.length,
            "receipt:" + ++receipts);
    var frame = new ByteArrayOutputStream();
    frame.write(("SEND\n" + String.join("\n", all) + "\n\n").getBytes(UTF_8));
    frame.write(body);
    frame.write(0);
    return write(frame.toByteArray()).receipt("" + receipts);
  }

  /** The id is {@code s}, unless the headers give one. */
  Stomp subscribe(String destination, String... headers) throws IOException {
    return ask("SUBSCRIBE", with(headers, "id:s", "destination:" + destination));
  }

  /** Names the message as either version does, and waits for the receipt. */
  Stomp settle(String command, Frame message, String... headers) throws IOException {
    return ask(
        command,
        with(
            headers,
            "id:" + message.get("ack"),
            "subscription:" + message.get("subscription"),
            "message-id:" + message.get("message-id")));
  }

  private static String[] with(String[] first, String... more) {
    String[] all = Arrays.copyOf(first, first.length + more.length);
    System.arraycopy(more, 0, all, first.length, more.length);
    return all;
  }

  Stomp receipt(String id) throws IOException {
    afterMessages().is("RECEIPT").has("receipt-id:" + id);
    return this;
  }

  private Frame afterMessages() throws IOException {
    Frame frame = read();
    for (; frame.command().equals("MESSAGE"); frame = read()) {
      early.add(frame);
    }
    return frame;
  }

  private Frame read() throws IOException {
    Frame frame = carrier.read();
    assertThat(frame).as("a frame before the end").isNotNull();
    return frame;
  }

  Frame next() throws IOException {
    return early.isEmpty() ? read() : early.remove(0);
  }

  Frame message() throws IOException {
    return next().is("MESSAGE");
  }

  List<Frame> messages(int count) throws IOException {
    List<Frame> messages = new ArrayList<>();
    while (messages.size() < count) {
      messages.add(message());
    }
    return messages;
  }

  List<String> texts(int count) throws IOException {
    return messages(count).stream().map(Frame::text).toList();
  }

  /** Waits for an error, and for the end that must follow it. */
  Frame error(String code, String cause) throws IOException {
    Frame error = afterMessages().is("ERROR").has("code:" + code);
    assertThat(error.get("message")).contains(cause);
    assertThat(carrier.read()).isNull();
    close();
    return error;
  }

  /** Returns the messages that the test had not taken. */
  List<Frame> disconnect() throws IOException {
    ask("DISCONNECT");
    assertThat(carrier.read()).isNull();
    close();
    return early;
  }

  @Override
  public void close() throws IOException {
    carrier.close();
  }
}
