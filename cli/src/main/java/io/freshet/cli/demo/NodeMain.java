package io.freshet.cli.demo;

import io.freshet.server.FreshetServer;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * One process of the cluster's demo. Its stdin is a pipe from the demo, so it learns when the demo
 * is gone, even by SIGKILL, and then clears up in its place.
 */
final class NodeMain {
  private static final long STOP_SECONDS = 10;

  private NodeMain() {}

  /** Takes the demo's folder, the node's name, its two addresses, and the members. */
  public static void main(String[] arguments) throws InterruptedException {
    Path folder = Path.of(arguments[0]);
    var started = new CompletableFuture<FreshetServer>();
    var orphaned = new CountDownLatch(1);
    var orphan = new Thread(() -> leaveWithDemo(folder, orphaned, started), "demo-orphan");
    orphan.start();
    try {
      FreshetServer server =
          FreshetServer.builder()
              .configFolder(folder.resolve("conf"))
              .dataFolder(folder.resolve(arguments[1]))
              .set("cluster_node", arguments[1])
              .listen(arguments[2])
              .set("http", arguments[3])
              .set("cluster_members", arguments[4])
              .set("cluster_log_size", "16MB")
              .set("busy_poll_us", "0")
              .start();
      started.complete(server);
      server.awaitStop();
    } catch (RuntimeException e) {
      System.err.println(e.getMessage());
      started.completeExceptionally(e);
      // It may have failed because the others have cleared up, and have made folders since.
      if (orphaned.await(1, TimeUnit.SECONDS)) {
        orphan.join();
      }
      System.exit(1);
    }
  }

  private static void leaveWithDemo(
      Path folder, CountDownLatch orphaned, CompletableFuture<FreshetServer> started) {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
      orphaned.countDown();
      started.thenAcceptAsync(FreshetServer::close).get(STOP_SECONDS, TimeUnit.SECONDS);
    } catch (IOException | ExecutionException | TimeoutException | InterruptedException e) {
      System.err.println("The node did not stop in order: " + e);
    } finally {
      delete(folder.toFile()); // Each node tries, so the last to stop leaves nothing.
      Runtime.getRuntime().halt(0);
    }
  }

  private static void delete(File file) {
    File[] inside = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
    if (inside != null) {
      List.of(inside).forEach(NodeMain::delete);
    }
    file.delete();
  }
}
