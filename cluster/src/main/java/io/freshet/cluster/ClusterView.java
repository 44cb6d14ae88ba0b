package io.freshet.cluster;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The cluster as one node sees it. What it says of the others is up to a second old.
 *
 * @param id 0 until this node has joined
 * @param leader the name of the node that leads, as far as this one knows
 * @param leaderChanges how many leaders this node has seen since it started
 * @param nodes by name: the members, and the nodes that are on their way in
 */
public record ClusterView(
    long id,
    String self,
    @Nullable String leader,
    long term,
    long leaderChanges,
    List<Node> nodes) {

  /** A healthy node shuts its port while Ratis starts, so a silence this short means nothing. */
  public static final long STARTING_MS = 5000;

  /** What a node is doing. */
  public enum Role {
    LEADER,
    /** It votes, and follows a leader or waits for one. */
    FOLLOWER,
    /** It has its data, and catches up so that it may vote. */
    JOINING,
    /** It copies or checks a journal, and does not vote. */
    REBUILDING,
    /** It reads its data folder. */
    STARTING,
    /** It waits for the cluster to be founded, or to be added to it. */
    WAITING,
    UNREACHABLE
  }

  /**
   * One node.
   *
   * @param member whether it counts toward a majority
   * @param lagEntries the committed batches that it has yet to apply
   * @param silentMs since its last answer, or since this node began to ask
   * @param note a sentence on what it waits for or lacks; empty if all is well
   * @param profile as its {@link Host} last gave it; empty if it was never heard
   */
  public record Node(
      MemberAddress address,
      Role role,
      boolean member,
      long lagEntries,
      long silentMs,
      boolean diskHasRoom,
      String note,
      Map<String, String> profile) {
    public String name() {
      return address.name();
    }
  }

  public Optional<Node> node(@Nullable String name) {
    return nodes.stream().filter(node -> node.name().equals(name)).findAny();
  }
}
