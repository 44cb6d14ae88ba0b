package io.freshet.system.clients;

import java.util.List;

/** Another maker's client, playing one scenario. Each line that it says is a JSON array. */
interface Peer extends AutoCloseable {
  /** The whole lines that it has said so far. */
  List<String> said();

  /** Waits for the scenario's end, and returns all that it said. */
  List<String> finish();

  @Override
  void close();
}
