package io.freshet.amqp;

import static java.util.Objects.requireNonNull;

import io.freshet.adapter.Chunks;
import io.freshet.adapter.Dialogue;
import io.freshet.adapter.Door;
import io.freshet.adapter.Line;
import io.freshet.adapter.Venue;
import io.freshet.amqp.message.Value;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.MalformedException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.jspecify.annotations.Nullable;

/** One socket that speaks AMQP 1.0: its headers and login, and then its {@link Peer}. */
public final class AmqpDialogue implements Dialogue, Sasl.Listener {
  private static final byte[] PLAIN_HEADER = {'A', 'M', 'Q', 'P', 0, 1, 0, 0};
  private static final byte[] SASL_HEADER = {'A', 'M', 'Q', 'P', 3, 1, 0, 0};

  private enum Stage {
    FIRST_HEADER,
    SASL,
    CHECKING_LOGIN,
    SECOND_HEADER,
    FRAMES,
    ENDED
  }

  private final Line line;
  private final Door door;
  private final Venue venue;
  private final Frames frames = new Frames();

  /** What came while the login was being checked. */
  private final Chunks held = new Chunks();

  private Stage stage = Stage.FIRST_HEADER;
  private @Nullable Driver driver;
  private @Nullable Sasl login;
  private @Nullable Peer peer;
  private long frameCount;

  public AmqpDialogue(Line line, Door door, Venue venue) {
    this.line = line;
    this.door = door;
    this.venue = venue;
  }

  @Override
  public void onBytes(ByteBuffer bytes) {
    try {
      while (bytes.hasRemaining() && stage != Stage.ENDED) {
        take(bytes);
      }
    } catch (MalformedException e) {
      end(Errors.framing(e.getMessage()));
    }
    if (peer != null) {
      peer.onRead(frames.partialBytes());
    } else {
      line.hold(held.sizeBytes() + frames.partialBytes());
    }
  }

  private void take(ByteBuffer bytes) {
    if (stage == Stage.CHECKING_LOGIN) {
      held.addRest(bytes);
      line.setReading(false);
    } else if (stage == Stage.FIRST_HEADER || stage == Stage.SECOND_HEADER) {
      byte[] header = frames.nextHeader(bytes);
      if (header != null) {
        onHeader(header);
      }
    } else {
      byte[] frame = frames.nextFrame(bytes);
      if (frame != null) {
        onFrame(frame);
      }
    }
  }

  private void onHeader(byte[] header) {
    boolean first = stage == Stage.FIRST_HEADER;
    boolean sasl = first && Arrays.equals(header, SASL_HEADER);
    if (!sasl && !Arrays.equals(header, PLAIN_HEADER)) {
      byte[] spoken = first ? SASL_HEADER : PLAIN_HEADER;
      line.write(spoken, 0, spoken.length, Line.Piece.BINARY);
      hangUp("it speaks another version than AMQP 1.0");
      return;
    }
    Driver started = driver == null ? start(sasl) : driver;
    stage = sasl ? Stage.SASL : Stage.FRAMES;
    if (!sasl) {
      peer = new Peer(started, frames, line, door, venue, !first, () -> stage = Stage.ENDED);
    }
    started.ingest(header);
  }

  private Driver start(boolean sasl) {
    Driver started = new Driver(sasl, line, cause -> end(Errors.of(cause)));
    if (sasl) {
      login = new Sasl(started, door, this);
      login.install();
    }
    started.engine.start();
    driver = started;
    return started;
  }

  private void onFrame(byte[] frame) {
    frameCount++;
    Value performative = Frames.performative(frame);
    if (peer != null) {
      peer.onFrame(frame, performative);
    } else {
      requireNonNull(login).onFrame(frame, performative);
    }
  }

  @Override
  public void onChecking() {
    stage = Stage.CHECKING_LOGIN;
  }

  @Override
  public void onOutcome(@Nullable String refusal) {
    if (refusal != null) {
      hangUp(refusal);
      return;
    }
    stage = Stage.SECOND_HEADER;
    if (held.sizeBytes() > 0) {
      stage = Stage.CHECKING_LOGIN; // Until the engine has returned.
      line.post(this::takeHeld);
    }
  }

  private void takeHeld() {
    if (stage == Stage.CHECKING_LOGIN) {
      stage = Stage.SECOND_HEADER;
      line.setReading(true);
      onBytes(ByteBuffer.wrap(held.take()));
    }
  }

  @Override
  public long frameCount() {
    return frameCount;
  }

  @Override
  public void onWritable() {
    if (peer != null) {
      peer.onWritable();
    }
  }

  @Override
  public void onSocketClosed() {
    if (peer != null) {
      peer.onSocketClosed();
    } else {
      hangUp(null);
    }
  }

  @Override
  public void end(ErrorCode code, String text) {
    end(Errors.ofConnection(code, text));
  }

  private void end(ErrorCondition error) {
    if (peer != null) {
      peer.fail(error);
    } else {
      hangUp(error.getDescription()); // Before SASL is done, no frame can carry a reason.
    }
  }

  private void hangUp(@Nullable String reason) {
    if (stage != Stage.ENDED) {
      stage = Stage.ENDED;
      held.clear();
      if (driver != null) {
        driver.stop();
      }
      door.onLeft(reason);
      line.close();
    }
  }
}
