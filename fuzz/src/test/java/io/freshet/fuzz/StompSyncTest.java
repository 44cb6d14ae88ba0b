package io.freshet.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.log.journal.Journal;
import io.freshet.log.journal.JournalOptions;
import io.freshet.server.internal.config.Configuration;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.ArrayDeque;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** No STOMP receipt comes while the journal's work is held back. */
class StompSyncTest {
  private static final String SEND = "SEND\ndestination:/queue/q\n";

  private final ArrayDeque<Runnable> diskWork = new ArrayDeque<>();
  private final EmbeddedChannel channel = new EmbeddedChannel();
  private Stage stage;
  private boolean held;

  @BeforeEach
  void connect() {
    Configuration configuration = ConversationTarget.configure();
    var disk = new MemoryDisk();
    var options = new JournalOptions(32 << 10, 1, 0, 42);
    stage =
        new Stage(
            configuration.settings(),
            ConfigurationTarget.rules(configuration),
            () -> new Journal(disk, options, diskWork::add, diskWork::add, diskWork::add, () -> {}),
            this::workOnDisk);
    stage.attach(channel);
    assertThat(say("CONNECT\naccept-version:1.2\nclient-id:me\n")).startsWith("CONNECTED");
  }

  private boolean workOnDisk() {
    boolean works = !held && !diskWork.isEmpty();
    if (works) {
      diskWork.remove().run();
    }
    return works;
  }

  /** Writes frames with no bodies, and returns all that has been heard. */
  private String say(String... heads) {
    for (String head : heads) {
      channel.writeInbound(
          Unpooled.unreleasableBuffer(Unpooled.copiedBuffer(head + "\n\0", UTF_8)));
    }
    stage.settle();
    var heard = new StringBuilder();
    for (ByteBuf next; (next = channel.readOutbound()) != null; next.release()) {
      heard.append(next.toString(UTF_8));
    }
    return heard.toString();
  }

  private void assertReceiptAwaitsTheDisk(String head) {
    held = true;
    assertThat(say(head + "receipt:r\n")).as(head).isEmpty();
    held = false;
    assertThat(say()).as(head).contains("receipt-id:r\n");
  }

  @Test
  void aSendAndACommit() {
    assertReceiptAwaitsTheDisk(SEND);
    say("BEGIN\ntransaction:t\n", SEND + "transaction:t\n");
    assertReceiptAwaitsTheDisk("COMMIT\ntransaction:t\n");
  }

  @Test
  void anAcknowledgementAloneOrInATransaction() {
    say(SEND, SEND + "receipt:sent\n");
    assertThat(say("SUBSCRIBE\nid:s\ndestination:/queue/q\nack:client\n")).contains("ack:1-2");
    assertReceiptAwaitsTheDisk("ACK\nid:1-1\n");
    say("BEGIN\ntransaction:t\n", "ACK\nid:1-2\ntransaction:t\n");
    assertReceiptAwaitsTheDisk("COMMIT\ntransaction:t\n");
  }

  @Test
  void aDurableSubscriptionAndItsEnd() {
    assertReceiptAwaitsTheDisk("SUBSCRIBE\nid:s\ndestination:/topic/a\ndurable:true\n");
    assertReceiptAwaitsTheDisk("UNSUBSCRIBE\nid:s\ndurable:true\n");
  }

  @Test
  void aDisconnectAfterASendWithNoReceipt() {
    held = true;
    say(SEND);
    assertReceiptAwaitsTheDisk("DISCONNECT\n");
  }
}
