package io.freshet.cli.admin;

import io.freshet.cli.Escapes;
import io.freshet.server.internal.admin.ClusterRoutes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** One node's answer about its cluster. */
public record ClusterStatus(Json json) {
  /** Under load no follower's lag stays at 0. */
  private static final long CAUGHT_UP_ENTRIES = 1000;

  private static final long FRESH_MS = 2000;

  private List<Json> nodes() {
    return json.list("nodes", Json.class);
  }

  /** Empty if there is none. */
  public String leader() {
    return json.text("leader");
  }

  private static boolean isMember(Json node) {
    return Boolean.TRUE.equals(node.fields().get("member"));
  }

  private static boolean votes(Json node) {
    return List.of("leader", "follower").contains(node.text("role"));
  }

  /** Why no node should be stopped now. It is empty once all members have caught up. */
  public List<String> obstacles() {
    List<String> obstacles = new ArrayList<>();
    if (!leader().equals(json.text("node"))) {
      obstacles.add("No leader serves.");
    }
    for (Json node : nodes()) {
      boolean ready =
          votes(node)
              && node.number("lagEntries") <= CAUGHT_UP_ENTRIES
              && node.number("silentMs") <= FRESH_MS;
      if (isMember(node) && !ready) {
        obstacles.add(progress(node));
      }
    }
    return obstacles;
  }

  /** A sentence or two on how far a node has come; empty if it is unknown. */
  public String progress(String name) {
    return nodes().stream()
        .filter(node -> node.text("name").equals(name))
        .map(ClusterStatus::progress)
        .findAny()
        .orElse("");
  }

  private static String progress(Json node) {
    String role = node.text("role");
    if (role.equals("unreachable") && node.number("silentMs") < ClusterRoutes.STARTING_MS) {
      return "Node " + node.text("name") + " has yet to answer.";
    }
    String lag = String.format(Locale.ROOT, "%,d entries behind", node.number("lagEntries"));
    String state =
        votes(node)
            ? node.number("silentMs") > FRESH_MS ? "slow to answer" : lag
            : role.equals("joining") ? role + ", " + lag : role;
    return ("Node " + node.text("name") + " is " + state + ". " + node.text("note")).strip();
  }

  public String text() {
    var table = new Table(Set.of(3));
    table.add(List.of("NODE", "ADDRESS", "ROLE", "LAG", "CLIENTS", "HTTP"));
    List<String> notes = new ArrayList<>();
    for (Json node : nodes()) {
      String role = node.text("role");
      table.add(
          List.of(
              node.text("name"),
              node.text("address"),
              role + (isMember(node) ? "" : " (no member)"),
              role.equals("unreachable") ? "-" : node.text("lagEntries"),
              node.text("urls"),
              node.text("http")));
      notesOn(node).forEach(note -> notes.add(node.text("name") + ": " + note));
    }
    long members = nodes().stream().filter(ClusterStatus::isMember).count();
    long voting = nodes().stream().filter(node -> isMember(node) && votes(node)).count();
    String headline =
        "%s, as node %s sees it. %s"
            .formatted(
                leader().isEmpty()
                    ? "There is no leader"
                    : "Node " + leader() + " leads in term " + json.text("term"),
                json.text("node"),
                members == 0
                    ? "That node is in no cluster yet."
                    : voting + " of " + members + " members vote.");
    return Escapes.escape(headline)
        + "\n\n"
        + table.text()
        + (notes.isEmpty() ? "" : "\n")
        + notes.stream().map(note -> Escapes.escape(note) + "\n").collect(Collectors.joining());
  }

  private List<String> notesOn(Json node) {
    List<String> notes = new ArrayList<>();
    if (node.text("role").equals("unreachable")) {
      notes.add("It has been silent for " + node.number("silentMs") / 1000 + " s.");
    }
    if (node.has("note")) {
      notes.add(node.text("note"));
    }
    if (Boolean.FALSE.equals(node.fields().get("diskHasRoom"))) {
      notes.add("Its disk is full.");
    }
    if (!node.text("differences").isEmpty()) {
      notes.add(
          "It differs from node " + json.text("node") + " in " + node.text("differences") + ".");
    }
    return notes;
  }
}
