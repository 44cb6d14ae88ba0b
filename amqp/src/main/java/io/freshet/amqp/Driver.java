package io.freshet.amqp;

import io.freshet.adapter.Line;
import io.freshet.wire.Bytes;
import java.util.ArrayDeque;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.buffer.impl.ProtonByteArrayBuffer;
import org.apache.qpid.protonj2.codec.CodecFactory;
import org.apache.qpid.protonj2.codec.Encoder;
import org.apache.qpid.protonj2.engine.Engine;
import org.apache.qpid.protonj2.engine.EngineFactory;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the engine and the core apart. The engine swallows what its handlers throw, and the core
 * must not run on after a fault; so handlers only note events, which run once the engine has
 * returned. And whatever a client makes the engine throw ends that client alone.
 */
final class Driver {
  private static final byte[] EMPTY_FRAME = {0, 0, 0, 8, 2, 0, 0, 0};

  final Engine engine;
  private final Line line;
  private final Consumer<Throwable> onFailure;
  private final ArrayDeque<Runnable> events = new ArrayDeque<>();
  private Runnable onWrote = () -> {};
  private BooleanSupplier coreIsOpen = () -> true;
  private boolean running;
  private boolean muted;
  private boolean stopped;

  Driver(boolean sasl, Line line, Consumer<Throwable> onFailure) {
    this.engine =
        sasl ? EngineFactory.PROTON.createEngine() : EngineFactory.PROTON.createNonSaslEngine();
    this.line = line;
    this.onFailure = onFailure;
    engine.configuration().setMaxTransfersPerDelivery(Integer.MAX_VALUE); // Bytes are the limit.
    engine.connection().setMaxFrameSize(Frames.MAX_FRAME_BYTES);
    engine.outputHandler(this::onOutput);
    engine.errorHandler(failed -> fail(failed.failureCause()));
  }

  void whenWriting(Runnable action) {
    onWrote = action;
  }

  /** No event runs once this is false, however the connection came to end. */
  void runWhile(BooleanSupplier isOpen) {
    coreIsOpen = isOpen;
  }

  static ProtonBuffer wrap(byte[] bytes, int from, int to) {
    return new ProtonByteArrayBuffer(bytes)
        .setWriteOffset(to)
        .setReadOffset(from)
        .convertToReadOnly();
  }

  /** Gives the engine one header or frame, and runs what comes of it. */
  void ingest(byte[] bytes) {
    run(() -> ingestNow(bytes));
  }

  /** The same, from within an event. */
  void ingestNow(byte[] bytes) {
    call(() -> engine.ingest(wrap(bytes, 0, bytes.length)));
  }

  /** Runs an action that may call the core, and then the events that it has caused. */
  void run(Runnable action) {
    if (running || stopped) {
      note(action);
      return;
    }
    running = true;
    for (Runnable event = action; event != null; event = events.pollFirst()) {
      if (coreIsOpen.getAsBoolean()) {
        event.run();
      }
    }
    running = false;
  }

  /** Has an action run as soon as it may call the core, unless the connection ends first. */
  void note(Runnable event) {
    if (stopped) {
      return;
    }
    if (running) {
      events.addLast(event);
    } else {
      line.post(() -> run(event));
    }
  }

  /** Makes calls on the engine, and on nothing of the core's. */
  void call(Runnable calls) {
    try {
      if (!stopped && !engine.isFailed()) {
        calls.run();
      }
    } catch (RuntimeException e) {
      fail(e);
    }
  }

  /** The same, but the client is told nothing. */
  void callSilently(Runnable calls) {
    muted = true;
    call(calls);
    muted = false;
  }

  private void fail(Throwable cause) {
    events.clear();
    note(() -> onFailure.accept(cause));
  }

  /** From now on the engine says nothing, and no event runs. */
  void stop() {
    stopped = true;
    events.clear();
  }

  void writeEmptyFrame() {
    write(EMPTY_FRAME);
  }

  /** Writes a frame past the engine, which may have failed. */
  void writeDirectly(Object performative) {
    write(frameOf(0, performative));
  }

  static byte[] frameOf(int channel, Object performative) {
    ProtonBuffer frame = new ProtonByteArrayBuffer().writeBytes(EMPTY_FRAME);
    Encoder encoder = CodecFactory.getEncoder();
    encoder.writeObject(frame, encoder.newEncoderState(), performative);
    return bytesOf(frame.setInt(0, frame.getReadableBytes()).setShort(6, (short) channel));
  }

  private void onOutput(ProtonBuffer frame, @Nullable Runnable done) {
    if (!muted && !stopped && !engine.isFailed()) {
      write(bytesOf(frame));
    }
    if (done != null) {
      done.run();
    }
  }

  static byte[] bytesOf(@Nullable ProtonBuffer buffer) {
    if (buffer == null) {
      return Bytes.EMPTY;
    }
    byte[] bytes = new byte[buffer.getReadableBytes()];
    buffer.copyInto(buffer.getReadOffset(), bytes, 0, bytes.length);
    return bytes;
  }

  void write(byte[] bytes) {
    line.write(bytes, 0, bytes.length, Line.Piece.BINARY);
    onWrote.run();
  }
}
