package io.freshet.benchmarks.micro;

import io.freshet.jms.internal.message.FreshetMessage;
import io.freshet.jms.internal.message.MessageContext;
import io.freshet.wire.Bytes;
import io.freshet.wire.MessageFormat;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import java.io.ObjectInputFilter;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** What one message costs its producer, the broker and its consumer. */
public class CodecBenchmark extends Defaults {
  private static final MessageContext NO_SESSION =
      new MessageContext() {
        @Override
        public void acknowledge(FreshetMessage message) {
          throw new UnsupportedOperationException();
        }

        @Override
        public ObjectInputFilter objectFilter() {
          throw new UnsupportedOperationException();
        }
      };

  @Param({"256", "1024"})
  public int bodyBytes;

  private final ClientWriter out = new ClientWriter();
  private byte[] body = Bytes.EMPTY;
  private byte[] encoded = Bytes.EMPTY;
  private int number;

  @Setup
  public void setUp() throws Throwable {
    body = new byte[bodyBytes];
    encoded = Quotes.encoded(7, bodyBytes);
  }

  @Benchmark
  public Object buildAndEncode() throws Throwable {
    out.write(Quotes.create(number++, "S7", body));
    return out;
  }

  @Benchmark
  public void check() {
    MessageFormat.check(encoded);
  }

  @Benchmark
  public long decodeAndRead() throws JMSException {
    var message = (BytesMessage) FreshetMessage.received(encoded, 1, NO_SESSION);
    return message.getIntProperty("sender")
        + message.getLongProperty("seq")
        + message.readBytes(body);
  }
}
