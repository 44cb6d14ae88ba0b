package io.freshet.benchmarks;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.LongStream;

/** Two threads at the ends of a blocking TCP connection. Each block starts with its number. */
final class Loopback implements AutoCloseable {
  private final SocketChannel near;
  private final SocketChannel far;

  private Loopback() throws IOException {
    try (var listener = ServerSocketChannel.open()) {
      listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      near = SocketChannel.open(listener.getLocalAddress());
      far = listener.accept();
    }
    near.setOption(StandardSocketOptions.TCP_NODELAY, true);
    far.setOption(StandardSocketOptions.TCP_NODELAY, true);
  }

  /** In ascending order, after a warm-up of a quarter of the time. */
  static long[] roundTripsNs(int blockBytes, Duration time) throws IOException {
    try (var link = new Loopback()) {
      Future<Long> unused = link.startFarEnd(blockBytes, true);
      ByteBuffer block = ByteBuffer.allocateDirect(blockBytes);
      LongStream.Builder tripsNs = LongStream.builder();
      long fromNs = System.nanoTime() + time.toNanos() / 4;
      long number = 0;
      long startNs;
      do {
        startNs = System.nanoTime();
        write(link.near, block, number);
        if (!read(link.near, block, number++)) {
          throw new RunFailedException("the echo ended");
        }
        if (startNs - fromNs >= 0) {
          tripsNs.add(System.nanoTime() - startNs);
        }
      } while (startNs - fromNs < time.toNanos());
      return tripsNs.build().sorted().toArray();
    }
  }

  /** In one direction, until the last byte has been read. */
  static double bytesPerSecond(int blockBytes, Duration time)
      throws IOException, InterruptedException, ExecutionException {
    try (var link = new Loopback()) {
      Future<Long> received = link.startFarEnd(blockBytes, false);
      ByteBuffer block = ByteBuffer.allocateDirect(blockBytes);
      long sent = 0;
      long startNs = System.nanoTime();
      while (System.nanoTime() - startNs < time.toNanos()) {
        write(link.near, block, sent++);
      }
      link.near.shutdownOutput();
      if (received.get() != sent) {
        throw new RunFailedException("sent " + sent + " blocks, received " + received.get());
      }
      return 1e9 * sent * blockBytes / (System.nanoTime() - startNs);
    }
  }

  /** Its result is how many blocks it read. If it fails, its socket closes. */
  private Future<Long> startFarEnd(int blockBytes, boolean echoes) {
    Callable<Long> reader =
        () -> {
          try (far) {
            ByteBuffer block = ByteBuffer.allocateDirect(blockBytes);
            long count = 0;
            for (; read(far, block, count); count++) {
              if (echoes) {
                write(far, block, count);
              }
            }
            return count;
          }
        };
    var task = new FutureTask<>(reader);
    new Thread(task, "far-end").start();
    return task;
  }

  private static void write(SocketChannel to, ByteBuffer block, long number) throws IOException {
    block.clear().putLong(0, number);
    while (block.hasRemaining()) {
      to.write(block);
    }
  }

  /** False at the end of the stream. */
  private static boolean read(SocketChannel from, ByteBuffer block, long number)
      throws IOException {
    block.clear();
    while (block.hasRemaining()) {
      if (from.read(block) < 0) {
        return false;
      }
    }
    if (block.getLong(0) != number) {
      throw new RunFailedException("a block was lost, repeated or out of order");
    }
    return true;
  }

  @Override
  public void close() throws IOException {
    near.close();
    far.close();
  }
}
