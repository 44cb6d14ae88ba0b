package io.freshet.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The commands for events, against a real broker. */
class EventsCommandTest extends WithAdmin {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  @Test
  void tenantsAreMadeShownAndDeleted() {
    String token = create("shop");
    create("bank");
    send("shop", event("web-1", "a")).endsWith(0);

    assertThat(events("tenant", "token", "shop").succeeds()).isEqualTo(token + "\n");
    assertThat(events("tenant", "list").succeeds().lines()).containsExactly("bank", "shop");
    assertThat(events("tenant", "show", "shop").succeeds()).contains("web-1");
    assertThat(events("tenant", "create", "shop").failsWith(2)).contains("shop");
    events("tenant", "delete", "shop").succeeds();
    assertThat(events("tenant", "list").succeeds()).isEqualTo("bank\n");
    assertThat(events("tenant", "show", "shop").failsWith(1)).contains("shop");
    assertThat(send("shop", event("web-1", "a")).failsWith(1)).contains("shop");
  }

  @Test
  void aTenantsJsonKeepsItsNames() {
    assertThat(JsonNames.of(events("tenant", "create", "shop", "--json").succeeds()))
        .contains("tenant_id", "token/valid");
    assertThat(events("tenant", "delete", "shop", "--json").succeeds())
        .isEqualTo("{\"deleted\":\"shop\"}\n");
  }

  @Test
  void aTokenOutlivesOneRotationUnlessItIsInvalidated() {
    String first = create("shop");
    String second = events("tenant", "token", "shop", "--rotate").succeeds().strip();
    sendWithOnly(first).endsWith(0);

    String third =
        events("tenant", "token", "shop", "--rotate", "--invalidate-now").succeeds().strip();

    assertThat(sendWithOnly(second).endsWith(1).stderr()).contains("token").doesNotContain(second);
    sendWithOnly(third).endsWith(0);
  }

  @Test
  void tailPrintsWhatSendSendsInOrderAndABadLineCostsNoOther() {
    create("shop");
    Invocation all = tail("--count", "2501", "--json");
    Invocation selected = tail("--count", "1", "--selector", "host = 'db'");

    Invocation send =
        send("shop", numbered(2500) + "{\"host\": 7}\n" + event("db", "slow é")).endsWith(1);

    assertThat(send.stdout() + send.stderr()).contains(":2501: ", "Accepted 2501 events");
    List<String> lines = all.endsWith(0).stdout().lines().toList();
    assertThat(lines).hasSize(2501);
    for (int i = 0; i < 2500; i++) {
      assertThat(lines.get(i)).contains("\"msg\":\"n" + i + "\"", "1.10");
    }
    assertThat(selected.endsWith(0).stdout()).contains("db", "slow é").hasLineCount(1);
    new Invocation("events", "validate", "--worker", "-")
        .reading(all.stdout().getBytes(UTF_8))
        .endsWith(0);
  }

  @Test
  void searchPagesThroughWhatWasSentAndCountsIt() {
    create("shop");
    send("shop", numbered(1200) + event("db", "slow query")).endsWith(0);
    await()
        .atMost(PATIENCE)
        .untilAsserted(() -> assertThat(search("slow").stdout()).contains("slow query"));

    assertThat(search("host:web", "--limit", "all", "--json").stdout().lines())
        .hasSize(1200)
        .doesNotHaveDuplicates()
        .allMatch(line -> line.contains("\"due\":1.10"));
    Invocation newest = search();
    assertThat(newest.stdout()).hasLineCount(100);
    assertThat(newest.stderr()).contains("100 of 1201");
    assertThat(search("n7", "OR", "n8", "--from", "2026-03-01T11:00:00+01:00").stdout())
        .hasLineCount(2);
    assertThat(search("--from", "2026-03-02T00:00:00Z").stderr()).contains("No event matches.");
    assertThat(search("--by", "host").stdout())
        .containsPattern("web +1200")
        .containsPattern("db +1");
    assertThat(search("--interval", "1h").stdout()).containsPattern("2026-03-01T10:00\\S* +1201");
    assertThat(events("search", "shop", "(slow").failsWith(2)).contains("query");
  }

  private Invocation search(String... arguments) {
    var all = new ArrayList<>(List.of("shop"));
    all.addAll(List.of(arguments));
    return events("search", all.toArray(String[]::new)).endsWith(0);
  }

  private Invocation events(String verb, String... arguments) {
    var all = new ArrayList<>(List.of("events", verb, "--http", http()));
    all.addAll(List.of("--data", server.dataFolder().toString()));
    all.addAll(List.of(arguments));
    return new Invocation(all.toArray(String[]::new));
  }

  private String create(String tenant) {
    return events("tenant", "create", tenant).endsWith(0).stdout().strip();
  }

  private Invocation send(String tenant, String lines) {
    return events("send", tenant, "-").reading(lines.getBytes(UTF_8));
  }

  private Invocation sendWithOnly(String token) {
    String noData = folder.resolve("absent").toString();
    return new Invocation("events", "send", "--http", http(), "--data", noData, "shop", "-")
        .withEnvironment(Map.of("FRESHET_MESSAGE_TOKEN", token))
        .reading(event("web", "a").getBytes(UTF_8));
  }

  private Invocation tail(String... flags) {
    var all = new ArrayList<>(List.of("events", "tail", "shop", "--url", server.url()));
    all.addAll(List.of(flags));
    Invocation tail = new Invocation(all.toArray(String[]::new)).start();
    await().atMost(PATIENCE).untilAsserted(() -> assertThat(tail.stderr()).contains("Waiting"));
    return tail;
  }

  private static String numbered(int count) {
    return IntStream.range(0, count).mapToObj(i -> event("web", "n" + i)).collect(joining());
  }

  private static String event(String host, String msg) {
    return "{'host':'%s','pname':'cart','time':'2026-03-01T10:00:00Z','msg':'%s','due':1.10}\n"
        .formatted(host, msg)
        .replace('\'', '"');
  }
}
