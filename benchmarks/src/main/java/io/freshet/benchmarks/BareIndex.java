package io.freshet.benchmarks;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.freshet.events.flow.StoredEvent;
import io.freshet.events.index.EventDocument;
import io.freshet.events.index.IndexTuning;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;

/** A process that does nothing but give a Lucene writer the broker's documents, and commit once. */
public final class BareIndex {
  private static final String ADDED =
      ",\"profile\":\"http://projectmeniscus.org/cee/profiles/base\","
          + "\"meniscus\":{\"correlation\":{\"host_id\":";

  private BareIndex() {}

  /** Returns events a second. Its input is made beforehand, and it has the broker's JVM flags. */
  static double measure(Scratch scratch, long events) throws IOException, InterruptedException {
    Path input = scratch.folder().resolve("messages");
    Map<String, Integer> hostIds = new HashMap<>();
    try (var out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(input)))) {
      for (long number = 0; number < events; number++) {
        String event = SampleEvents.event(number);
        int hostId =
            hostIds.computeIfAbsent(
                event.substring(0, event.indexOf(',')), host -> hostIds.size() + 1);
        String worker = event.substring(0, event.length() - 1) + ADDED + hostId + "}}}";
        out.writeInt(worker.length());
        out.write(worker.getBytes(US_ASCII));
      }
    }
    try (FileChannel written = FileChannel.open(input, StandardOpenOption.WRITE)) {
      written.force(true); // Or the writer's commit would wait for it.
    }
    List<String> command =
        Broker.java("-XX:+UseParallelGC", "-cp", System.getProperty("java.class.path"));
    command.addAll(
        List.of(BareIndex.class.getName(), "" + input, "" + scratch.data(), "" + events));
    return events * 1e9 / Long.parseLong(Checkout.run(command.toArray(String[]::new)));
  }

  /** Takes the input, the folder and the number of events. Prints the nanoseconds. */
  public static void main(String[] arguments) throws IOException {
    long events = Long.parseLong(arguments[2]);
    long startNs = System.nanoTime();
    var config = IndexTuning.config(Runtime.getRuntime().maxMemory() / 8).setCommitOnClose(false);
    try (var in =
            new DataInputStream(
                new BufferedInputStream(Files.newInputStream(Path.of(arguments[0])), 1 << 20));
        Directory directory = FSDirectory.open(Path.of(arguments[1]));
        var writer = new IndexWriter(directory, config)) {
      var document = new EventDocument();
      long arrivedMs = System.currentTimeMillis();
      for (long sequence = 1; sequence <= events; sequence++) {
        byte[] message = new byte[in.readInt()];
        in.readFully(message);
        writer.addDocument(
            document.of(new StoredEvent(sequence, arrivedMs + sequence / 100, message, 0)));
      }
      writer.commit();
      long elapsedNs = System.nanoTime() - startNs;
      if (writer.getDocStats().numDocs != events) {
        throw new IllegalStateException("the writer has " + writer.getDocStats().numDocs);
      }
      System.out.println(elapsedNs);
    }
  }
}
