package io.freshet.system.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.core.ledger.Losses;
import io.freshet.core.ledger.Salvager;
import io.freshet.log.disk.FolderDisk;
import io.freshet.log.journal.Survey;
import io.freshet.server.FreshetServerException;
import io.freshet.server.internal.data.Report;
import io.freshet.system.fixture.Broker;
import io.freshet.system.fixture.ConfiguredBroker;
import io.freshet.system.fixture.Messages;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded damage, anywhere in the sample. {@code -Ddamage.scale=N} tries N times the seeds. */
class DamagedFolderTest {
  private static final int SCALE = Integer.getInteger("damage.scale", 1);

  @TempDir Path scratch;

  /** All that a salvage of a journal would keep. */
  private record Kept(
      boolean sound, Losses losses, ByteBuffer state, Map<Long, ByteBuffer> bodies) {
    static Kept from(Path journal) throws IOException {
      Map<Long, ByteBuffer> bodies = new TreeMap<>();
      var survey = new Survey(FolderDisk.openToRead(journal), bytes -> {});
      var salvager = new Salvager(survey, (body, id) -> bodies.put(id, ByteBuffer.wrap(body)));
      Losses losses = salvager.run();
      var state = new ByteArrayOutputStream();
      salvager.snapshot().writeTo(state);
      boolean sound = survey.damage().isEmpty();
      return new Kept(sound, losses, ByteBuffer.wrap(state.toByteArray()), bodies);
    }
  }

  @Test
  void harmToTheJournalIsReportedOrChangesNothingAndNoLossGoesUnlisted() throws IOException {
    Kept whole = Kept.from(Sample.FOLDER.resolve("journal"));
    int reported = 0;
    for (int seed = 0; seed < 200 * SCALE; seed++) {
      Path journal = scratch.resolve("journal");
      Folders.copy(Sample.FOLDER.resolve("journal"), journal);
      Random random = randomOf(seed);
      String harm = "seed " + seed;
      for (int n = 0; n <= seed % 2; n++) {
        harm += ", " + Harm.strike(Folders.files(journal), random);
      }

      Kept kept = Kept.from(journal);

      if (kept.sound) {
        assertThat(kept).as(harm).isEqualTo(whole);
      } else {
        reported++;
        assertLossesListed(kept, whole, harm);
      }
      for (Path file : Folders.files(journal)) {
        Files.delete(file);
      }
    }
    assertThat(reported).isGreaterThan(150 * SCALE);
  }

  @Test
  void withoutAManifestBallastIsNotTakenForDamageButNoiseIs() throws IOException {
    Path journal = scratch.resolve("journal");
    Folders.copy(Sample.FOLDER.resolve("journal"), journal);
    Files.delete(journal.resolve("manifest"));
    byte[] bytes = new byte[16 << 10];
    Files.write(journal.resolve("segment-000000009001"), bytes);
    bytes[bytes.length - 1] = 1;
    Files.write(journal.resolve("segment-000000009002"), bytes);

    assertThat(String.join("\n", Sample.JOBS.verify(scratch).lines()))
        .contains("manifest is missing", "9002 is damaged")
        .doesNotContain("segment-000000009001");
  }

  private static void assertLossesListed(Kept kept, Kept whole, String harm) {
    kept.bodies.forEach(
        (id, body) -> assertThat(body).as(harm).isEqualTo(whole.bodies.getOrDefault(id, body)));
    if (kept.losses.gaps() == 0) {
      long listed = kept.losses.destinations().stream().mapToLong(Losses.Destination::lost).sum();
      assertThat(kept.losses.keptMessages() + listed)
          .as(harm)
          .isGreaterThanOrEqualTo(whole.losses.keptMessages());
      assertThat(kept.bodies.equals(whole.bodies)).as(harm).isEqualTo(listed == 0);
    }
  }

  static IntStream seeds() {
    return IntStream.range(0, 6 * SCALE);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aBrokerSkipsNothingSilentlyAndStartsFromTheSalvage(int seed) throws Exception {
    try (ConfiguredBroker damaged = Sample.copyIn(scratch);
        ConfiguredBroker salvaged = Sample.brokerIn(scratch.resolve("salvaged"))) {
      Path data = damaged.dataFolder();
      String harm = Harm.strike(Folders.files(data.resolve("journal")), randomOf(seed));
      Map<String, ByteBuffer> before = Folders.contents(data);

      Report verified = Sample.JOBS.verify(data);
      Report report = Sample.JOBS.salvage(data, salvaged.dataFolder());

      assertThat(Folders.contents(data)).as(harm).isEqualTo(before);
      assertThat(report.lines()).as(harm).isEqualTo(verified.lines());
      try {
        damaged.start();
        for (String half : Sample.HALVES) {
          assertThat(orders(damaged, half)).as(harm).isEqualTo(Sample.WAITING);
        }
      } catch (FreshetServerException | JMSException e) {
        assertThat(verified.isSound()).as(harm).isFalse();
        assertThat(e.getMessage()).as(harm).containsAnyOf("is damaged", "is missing");
      }
      salvaged.start();
      for (String half : Sample.HALVES) {
        List<String> left = new ArrayList<>(orders(salvaged, half));
        String lines = String.join("\n", report.lines());
        if (!left.equals(Sample.WAITING)) {
          assertThat(lines).as(harm).containsAnyOf(half + ".orders", "Records are lost");
        }
        if (lines.contains(half + ".orders")) {
          left.remove("consumed");
        }
        assertThat(Sample.WAITING.containsAll(left)).as(harm).isTrue();
        assertThat(left).as(harm).doesNotHaveDuplicates();
      }
    }
  }

  @Test
  void aBodyThatIsDamagedWhileTheBrokerRunsFailsItsConsumerAndStays() throws Exception {
    try (ConfiguredBroker broker = Sample.copyIn(scratch)) {
      broker.start();
      for (Path file : Folders.files(Sample.FOLDER.resolve("journal"))) {
        int at = Files.readString(file, ISO_8859_1).indexOf("fits");
        Path live = broker.dataFolder().resolve("journal").resolve(file.getFileName());
        if (at >= 0) {
          try (var open = new RandomAccessFile(live.toFile(), "rw")) {
            open.seek(at);
            open.write('b');
            open.getFD().sync();
          }
        }
      }

      for (int attempt = 0; attempt < 2; attempt++) {
        MessageConsumer consumer = broker.connect().consumer("queue:old.full");
        assertThatThrownBy(() -> Messages.next(consumer))
            .isInstanceOf(JMSException.class)
            .hasMessageContainingAll("segment-", "is damaged at offset");
      }
      assertThat(broker.admin().get("/queues/old.full").ok().number("pendingMessages")).isOne();
      assertThat(orders(broker, "old")).isEqualTo(Sample.WAITING);
    }
  }

  @Test
  void harmToAnyFileOfAnIndexIsReportedAndCostsOnlyItsTenant() throws IOException {
    int count = Folders.files(Sample.FOLDER.resolve("events/1")).size();
    for (int seed = 0; seed < 4 * count * SCALE; seed++) {
      Path data = scratch.resolve("data" + seed);
      Folders.copy(Sample.FOLDER, data);
      Path file = Folders.files(data.resolve("events/1")).get(seed % count);
      String harm = "seed " + seed + ", " + Harm.strike(List.of(file), randomOf(seed));

      Report report =
          seed < count
              ? Sample.JOBS.salvage(data, scratch.resolve("salvaged" + seed))
              : Sample.JOBS.verify(data);

      assertThat(report.isSound()).as(harm).isFalse();
      assertThat(report.lines())
          .as(harm)
          .allMatch(line -> line.startsWith(data.resolve("events/1").toString()))
          .anyMatch(line -> line.endsWith(" lost."));
      assertThat(report.contents()).as(harm).matches("20 messages and [23] indexed events");
    }
  }

  @Test
  void aFlippedBitInTheVersionOfAnIndexIsDamageAndNoNewerFormat() throws IOException {
    Path data = scratch.resolve("data");
    Folders.copy(Sample.FOLDER, data);
    for (Path file : Folders.files(data.resolve("events/1"))) {
      if (file.getFileName().toString().startsWith("segments_")) {
        byte[] bytes = Files.readAllBytes(file);
        bytes[14] ^= 1; // After the magic and the word "segments".
        Files.write(file, bytes);
      }
    }

    assertThat(Sample.JOBS.salvage(data, scratch.resolve("salvaged")).lines())
        .contains(data.resolve("events/1") + ": all its events lost.");
  }

  @Test
  void aLostJournalStopsTheStartBeforeTheIndexesAreDeleted() throws IOException {
    try (ConfiguredBroker broker = Sample.brokerIn(scratch)) {
      Path events = broker.dataFolder().resolve("events");
      Folders.copy(Sample.FOLDER.resolve("events"), events);

      assertThatThrownBy(broker::start).hasMessageContaining("journal is missing");

      assertThat(Folders.contents(events))
          .isEqualTo(Folders.contents(Sample.FOLDER.resolve("events")));
    }
  }

  /** The first numbers of neighbouring seeds would be alike. */
  private static Random randomOf(int seed) {
    return new Random(seed * 0x9E3779B97F4A7C15L);
  }

  private static List<String> orders(Broker broker, String half) throws JMSException {
    return broker.connect().drain("queue:" + half + ".orders");
  }
}
