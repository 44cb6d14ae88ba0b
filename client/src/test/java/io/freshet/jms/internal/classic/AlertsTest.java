package io.freshet.jms.internal.classic;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.JMSException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;

class AlertsTest {
  @Test
  void eachLoggedLossIsFollowedByItsRestorationAndNoOtherIsLogged() throws Exception {
    List<String> lines = new CopyOnWriteArrayList<>();
    Logger logger = Logger.getLogger("io.freshet.jms");
    logger.setFilter(record -> !lines.add(record.getMessage()));
    try {
      Alerts alerts = new Alerts(null);
      CountDownLatch allTold = new CountDownLatch(1);
      alerts.setListener(failure -> allTold.countDown());

      alerts.onLinkRestored("tcp://never-lost");
      alerts.onLinkLost(new JMSException("It is gone."), true);
      alerts.onLinkRestored("tcp://b");
      alerts.raise(new JMSException("The end."));

      assertThat(allTold.await(30, SECONDS)).isTrue();
      assertThat(lines)
          .containsExactly(
              "It is gone. The client is reconnecting.", "The client has reconnected to tcp://b.");
    } finally {
      logger.setFilter(null);
    }
  }
}
