package io.freshet.system.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.system.fixture.Client;
import io.freshet.system.fixture.EventBroker;
import io.freshet.system.fixture.Messages;
import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Session;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Messages between STOMP and JMS. */
class StompMappingTest extends WithStomp {
  private static final byte[] BINARY = {0, -1, '\n', 0};

  private Client jms;
  private Stomp stomp;

  @BeforeEach
  void connectBoth() throws Exception {
    broker.start();
    jms = broker.connect();
    stomp = connect().subscribe("/queue/out");
  }

  private Message toJms(String body, String... headers) throws Exception {
    return toJms(body.getBytes(UTF_8), headers);
  }

  private Message toJms(byte[] body, String... headers) throws Exception {
    stomp.send("/queue/in", body, headers);
    try (MessageConsumer consumer = jms.consumer("queue:in")) {
      return Messages.next(consumer);
    }
  }

  private Frame toStomp(Message message) throws Exception {
    jms.send("queue:out", message);
    return stomp.message();
  }

  @Test
  void messagesWithoutIdsGetDistinctOnesFromTheBroker() throws Exception {
    try (var producer = jms.session().createProducer(jms.session().createQueue("out"))) {
      producer.setDisableMessageID(true);
      producer.send(jms.message("a"));
      producer.send(jms.message("b"));
    }
    assertThat(stomp.messages(2))
        .map(frame -> frame.get("message-id"))
        .doesNotHaveDuplicates()
        .allMatch(id -> id.matches("freshet-\\d+"));
  }

  @Test
  void eachBodyReachesJms() throws Exception {
    assertThat(Messages.text(toJms("é😀"))).isEqualTo("é😀");
    assertThat(Messages.text(toJms(""))).isEmpty();
    Message json = toJms("{}", "content-type:application/json");
    assertThat(Messages.text(json)).isEqualTo("{}");
    assertThat(json.getStringProperty("JMS_AMQP_CONTENT_TYPE")).isEqualTo("application/json");
    assertThat(toJms(BINARY).getBody(byte[].class)).isEqualTo(BINARY);
    assertThat(toJms("a", "body-type:bytes")).isInstanceOf(BytesMessage.class);
    assertThat(toJms("a", "content-type:image/png")).isInstanceOf(BytesMessage.class);
    assertThat(toJms("a", "content-type:text/plain;charset=latin1"))
        .isInstanceOf(BytesMessage.class);
    assertThat(toJms("", "body-type:none"))
        .isNotInstanceOfAny(TextMessage.class, BytesMessage.class);

    Map<?, ?> map =
        toJms(
                "{\"i\":1,\"l\":3000000000,\"d\":1.5,\"s\":\"x\",\"t\":true,\"n\":null,\"BID\":100,\"c\":\"y\",\"b\":\"AP8KAA==\"}",
                "body-type:map",
                "field-types:BID=double, c=char,b=bytes")
            .getBody(Map.class);
    assertThat(Stream.of("i", "l", "d", "s", "t", "n", "BID", "c", "b").<Object>map(map::get))
        .containsExactly(1, 3_000_000_000L, 1.5, "x", true, null, 100.0, 'y', BINARY);
    var stream = (StreamMessage) toJms("[1,\"two\"]", "body-type:stream", "field-types:0=float");
    assertThat(List.of(stream.readObject(), stream.readObject())).containsExactly(1f, "two");
  }

  @Test
  void eachBodyReachesStomp() throws Exception {
    Session session = jms.session();
    assertThat(
            toStomp(jms.message("é😀"))
                .has("body-type:text", "content-type:text/plain;charset=utf-8")
                .text())
        .isEqualTo("é😀");
    assertThat(toStomp(session.createTextMessage()).has("body-type:text").body()).isEmpty();
    assertThat(toStomp(session.createMessage()).has("body-type:none").body()).isEmpty();
    BytesMessage bytes = session.createBytesMessage();
    bytes.writeBytes(BINARY);
    assertThat(toStomp(bytes).has("body-type:bytes").body()).isEqualTo(BINARY);
    MapMessage map = session.createMapMessage();
    assertThat(toStomp(map).text()).isEqualTo("{}");
    map.setDouble("a\"b", 1.5);
    assertThat(toStomp(map).has("body-type:map", "content-type:application/json").text())
        .isEqualTo("{\"a\\\"b\":1.5}");
    StreamMessage stream = session.createStreamMessage();
    for (Object value :
        Arrays.asList(true, (byte) 1, (short) 2, 3, 4L, 0.1f, Double.NaN, 'c', BINARY, null)) {
      stream.writeObject(value);
    }
    assertThat(toStomp(stream).has("body-type:stream").text())
        .isEqualTo("[true,1,2,3,4,0.1,\"NaN\",\"c\",\"AP8KAA==\",null]");
    Frame object = toStomp(session.createObjectMessage("thing")).has("body-type:object");
    assertThat(((ObjectMessage) toJms(object.body(), "body-type:object")).getObject())
        .isEqualTo("thing");
    String repetitive = "abc".repeat(200_000);
    assertThat(toStomp(jms.message(repetitive, "JMS_TIBCO_COMPRESS", true)).text())
        .isEqualTo(repetitive);
  }

  @Test
  void aMapThatJsonWouldInflateArrivesAsBytes() throws Exception {
    MapMessage map = jms.session().createMapMessage();
    map.setString("a", "x".repeat(3 << 20));
    assertThat(toStomp(map).has("body-type:map").body()).hasSize((3 << 20) + 8);
    map.setString("a", "\1".repeat(1 << 20));
    assertThat(toStomp(map).has("body-type:bytes").get("JMS_FRESHET_UNCONVERTED")).contains("JSON");
  }

  @Test
  void headersAndPropertiesGoThereAndBack() throws Exception {
    long before = System.currentTimeMillis();
    String types = "property-types:t=boolean,b=byte,h=short,i=int,l=long,f=float,d=double";
    String[] given = {
      "correlation-id:c",
      "reply-to:/topic/r",
      "type:order",
      "JMSXGroupID:g",
      "JMSXGroupSeq:2",
      "JMSXUserID:u",
      "s:7",
      "t:true",
      "b:1",
      "h:2",
      "i:3",
      "l:4",
      "f:5.5",
      "d:6.5"
    };
    Message message =
        toJms(
            "x",
            Stream.concat(
                    Stream.of(given),
                    Stream.of(
                        types,
                        "priority:7",
                        "persistent:false",
                        "ttl:600000",
                        "JMS_TIBCO_SENDER:forged"))
                .toArray(String[]::new));

    assertThat(message.getJMSDestination()).isEqualTo(jms.destination("queue:in"));
    assertThat(message.getJMSReplyTo()).isEqualTo(jms.destination("topic:r"));
    assertThat(message.getJMSDeliveryMode()).isEqualTo(DeliveryMode.NON_PERSISTENT);
    assertThat(message.getJMSPriority()).isEqualTo(7);
    assertThat(message.getJMSCorrelationID()).isEqualTo("c");
    assertThat(message.getJMSType()).isEqualTo("order");
    assertThat(message.getJMSMessageID()).startsWith("ID:");
    assertThat(message.getJMSTimestamp()).isGreaterThan(before - 60_000);
    assertThat(message.getJMSExpiration()).isEqualTo(message.getJMSTimestamp() + 600_000);
    List<Object> values = new ArrayList<>();
    for (String name :
        List.of(
            "JMSXGroupSeq",
            "s",
            "t",
            "b",
            "h",
            "i",
            "l",
            "f",
            "d",
            "JMS_TIBCO_SENDER",
            "receipt")) {
      values.add(message.getObjectProperty(name));
    }
    assertThat(values)
        .containsExactly(2, "7", true, (byte) 1, (short) 2, 3, 4L, 5.5f, 6.5, null, null);

    jms.producer().setTimeToLive(600_000);
    Frame back = toStomp(message).has(given);
    back.has(
        "subscription:s",
        "destination:/queue/out",
        "persistent:true",
        "priority:4",
        "redelivered:false",
        "delivery-count:1",
        "message-id:" + message.getJMSMessageID(),
        "timestamp:" + message.getJMSTimestamp(),
        "expires:" + message.getJMSExpiration());
    assertThat(back.get("property-types").split(","))
        .containsExactlyInAnyOrder((types.substring(15) + ",JMSXGroupSeq=int").split(","));
    assertThat(toJms("x").getJMSDeliveryMode()).isEqualTo(DeliveryMode.PERSISTENT);
  }

  @Test
  void timesTakeEffect() throws Exception {
    long expiresAtMs = System.currentTimeMillis() + 600_000;
    assertThat(toJms("x", "expires:" + expiresAtMs).getJMSExpiration()).isEqualTo(expiresAtMs);
    assertThat(toJms("x", "ttl:" + Long.MAX_VALUE).getJMSExpiration()).isGreaterThan(expiresAtMs);
    stomp.send("/queue/out", "later", "delay:600000").send("/queue/out", "now");
    assertThat(stomp.texts(1)).containsExactly("now");
    assertThat(stomp.disconnect()).isEmpty();
  }

  @Test
  void noTextEscapesItsHeader() throws Exception {
    String hard = " a:b\nc\\n\rd😀é ";
    Message message =
        toJms("x", "hard: a\\cb\\nc\\\\n\\rd😀é ", "hard:second", "bare:a:b\rc", "empty:");
    assertThat(message.getStringProperty("hard")).isEqualTo(hard);
    assertThat(message.getStringProperty("bare")).isEqualTo("a:b\rc");
    assertThat(message.getStringProperty("empty")).isEmpty();

    Frame frame =
        toStomp(
            jms.message(
                "x",
                "hard",
                hard,
                "nul",
                "a\0b",
                "destination",
                "forged",
                "ack",
                "forged",
                "absent",
                null));
    frame.has("hard:" + hard, "nul:a\uFFFDb", "destination:/queue/out");
    assertThat(frame.headers()).doesNotContainKeys("ack", "absent");
    stomp.send("/queue/out", "x", "a\\cb\\n😀:v");
    assertThat(stomp.message().get("a:b\n😀")).isEqualTo("v");

    jms.send("queue:old", jms.message("x", "hard", hard));
    connect("accept-version:1.1")
        .subscribe("/queue/old")
        .message()
        .has("hard:" + hard.replace('\r', ' '));
  }

  @Test
  void aTemporaryQueueTakesRepliesUntilItsConnectionEnds() throws Exception {
    stomp.subscribe("/temp-queue/mine", "id:replies");
    Message request = toJms("ask", "reply-to:/temp-queue/mine");
    jms.producer().send(request.getJMSReplyTo(), jms.message("from JMS"));
    assertThat(stomp.message().has("destination:/temp-queue/mine").text()).isEqualTo("from JMS");

    Stomp server = connect().subscribe("/queue/service");
    stomp.send("/queue/service", "ask", "reply-to:/temp-queue/mine");
    String replyTo = server.message().get("reply-to");
    assertThat(replyTo).startsWith("/queue/");
    server.send(replyTo, "from STOMP");
    assertThat(stomp.texts(1)).containsExactly("from STOMP");
    assertThat(connect().frame("SUBSCRIBE", "", "id:1", "destination:" + replyTo).next().command())
        .isEqualTo("ERROR");

    stomp.disconnect();
    server.frame("SEND", "late", "destination:" + replyTo).error("INVALID_DESTINATION", "");
  }

  @Test
  void liveDataGoesBothWays() throws Exception {
    stomp.send("/topic/live.fx.EUR", "{\"BID\":100,\"ASK\":101.5}", "field-types:BID=double");
    MessageConsumer watcher = jms.consumer("topic:live.fx.EUR");
    assertThat(((MapMessage) Messages.next(watcher)).getObject("BID")).isEqualTo(100.0);
    stomp.send("/topic/live.fx.EUR", "{\"BID\":99.5}", "JMS_METAFLUENT_MSG_TYPE:5");
    assertThat(Messages.next(watcher).getByteProperty("JMS_METAFLUENT_MSG_TYPE"))
        .isEqualTo((byte) 5);

    Stomp page = connect().subscribe("/topic/live.fx", "selector:BID");
    page.message()
        .has("JMS_METAFLUENT_MSG_TYPE:4", "JMS_FRESHET_KEY:EUR", "destination:/topic/live.fx");
    assertThat(page.message().has("JMS_METAFLUENT_MSG_TYPE:1", "JMS_METAFLUENT_STATE:1").text())
        .isEqualTo("{\"BID\":99.5}");
    page.message().has("JMS_METAFLUENT_SYNC:true");
    MapMessage update = jms.session().createMapMessage();
    update.setDouble("BID", 98.25);
    jms.send("topic:live.fx.EUR", update);
    assertThat(page.message().has("JMS_METAFLUENT_MSG_TYPE:2").text()).isEqualTo("{\"BID\":98.25}");

    Stomp careful = connect().subscribe("/topic/live.fx.EUR", "ack:client", "prefetch-count:1");
    careful.settle("NACK", careful.message());
    stomp.disconnect();
    careful.message().has("JMS_METAFLUENT_MSG_TYPE:3", "JMS_METAFLUENT_STATE:2");
  }

  @Test
  void eventsComeAsText() throws Exception {
    broker.closeClients();
    broker.set("events_disk_reserve", 0);
    broker.restart();
    var tenant = new EventBroker(broker.admin()).createTenant("acme");
    Stomp reader = connect().subscribe("/topic/events.acme", "selector:pname = 'sshd'");
    tenant.publish(EventBroker.event("web", "cron", "other")).is(204);
    tenant.publish(EventBroker.event("web", "sshd", "wanted")).is(204);
    assertThat(reader.message().has("host:web", "body-type:text").text()).contains("wanted");
  }
}
