package io.freshet.benchmarks;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "machine",
    description = "Measure this machine's loopback and disk, with no broker.",
    showDefaultValues = true)
final class Machine implements Callable<Integer> {
  private static final int MIB = 1 << 20;

  @Option(names = "--seconds", paramLabel = "SECONDS", description = "For each of the 4 parts.")
  double seconds = 2.5;

  @Override
  public Integer call() throws IOException, InterruptedException, ExecutionException {
    Duration time = Duration.ofMillis(Math.max(1, (long) (seconds * 1000)));
    long[] tripsNs = Loopback.roundTripsNs(256, time);
    System.out.printf(
        "loopback round trip  %,9.1f us (median; p99 %,.1f us)%n",
        tripsNs[tripsNs.length / 2] / 1e3, tripsNs[(int) (tripsNs.length * 0.99)] / 1e3);
    System.out.printf(
        "loopback bandwidth   %,9.0f MiB/s%n", Loopback.bytesPerSecond(MIB / 4, time) / MIB);
    try (Scratch scratch = Scratch.create();
        var file = new SyncedFile(scratch.folder().resolve("synced"))) {
      String access = file.isDirect() ? "direct" : "buffered";
      System.out.printf(
          "syncs                %,9.0f a second (%s writes of 4 KiB)%n",
          file.syncsPerSecond(4096, time), access);
      System.out.printf(
          "synced bandwidth     %,9.0f MiB/s (%s writes of 1 MiB)%n",
          file.syncsPerSecond(MIB, time), access);
    }
    return 0;
  }
}
