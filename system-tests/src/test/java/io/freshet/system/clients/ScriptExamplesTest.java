package io.freshet.system.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.system.fixture.ConfiguredBroker;
import io.freshet.system.fixture.Patience;
import io.freshet.system.fixture.Program;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The examples in Python and Node. */
@Tag("ci")
class ScriptExamplesTest {
  @TempDir Path scratch;
  private ConfiguredBroker broker;

  @BeforeEach
  void startBroker() {
    broker =
        new ConfiguredBroker(scratch)
            .file("freshet.conf", "authorization = enabled", "allow_anonymous = true")
            .file("users.conf", "ann:swordfish:\"\"")
            .file("queues.conf", "> secure")
            .file("acl.conf", "QUEUE=examples.> USER=anonymous PERM=all");
    broker.start();
  }

  @AfterEach
  void stopBroker() {
    broker.close();
  }

  @ParameterizedTest
  @CsvSource({"python/producer.py, node/consumer.js", "node/producer.js, python/consumer.py"})
  void eachProducerFeedsTheOtherLanguagesConsumer(String producer, String consumer) {
    assertThat(run(producer, "").finish().success().lines())
        .containsExactly("Sent order 1: apples", "Sent order 2: pears", "Sent order 3: plums");

    try (Program receiving = run(consumer, "")) {
      assertThat(Patience.await().until(() -> Scripts.lines(receiving), all -> all.size() >= 3))
          .containsExactly(
              "Received order 1: apples", "Received order 2: pears", "Received order 3: plums");
      Patience.await()
          .until(
              () -> broker.admin().get("/queues/examples.orders").ok().number("pendingMessages"),
              pending -> pending == 0);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"python/producer.py", "node/consumer.js"})
  void aRefusalEndsAnExampleWithItsCause(String example) {
    Program.Ending ending = run(example, "ann:swordfish@").finish();

    assertThat(ending.status()).isEqualTo(1);
    assertThat(ending.err()).containsPattern("\"ann\".*examples\\.orders");
  }

  private Program run(String example, String login) {
    String url = "amqp://" + login + "127.0.0.1:" + broker.port();
    return Scripts.run(scratch, Scripts.EXAMPLES.resolve(example), url);
  }
}
