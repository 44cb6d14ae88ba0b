package io.freshet.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.freshet.cli.data.ProgressLines;
import io.freshet.jms.FreshetConnectionFactory;
import io.freshet.server.FreshetServer;
import jakarta.jms.JMSContext;
import jakarta.jms.Queue;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DataCommandTest extends WithAdmin {
  private Invocation data(String verb, Path from, String... more) {
    var all = new ArrayList<>(List.of("data", verb, "--data", from.toString()));
    all.addAll(List.of(more));
    return new Invocation(all.toArray(String[]::new));
  }

  private Path target() {
    return folder.resolve("copy");
  }

  private void restartFrom(Path data) {
    server.close();
    server = FreshetServer.builder().dataFolder(data).listen("tcp://127.0.0.1:0").start();
  }

  private List<String> browse(String queue) {
    return client("browse", "queue:" + queue).succeeds().lines().toList();
  }

  private void sendThreeAndStop() {
    for (String text : List.of("apples", "bananas", "cherries")) {
      client("send", "queue:fruit", text).succeeds();
    }
    server.close();
  }

  private Path spoil(String text) throws IOException {
    try (Stream<Path> files = Files.list(server.dataFolder().resolve("journal"))) {
      for (Path file : files.toList()) {
        try (var open = new RandomAccessFile(file.toFile(), "rw")) {
          byte[] start = new byte[(int) Math.min(open.length(), 1 << 20)];
          open.readFully(start);
          int at = new String(start, StandardCharsets.ISO_8859_1).indexOf(text);
          if (at >= 0) {
            open.seek(at);
            open.write('?');
            return file;
          }
        }
      }
    }
    throw new AssertionError("No file holds " + text);
  }

  @Test
  void aDamagedFolderIsFoundOutAndSalvaged() throws IOException {
    sendThreeAndStop();
    Path data = server.dataFolder();
    assertThat(data("verify", data).endsWith(0).stdout()).contains("is sound, with 3 messages");
    Path spoiled = spoil("bananas");

    assertThatThrownBy(() -> restartFrom(data))
        .hasMessageContainingAll(
            spoiled + " is damaged", "freshet data verify", "freshet data salvage");
    Invocation verify = data("verify", data).endsWith(1);
    assertThat(verify.stdout())
        .contains(spoiled + " is damaged at offset", "queue:fruit: 1 message lost");
    assertThat(verify.stderr()).contains("keep 2 messages with 'freshet data salvage'");
    String report = data("verify", data, "--json").endsWith(1).stdout();
    assertThat(JsonNames.of(report))
        .contains(
            "events",
            "damage/file",
            "damage/offset",
            "damage/text",
            "gaps",
            "destinations",
            "transactions",
            "unlistedTransactions",
            "indexes",
            "cutTails");
    assertThat(report)
        .hasLineCount(1)
        .startsWith("{\"sound\":false,\"messages\":2,")
        .contains("{\"name\":\"queue:fruit\",\"lost\":1,\"mayRepeat\":0,\"setAside\":0}");
    assertThat(data("backup", data, target().toString()).endsWith(1).stderr())
        .contains("No backup was made");
    assertThat(target()).doesNotExist();

    assertThat(data("salvage", data, target().toString()).endsWith(0).stdout())
        .contains("queue:fruit: 1 message lost", "Salvaged 2 messages");
    restartFrom(target());
    assertThat(browse("fruit")).containsExactly("apples", "cherries");
  }

  @Test
  void aFolderThatHasLostItsJournalDoesNotPassForNew() throws IOException {
    sendThreeAndStop();
    Path data = server.dataFolder();
    Files.move(data.resolve("journal"), folder.resolve("elsewhere"));

    assertThatThrownBy(() -> restartFrom(data)).hasMessageContaining("missing or empty");
    Files.createDirectory(data.resolve("journal"));
    assertThatThrownBy(() -> restartFrom(data)).hasMessageContaining("missing or empty");
  }

  @Test
  void aStoppedBrokersFolderIsBackedUp() {
    sendThreeAndStop();
    assertThat(data("backup", server.dataFolder(), target().toString()).endsWith(0).stdout())
        .contains("Backed up 3 messages");
    restartFrom(target());
    assertThat(browse("fruit")).containsExactly("apples", "bananas", "cherries");
  }

  @Test
  void aBackupUnderLoadHoldsWholeTransactionsAndAllThatWasConfirmed() {
    admin("create queue kept maxmsgs=7").endsWith(0);
    var committed = new AtomicInteger();
    var done = new AtomicBoolean();
    var load =
        CompletableFuture.runAsync(
            () -> sendPairs(committed, done), task -> new Thread(task).start());
    int before;
    try {
      await().atMost(Duration.ofMinutes(1)).until(() -> committed.get() >= 20);
      before = committed.get();
      data("backup", server.dataFolder(), target().toString())
          .withEnvironment(Map.of("FRESHET_HTTP", http()))
          .endsWith(0);
    } finally {
      done.set(true);
    }
    load.join();

    server.close();
    server =
        FreshetServer.builder()
            .dataFolder(target())
            .listen("tcp://127.0.0.1:0")
            .set("http", "127.0.0.1:0")
            .start();
    List<String> left = browse("left");
    assertThat(left).hasSizeGreaterThanOrEqualTo(before).isEqualTo(browse("right"));
    assertThat(left)
        .isEqualTo(IntStream.range(0, left.size()).mapToObj(Integer::toString).toList());
    assertThat(show("show queue kept")).contains("maxmsgs=7");
  }

  private void sendPairs(AtomicInteger committed, AtomicBoolean done) {
    try (JMSContext context =
        new FreshetConnectionFactory(server.url()).createContext(JMSContext.SESSION_TRANSACTED)) {
      List<Queue> queues = List.of(context.createQueue("left"), context.createQueue("right"));
      for (int n = 0; !done.get(); n = committed.incrementAndGet()) {
        for (Queue queue : queues) {
          context.createProducer().send(queue, Integer.toString(n));
        }
        context.commit();
      }
    }
  }

  @Test
  void aFolderInUseIsNeitherVerifiedNorSalvaged() {
    assertThat(data("verify", server.dataFolder()).failsWith(1)).contains("A broker is running");
    assertThat(data("salvage", server.dataFolder(), target().toString()).failsWith(1))
        .contains("A broker is running");
    assertThat(target()).doesNotExist();
    client("send", "queue:fruit", "still served").succeeds();
  }

  @Test
  void theWrongFolderIsWrongUsageAndNothingIsOverwritten() throws IOException {
    sendThreeAndStop();
    Path data = server.dataFolder();
    Path file = Files.writeString(config.resolve("mine"), "keep");
    assertThat(data("verify", config).failsWith(2)).contains("not a data folder");
    assertThat(data("backup", data, config.toString()).failsWith(2))
        .contains("not an empty folder");
    assertThat(data("salvage", data, file.toString()).failsWith(2)).contains("not an empty folder");
    assertThat(data("salvage", data, data.resolve("a/b").toString()).failsWith(2))
        .contains("within");
    assertThat(new Invocation("data").failsWith(2)).contains("verify, salvage or backup");
    assertThat(file).hasContent("keep");
  }

  @Test
  void aBackupThatIsStoppedLeavesNothing() {
    client("send", "queue:fruit", "apples").succeeds();
    Invocation backup = data("backup", server.dataFolder(), target().toString(), "--http", http());
    assertThat(backup.stop().failsWith(1)).contains("Stopped");
    assertThat(target()).doesNotExist();
    assertThat(server.dataFolder().resolve("backups")).isEmptyDirectory();
  }

  @Test
  void aRunningBrokerIsNotBackedUpIntoItsOwnFolder() throws IOException {
    Path link = Files.createSymbolicLink(folder.resolve("link"), server.dataFolder());
    for (Path data : List.of(server.dataFolder(), link)) {
      Path inside = data.resolve("backups/monday");
      Invocation backup = data("backup", server.dataFolder(), inside.toString(), "--http", http());
      assertThat(backup.failsWith(2)).contains("within");
      assertThat(inside).doesNotExist();
    }
  }

  @Test
  void aStartDeletesOnlyItsOwnLeftoversUnderBackups() throws IOException {
    Path backups = server.dataFolder().resolve("backups");
    Path leftover = Files.createDirectories(backups.resolve(UUID.randomUUID() + "/events"));
    Path kept = Files.createDirectories(backups.resolve("monday/journal"));

    restartFrom(server.dataFolder());

    assertThat(leftover.getParent()).doesNotExist();
    assertThat(kept).exists();
  }

  @Test
  void aViewerMayNotTakeABackup() {
    admin("create user eve password=apple-pie-12").endsWith(0);
    admin("grant admin user=eve view-all").endsWith(0);
    Invocation backup =
        new Invocation("data", "backup", target().toString(), "--http", http(), "--user", "eve")
            .withEnvironment(Map.of("FRESHET_PASSWORD", "apple-pie-12"));
    assertThat(backup.failsWith(1)).contains("may only view");
    assertThat(target()).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"verify", "salvage", "backup"})
  void everyVerbIsListedAndHasAnExample(String verb) {
    assertThat(new Invocation("data", "--help").succeeds()).contains("\n  " + verb + " ");
    assertThat(new Invocation("data", verb, "--help").succeeds())
        .startsWith("Usage: freshet data " + verb)
        .containsPattern("(?s)Example.*freshet data " + verb);
  }

  @Test
  void progressIsToldEveryFewSeconds() {
    var told = new ByteArrayOutputStream();
    var nowNs = new AtomicLong();
    var progress = new ProgressLines(new PrintStream(told, true, UTF_8), () -> false, nowNs::get);
    for (int second = 1; second <= 12; second++) {
      nowNs.set(TimeUnit.SECONDS.toNanos(second));
      progress.advance(second < 8 ? "Copying" : "Checking", 2 << 20);
    }
    assertThat(told.toString(UTF_8).lines())
        .containsExactly("freshet: Copying: 10 MiB so far.", "freshet: Checking: 6 MiB so far.");
  }
}
