package io.freshet.system.properties;

import static io.freshet.system.fixture.Messages.drain;
import static io.freshet.system.fixture.Messages.next;
import static io.freshet.system.fixture.Messages.text;
import static io.freshet.system.fixture.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.system.fixture.Client;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import org.junit.jupiter.api.Test;

class ExpirationTest extends WithFiles {
  @Test
  void itReplacesTheProducersTimeToLiveAndConsumersSeeNoExpiration() throws Exception {
    Client client =
        start(
            "queues.conf", "brief expiration=1msec", "long expiration=3600", "never expiration=0");
    client.producer().setTimeToLive(1);
    client.send("queue:long", "kept");
    client.send("queue:never", "kept");
    client.producer().setTimeToLive(0);
    client.send("queue:brief", "gone");
    await().until(() -> count("expired") > 0);

    Client later = restart();
    assertThat(later.drain("queue:brief")).isEmpty();
    assertThat(next(later.consumer("queue:long")).getJMSExpiration()).isZero();
    assertThat(next(later.consumer("queue:never")).getJMSExpiration()).isZero();
  }

  @Test
  void onATopicMessagesExpireInADurableByThePropertyOrTheirOwnTime() throws Exception {
    Client client =
        start("topics.conf", "t.brief expiration=1msec", "t.long expiration=3600", "t.>");
    broker.connectAs("idle").durable("t.*", "s", null).close();
    client.send("topic:t.brief", "gone by the property");
    client.producer().setTimeToLive(1);
    client.send("topic:t.long", "kept");
    client.send("topic:t.plain", "gone by its own time");

    await().until(() -> count("expired") == 2);

    restart();
    assertThat(drain(broker.connectAs("idle").durable("t.*", "s", null))).containsExactly("kept");
  }

  @Test
  void anExpiredMessageIsADeadLetterOnlyIfItAsks() throws Exception {
    Client client = start("queues.conf", "q expiration=1msec");
    client.send("queue:q", "dropped");
    client.send("queue:q", client.message("kept", "JMS_TIBCO_PRESERVE_UNDELIVERED", true));
    await().until(() -> count("expired") == 2 && count("deadLettered") == 1);

    MessageConsumer letters = restart().consumer(UNDELIVERED);
    Message letter = next(letters);
    assertThat(text(letter)).isEqualTo("kept");
    assertThat(letter.getStringProperty("JMS_FRESHET_REASON")).isEqualTo("expired");
    assertThat(drain(letters)).isEmpty();
  }
}
