package io.freshet.benchmarks.load;

import static io.freshet.benchmarks.load.Ledger.require;
import static java.nio.charset.StandardCharsets.US_ASCII;

import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.util.Arrays;
import java.util.Base64;
import java.util.Locale;
import java.util.Random;

/** The body that every message of a load has. Any thread may call it. */
final class Body {
  private enum Kind {
    BYTES,
    TEXT,
    MAP
  }

  /** About what a short name and a double take. */
  private static final int FIELD_BYTES = 16;

  private final Kind kind;
  private final byte[] bytes;
  private final String text;
  private final String[] names;

  /** The workload's own, unless the properties {@code body} and {@code bytes} say otherwise. */
  static Body of(Workload workload) {
    int usualBytes =
        switch (workload) {
          case DURABLE_1, DURABLE_32, DURABLE_ASYNC, TRANSACTED, DURABLE_LATENCY, COLD_DRAIN ->
              1024;
          case QUEUE, FANOUT, SELECTORS, RANGES, ROUNDTRIP, LATENCY -> 256;
        };
    return new Body(System.getProperty("body", "bytes"), Integer.getInteger("bytes", usualBytes));
  }

  private Body(String kindName, int sizeBytes) {
    kind = Kind.valueOf(kindName.toUpperCase(Locale.ROOT));
    bytes = new byte[sizeBytes];
    new Random(1).nextBytes(bytes);
    text = new String(Base64.getEncoder().encode(bytes), 0, sizeBytes, US_ASCII);
    names = new String[sizeBytes / FIELD_BYTES];
    Arrays.setAll(names, i -> "field" + i);
  }

  Message create(Session session) throws JMSException {
    return switch (kind) {
      case BYTES -> {
        BytesMessage message = session.createBytesMessage();
        message.writeBytes(bytes);
        yield message;
      }
      case TEXT -> session.createTextMessage(text);
      case MAP -> {
        MapMessage message = session.createMapMessage();
        for (int i = 0; i < names.length; i++) {
          message.setDouble(names[i], i);
        }
        yield message;
      }
    };
  }

  /** Room for {@link #check}, for one thread. */
  byte[] newScratch() {
    return new byte[bytes.length];
  }

  /** Reads all of a message's body, and throws unless it is this one. */
  void check(Message message, byte[] scratch) throws JMSException {
    boolean same =
        switch (kind) {
          case BYTES ->
              ((BytesMessage) message).readBytes(scratch) == bytes.length
                  && Arrays.equals(scratch, bytes);
          case TEXT -> text.equals(((TextMessage) message).getText());
          case MAP -> hasFields((MapMessage) message);
        };
    require(same, "body changed");
  }

  private boolean hasFields(MapMessage message) throws JMSException {
    for (int i = 0; i < names.length; i++) {
      if (message.getDouble(names[i]) != i) {
        return false;
      }
    }
    return true;
  }
}
