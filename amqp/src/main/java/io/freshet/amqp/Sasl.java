package io.freshet.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.adapter.Door;
import io.freshet.amqp.message.Value;
import io.freshet.core.port.RefusedException;
import io.freshet.wire.ErrorCode;
import java.util.HexFormat;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.engine.sasl.SaslOutcome;
import org.apache.qpid.protonj2.engine.sasl.SaslServerContext;
import org.apache.qpid.protonj2.engine.sasl.SaslServerListener;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.transport.AMQPHeader;
import org.jspecify.annotations.Nullable;

/** Logs a client in by PLAIN, ANONYMOUS or EXTERNAL. */
final class Sasl implements SaslServerListener {
  private static final String PLAIN = "PLAIN";
  private static final String ANONYMOUS = "ANONYMOUS";
  private static final String EXTERNAL = "EXTERNAL";
  private static final long RESPONSE = 0x43;
  private static final byte[] EMPTY_CHALLENGE =
      HexFormat.of().parseHex("0000001002010000005342c00301a000");

  /** Is told when a login is being checked, and what came of it. */
  interface Listener {
    void onChecking();

    /** The reason is for the log, and is null if the client is in. */
    void onOutcome(@Nullable String refusal);
  }

  private final Driver driver;
  private final Door door;
  private final Listener listener;
  private @Nullable SaslServerContext challenged;

  Sasl(Driver driver, Door door, Listener listener) {
    this.driver = driver;
    this.door = door;
    this.listener = listener;
  }

  /** Comes before the engine starts. */
  void install() {
    driver.engine.saslDriver().setMaxFrameSize(Frames.MAX_EARLY_FRAME_BYTES);
    driver.engine.saslDriver().server().setListener(this);
  }

  /** The engine sends no outcome after a challenge of its own, so ours goes past it. */
  void onFrame(byte[] frame, @Nullable Value performative) {
    SaslServerContext context = challenged;
    if (context == null || performative == null || performative.descriptor() != RESPONSE) {
      driver.ingest(frame);
    } else {
      challenged = null;
      driver.run(() -> takePlain(context, performative.described().fields(1)[0].binary()));
    }
  }

  @Override
  public void handleSaslHeader(SaslServerContext context, AMQPHeader header) {
    context.sendMechanisms(
        door.isCertified()
            ? new String[] {EXTERNAL, PLAIN, ANONYMOUS}
            : new String[] {PLAIN, ANONYMOUS});
  }

  @Override
  public void handleSaslInit(
      SaslServerContext context, @Nullable Symbol mechanism, @Nullable ProtonBuffer response) {
    String name = String.valueOf(mechanism);
    if (name.equals(ANONYMOUS) || (name.equals(EXTERNAL) && door.isCertified())) {
      driver.note(() -> logIn(context, "", ""));
    } else if (!name.equals(PLAIN)) {
      driver.note(
          () -> answer(context, SaslOutcome.SASL_AUTH, "its SASL mechanism was not offered"));
    } else if (response == null || !response.isReadable()) {
      challenged = context;
      driver.write(EMPTY_CHALLENGE);
    } else {
      takePlain(context, Driver.bytesOf(response));
    }
  }

  @Override
  public void handleSaslResponse(SaslServerContext context, @Nullable ProtonBuffer response) {
    takePlain(context, Driver.bytesOf(response));
  }

  /** Takes PLAIN's identity, user and password. Nobody may act as another. */
  private void takePlain(SaslServerContext context, byte[] response) {
    String[] parts = new String(response, UTF_8).split("\0", -1);
    if (parts.length == 3 && (parts[0].isEmpty() || parts[0].equals(parts[1]))) {
      driver.note(() -> logIn(context, parts[1], parts[2]));
    } else {
      driver.note(() -> answer(context, SaslOutcome.SASL_AUTH, "its PLAIN login is malformed"));
    }
  }

  private void logIn(SaslServerContext context, String user, String password) {
    listener.onChecking();
    door.logIn(
        user,
        password,
        refusal ->
            driver.run(
                () ->
                    answer(context, outcomeOf(refusal), refusal == null ? null : refusal.text())));
  }

  private static SaslOutcome outcomeOf(@Nullable RefusedException refusal) {
    if (refusal == null) {
      return SaslOutcome.SASL_OK;
    }
    return refusal.code() == ErrorCode.NOT_AUTHORIZED
        ? SaslOutcome.SASL_AUTH
        : SaslOutcome.SASL_TEMP;
  }

  private void answer(SaslServerContext context, SaslOutcome outcome, @Nullable String refusal) {
    driver.call(() -> context.sendOutcome(outcome, null));
    listener.onOutcome(refusal);
  }
}
