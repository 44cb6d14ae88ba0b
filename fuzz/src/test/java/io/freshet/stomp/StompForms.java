package io.freshet.stomp;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.adapter.Delivery;
import io.freshet.adapter.Door;
import io.freshet.adapter.Line;
import io.freshet.adapter.Venue;
import io.freshet.core.port.RefusedException;
import io.freshet.fuzz.HeardFrame;
import io.freshet.wire.Address;
import io.freshet.wire.ByteWriter;
import io.netty.handler.codec.stomp.StompCommand;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;

/** The STOMP adapter's conversions, with no connection behind them. Every topic is live. */
public final class StompForms {
  private final ByteWriter written = new ByteWriter(256);
  private final Conversions conversions;
  private final FrameWriter writer;

  public StompForms(Venue venue) {
    Door door = standIn(Door.class, (self, isLive, given) -> !((Address) given[0]).isQueue());
    conversions = new Conversions(null, door, venue);
    writer =
        new FrameWriter(
            standIn(
                Line.class,
                (self, method, given) -> {
                  if (method.getName().equals("write")) {
                    written.writeRaw((byte[]) given[0], (int) given[1], (int) given[2]);
                  }
                  return true; // It is always writable.
                }));
  }

  private static <T> T standIn(Class<T> type, InvocationHandler answer) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, answer));
  }

  /** Null if the frame is not whole, or names a temporary queue, which takes a connection. */
  public byte[] toNative(byte[] bytes) throws RefusedException {
    StompFrame frame = new FrameReader().read(ByteBuffer.wrap(bytes));
    if (frame == null
        || frame.headers().values().stream().anyMatch(value -> value.startsWith("/temp-queue/"))) {
      return null;
    }
    return conversions.toNative(frame, conversions.address(frame.require("destination")));
  }

  /** Checks that a message makes exactly one sound frame. */
  public HeardFrame fromNative(byte[] message) {
    Map<String, String> headers = new LinkedHashMap<>();
    var content = conversions.fromNative(new Delivery(1, 1, 5, message), headers);
    written.truncate(0);
    writer.write(
        StompCommand.MESSAGE, headers, content.bytes(), content.from(), content.isText(), () -> {});
    ByteBuffer in = ByteBuffer.wrap(written.toArray());
    HeardFrame frame = HeardFrame.read(in);
    assertThat(frame).as("a whole frame").isNotNull();
    assertThat(in.remaining()).as("bytes after the frame").isZero();
    return frame;
  }
}
