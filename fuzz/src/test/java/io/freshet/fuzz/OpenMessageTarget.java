package io.freshet.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.adapter.Body;
import io.freshet.adapter.Delivery;
import io.freshet.adapter.Venue;
import io.freshet.amqp.message.Outbound;
import io.freshet.stomp.StompForms;
import io.freshet.wire.MalformedException;
import io.freshet.wire.MessageEdits;
import io.freshet.wire.MessageFormat;
import io.freshet.wire.Stamp;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.qpid.protonj2.types.messaging.Section;

/** Whatever a native client may send has an AMQP form and a STOMP form that others can read. */
final class OpenMessageTarget implements Target {
  private final Venue venue = venue();
  private final StompForms stomp = new StompForms(venue);

  static Venue venue() {
    var terms = new Venue.Terms(1 << 20, 10_000, 1 << 20, "0");
    return new Venue(terms, () -> 1_700_000_000_000L, new Random(1));
  }

  @Override
  public List<byte[]> seeds() throws IOException {
    return new MessageTarget().seeds();
  }

  @Override
  public boolean accepts(byte[] input) {
    try {
      MessageFormat.checkSent(input);
    } catch (MalformedException e) {
      return false;
    }
    check(input);
    check(MessageEdits.stamped(MessageEdits.withoutExpiration(input), Stamp.SENDER, "user"));
    return true;
  }

  /** Takes a sound native message that did not come by AMQP. */
  void check(byte[] message) {
    byte[] amqp = Outbound.encode(new Delivery(1, 2, 5, message), venue).toArray();
    List<Section<?>> sections =
        AmqpCodec.decode(amqp).stream().<Section<?>>map(each -> (Section<?>) each).toList();
    Object value = sections.get(sections.size() - 1).getValue();
    HeardFrame frame = stomp.fromNative(message);

    Body body = Body.of(message, venue);
    byte[] content = Arrays.copyOfRange(body.bytes(), body.from(), body.bytes().length);
    if (!body.isNull() && body.type() == MessageFormat.BODY_TEXT) {
      assertThat(value).isEqualTo(new String(content, UTF_8));
      assertThat(frame.body()).isEqualTo(content);
    } else if (body.type() == MessageFormat.BODY_BYTES && content.length > 0) {
      assertThat(value).isEqualTo(content);
      assertThat(frame.body()).isEqualTo(content);
    }
  }
}
