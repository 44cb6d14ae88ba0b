package io.freshet.system.clients;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.JMSException;
import org.junit.jupiter.api.Test;

/** Qpid Proton for Python, over AMQP. */
class ProtonTest extends ClientContract {
  @Override
  Peer start(String scenario, String password) {
    return Scripts.peer(scratch, "proton_peer.py", scenario, "" + broker.port(), USER, password);
  }

  @Override
  String unauthorized() {
    return "amqp:unauthorized-access";
  }

  @Test
  void itIsRefusedWithAWrongPassword() {
    try (Peer peer = start("send", "guess")) {
      assertThat(peer.finish()).singleElement().asString().contains("refused", unauthorized());
    }
  }

  @Test
  void onlyTheTransactionThatCommitsMovesAMessage() throws JMSException {
    jms.send("queue:unmoved", "attempt");

    assertThat(play("transact")).containsExactly("[\"aborted\"]", "[\"committed\"]");
    assertThat(jms.drain("queue:moved")).containsExactly("attempt 2");
    assertEmpty("unmoved");
  }

  @Test
  void aDurableSubscriptionCollectsWhatItsSelectorPassesUntilItsLinkIsClosed() throws JMSException {
    assertThat(play("leaveDurable")).containsExactly("[\"subscribed\"]");
    jms.send("topic:news", jms.message("gossip", "keep", false));
    jms.send("topic:news", jms.message("headline", "keep", true));
    assertThat(broker.admin().get("/durables").ok().rows("name")).containsExactly("paper");

    assertThat(play("resumeDurable")).containsExactly("[\"headline\"]");
    assertThat(broker.admin().get("/durables").ok().rows("name")).isEmpty();
  }
}
