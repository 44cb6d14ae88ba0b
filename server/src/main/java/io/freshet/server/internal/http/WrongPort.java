package io.freshet.server.internal.http;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.util.ReferenceCountUtil;

/**
 * Turns away a client of a binary protocol at once. Its greeting may hold no line end, so the HTTP
 * decoder would wait for more while the client waits for an answer.
 */
final class WrongPort extends ChannelInboundHandlerAdapter {
  /** Freshet's preface and AMQP's header both have a zero byte within this many. */
  private static final int GREETING_BYTES = 8;

  private static final String BODY =
      "{\"error\":\"This port speaks HTTP. Messaging clients connect to an address of listen.\"}";
  private static final String ANSWER =
      "HTTP/1.1 400 Bad Request\r\nContent-Type: application/json\r\nConnection: close\r\n"
          + ("Content-Length: " + BODY.length() + "\r\n\r\n" + BODY);

  private boolean refused;

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    if (refused) {
      ReferenceCountUtil.release(message);
    } else if (message instanceof ByteBuf bytes && isGreeting(bytes)) {
      refused = true;
      bytes.release();
      var unused =
          context
              .writeAndFlush(Unpooled.copiedBuffer(ANSWER, US_ASCII))
              .addListener(ChannelFutureListener.CLOSE);
    } else {
      context.pipeline().remove(this);
      context.fireChannelRead(message);
    }
  }

  private static boolean isGreeting(ByteBuf bytes) {
    return bytes.bytesBefore(Math.min(GREETING_BYTES, bytes.readableBytes()), (byte) 0) >= 0;
  }
}
