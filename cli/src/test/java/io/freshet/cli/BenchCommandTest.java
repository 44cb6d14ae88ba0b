package io.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each run goes on until the broker has seen its messages, so none depends on speed. */
class BenchCommandTest extends WithAdmin {
  @Test
  void everyModeChecksItsMessagesAndLeavesTheBrokerAsItWas() {
    client("send", "queue:freshet.bench", "mine").succeeds();
    for (String mode :
        new String[] {
          "--producers 2 --consumers 3",
          "--non-persistent --size 12",
          "--async --rate 2000",
          "--transaction 7 --consumers 2",
          "--topic --consumers 2 --transaction 5",
          "--topic --consumers 2 --non-persistent --async"
        }) {
      String result = stopAfterTraffic(bench(mode + " --json")).endsWith(0).stdout();

      assertThat(result).as(mode).contains("\"stopped\":true", "\"missing\":0,\"duplicates\":0");
      assertThat(JsonNames.of(result))
          .contains(
              "destination",
              "producers",
              "consumers",
              "sizeBytes",
              "persistent",
              "transaction",
              "async",
              "measuredMs",
              "sentPerSecond",
              "receivedPerSecond");
      assertThat(number("sent", result)).as(mode).isPositive();
      assertThat(number("received", result))
          .as(mode)
          .isEqualTo(number("sent", result) * (mode.contains("--topic") ? 2 : 1));
      awaitOnly(1);
    }
    assertThat(client("receive", "queue:freshet.bench", "--count", "1").succeeds())
        .isEqualTo("mine\n");
  }

  @Test
  void aFixedRateGivesProgressAndLatencies() {
    Invocation run = bench("--rate 200").start();
    await().atMost(Duration.ofSeconds(60)).until(() -> run.stderr().contains("p99"));

    assertThat(run.stop().endsWith(0).stdout())
        .contains("when it was stopped", "The rate of 200 a second was", "each arrived once")
        .containsPattern("\nconfirmed( +[\\d.,]+){6}\nreceived( +[\\d.,]+){6}\n");
  }

  @Test
  void aFixedRateAddsItsNamesToTheJson() {
    Invocation run = bench("--rate 200 --json").start();
    await().atMost(Duration.ofSeconds(60)).until(() -> run.stderr().contains("p99"));

    assertThat(JsonNames.of(run.stop().endsWith(0).stdout()))
        .contains("rate", "rateKept", "unsent", "latencyUs/confirmed")
        .containsAll(
            Stream.of("count", "p50", "p90", "p99", "p99.9", "p99.99", "max")
                .map(name -> "latencyUs/received/" + name)
                .toList());
  }

  @Test
  void aMissingMessageFailsTheRun() {
    admin("create queue lossy.> maxbytes=100").endsWith(0);
    Invocation run = bench("--prefix lossy --non-persistent --rate 100").start();
    await().atMost(Duration.ofSeconds(60)).until(() -> number("refused", server()) > 0);

    assertThat(run.stop().endsWith(1).stdout()).contains("FAILED", "NOT kept");
    assertThat(run.stderr()).contains("Not every message arrived once");
  }

  @Test
  void aRefusalEndsTheRunWithItsCause() {
    admin("create queue small.> maxbytes=100").endsWith(0);
    for (String mode : new String[] {"", " --async", " --transaction 2"}) {
      Invocation run = bench("--prefix small" + mode).endsWith(1);

      assertThat(run.stderr()).as(mode).contains("maxbytes");
      assertThat(run.stdout()).isEmpty();
    }
  }

  @Test
  void aRunThatFailsStillClearsItsMessagesAway() {
    for (String mode : new String[] {"--async", "--async --topic"}) {
      Invocation run = startWithTraffic(bench(mode));
      long consumer = number("connection", admin("--json", "show consumers").succeeds());
      admin("delete connection " + consumer).endsWith(0);

      assertThat(run.endsWith(1).stdout()).isEmpty();
      awaitOnly(0);
    }
  }

  @Test
  void aThrowawayBrokerLeavesItsFolderAsItWas() throws IOException {
    Path disk = Files.createDirectory(folder.resolve("disk"));
    Path other = Files.writeString(disk.resolve("other"), "kept");
    var run =
        new Invocation(
            "bench", "--throwaway", disk.toString(), "--warmup", "50ms", "--duration", "100ms");

    assertThat(run.endsWith(0).stdout()).contains("each arrived once").doesNotContain("stopped");
    assertThat(disk.toFile().listFiles()).containsExactly(other.toFile());
  }

  @Test
  void wrongFlagsAreNamed() {
    for (String flags :
        new String[] {
          "--producers 0",
          "--consumers 257",
          "--size 11",
          "--rate 0",
          "--transaction 0",
          "--async --transaction 2",
          "--prefix a.>",
          "--prefix ",
          "--throwaway absent"
        }) {
      assertThat(bench(flags).failsWith(2)).contains(flags.substring(0, flags.indexOf(' ')));
    }
    assertThat(client("bench", "--duration", "0").failsWith(2)).contains("--duration");
  }

  private Invocation bench(String flags) {
    return client("bench", (flags + " --warmup 0 --duration 1h").split(" ", -1));
  }

  private Invocation stopAfterTraffic(Invocation run) {
    return startWithTraffic(run).stop();
  }

  private Invocation startWithTraffic(Invocation run) {
    long before = number("added", server());
    run.start();
    await()
        .pollInterval(Duration.ofMillis(20))
        .atMost(Duration.ofSeconds(60))
        .until(() -> number("added", server()) > before + 20);
    return run;
  }

  /** Waits until the broker holds this many messages, and no subscription. */
  private void awaitOnly(int messages) {
    await()
        .pollDelay(Duration.ZERO)
        .atMost(Duration.ofSeconds(60))
        .untilAsserted(
            () ->
                assertThat(server())
                    .contains("\"durables\":0", "\"pendingMessages\":" + messages + ","));
  }

  private String server() {
    return admin("--json", "show server").succeeds();
  }

  private static long number(String name, String json) {
    Matcher field = Pattern.compile("\"" + name + "\":\"?(\\d+)").matcher(json);
    assertThat(field.find()).as("%s in %s", name, json).isTrue();
    return Long.parseLong(field.group(1));
  }
}
