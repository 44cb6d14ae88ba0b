package io.freshet.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.BytesMessage;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.StreamMessage;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.Base64;
import org.junit.jupiter.api.Test;

class BrowseCommandTest extends WithBroker {
  private static final class Trap implements Serializable {
    private static final long serialVersionUID = 1;

    private void readObject(ObjectInputStream in) {
      throw new AssertionError("deserialized");
    }
  }

  @Test
  void printsWithoutConsuming() {
    String lines = "x\n".repeat(2500);
    freshet("send", "queue:q").reading(lines.getBytes(UTF_8)).succeeds();
    freshet("send", "queue:q", "last", "--property", "mark=yes").succeeds();
    assertThat(freshet("browse", "queue:q").succeeds()).isEqualTo(lines + "last\n");
    assertThat(freshet("browse", "queue:q", "--count", "2").succeeds()).isEqualTo("x\nx\n");
    assertThat(freshet("browse", "queue:q", "--selector", "mark = 'yes'").succeeds())
        .isEqualTo("last\n");
    assertThat(drain()).isEqualTo(lines + "last\n");
  }

  @Test
  void jsonHoldsHeadersAndProperties() throws Exception {
    Message message = session.createTextMessage("two\n\"lines\"");
    message.setJMSCorrelationID("order-7");
    message.setJMSReplyTo(session.createTopic("replies"));
    message.setJMSType("order");
    message.setIntProperty("count", 5);
    put(message);
    assertThat(freshet("browse", "queue:q", "--json").succeeds())
        .hasLineCount(1)
        .startsWith("{\"messageId\":\"" + message.getJMSMessageID() + "\",")
        .contains(
            "\"destination\":\"queue:q\",\"timestamp\":" + message.getJMSTimestamp(),
            "\"expiration\":0,\"persistent\":true,\"priority\":4,\"redelivered\":false",
            "\"correlationId\":\"order-7\",\"replyTo\":\"topic:replies\",\"type\":\"order\"",
            "\"deliveryTime\":" + message.getJMSDeliveryTime(),
            "\"properties\":{",
            "\"count\":5")
        .endsWith("\"bodyType\":\"text\",\"body\":\"two\\n\\\"lines\\\"\"}\n");
  }

  @Test
  void everyBodyTypeIsPrintedAndNoObjectIsDeserialized() throws Exception {
    put(session.createMessage());
    put(session.createTextMessage());
    BytesMessage bytes = session.createBytesMessage();
    bytes.writeBytes("abc".getBytes(UTF_8));
    put(bytes);
    MapMessage map = session.createMapMessage();
    map.setChar("letter", 'x');
    put(map);
    StreamMessage stream = session.createStreamMessage();
    for (Object value : new Object[] {true, (byte) 1, 2L, 0.1f, Double.NaN, null, new byte[1]}) {
      stream.writeObject(value);
    }
    put(stream);
    put(session.createObjectMessage(new Trap()));
    var serialized = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(serialized)) {
      out.writeObject(new Trap());
    }
    String object = '"' + Base64.getEncoder().encodeToString(serialized.toByteArray()) + '"';
    String values = "[true,1,2,0.1,\"NaN\",null,\"AA==\"]";

    assertThat(freshet("browse", "queue:q").succeeds().lines())
        .containsExactly("", "", "abc", "{\"letter\":\"x\"}", values, object);
    assertThat(freshet("receive", "queue:q", "--json", "--count", "6").succeeds().lines())
        .map(line -> line.replaceAll(".*\"bodyType\":(.*),\"body\":(.*)}", "$1 $2"))
        .containsExactly(
            "\"none\" null",
            "\"text\" null",
            "\"bytes\" \"YWJj\"",
            "\"map\" {\"letter\":\"x\"}",
            "\"stream\" " + values,
            "\"object\" " + object);
  }

  @Test
  void aTerminalSeesNoControlCharacter() {
    freshet("send", "queue:q", "\033[2J\r\né\t" + (char) 0x9B + (char) 0x202E).succeeds();
    freshet("send", "queue:q").reading(new byte[] {'a', (byte) 0xC3, 7, (byte) 0xE2}).succeeds();
    assertThat(freshet("browse", "queue:q").onTerminal().succeeds())
        .isEqualTo("\\u001b[2J\\r\\né\t\\u009b\\u202e\na\\xc3\\u0007\\xe2\n");
    assertThat(freshet("browse", "queue:q", "--json").onTerminal().succeeds())
        .contains("\\u009b\\u202e\"}");
  }
}
