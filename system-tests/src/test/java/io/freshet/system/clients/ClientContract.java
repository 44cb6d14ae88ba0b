package io.freshet.system.clients;

import static io.freshet.system.fixture.Messages.next;
import static io.freshet.system.fixture.Messages.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.jms.FreshetConnectionFactory;
import io.freshet.live.LivePublisher;
import io.freshet.system.fixture.Client;
import io.freshet.system.fixture.ConfiguredBroker;
import io.freshet.system.fixture.Patience;
import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.TemporaryQueue;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * What every other maker's client must be able to do, with the JMS client at the other end. The
 * tests of a class share a broker, so each has destinations of its own.
 */
@Tag("ci")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ClientContract {
  static final String USER = "ann";
  static final String PASSWORD = "swordfish";

  private static final String TEXT = "Grüße €";
  private static final Map<String, Object> PROPERTIES =
      Map.of("city", "a:b\nc", "count", -7, "price", 1.5, "urgent", true);
  private static final Map<String, Object> FIELDS =
      Map.of("name", "pear", "count", 3, "price", 0.25);

  Path scratch;
  ConfiguredBroker broker;
  Client jms;

  /** Starts a scenario as {@link #USER}. */
  abstract Peer start(String scenario, String password);

  /** The protocol's word for a missing right. */
  abstract String unauthorized();

  @BeforeAll
  final void startBroker(@TempDir Path folder) {
    scratch = folder;
    broker =
        new ConfiguredBroker(folder)
            .file("freshet.conf", "authorization = enabled", "allow_anonymous = true")
            .file("users.conf", USER + ":" + PASSWORD + ":\"\"")
            .file("queues.conf", "> secure")
            .file("topics.conf", "> secure", "live.*.> live")
            .file(
                "acl.conf",
                "QUEUE=> USER=anonymous PERM=all",
                "TOPIC=> GROUP=all PERM=all",
                "QUEUE=send USER=ann PERM=send",
                "QUEUE=receive USER=ann PERM=receive",
                "QUEUE=request USER=ann PERM=send",
                "QUEUE=reply USER=ann PERM=receive",
                "QUEUE=unmoved USER=ann PERM=receive",
                "QUEUE=moved USER=ann PERM=send",
                "QUEUE=left USER=ann PERM=all",
                "QUEUE=right USER=ann PERM=all");
    broker.start();
  }

  @AfterAll
  final void stopBroker() {
    broker.close();
  }

  @BeforeEach
  final void connect() throws JMSException {
    jms = broker.connect();
  }

  @AfterEach
  final void disconnect() {
    broker.closeClients();
  }

  final List<String> play(String scenario) {
    try (Peer peer = start(scenario, PASSWORD)) {
      return peer.finish();
    }
  }

  @Test
  void itSendsTextPropertiesBytesAndAMapToJms() throws JMSException {
    assertThat(play("send")).containsExactly("[\"sent\"]");

    MessageConsumer consumer = jms.consumer("queue:send");
    Message first = next(consumer);
    assertThat(text(first)).isEqualTo(TEXT);
    assertThat(first.getJMSDeliveryMode()).isEqualTo(DeliveryMode.PERSISTENT);
    for (var property : PROPERTIES.entrySet()) {
      assertThat(first.getObjectProperty(property.getKey())).isEqualTo(property.getValue());
    }
    assertThat(next(consumer).getBody(byte[].class)).containsExactly(0, 1, 255);
    assertThat((Object) next(consumer).getBody(Map.class)).isEqualTo(FIELDS);
  }

  @Test
  void itReceivesTextPropertiesBytesAndAMapFromJms() throws JMSException {
    Message first = jms.message(TEXT);
    for (var property : PROPERTIES.entrySet()) {
      first.setObjectProperty(property.getKey(), property.getValue());
    }
    BytesMessage bytes = jms.session().createBytesMessage();
    bytes.writeBytes(new byte[] {0, 1, -1});
    MapMessage map = jms.session().createMapMessage();
    for (var field : FIELDS.entrySet()) {
      map.setObject(field.getKey(), field.getValue());
    }
    for (Message message : List.of(first, bytes, map)) {
      jms.send("queue:receive", message);
    }

    assertThat(play("receive"))
        .containsExactly("[\"Grüße €\",\"a:b\\nc\",-7,1.5,true]", "[0,1,255]", "[\"pear\",3,0.25]");
    assertEmpty("receive");
  }

  @Test
  void jmsAnswersItOnItsTemporaryQueue() throws JMSException {
    try (Peer peer = start("request", PASSWORD)) {
      Message request = next(jms.consumer("queue:request"));
      assertThat(request.getJMSReplyTo()).isInstanceOf(TemporaryQueue.class);
      Message answer = jms.message(text(request) + " pong");
      answer.setJMSCorrelationID(request.getJMSCorrelationID());
      jms.producer().send(request.getJMSReplyTo(), answer);

      assertThat(peer.finish()).containsExactly("[\"ping pong\"]");
    }
  }

  @Test
  void itAnswersJmsOnATemporaryQueue() throws JMSException {
    TemporaryQueue answers = jms.session().createTemporaryQueue();
    Message request = jms.message("ping");
    request.setJMSReplyTo(answers);
    jms.send("queue:reply", request);

    assertThat(play("reply")).containsExactly("[\"replied\"]");
    Message answer = next(jms.session().createConsumer(answers));
    assertThat(text(answer)).isEqualTo("PING");
    assertThat(answer.getJMSCorrelationID()).isEqualTo(request.getJMSMessageID());
  }

  @Test
  void itIsRefusedWhereItHasNoRight() throws JMSException {
    jms.send("queue:secret", "kept");

    assertThat(play("forbiddenSend"))
        .singleElement()
        .asString()
        .contains("refused", unauthorized(), "\"" + USER, "send", "secret");
    assertThat(play("forbiddenReceive"))
        .singleElement()
        .asString()
        .contains("refused", unauthorized(), "\"" + USER, "receive", "secret");
    assertThat(jms.drain("queue:secret")).containsExactly("kept");
  }

  @Test
  void itFollowsALiveCollection() throws JMSException {
    try (var fx = LivePublisher.open(new FreshetConnectionFactory(broker.url()), "live.fx")) {
      fx.publish("JPY", Map.of("BID", 3.5));
      fx.publish("EUR", Map.of("BID", 1.5, "ASK", 1.75));
      fx.flush();
      try (Peer peer = start("follow", PASSWORD)) {
        awaitPicture(peer, "EUR{ASK=1.75, BID=1.5} JPY{BID=3.5}");
        fx.update("EUR", Map.of("BID", 1.25));
        awaitPicture(peer, "EUR{ASK=1.75, BID=1.25} JPY{BID=3.5}");
        fx.publish("GBP", Map.of("BID", 2.5));
        awaitPicture(peer, "EUR{ASK=1.75, BID=1.25} GBP{BID=2.5} JPY{BID=3.5}");
        fx.delete("EUR");
        awaitPicture(peer, "GBP{BID=2.5} JPY{BID=3.5}");
      }
    }
  }

  private static void awaitPicture(Peer peer, String expected) {
    Patience.await().until(() -> Picture.of(peer.said()), expected::equals);
  }

  /** The count includes messages that are delivered and not acknowledged. */
  final void assertEmpty(String queue) {
    Patience.await()
        .until(
            () -> broker.admin().get("/queues/" + queue).ok().number("pendingMessages"),
            pending -> pending == 0);
  }
}
