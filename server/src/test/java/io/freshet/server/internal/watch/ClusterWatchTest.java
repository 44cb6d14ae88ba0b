package io.freshet.server.internal.watch;

import static io.freshet.cluster.ClusterView.Role.FOLLOWER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.cluster.ClusterView;
import io.freshet.cluster.ClusterView.Role;
import io.freshet.cluster.MemberAddress;
import io.freshet.server.internal.cluster.FixedNeighbours;
import io.freshet.server.internal.cluster.Neighbours;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The concerns and the metrics of a cluster. */
class ClusterWatchTest {
  private static Neighbours cluster(Role... others) {
    List<ClusterView.Node> nodes =
        new ArrayList<>(List.of(node("n0", Role.LEADER, true, Map.of())));
    for (Role role : others) {
      nodes.add(node("n" + nodes.size(), role, true, Map.of()));
    }
    return of(nodes);
  }

  private static Neighbours of(List<ClusterView.Node> nodes) {
    return new FixedNeighbours(() -> new ClusterView(1, "n0", "n0", 7, 2, nodes));
  }

  private static ClusterView.Node node(
      String name, Role role, boolean room, Map<String, String> profile) {
    var address = new MemberAddress(name, "127.0.0.1", 1);
    return new ClusterView.Node(address, role, role != Role.WAITING, 9, 30_000, room, "", profile);
  }

  private static List<String> concerns(Neighbours cluster) {
    return ClusterConcerns.of(cluster).stream()
        .map(each -> (each.critical() ? "! " : "") + each.text())
        .toList();
  }

  @Test
  void aMissingMemberIsCriticalOnlyWhenNoOtherCanBeLost() {
    assertThat(concerns(cluster(FOLLOWER, FOLLOWER, Role.WAITING))).isEmpty();
    assertThat(concerns(cluster(FOLLOWER, FOLLOWER, FOLLOWER, Role.REBUILDING)))
        .containsExactly("Node n4 is rebuilding, and does not vote until it has.");
    assertThat(concerns(cluster(FOLLOWER, Role.UNREACHABLE)))
        .containsExactly(
            "! One more failure would stop the cluster: 2 of 3 members vote. Stop no other node.",
            "Node n2 has been out of reach for 30 seconds.");
  }

  @Test
  void aFullDiskAndADifferenceAreNamed() {
    var nodes =
        List.of(
            node("n0", Role.LEADER, true, Map.of()),
            node("n1", FOLLOWER, false, Map.of()),
            node("n2", FOLLOWER, true, Map.of("acl.conf", "")));

    assertThat(String.join("\n", concerns(of(nodes))))
        .contains("! Node n1 has a full disk.", "n2 differs from node n0 in acl.conf.");
  }

  @Test
  void theMetricsAreThoseOfTheManual() throws IOException {
    String text;
    try (var scrapes = new Scrapes(0)) {
      text = new String(scrapes.ofFollower(cluster(FOLLOWER, Role.UNREACHABLE)).body(), UTF_8);
    }

    assertThat(text)
        .contains(
            "\nfreshet_cluster_leads 1.0\n",
            "\nfreshet_cluster_term 7.0\n",
            "\nfreshet_cluster_members 3.0\n",
            "\nfreshet_cluster_voting_members 2.0\n",
            "\nfreshet_cluster_member_reachable{member=\"n2\"} 0.0\n",
            "\nfreshet_cluster_member_lag_entries{member=\"n1\"} 9.0\n");
    assertThat(pairs("\n(freshet_cluster_\\w+)\\{(.*)} ", text))
        .map(series -> series.replaceAll("=\"[^\"]*\"", ""))
        .hasSameElementsAs(
            Files.readAllLines(
                Path.of("../system-tests/src/test/resources/surface/cluster-metric-labels.txt")));
    String manual = Files.readString(Path.of("../docs/monitoring.md"));
    assertThat(pairs("# TYPE (freshet_cluster_\\w+) (\\w+)", text))
        .containsExactlyInAnyOrderElementsOf(
            pairs("\\| `(freshet_cluster_\\w+)` \\| (\\w+)", manual));
    assertThat(
            Pattern.compile("freshet_cluster_\\w+")
                .matcher(manual)
                .results()
                .map(MatchResult::group))
        .as("those that the alerts name too")
        .allMatch(name -> text.contains("# TYPE " + name + " "));
  }

  private static List<String> pairs(String pattern, String text) {
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .map(found -> found.group(1) + " " + found.group(2))
        .toList();
  }
}
