package io.freshet.benchmarks;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.sun.nio.file.ExtendedOpenOption;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;

/** A file whose blocks are all on the disk already, so that a sync has no metadata to write. */
final class SyncedFile implements AutoCloseable {
  private static final int SIZE_BYTES = 64 << 20;
  private static final int ALIGNMENT = 4096;

  private final FileChannel channel;
  private final boolean direct;

  SyncedFile(Path path) throws IOException {
    FileChannel opened;
    boolean allowed = true;
    try {
      opened = FileChannel.open(path, CREATE, READ, WRITE, ExtendedOpenOption.DIRECT);
    } catch (IOException | UnsupportedOperationException refused) {
      opened = FileChannel.open(path, CREATE, READ, WRITE);
      allowed = false;
    }
    channel = opened;
    direct = allowed;
    ByteBuffer filler = noise(1 << 20);
    for (long position = 0; position < SIZE_BYTES; position += filler.capacity()) {
      write(filler, position);
    }
    channel.force(true);
  }

  boolean isDirect() {
    return direct;
  }

  /** Overwrites block after block, each followed by fdatasync, and reads the last one back. */
  double syncsPerSecond(int blockBytes, Duration time) throws IOException {
    ByteBuffer block = noise(blockBytes);
    long count = 0;
    long position;
    long elapsedNs;
    long startNs = System.nanoTime();
    do {
      position = count * blockBytes % SIZE_BYTES;
      write(block.putLong(0, ++count), position);
      channel.force(false);
      elapsedNs = System.nanoTime() - startNs;
    } while (elapsedNs < time.toNanos());
    ByteBuffer stored = noise(blockBytes);
    if (channel.read(stored, position) != blockBytes || !stored.flip().equals(block.clear())) {
      throw new RunFailedException("the file does not hold what was written");
    }
    return count * 1e9 / elapsedNs;
  }

  private void write(ByteBuffer block, long position) throws IOException {
    block.clear();
    while (block.hasRemaining()) {
      channel.write(block, position + block.position());
    }
  }

  /** Not zeros, which a virtual disk may skip. */
  private static ByteBuffer noise(int sizeBytes) {
    byte[] bytes = new byte[sizeBytes];
    new Random(1).nextBytes(bytes);
    ByteBuffer aligned = ByteBuffer.allocateDirect(sizeBytes + ALIGNMENT).alignedSlice(ALIGNMENT);
    return aligned.slice(0, sizeBytes).put(bytes).clear();
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
