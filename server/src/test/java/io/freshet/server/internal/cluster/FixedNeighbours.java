package io.freshet.server.internal.cluster;

import io.freshet.cluster.ClusterView;
import io.freshet.cluster.MemberAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A cluster that can only be looked at. A node's profile names its differences. */
public record FixedNeighbours(Supplier<ClusterView> views) implements Neighbours {
  @Override
  public ClusterView view() {
    return views.get();
  }

  @Override
  public List<String> clientUrls(ClusterView.Node node) {
    return List.of("tcp://" + node.name() + ":1");
  }

  @Override
  public List<String> differences(ClusterView.Node node) {
    return List.copyOf(node.profile().keySet());
  }

  @Override
  public String httpUrl(ClusterView.Node node) {
    throw new UnsupportedOperationException();
  }

  @Override
  public CompletableFuture<Void> add(MemberAddress node) {
    throw new UnsupportedOperationException();
  }

  @Override
  public CompletableFuture<Void> remove(String name) {
    throw new UnsupportedOperationException();
  }

  @Override
  public CompletableFuture<String> transfer(String name) {
    throw new UnsupportedOperationException();
  }
}
