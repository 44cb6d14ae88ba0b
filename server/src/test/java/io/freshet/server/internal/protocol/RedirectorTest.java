package io.freshet.server.internal.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.cluster.ClusterView;
import io.freshet.cluster.MemberAddress;
import io.freshet.server.internal.cluster.FixedNeighbours;
import io.freshet.wire.BrokerFrame;
import io.freshet.wire.ByteReader;
import io.freshet.wire.ByteWriter;
import io.freshet.wire.ClientFrame;
import io.freshet.wire.ClusterFrame;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.Frame;
import io.freshet.wire.Protocol;
import io.freshet.wire.tls.Tls;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedirectorTest {
  private static final int TIMEOUT_MS = 10_000;
  private static final List<String> ALL = List.of("tcp://a:1", "tcp://b:1", "tcp://c:1");
  private static final ClientFrame HELLO = new ClientFrame.Hello(1, 1, "ann", "secret", "test");

  private String leader = "b";
  private final Redirector redirector =
      new Redirector(new FixedNeighbours(this::view), TIMEOUT_MS, 8);

  /** As node a sees it. */
  private ClusterView view() {
    return new ClusterView(
        7, "a", leader, 3, 1, Stream.of("a", "b", "c").map(RedirectorTest::node).toList());
  }

  private static ClusterView.Node node(String name) {
    var address = new MemberAddress(name, name, 2);
    return new ClusterView.Node(address, ClusterView.Role.FOLLOWER, true, 0, 0, true, "", Map.of());
  }

  private EmbeddedChannel open() throws Exception {
    var channel = new EmbeddedChannel();
    channel.freezeTime();
    redirector.attach(channel);
    channel.pipeline().fireChannelActive();
    return channel;
  }

  /** Writes one byte at a time, and returns all that came back before the socket was closed. */
  private byte[] exchange(byte[] start, Frame... frames) throws Exception {
    var out = new ByteWriter(64);
    out.writeRaw(start);
    Stream.of(frames).forEach(frame -> frame.write(out));
    EmbeddedChannel channel = open();
    for (int i = 0; i < out.size() && channel.isOpen(); i++) {
      channel.writeInbound(Unpooled.wrappedBuffer(out.array(), i, 1));
    }
    assertThat(channel.isOpen()).isFalse();
    var answer = new ByteWriter(64);
    for (ByteBuf part; (part = channel.readOutbound()) != null; ) {
      answer.writeRaw(ByteBufUtil.getBytes(part));
    }
    return answer.toArray();
  }

  private static BrokerFrame frameOf(byte[] answer) {
    assertThat(answer).startsWith(Protocol.preface());
    int start = Protocol.PREFACE_BYTES + Frame.LENGTH_BYTES;
    return BrokerFrame.read(new ByteReader(ByteBuffer.wrap(answer), start, answer.length));
  }

  private static ErrorCode codeOf(byte[] answer) {
    return ((BrokerFrame.Goodbye) frameOf(answer)).code();
  }

  @Test
  void helloIsAnsweredWithTheLeaderAndTheMembers() throws Exception {
    assertThat(frameOf(exchange(Protocol.preface(), HELLO)))
        .isEqualTo(new ClusterFrame.Redirect(List.of("tcp://b:1"), ALL));
  }

  @ParameterizedTest
  @NullSource
  @ValueSource(strings = {"a", "gone"})
  void noLeaderIsNamedUnlessAnotherNodeLeads(String leader) throws Exception {
    this.leader = leader;

    assertThat(frameOf(exchange(Protocol.preface(), HELLO)))
        .isEqualTo(new ClusterFrame.Redirect(List.of(), ALL));
  }

  @Test
  void aStompClientIsToldTheLeaderInAnError() throws Exception {
    byte[] connect = "CONNECT\naccept-version:1.2\n\n\0".getBytes(US_ASCII);
    assertThat(exchange(connect))
        .asString(US_ASCII)
        .startsWith("ERROR\n")
        .contains("\ncode:STOPPING\n", "\nleader:tcp\\c//b\\c1\n");
    leader = null;
    assertThat(exchange(connect))
        .asString(US_ASCII)
        .contains("Try again")
        .doesNotContain("leader:");
  }

  @Test
  void whatIsNotAGreetingLearnsNoAddress() throws Exception {
    var tooLong = new ClientFrame.Hello(1, 1, null, null, "x".repeat(Protocol.MAX_HELLO_BYTES));

    assertThat(exchange("GET /".getBytes(US_ASCII))).isEmpty();
    assertThat(exchange(new byte[] {Tls.HANDSHAKE})).isEqualTo(Protocol.preface());
    assertThat(exchange(new byte[] {'F', 'R', 'S', 'H', 0, 98, 0, 99}, HELLO))
        .isEqualTo(Protocol.preface());
    assertThat(codeOf(exchange(Protocol.preface(), new ClientFrame.Ping())))
        .isEqualTo(ErrorCode.PROTOCOL);
    assertThat(codeOf(exchange(Protocol.preface(), tooLong))).isEqualTo(ErrorCode.PROTOCOL);
  }

  @Test
  void aSocketThatSaysNoHelloIsClosedInTime() throws Exception {
    EmbeddedChannel channel = open();
    channel.advanceTimeBy(TIMEOUT_MS - 1, MILLISECONDS);
    channel.writeInbound(Unpooled.wrappedBuffer(Protocol.preface()));
    assertThat(channel.isOpen()).isTrue();

    channel.advanceTimeBy(1, MILLISECONDS);
    channel.runPendingTasks();

    assertThat(channel.isOpen()).isFalse();
  }

  @Test
  void theOldestSocketMakesWayAndThoseThatHaveClosedTakeNoRoom() throws Exception {
    EmbeddedChannel oldest = open();
    for (int i = 1; i < 8 + 1 + 64; i++) {
      exchange(Protocol.preface(), HELLO);
      open();
    }
    oldest.runPendingTasks();
    assertThat(oldest.isOpen()).isTrue();

    assertThat(frameOf(exchange(Protocol.preface(), HELLO)))
        .isInstanceOf(ClusterFrame.Redirect.class);
    oldest.runPendingTasks();

    assertThat(oldest.isOpen()).isFalse();
  }
}
