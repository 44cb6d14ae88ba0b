package io.freshet.jms.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.jms.internal.url.BrokerUrl;
import io.freshet.jms.internal.url.Endpoint;
import io.freshet.wire.ClientFrame;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import org.junit.jupiter.api.Test;

class AttemptTest {
  @Test
  void theUrlIsBlamedOnlyForItsOwnAddresses() throws Exception {
    // Each holds a port, and does not listen on it.
    try (Socket given = new Socket();
        Socket learned = new Socket()) {
      String url = addressOf(given);

      assertThat(failure(url, url)).contains("No broker answers", "correct the URL");
      assertThat(failure(url, addressOf(learned)))
          .contains("No broker answers", "The cluster named that address")
          .doesNotContain("URL", "freshet serve");
    }
  }

  private static String addressOf(Socket socket) throws Exception {
    socket.bind(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0));
    return "tcp://127.0.0.1:" + socket.getLocalPort();
  }

  private static String failure(String url, String address) throws Exception {
    Answer answer =
        new Attempt(Endpoint.tryParse(address).orElseThrow())
            .run(BrokerUrl.parse(url), new ClientFrame.Hello(1, 1, null, null, "test"), 10_000);
    return ((Answer.Failed) answer).failure().getMessage();
  }
}
