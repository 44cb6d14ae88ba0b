package io.freshet.system.clients;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.JMSException;
import org.junit.jupiter.api.Test;

/** stomp.py, in one version of STOMP. */
abstract class StompPyContract extends ClientContract {
  abstract String version();

  @Override
  final Peer start(String scenario, String password) {
    String port = "" + broker.port();
    return Scripts.peer(scratch, "stomp_peer.py", scenario, port, USER, password, version());
  }

  @Override
  final String unauthorized() {
    return "NOT_AUTHORIZED";
  }

  @Test
  void onlyTheTransactionThatCommitsMovesAMessage() throws JMSException {
    jms.send("queue:unmoved", "attempt");

    assertThat(play("transact")).as("delivery counts").containsExactly("[\"1\"]", "[\"2\"]");
    assertThat(jms.drain("queue:moved")).containsExactly("attempt 2");
    assertEmpty("unmoved");
  }
}
