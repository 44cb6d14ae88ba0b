package io.freshet.jms.internal.message;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.wire.Bytes;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageNotWriteableException;
import jakarta.jms.ObjectMessage;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FreshetObjectMessageTest {
  record Order(int quantity) implements Serializable {}

  static Stream<Object> trustedByDefault() {
    return Stream.of(
        "text",
        1L,
        new BigDecimal("1.5"),
        new UUID(1, 2),
        ZonedDateTime.parse("2020-01-01T00:00+01:00[Europe/Paris]"),
        DayOfWeek.MONDAY,
        new int[][] {{1}},
        new Serializable[] {"a"},
        List.of(1, 2, 3),
        Map.of("a", Set.of()),
        Arrays.asList("a", null),
        new HashMap<>(Map.of(1, 2)),
        new TreeMap<>(Map.of(1, 2)),
        new HashSet<>(Set.of(1)),
        Collections.unmodifiableList(new ArrayList<>(List.of(1))),
        EnumSet.of(TimeUnit.DAYS),
        new ConcurrentHashMap<>(Map.of(1, 2)));
  }

  @Test
  void valuesAndCollectionsAreTrustedByDefault() throws JMSException {
    for (Object value : trustedByDefault().toList()) {
      assertThat((Object) carry(value).getObject()).isEqualTo(value);
    }
  }

  @Test
  void aRefusalNamesTheClassAndTheOption() throws JMSException {
    for (Object value : List.of(new Order(1), List.of(new Order(1)), new Order[0])) {
      ObjectMessage received = carry(value, "io.fresh", "");
      assertThatThrownBy(received::getObject)
          .isInstanceOf(MessageFormatException.class)
          .hasMessageContainingAll(Order.class.getName(), "trustedPackages");
      assertThat(received.isBodyAssignableTo(Object.class)).isFalse();
    }
    assertThatThrownBy(carry(new Random(1))::getObject).hasMessageContaining("java.util.Random");
  }

  @ParameterizedTest
  @ValueSource(strings = {"*", "io.freshet", "io.freshet.*", "io.freshet.jms.internal.message"})
  void morePackagesCanBeTrusted(String trusted) throws JMSException {
    assertThat(carry(new Order(1), trusted).getBody(Order.class)).isEqualTo(new Order(1));
  }

  @Test
  void depthIsLimitedUnlessAllIsTrusted() throws JMSException {
    Object nested = "core";
    for (int i = 0; i <= TrustedPackages.MAX_DEPTH; i++) {
      nested = new Object[] {nested};
    }
    assertThatThrownBy(carry(nested)::getObject)
        .isInstanceOf(MessageFormatException.class)
        .hasMessageContaining("32 deep");
    assertThat((Object) carry(nested, "*").getObject()).isEqualTo(nested);
  }

  @Test
  void aDamagedBodyIsAFormatError() throws JMSException {
    var sent = new FreshetObjectMessage(Trips.context());
    sent.setObject(new long[0]);
    byte[] encoded = Trips.send(sent);
    assertRefused(Arrays.copyOf(encoded, encoded.length - 1), "cannot be deserialized");
    Bytes.putInt(encoded, encoded.length - Integer.BYTES, TrustedPackages.MAX_ARRAY_LENGTH);
    assertRefused(encoded, "more array elements than its body");
    Bytes.putInt(encoded, encoded.length - Integer.BYTES, Integer.MAX_VALUE);
    assertRefused(encoded, "an array of more than");
  }

  @Test
  void theBodyIsASnapshot() throws JMSException {
    var sent = new FreshetObjectMessage(Trips.context());
    var list = new ArrayList<>(List.of(1));
    sent.setObject(list);
    list.add(2);
    sent.getBody(List.class).clear();
    assertThatThrownBy(() -> sent.setObject(new Object[] {new Object()}))
        .isInstanceOf(MessageFormatException.class);
    FreshetObjectMessage received = Trips.trip(Trips.trip(sent));
    assertThat(received.getObject()).isEqualTo(List.of(1));
    assertThatThrownBy(() -> received.setObject("a"))
        .isInstanceOf(MessageNotWriteableException.class);
    received.clearBody();
    assertThat(received.getObject()).isNull();
    received.setObject(new Order(1));
    assertThat(received.getObject()).isEqualTo(new Order(1));
  }

  @Test
  void theContextClassLoaderIsAskedFirstButNeedNotKnowTheClass() throws JMSException {
    ObjectMessage received = carry(new Order(1), "*");
    List<String> asked = new ArrayList<>();
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    Thread.currentThread()
        .setContextClassLoader(
            new ClassLoader(null) {
              @Override
              protected Class<?> findClass(String name) throws ClassNotFoundException {
                asked.add(name);
                throw new ClassNotFoundException(name);
              }
            });
    try {
      assertThat(received.getObject()).isEqualTo(new Order(1));
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
    assertThat(asked).contains(Order.class.getName());
  }

  private static void assertRefused(byte[] encoded, String reason) {
    assertThatThrownBy(((ObjectMessage) Trips.receive(encoded))::getObject)
        .isInstanceOf(MessageFormatException.class)
        .hasMessageContaining(reason);
  }

  private static ObjectMessage carry(Object value, String... trusted) throws JMSException {
    var sent = new FreshetObjectMessage(Trips.context());
    sent.setObject((Serializable) value);
    return (ObjectMessage) FreshetMessage.received(Trips.send(sent), 1, Trips.context(trusted));
  }
}
