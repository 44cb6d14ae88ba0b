package io.freshet.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against stand-ins for the nodes, which can be in states that real ones only pass through. */
class ClusterCommandTest {
  private record Reply(int status, String body, String location) {}

  private static final Reply DONE = ok("{`warnings`: []}");
  private static final Reply NO_LEADER = new Reply(503, "{`error`: `There is no leader.`}", "");

  @TempDir Path data;
  private final List<HttpServer> servers = new ArrayList<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();

  @BeforeEach
  void writeToken() throws IOException {
    Files.writeString(data.resolve("admin.token"), "secret");
  }

  @AfterEach
  void stopServers() {
    servers.forEach(server -> server.stop(0));
  }

  @Test
  void aLinkIsTheLeadersAfterAnElectionAndADeadLeader() throws IOException {
    String leader = node(request -> ok("{`path`: `/#link=1`}"));
    try (var bound = new Socket()) { // It keeps a port at which nothing listens.
      bound.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      var replies =
          List.of(to("http://127.0.0.1:" + bound.getLocalPort()), NO_LEADER, to(leader)).iterator();

      assertThat(run(node(request -> replies.next()), "console").succeeds())
          .isEqualTo(leader + "/#link=1\n");
    }
    assertThat(requests).hasSize(4).containsOnly("POST /api/v1/links Bearer secret");
  }

  @Test
  void aRedirectToAnythingButAnAddressFails() throws IOException {
    assertThat(run(node(request -> to("file:")), "console").failsWith(1))
        .contains("not an HTTP address");
  }

  @Test
  void theStatusShowsNotesAndDifferencesWithNoLeader() throws IOException {
    String status =
        """
        {`node`: `a`, `term`: 7, `nodes`: [
          {`name`: `a`, `role`: `follower`, `member`: true, `lagEntries`: 0},
          {`name`: `b`, `role`: `unreachable`, `member`: true, `silentMs`: 9000, `note`: `Gone.`,
           `diskHasRoom`: false, `differences`: [`acl.conf`, `version`]}]}""";

    assertThat(run(node(request -> ok(status)), "cluster", "status").succeeds())
        .startsWith("There is no leader, as node a sees it. 1 of 2 members vote.")
        .containsSubsequence(
            "b: It has been silent for 9 s.",
            "b: Gone.",
            "b: Its disk is full.",
            "in acl.conf, version.");
  }

  @Test
  void waitingEndsOnlyWhenEveryMemberHasCaughtUp() throws IOException {
    var states =
        new ArrayDeque<>(
            List.of(status("rebuilding", 0), status("follower", 0), status("follower", 5000)));
    String node =
        node(
            request ->
                request.contains("/server")
                    ? DONE
                    : states.isEmpty() ? status("follower", 3) : states.remove());

    Invocation waiting = run(node, "cluster", "status", "--wait", "--json").endsWith(0);

    assertThat(waiting.stderr())
        .containsSubsequence("b is rebuilding.", "b is 5,000 entries behind.");
    assertThat(waiting.stdout()).contains("\"lagEntries\":3");
  }

  @Test
  void waitingFollowsATokenThatIsReplaced() throws IOException {
    String node =
        node(
            request -> {
              if (request.endsWith("Bearer shared")) {
                return status("follower", 0);
              }
              assertThatCode(() -> Files.writeString(data.resolve("admin.token"), "shared"))
                  .doesNotThrowAnyException();
              return new Reply(401, "{`error`: `The token is wrong.`}", "");
            });

    assertThat(run(node, "cluster", "status", "--wait").endsWith(0).stderr())
        .contains("The token is wrong.");
  }

  @Test
  void waitingGoesOnWhileThereIsNoToken() throws IOException {
    Files.delete(data.resolve("admin.token"));

    assertThat(run(node(request -> DONE), "cluster", "status", "--wait", "1s").endsWith(1).stderr())
        .containsSubsequence("not ready after 1 s.", "admin.token: there is no such file");
  }

  @Test
  void waitingIsBounded() throws IOException {
    String node = node(request -> request.contains("/server") ? NO_LEADER : status("follower", 0));

    assertThat(run(node, "cluster", "status", "--wait", "1s").endsWith(1).stderr())
        .contains("not ready after 1 s.");
  }

  @Test
  void theLeaderHandsOverBeforeItIsRemoved() throws IOException {
    String node =
        node(
            request ->
                request.contains("/transfer") ? ok("{`leader`: `b`}") : status("follower", 0));

    assertThat(run(node, "cluster", "remove", "a", "--json").endsWith(0).stdout())
        .isEqualTo("{\"removed\":\"a\"}\n");
    assertThat(requests)
        .endsWith(
            "POST /api/v1/cluster/transfer Bearer secret",
            "DELETE /api/v1/cluster/members/a Bearer secret");
  }

  @Test
  void theJsonOfALinkATransferAndAnAdditionKeepsItsNames() throws IOException {
    String linking = node(request -> ok("{`path`: `/#link=1`, `expiresAt`: `soon`}"));
    assertThat(JsonNames.of(run(linking, "console", "--json").succeeds()))
        .contains("link", "expiresAt");
    String node =
        node(request -> request.startsWith("POST") ? ok("{`leader`: `b`}") : status("follower", 0));
    assertThat(run(node, "cluster", "transfer", "b", "--json").endsWith(0).stdout())
        .isEqualTo("{\"leader\":\"b\"}\n");
    assertThat(run(node, "cluster", "add", "b=127.0.0.1:1", "--json").endsWith(0).stdout())
        .isEqualTo("{\"added\":\"b\"}\n");
  }

  @Test
  void wrongUsageCallsNobody() throws IOException {
    String node = node(request -> DONE);
    for (String words :
        List.of("grow", "add", "remove", "status a", "status --wait 0", "transfer --wait")) {
      run(node, ("cluster " + words).split(" ", -1)).failsWith(2);
    }
    assertThat(requests).isEmpty();
  }

  private static Reply status(String role, int lag) {
    return ok(
        """
        {`node`: `a`, `leader`: `a`, `nodes`: [{`name`: `a`, `role`: `leader`, `member`: true},
          {`name`: `b`, `role`: `%s`, `member`: true, `lagEntries`: %d}]}"""
            .formatted(role, lag));
  }

  private static Reply ok(String body) {
    return new Reply(200, body, "");
  }

  private static Reply to(String node) {
    return new Reply(307, "{}", node + "/elsewhere");
  }

  private Invocation run(String node, String... words) {
    return new Invocation(
        Stream.concat(Stream.of(words), Stream.of("--http", node, "--data", data.toString()))
            .toArray(String[]::new));
  }

  private String node(Function<String, Reply> replies) throws IOException {
    var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    servers.add(server);
    server.createContext(
        "/",
        exchange -> {
          String request =
              String.join(
                  " ",
                  exchange.getRequestMethod(),
                  exchange.getRequestURI().toString(),
                  exchange.getRequestHeaders().getFirst("Authorization"));
          requests.add(request);
          exchange.getRequestBody().readAllBytes();
          Reply reply = replies.apply(request);
          byte[] body = reply.body.replace('`', '"').getBytes(UTF_8);
          exchange.getResponseHeaders().add("Location", reply.location);
          exchange.getResponseHeaders().add("Retry-After", "1");
          exchange.sendResponseHeaders(reply.status, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    server.start();
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }
}
