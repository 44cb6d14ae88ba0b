package io.freshet.jms.internal.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.wire.Fields;
import io.freshet.wire.MessageFormat;
import io.freshet.wire.Protocol;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageNotWriteableException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PropertiesTest {
  private static final String COUNT = "JMSXDeliveryCount";

  private final FreshetMessage message = new FreshetMessage();

  @ParameterizedTest
  @ValueSource(strings = {"$a", "_", "größe", "JMS_X", "X-B3-TraceId", "org.example.key", "inside"})
  void identifiersAndFrameworksNamesAreAccepted(String name) throws JMSException {
    message.setIntProperty(name, 1);
    message.setIntProperty(name, 2);
    assertThat(Trips.trip(message).getIntProperty(name)).isEqualTo(2);
  }

  @Test
  void otherNamesAreRefusedEveryTime() {
    for (String name :
        Arrays.asList(null, "", "1a", "-a", "a b", "a\nb", "a\ud800", "NULL", "like", "a b")) {
      assertThatThrownBy(() -> message.setIntProperty(name, 1))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageNotContaining("\n");
    }
    assertThat(message.getPropertyNames().hasMoreElements()).isFalse();
  }

  @Test
  void receivedPropertiesAreReadOnlyUntilCleared() throws JMSException {
    var sent = new FreshetTextMessage();
    sent.setText("body");
    sent.setIntProperty("old", 1);
    byte[] encoded = Trips.send(sent);
    byte[] original = encoded.clone();
    FreshetMessage received = Trips.receive(encoded);
    assertThatThrownBy(() -> received.setIntProperty("new", 2))
        .isInstanceOf(MessageNotWriteableException.class);
    received.clearProperties();
    assertThat(received.getPropertyNames().hasMoreElements()).isFalse();
    received.setIntProperty("new", 2);
    FreshetMessage forwarded = Trips.trip(received);
    assertThat(Collections.list(forwarded.getPropertyNames())).containsExactly("new", COUNT);
    assertThat(forwarded.getBody(String.class)).isEqualTo("body");
    assertThat(encoded).isEqualTo(original);
  }

  @Test
  void theDeliveryCountIsServedButNeverSent() throws JMSException {
    message.setIntProperty(COUNT, 9);
    byte[] encoded = Trips.send(message);
    FreshetMessage third = FreshetMessage.received(encoded, 3, Trips.context());
    assertThat(third.getIntProperty(COUNT)).isEqualTo(3);
    assertThat(third.getStringProperty(COUNT)).isEqualTo("3");
    assertThat(third.getJMSRedelivered()).isTrue();
    assertThat(Trips.receive(encoded).getJMSRedelivered()).isFalse();
    assertThat(MessageFormat.findProperty(Trips.send(third), COUNT.getBytes(UTF_8)))
        .isEqualTo(Fields.ABSENT);
  }

  @Test
  void theGroupFlagFollowsTheProperty() throws JMSException {
    assertThat(isGrouped(message)).isFalse();
    message.setStringProperty("JMSXGroupID", "g");
    assertThat(isGrouped(message)).isTrue();
    FreshetMessage received = Trips.trip(message);
    assertThat(isGrouped(received)).isTrue();
    received.clearProperties();
    assertThat(isGrouped(received)).isFalse();
    message.setStringProperty("JMSXGroupID", null);
    assertThat(isGrouped(message)).isFalse();
  }

  @Test
  void anOversizeHeadIsRefused() throws JMSException {
    message.setStringProperty("large", "x".repeat(Protocol.PART_BYTES));
    assertThatThrownBy(() -> Trips.send(message))
        .isInstanceOf(MessageFormatException.class)
        .hasMessageContaining("262144");
  }

  @Property(tries = 100, seed = "1")
  void propertiesAndMapEntriesBehaveAsAMap(@ForAll long seed) throws JMSException {
    var random = new Random(seed);
    int names = 1 + random.nextInt(1 << random.nextInt(9));
    Map<String, Object> model = new HashMap<>();
    var sent = new FreshetMapMessage();
    for (int step = 0; step < 400; step++) {
      String name = (random.nextBoolean() ? "n" : "é") + random.nextInt(names);
      Object[] values = {null, step, 0.5 * step, "x".repeat(random.nextInt(150))};
      Object value = values[random.nextInt(values.length)];
      model.put(name, value);
      sent.setObject(name, value);
      sent.setObjectProperty(name, value);
      if (step % 57 == 0) {
        assertHolds(sent, model);
        assertHolds(Trips.trip(Trips.trip(sent)), model);
      }
    }
  }

  private static void assertHolds(FreshetMapMessage map, Map<String, Object> model)
      throws JMSException {
    for (var entry : model.entrySet()) {
      assertThat(map.getObject(entry.getKey())).isEqualTo(entry.getValue());
      assertThat(map.getObjectProperty(entry.getKey())).isEqualTo(entry.getValue());
      assertThat(map.itemExists(entry.getKey()) && map.propertyExists(entry.getKey())).isTrue();
    }
    assertThat(map.itemExists("absent") || map.propertyExists("absent")).isFalse();
    List<String> names = model.keySet().stream().sorted().toList();
    assertThat(Collections.list(map.getMapNames()).stream().sorted().toList()).isEqualTo(names);
    assertThat(
            Collections.list(map.getPropertyNames()).stream()
                .filter(name -> !name.equals(COUNT))
                .sorted()
                .toList())
        .isEqualTo(names);
  }

  private static boolean isGrouped(FreshetMessage message) throws JMSException {
    return MessageFormat.hasFlag(Trips.send(message), MessageFormat.FLAG_GROUPED);
  }
}
