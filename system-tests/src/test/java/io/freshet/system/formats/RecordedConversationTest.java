package io.freshet.system.formats;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.system.fixture.ConfiguredBroker;
import io.freshet.system.fixture.RawClient;
import io.freshet.wire.BrokerFrame;
import io.freshet.wire.Frame;
import io.freshet.wire.LiveFrame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every later build must understand a client of version 1, and answer it as the first did. */
class RecordedConversationTest {
  private static final Path FOLDER = Path.of("src/test/resources/formats/protocol-1");
  private static final byte[] PREFACE = {'F', 'R', 'S', 'H', 0, 1, 0, 1};

  static Stream<Path> conversations() throws IOException {
    return Folders.files(FOLDER).stream().filter(file -> !file.endsWith(Conversations.RARE));
  }

  @ParameterizedTest
  @MethodSource("conversations")
  void theBrokerAnswersAsItDid(Path file, @TempDir Path scratch) throws IOException {
    try (ConfiguredBroker broker = Conversations.brokerIn(scratch)) {
      broker.start();
      try (RawClient client = new RawClient(broker)) {
        client.write(PREFACE);
        assertThat(client.read(PREFACE.length)).startsWith(Arrays.copyOf(PREFACE, 6));
        replay(read(file), client);
      }
    }
  }

  /** Answers may overtake each other, so one that comes early waits for its line. */
  private static void replay(List<Line> lines, RawClient client) throws IOException {
    List<String> owed = new ArrayList<>();
    lines.stream().filter(line -> !line.fromClient()).forEach(line -> owed.add(gist(line.frame())));
    List<String> early = new ArrayList<>();
    for (Line line : lines) {
      if (line.fromClient()) {
        client.write(line.bytes());
        continue;
      }
      String wanted = gist(line.frame());
      while (!wanted.isEmpty() && !early.remove(wanted)) {
        String answer = gist(client.readFrame());
        assertThat(answer.isEmpty() || owed.remove(answer))
            .as("%s is in the recording, which now has %s", answer, wanted)
            .isTrue();
        early.add(answer);
      }
    }
  }

  /** What a client relies on in a frame. Empty if it may come at any time, or never. */
  private static String gist(Frame frame) {
    if (frame instanceof BrokerFrame.Ping || frame instanceof BrokerFrame.SendCredit) {
      return "";
    } else if (frame instanceof BrokerFrame.Welcome welcome) {
      return "Welcome " + welcome.flags();
    } else if (frame instanceof BrokerFrame.Failure failure) {
      return "Failure " + failure.request() + " " + failure.code();
    } else if (frame instanceof BrokerFrame.Refuse refusal) {
      return "Refuse " + refusal.session() + " " + refusal.sequence() + " " + refusal.code();
    } else if (frame instanceof LiveFrame.Opened opened) {
      return "Opened " + opened.consumer() + " " + opened.key();
    }
    return Line.of(frame).meaning();
  }

  @Test
  void everyTypeOfFrameIsRecordedAndKeepsItsBytesAndItsMeaning() throws IOException {
    Set<Class<?>> seen = new HashSet<>();
    for (Path file : Folders.files(FOLDER)) {
      for (Line line : read(file)) {
        assertThat(Line.of(line.frame())).isEqualTo(line);
        seen.add(line.frame().getClass());
      }
    }

    assertThat(typesOf(Frame.class).filter(type -> !seen.contains(type))).isEmpty();
  }

  private static Stream<Class<?>> typesOf(Class<?> type) {
    return type.isSealed()
        ? Stream.of(type.getPermittedSubclasses()).flatMap(RecordedConversationTest::typesOf)
        : Stream.of(type);
  }

  private static List<Line> read(Path file) throws IOException {
    return Files.readAllLines(file).stream().map(Line::parse).toList();
  }
}
