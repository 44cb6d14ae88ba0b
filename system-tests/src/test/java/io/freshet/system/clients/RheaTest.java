package io.freshet.system.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.system.fixture.Messages;
import org.junit.jupiter.api.Test;

/** rhea in Node, over AMQP. */
class RheaTest extends ClientContract {
  @Override
  Peer start(String scenario, String password) {
    return Scripts.peer(scratch, "rhea_peer.mjs", scenario, "" + broker.port(), USER, password);
  }

  @Override
  String unauthorized() {
    return "amqp:unauthorized-access";
  }

  /** A session of rhea's holds 2,048 deliveries, and it fails if they are not settled in time. */
  @Test
  void twoReceiversOfOneSessionGetMoreThanItsWindowInOrder() {
    String all = "[\"" + String.join(",", Messages.numbers(0, 2500)) + "\"]";

    assertThat(play("many")).containsExactly(all, all);
    assertEmpty("left");
    assertEmpty("right");
  }
}
