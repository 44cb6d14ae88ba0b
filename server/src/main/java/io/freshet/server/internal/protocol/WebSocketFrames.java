package io.freshet.server.internal.protocol;

import io.freshet.adapter.Line;
import io.freshet.wire.ByteWriter;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.ContinuationWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.Utf8FrameValidator;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.util.ReferenceCountUtil;

/** Turns a WebSocket's frames into a stream of bytes, and an outbox's marked pieces into frames. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the socket, which is heard.
final class WebSocketFrames extends ChannelDuplexHandler {
  private final InputMemory.Share memory;

  /** What the decoder has of a frame. */
  private long undecodedBytes;

  private boolean continuing;
  private boolean closing;

  private WebSocketFrames(InputMemory.Share memory) {
    this.memory = memory;
  }

  static void addTo(ChannelPipeline pipeline, InputMemory.Share memory) {
    WebSocketFrames frames = new WebSocketFrames(memory);
    ChannelHandler meter =
        new ChannelInboundHandlerAdapter() {
          @Override
          public void channelRead(ChannelHandlerContext context, Object message) {
            frames.undecodedBytes += ((ByteBuf) message).readableBytes();
            context.fireChannelRead(message);
            memory.hold(context.channel().isActive() ? frames.undecodedBytes : 0);
          }
        };
    pipeline
        .addBefore(pipeline.context(WebSocket13FrameDecoder.class).name(), null, meter)
        .addLast(new Utf8FrameValidator(), frames);
  }

  /** Writes what comes before a piece in an outbox's buffer. */
  static void writeMark(ByteWriter out, Line.Piece piece, int length) {
    out.writeBoolean(piece == Line.Piece.TEXT);
    out.writeBoolean(piece != Line.Piece.PARTIAL);
    out.writeInt(length);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    undecodedBytes = 0;
    memory.hold(0); // The next handler counts it.
    try {
      if (message instanceof CloseWebSocketFrame) {
        writeClose(context, context.newPromise().addListener(ChannelFutureListener.CLOSE));
        context.flush();
      } else if (message instanceof PingWebSocketFrame ping) {
        if (context.channel().isWritable() && !closing) {
          context.writeAndFlush(new PongWebSocketFrame(ping.content().retain()));
        }
      } else if (message instanceof WebSocketFrame frame
          && !(frame instanceof PongWebSocketFrame)) {
        context.fireChannelRead(frame.content().retain());
      }
    } finally {
      ReferenceCountUtil.release(message);
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    memory.hold(0);
    context.fireChannelInactive();
  }

  /** An outbox writes an empty buffer just before it closes the socket. */
  @Override
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
    ByteBuf pieces = (ByteBuf) message;
    if (!pieces.isReadable() || closing) {
      writeClose(context, promise);
    }
    while (pieces.isReadable() && !closing) {
      boolean isText = pieces.readBoolean();
      boolean isLast = pieces.readBoolean();
      ByteBuf content = pieces.readRetainedSlice(pieces.readInt());
      WebSocketFrame first =
          isText ? new TextWebSocketFrame(content) : new BinaryWebSocketFrame(isLast, 0, content);
      WebSocketFrame frame =
          continuing ? new ContinuationWebSocketFrame(isLast, 0, content) : first;
      continuing = !isLast;
      context.write(frame, pieces.isReadable() ? context.voidPromise() : promise);
    }
    pieces.release();
  }

  private void writeClose(ChannelHandlerContext context, ChannelPromise promise) {
    context.write(
        closing
            ? Unpooled.EMPTY_BUFFER
            : new CloseWebSocketFrame(WebSocketCloseStatus.NORMAL_CLOSURE),
        promise);
    closing = true;
  }
}
