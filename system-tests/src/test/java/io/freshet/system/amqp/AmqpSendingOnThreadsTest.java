package io.freshet.system.amqp;

import java.nio.file.Path;

/** The same, where other threads than the owner have the sockets. */
class AmqpSendingOnThreadsTest extends AmqpSendingTest {
  @Override
  void configure(Path folder) {
    super.configure(folder);
    broker.set("io_threads", 3);
  }
}
