package io.freshet.system.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.system.fixture.AdminRoutes;
import io.freshet.system.fixture.Certified;
import io.freshet.system.fixture.Client;
import io.freshet.system.fixture.EventBroker;
import io.freshet.system.surface.Pinned;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class MetricsTest extends WithMetrics {
  @Test
  void theManualListsExactlyTheMetricsThatThereAreAndTheirLabelsStay() throws Exception {
    try (var unused = startWithEverything()) {
      String text = scrape();
      Pinned.check(
          "metric-labels.txt",
          pairs("\n(freshet_\\w+)\\{(.*)} ", text).stream()
              .map(series -> series.replaceAll("=\"(\\\\.|[^\"\\\\])*\"", ""))
              .toList());
      assertThat(pairs("# TYPE (freshet_\\w+) (\\w+)", text))
          .containsExactlyInAnyOrderElementsOf(
              pairs("\\| `(freshet_(?!cluster_)\\w+)` \\| (\\w+)", manual()));
    }
  }

  @Test
  void theValuesAreTheBrokers() throws Exception {
    try (var unused = startWithEverything()) {
      var tenant = new EventBroker(admin).createTenant("acme");
      tenant.publish("[" + EventBroker.event("web", "shop", "hello") + ", {}, {}]").ok();

      assertThat(scrape())
          .contains(
              "\nfreshet_destination_pending_messages{client_id=\"\",kind=\"queue\",name=\"a\\\"b\\\\c{é}\"} 2.0\n",
              "\nfreshet_pending_messages 2.0\n",
              "\nfreshet_connections 2.0\n",
              "\nfreshet_live_updates_total 1.0\n",
              "\nfreshet_table_rows{table=\"live.fx\"} 1.0\n",
              "\nfreshet_events_accepted_total 1.0\n",
              "\nfreshet_events_rejected_total 2.0\n",
              "\njvm_memory_used_bytes{");
      assertThat(value("freshet_sync_duration_seconds_count")).isGreaterThanOrEqualTo(2);

      Certified expired = new Certified.Request("second").expired().selfSigned();
      Files.copy(expired.identityFile(folder), identityFile, StandardCopyOption.REPLACE_EXISTING);
      broker.reload();
      assertThat(value("freshet_certificate_expiry_timestamp_seconds"))
          .isEqualTo((double) expired.certificate().getNotAfter().toInstant().getEpochSecond());
      assertThat(admin.get("/attention").ok().rows("kind", "severity"))
          .contains("certificate critical");
    }
  }

  @Test
  void aDestinationKeepsItsSeriesAndTheRestAreCounted() throws Exception {
    broker.file("queues.conf", ">", "z").set("metrics_max_destinations", 2);
    start();
    Client client = broker.connect();
    client.producer().send(client.session().createTemporaryQueue(), client.message("a"));
    client.send("queue:m", "a");
    client.send("queue:n", "a");
    assertThat(queues()).containsExactly("queue m", "queue z");

    client.send("queue:a", "a");
    assertThat(queues()).containsExactly("queue m", "queue z");
    assertThat(value("freshet_destinations_omitted")).isEqualTo(2);
    assertThat(value("freshet_pending_messages")).isEqualTo(4);

    admin.delete("/queues/m").ok();
    assertThat(queues()).containsExactly("queue a", "queue z");
  }

  @Test
  void aQueueInTroubleGetsSeriesWhateverItsName() throws Exception {
    broker.file("queues.conf", ">", "a", "b", "c", "d", "e").set("metrics_max_destinations", 5);
    start();
    broker.connect().send("queue:z", "unread");

    assertThat(queues()).containsExactly("queue a", "queue b", "queue c", "queue d", "queue z");
  }

  @Test
  void aScrapeNeedsAViewerOnlyUnderAuthorizationAndAProbeNever() {
    broker
        .file("users.conf", "mon:mon-pass:", "joe:joe-pass:")
        .file("acl.conf", "ADMIN USER=mon PERM=view-all");
    start();
    AdminRoutes stranger = admin.with("Authorization", null);
    assertThat(metrics(stranger).is(200).header("Content-Type")).startsWith("text/plain");

    broker.file("freshet.conf", "authorization = enabled").reload();
    metrics(stranger).fails(401);
    metrics(admin.as("joe", "joe-pass")).fails(403);
    metrics(admin.as("mon", "mon-pass")).is(200);
    assertThat(stranger.send("GET", "/health", new byte[0]).ok().text("status"))
        .isEqualTo("serving");
  }

  @Test
  void aForeignHostMayProbeButNotScrape() throws Exception {
    start();

    assertThat(askAsForeignHost("/metrics")).startsWith("HTTP/1.1 4").doesNotContain("freshet_");
    assertThat(askAsForeignHost("/health")).startsWith("HTTP/1.1 200");
  }

  private String askAsForeignHost(String path) throws IOException {
    URI url = URI.create(broker.httpUrl());
    try (Socket socket = new Socket(url.getHost(), url.getPort())) {
      String request =
          "GET " + path + " HTTP/1.1\r\nHost: other.example\r\nConnection: close\r\n\r\n";
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private List<String> queues() {
    return pairs("freshet_destination_consumers.*kind=\"(\\w+)\",name=\"(.*)\"", scrape());
  }

  private double value(String name) {
    return Double.parseDouble(
        pairs("\n(" + name + ") (.*)", scrape()).get(0).substring(name.length()));
  }

  private static List<String> pairs(String pattern, String text) {
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .map(found -> found.group(1) + " " + found.group(2))
        .toList();
  }
}
