package io.freshet.server.internal.admin;

import io.freshet.cluster.ClusterException;
import io.freshet.cluster.ClusterView;
import io.freshet.cluster.MemberAddress;
import io.freshet.server.internal.cluster.Neighbours;
import io.freshet.server.internal.http.HttpError;
import io.freshet.server.internal.http.JsonObject;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The routes of the cluster. They need no broker, so an answer may outlive the one that led. */
public final class ClusterRoutes {
  /** For those who read a node's {@code silentMs}, and cannot see the cluster's module. */
  public static final long STARTING_MS = ClusterView.STARTING_MS;

  private final @Nullable Neighbours neighbours;

  /** Takes null on a single node, where every route answers 404. */
  ClusterRoutes(@Nullable Neighbours neighbours) {
    this.neighbours = neighbours;
  }

  void addStatusTo(Api api) {
    api.get("/cluster", call -> status());
  }

  void addTo(Api api) {
    addStatusTo(api);
    api.later("POST", "/cluster/members", this::add).fields("member");
    api.later("DELETE", "/cluster/members/*", this::remove);
    api.later("POST", "/cluster/transfer", this::transfer).fields("to");
  }

  private Neighbours cluster() {
    if (neighbours == null) {
      throw HttpError.notFound("This broker is not in a cluster: it has no cluster_members.");
    }
    return neighbours;
  }

  private JsonObject status() {
    ClusterView view = cluster().view();
    return new JsonObject()
        .put("id", "%016x".formatted(view.id()))
        .put("node", view.self())
        .put("leader", view.leader())
        .put("term", view.term())
        .put("leaderChanges", view.leaderChanges())
        .put("nodes", view.nodes().stream().map(this::item).toList());
  }

  private JsonObject item(ClusterView.Node node) {
    return new JsonObject()
        .put("name", node.name())
        .put("address", node.address().hostAndPort())
        .put("role", Words.label(node.role()))
        .put("member", node.member())
        .put("lagEntries", node.lagEntries())
        .put("silentMs", node.silentMs())
        .put("diskHasRoom", node.diskHasRoom())
        .putUnlessEmpty("note", node.note())
        .put("urls", cluster().clientUrls(node))
        .put("http", cluster().httpUrl(node))
        .put("differences", cluster().differences(node));
  }

  // Each change is audited as it is asked for, since this node may not be there to see its end.

  private CompletableFuture<JsonObject> add(Call call) {
    Neighbours cluster = cluster();
    String text = call.body().text("member");
    MemberAddress node;
    try {
      node = MemberAddress.parse(text);
    } catch (IllegalArgumentException e) {
      throw HttpError.badRequest(HttpError.quote(text) + " " + e.getMessage());
    }
    call.audit("Asked to add " + node + " to the cluster.");
    return outcome(cluster.add(node), done -> new JsonObject());
  }

  private CompletableFuture<JsonObject> remove(Call call) {
    String name = known(call.argument(0));
    call.audit("Asked to remove node " + name + " from the cluster.");
    return outcome(cluster().remove(name), done -> new JsonObject());
  }

  private CompletableFuture<JsonObject> transfer(Call call) {
    Neighbours cluster = cluster();
    String to = call.body().has("to") ? known(call.body().text("to")) : null;
    call.audit("Asked to transfer the lead" + (to == null ? "." : " to node " + to + "."));
    return outcome(cluster.transfer(to), leader -> new JsonObject().put("leader", leader));
  }

  private String known(String name) {
    if (cluster().view().node(name).isEmpty()) {
      throw HttpError.notFound("The cluster has no node " + HttpError.quote(name) + ".");
    }
    return name;
  }

  private static <T> CompletableFuture<JsonObject> outcome(
      CompletableFuture<T> change, Function<T, JsonObject> answer) {
    return change
        .thenApply(answer)
        .exceptionallyCompose(
            failure ->
                CompletableFuture.failedFuture(
                    failure.getCause() instanceof ClusterException refusal
                        ? HttpError.conflict(String.valueOf(refusal.getMessage()))
                        : failure));
  }
}
