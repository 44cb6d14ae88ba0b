package io.freshet.system.stomp;

import io.freshet.system.fixture.ConfiguredBroker;
import io.freshet.system.fixture.Patience;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A broker for each test, which the test starts once it has given its settings. */
abstract class WithStomp {
  /** The ways from a socket to the owner thread. */
  enum Way {
    TCP,
    IO_THREADS,
    WEBSOCKET
  }

  private final List<Closeable> opened = new ArrayList<>();
  private Way way = Way.TCP;

  @TempDir Path folder;
  ConfiguredBroker broker;

  @BeforeEach
  final void makeBroker() {
    broker = new ConfiguredBroker(folder);
    broker.set("events_index", "off");
    broker.set("busy_poll_us", 0);
  }

  @AfterEach
  final void stopBroker() throws IOException {
    for (Closeable each : opened) {
      each.close();
    }
    broker.close();
  }

  /** Starts the broker, and has {@link #open} take that way. */
  final void start(Way newWay) {
    way = newWay;
    broker.set("io_threads", way == Way.IO_THREADS ? 3 : 1);
    broker.start();
  }

  final <T extends Closeable> T keep(T resource) {
    opened.add(resource);
    return resource;
  }

  final Socket socket() throws IOException {
    return keep(new Socket(InetAddress.getLoopbackAddress(), broker.port()));
  }

  final Stomp open() throws IOException {
    return way == Way.WEBSOCKET
        ? new Stomp(keep(Page.open(Page.plain(), broker.httpUrl())))
        : Stomp.on(socket());
  }

  final Stomp connect(String... headers) throws IOException {
    return open().connect(headers);
  }

  final long pending(String queue) {
    return broker.admin().get("/queues/" + queue).ok().number("pendingMessages");
  }

  final void awaitConnections(int count) {
    Patience.await()
        .until(() -> broker.admin().get("/connections").ok().rows("id").size() == count);
  }
}
