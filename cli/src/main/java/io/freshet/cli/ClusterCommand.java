package io.freshet.cli;

import io.freshet.cli.admin.ClusterApi;
import io.freshet.cli.admin.ClusterStatus;
import io.freshet.cli.admin.Json;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = {
      "Show a cluster, change its members, or move its lead.",
      "Any node will do for --http."
    },
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  freshet cluster status --data /var/lib/freshet",
      "  freshet cluster status --wait 5min",
      "  freshet cluster add d=mq4:7300",
      "  freshet cluster remove a",
      "  freshet cluster transfer b"
    })
final class ClusterCommand implements Subcommand {
  private static final List<String> VERBS = List.of("status", "add", "remove", "transfer");
  private static final long LONGEST_WAIT_MS = 86_400_000;

  @Parameters(
      index = "0",
      paramLabel = "VERB",
      description = {
        "status: list the nodes, with their roles and lag.",
        "add: make a running node a member.",
        "remove: take a member out, the leader too.",
        "transfer: hand the lead to NODE, or the fittest."
      })
  String verb = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "NODE",
      description = "A node's name; for add, NAME=HOST:PORT.")
  @Nullable String node;

  @Option(
      names = "--wait",
      arity = "0..1",
      fallbackValue = "60s",
      paramLabel = "DURATION",
      converter = Converters.Millis.class,
      description =
          "With status: wait until a leader serves and every member has caught up, or fail. Default: 60s.")
  @Nullable Long waitMs;

  @Mixin HttpOptions http = new HttpOptions();

  @Option(names = "--json", description = "Print the result as one line of JSON.")
  boolean json;

  @Override
  public void run(Surroundings surroundings) throws InterruptedException {
    check();
    var api =
        new ClusterApi(
            http.client(surroundings), line -> surroundings.err().println(Escapes.escape(line)));
    try (Grace grace = Grace.after(surroundings.stop())) {
      surroundings.print(verb.equals("status") ? status(api) : change(api));
    }
  }

  private void check() {
    if (!VERBS.contains(verb)) {
      throw Failure.wrongUsage(
          "'" + verb + "' is not a verb for a cluster. Write " + String.join(", ", VERBS) + ".");
    }
    if (verb.equals("status") && node != null) {
      throw Failure.wrongUsage("status takes no node. Choose the one to ask with --http.");
    }
    if (node == null && (verb.equals("add") || verb.equals("remove"))) {
      throw Failure.wrongUsage(
          "The node is missing. Write 'freshet cluster %s NAME%s'."
              .formatted(verb, verb.equals("add") ? "=HOST:PORT" : ""));
    }
    if (waitMs != null && (!verb.equals("status") || waitMs < 1000 || waitMs > LONGEST_WAIT_MS)) {
      throw Failure.wrongUsage("Write 'status --wait DURATION', from 1s to 1d.");
    }
  }

  private String status(ClusterApi api) throws InterruptedException {
    ClusterStatus status =
        waitMs == null ? api.status() : api.awaitCaughtUp(Duration.ofMillis(waitMs));
    return json ? Json.write(status.json()) + "\n" : status.text();
  }

  private String change(ClusterApi api) throws InterruptedException {
    if (verb.equals("transfer")) {
      return result("leader", api.transfer(node), " leads.");
    }
    String named = Objects.requireNonNull(node);
    if (verb.equals("add")) {
      api.add(named);
      return result("added", named.split("=", -1)[0], " is a member, and votes.");
    }
    api.remove(named);
    return result("removed", named, " is no longer a member. Stop it.");
  }

  private String result(String field, String name, String predicate) {
    return (json
            ? Json.write(Json.object(field, name))
            : Escapes.escape("Node " + name + predicate))
        + "\n";
  }
}
