package io.freshet.server.internal.protocol;

import static java.util.Objects.requireNonNullElse;

import io.freshet.adapter.Dialogue;
import io.freshet.adapter.Door;
import io.freshet.adapter.Line;
import io.freshet.adapter.Venue;
import io.freshet.amqp.AmqpDialogue;
import io.freshet.stomp.StompDialogue;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import java.util.function.Function;

/** The protocols that a port speaks beside the native one. Each has first bytes of its own. */
enum OpenProtocol {
  AMQP,
  STOMP;

  /** The broker's, for people. */
  static final String VERSION =
      requireNonNullElse(OpenProtocol.class.getPackage().getImplementationVersion(), "development");

  /** If a socket's first bytes are of one of these, puts its handler in the caller's place. */
  static boolean takeOver(
      ChannelHandlerContext context,
      ByteBuf first,
      Function<OpenProtocol, ChannelHandler> handlers) {
    OpenProtocol protocol =
        switch (first.isReadable() ? first.getByte(first.readerIndex()) : 0) {
          case 'A' -> AMQP;
          case 'C', 'S', '\r', '\n' -> STOMP;
          default -> null;
        };
    if (protocol != null) {
      context.pipeline().replace(context.handler(), null, handlers.apply(protocol));
      context.fireChannelRead(first);
    }
    return protocol != null;
  }

  Dialogue begin(Line line, Door door, Venue venue) {
    return this == AMQP
        ? new AmqpDialogue(line, door, venue)
        : new StompDialogue(line, door, venue);
  }
}
