package io.freshet.fuzz;

import static io.freshet.fuzz.Samples.FIELDS;
import static io.freshet.fuzz.Samples.NOTHING;
import static io.freshet.fuzz.Samples.QUEUE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.expression.Selector;
import io.freshet.jms.internal.message.FreshetMessage;
import io.freshet.jms.internal.message.MessageContext;
import io.freshet.jms.internal.message.TrustedPackages;
import io.freshet.wire.Address;
import io.freshet.wire.ByteWriter;
import io.freshet.wire.MalformedException;
import io.freshet.wire.MessageEdits;
import io.freshet.wire.MessageFormat;
import io.freshet.wire.Stamp;
import io.freshet.wire.Values;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.zip.DeflaterOutputStream;

/**
 * A message that passes the broker's check can be selected and edited there, and whatever a
 * receiver then reads of it is a value or a {@link JMSException}. Objects are the JDK's to parse.
 */
final class MessageTarget implements Target, MessageContext {
  private final Selector selector =
      Selector.parse(
          "a + c > e OR b LIKE '%x_' OR JMSType IN ('t') OR JMSCorrelationID LIKE '_%é' OR JMSMessageID = 'x' OR JMSPriority = JMSTimestamp OR JMS_TIBCO_SENDER = b OR d");

  @Override
  public List<byte[]> seeds() throws IOException {
    byte[] headers = Samples.headers(1, 5L, 2, 6L, 3, "id", 4, "type", 5, "reply");
    var values = new ByteWriter(16);
    List.of(1, "text", 2.5, new byte[3]).forEach(value -> Values.write(values, value));
    var packed = new ByteArrayOutputStream();
    new DataOutputStream(packed).writeInt(FIELDS.length);
    try (var out = new DeflaterOutputStream(packed)) {
      out.write(FIELDS);
    }
    return List.of(
        Samples.message(QUEUE, headers, FIELDS, MessageFormat.BODY_TEXT, "té".getBytes(UTF_8)),
        Samples.message(QUEUE, NOTHING, NOTHING, MessageFormat.BODY_BYTES, new byte[] {0, 1, 'a'}),
        Samples.message(QUEUE, NOTHING, NOTHING, MessageFormat.BODY_STREAM, values.toArray()),
        Samples.map(FIELDS),
        Samples.message(
            QUEUE,
            1,
            0,
            MessageFormat.FLAG_COMPRESSED,
            NOTHING,
            NOTHING,
            MessageFormat.BODY_MAP,
            packed.toByteArray()));
  }

  @Override
  public boolean accepts(byte[] input) throws Exception {
    try {
      MessageFormat.check(input);
    } catch (MalformedException e) {
      return false;
    }
    selector.matches(input);
    byte[] edited = MessageEdits.stamped(input, Stamp.SENDER, "user");
    edited = MessageEdits.readdressed(MessageEdits.withoutExpiration(edited), Address.topic("t"));
    MessageFormat.check(MessageEdits.stamped(edited, Stamp.REASON, null));

    FreshetMessage message = FreshetMessage.received(input, 1, this);
    readHead(message);
    readBody(message);
    attempt(message::toString);
    return true;
  }

  private static void readHead(Message message) throws Exception {
    attempt(message::getJMSDestination);
    attempt(message::getJMSReplyTo);
    attempt(message::getJMSMessageID);
    attempt(message::getJMSCorrelationID);
    attempt(message::getJMSCorrelationIDAsBytes);
    attempt(message::getJMSType);
    attempt(message::getJMSExpiration);
    attempt(message::getJMSDeliveryTime);
    for (String name : names(message.getPropertyNames())) {
      attempt(() -> message.getObjectProperty(name));
      attempt(() -> message.getStringProperty(name));
    }
  }

  private static void readBody(Message message) throws Exception {
    if (message instanceof TextMessage text) {
      attempt(text::getText);
    } else if (message instanceof BytesMessage bytes) {
      attempt(bytes::readUTF);
      attempt(bytes::readLong);
      attempt(() -> bytes.getBody(byte[].class));
    } else if (message instanceof MapMessage map) {
      attempt(
          () -> {
            for (String name : names(map.getMapNames())) {
              attempt(() -> map.getString(name));
            }
            return map.getBody(Object.class);
          });
    } else if (message instanceof StreamMessage stream) {
      for (int i = 0; i < 8; i++) {
        attempt(() -> stream.readBytes(new byte[2]));
        attempt(stream::readObject);
      }
    }
  }

  private static List<String> names(Enumeration<?> names) {
    return Collections.list(names).stream().map(String.class::cast).toList();
  }

  private static void attempt(Callable<?> read) throws Exception {
    try {
      read.call();
    } catch (JMSException refused) {
      // As the specification has it.
    }
  }

  @Override
  public void acknowledge(FreshetMessage message) {}

  @Override
  public ObjectInputFilter objectFilter() {
    return TrustedPackages.filter(List.of());
  }
}
