package io.freshet.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.freshet.adapter.Chunks;
import io.freshet.adapter.Client;
import io.freshet.adapter.Dialogue;
import io.freshet.adapter.Door;
import io.freshet.adapter.Line;
import io.freshet.adapter.Pulse;
import io.freshet.adapter.Venue;
import io.freshet.core.port.RefusedException;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.MalformedException;
import io.freshet.wire.Protocol;
import io.netty.handler.codec.stomp.StompCommand;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One socket that speaks STOMP: its login, the order of its frames, and its end. */
public final class StompDialogue implements Dialogue, Client.Listener {
  private static final Pattern HEARTBEATS =
      Pattern.compile("\\s*([0-9]{1,9})\\s*,\\s*([0-9]{1,9})\\s*");

  private final Line line;
  private final Door door;
  private final Venue venue;
  private final FrameReader reader = new FrameReader();
  private final FrameWriter writer;

  /** What came while the login was being checked. */
  private final Chunks held = new Chunks();

  private @Nullable Client client;
  private @Nullable Pulse pulse;
  private @Nullable Commands commands;
  private long frameCount;
  private boolean checkingLogin;
  private boolean ended;

  public StompDialogue(Line line, Door door, Venue venue) {
    this.line = line;
    this.door = door;
    this.venue = venue;
    this.writer = new FrameWriter(line);
  }

  @Override
  public void onBytes(ByteBuffer bytes) {
    try {
      while (bytes.hasRemaining() && !ended) {
        take(bytes);
      }
    } catch (MalformedException e) {
      refuseInput(StompFrame.bad("The client broke the protocol: " + e.getMessage() + "."));
    } catch (RefusedException e) {
      refuseInput(e);
    }
    if (client != null && client.isOpen()) {
      requireNonNull(pulse).onRead();
      client.flushAcknowledgements();
      client.setPartial(reader.partialBytes());
    } else {
      line.hold(ended ? 0 : held.sizeBytes() + reader.partialBytes());
    }
  }

  /** Nothing can be read after this. The frames that were carried out still get their receipts. */
  private void refuseInput(RefusedException refusal) {
    String receipt = reader.receipt();
    if (commands == null) {
      refuse(refusal, receipt);
    } else {
      stopReading();
      commands.refuseSoon(refusal, receipt);
    }
  }

  private void take(ByteBuffer bytes) throws RefusedException {
    if (checkingLogin) {
      held.addRest(bytes);
      line.setReading(false);
      return;
    }
    StompFrame frame = reader.read(bytes);
    if (frame != null && commands != null) {
      frameCount++;
      commands.take(frame);
    } else if (frame != null) {
      logIn(frame);
    }
  }

  private void logIn(StompFrame frame) {
    List<String> versions =
        Stream.of(requireNonNullElse(frame.get("accept-version"), "1.0").split(","))
            .map(String::strip)
            .toList();
    Matcher beats = HEARTBEATS.matcher(requireNonNullElse(frame.get("heart-beat"), "0,0"));
    if (frame.command() != StompCommand.STOMP) {
      refuse(StompFrame.bad("The first frame must be CONNECT or STOMP."), frame.get("receipt"));
    } else if (!versions.contains("1.2") && !versions.contains("1.1")) {
      refuse(
          StompFrame.bad("The broker speaks STOMP 1.1 and 1.2. Name one in accept-version."), null);
    } else if (!beats.matches()) {
      refuse(
          StompFrame.bad("heart-beat must be two numbers of milliseconds, such as 10000,10000."),
          null);
    } else {
      Hello hello =
          new Hello(
              !versions.contains("1.2"),
              Long.parseLong(beats.group(1)),
              Long.parseLong(beats.group(2)),
              frame.get("client-id"));
      checkingLogin = true;
      door.logIn(
          requireNonNullElse(frame.get("login"), ""),
          requireNonNullElse(frame.get("passcode"), ""),
          refusal -> onLogin(hello, refusal));
    }
  }

  /** What a client has said of itself. A period is 0 for none. */
  private record Hello(
      boolean isOld, long sendsEveryMs, long wantsEveryMs, @Nullable String clientId) {}

  private void onLogin(Hello hello, @Nullable RefusedException refusal) {
    if (ended) {
      return;
    }
    checkingLogin = false;
    try {
      if (refusal != null) {
        throw refusal;
      }
      connect(hello);
    } catch (RefusedException e) {
      refuse(e, null);
    }
    if (held.sizeBytes() > 0) {
      line.setReading(true);
      onBytes(ByteBuffer.wrap(held.take()));
    }
  }

  private void connect(Hello hello) throws RefusedException {
    client = Client.connect("STOMP", line, door, venue, this);
    pulse = new Pulse(line, client);
    if (hello.clientId != null) {
      client.core().setClientId(hello.clientId);
    }
    commands =
        new Commands(this, client, new Conversions(client, door, venue), writer, line, hello.isOld);
    Venue.Terms terms = venue.terms();
    reader.onConnected(terms.maxMessageBytes());
    writer.onConnected(hello.isOld, pulse::onWrote);
    Map<String, String> headers = new LinkedHashMap<>();
    headers.put("version", hello.isOld ? "1.1" : "1.2");
    headers.put("heart-beat", Pulse.LEAST_PERIOD_MS + "," + terms.heartbeatMs());
    headers.put("server", "Freshet/" + terms.version());
    headers.put("session", Long.toString(client.core().serial()));
    writer.write(StompCommand.CONNECTED, headers);
    if (hello.wantsEveryMs > 0) {
      pulse.beat(Math.max(hello.wantsEveryMs, Pulse.LEAST_PERIOD_MS), writer::beat);
    }
    if (hello.sendsEveryMs > 0) {
      pulse.listen(Math.max(terms.silenceMs(), Protocol.MISSED_HEARTBEATS * hello.sendsEveryMs));
    }
  }

  @Override
  public long frameCount() {
    return frameCount;
  }

  @Override
  public void onWritable() {
    writer.flush();
    if (commands != null && writer.isIdle()) {
      commands.advance();
    }
    if (client != null && client.isOpen() && writer.isIdle()) {
      client.onWritable();
    }
  }

  @Override
  public void onGateOpened() {
    line.post(() -> requireNonNull(commands).advance());
  }

  @Override
  public void onSocketClosed() {
    if (client == null && !ended) {
      door.onLeft(null);
    }
    hangUp();
    if (commands != null) {
      commands.advance(); // What waited for a large frame to leave.
    }
    if (client != null) {
      client.onSocketClosed();
    }
  }

  @Override
  public void end(ErrorCode code, String text) {
    refuse(new RefusedException(code, text), null);
  }

  /** Ends the connection as a lost link, which STOMP demands after any error. */
  void refuse(RefusedException refusal, @Nullable String receipt) {
    if (client != null) {
      client.lose(refusal.text());
    } else if (!ended) {
      door.onLeft(refusal.text());
    }
    writeError(refusal.code(), refusal.text(), receipt);
  }

  void stopReading() {
    ended = true;
    held.clear();
    reader.discard();
  }

  void hangUp() {
    stopReading();
    writer.close();
  }

  @Override
  public void onEnded(ErrorCode code, String text) {
    writeError(code, text, null);
  }

  private void writeError(ErrorCode code, String text, @Nullable String receipt) {
    byte[] body = text.getBytes(UTF_8);
    Map<String, String> headers = new LinkedHashMap<>();
    headers.put("message", text);
    headers.put("code", code.name());
    if (receipt != null) {
      headers.put("receipt-id", receipt);
    }
    if (commands == null) {
      headers.put("version", "1.1,1.2");
    }
    if (code == ErrorCode.STOPPING && !door.leaderUrls().isEmpty()) {
      headers.put("leader", String.join(",", door.leaderUrls()));
    }
    headers.put("content-type", Conversions.TEXT_TYPE);
    headers.put("content-length", Integer.toString(body.length));
    writer.write(StompCommand.ERROR, headers, body, 0, true, () -> {});
    hangUp();
  }
}
