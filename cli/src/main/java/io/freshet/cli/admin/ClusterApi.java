package io.freshet.cli.admin;

import io.freshet.cli.Failure;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The routes of a cluster, and the waiting that goes with them. */
public final class ClusterApi {
  private static final Route CLUSTER = Route.to("cluster");
  private static final Route MEMBERS = CLUSTER.then("members");
  private static final Duration POLL_TIMEOUT = Duration.ofSeconds(2);
  private static final long POLL_MS = 250;
  private static final long PROGRESS_MS = 1000;

  /** Longer than a report's age, so that a node that has just been stopped is seen to be. */
  private static final long STEADY_NS = 1_200_000_000;

  private final AdminClient client;
  private final Consumer<String> progress;
  private String lastProgress = "";

  public ClusterApi(AdminClient client, Consumer<String> progress) {
    this.client = client;
    this.progress = progress;
  }

  public ClusterStatus status() {
    return new ClusterStatus(client.get(CLUSTER));
  }

  /** Returns the leader's status once it serves and every member has caught up. */
  public ClusterStatus awaitCaughtUp(Duration limit) throws InterruptedException {
    long endNs = System.nanoTime() + limit.toNanos();
    long troubledAtNs = System.nanoTime();
    while (true) {
      Look look = look();
      if (look.ready == null) {
        troubledAtNs = System.nanoTime();
        if (troubledAtNs - endNs >= 0) {
          throw Failure.failed(
              "The cluster is not ready after " + limit.toSeconds() + " s. " + look.obstacles);
        }
        tell(look.obstacles);
      } else if (System.nanoTime() - troubledAtNs >= STEADY_NS) {
        return look.ready;
      }
      Thread.sleep(POLL_MS);
    }
  }

  /** The status of a cluster that is ready, or else what is in the way. */
  private record Look(@Nullable ClusterStatus ready, String obstacles) {}

  private Look look() throws InterruptedException {
    String silence = client.broker() + " does not answer.";
    try {
      // Only a leader that serves answers the first route, so it leads to the node to ask.
      boolean served = client.poll(Route.to("server"), POLL_TIMEOUT) != null;
      Json answer = client.poll(CLUSTER, POLL_TIMEOUT);
      if (answer == null) {
        return new Look(null, silence);
      }
      var status = new ClusterStatus(answer);
      String obstacles = served ? String.join(" ", status.obstacles()) : "No leader serves.";
      return new Look(obstacles.isEmpty() ? status : null, obstacles);
    } catch (Failure e) {
      if (!e.isPassing()) {
        throw e;
      }
      return new Look(null, Failure.reason(e));
    }
  }

  /** Takes NAME=HOST:PORT, and returns once that node votes. */
  public void add(String member) throws InterruptedException {
    status(); // A wrong address or credential shows here, and a password is asked for only once.
    var adding = new FutureTask<>(() -> client.post(MEMBERS, Json.object("member", member)));
    var thread = new Thread(adding, "freshet-cluster-add");
    thread.start();
    try {
      while (true) {
        try {
          adding.get(PROGRESS_MS, TimeUnit.MILLISECONDS);
          return;
        } catch (TimeoutException e) {
          Json answer = client.poll(CLUSTER, POLL_TIMEOUT);
          tell(answer == null ? "" : new ClusterStatus(answer).progress(member.split("=", -1)[0]));
        }
      }
    } catch (ExecutionException e) {
      throw e.getCause() instanceof Failure failure ? failure : new IllegalStateException(e);
    } catch (InterruptedException e) {
      throw Failure.failed(
          "Stopped waiting. The node is still being added. See 'freshet cluster status'.");
    } finally {
      thread.interrupt();
    }
  }

  public void remove(String name) {
    client.get(Route.to("server")); // This waits out an election, and leads to the leader.
    if (status().leader().equals(name)) {
      tell("Node " + name + " led, and has handed over to node " + transfer(null) + ".");
    }
    client.delete(MEMBERS.then(name));
  }

  /** Returns the name of the new leader. */
  public String transfer(@Nullable String to) {
    return client.post(CLUSTER.then("transfer"), Json.object("to", to)).text("leader");
  }

  private void tell(String line) {
    if (!line.isEmpty() && !line.equals(lastProgress)) {
      progress.accept(line);
      lastProgress = line;
    }
  }
}
