package io.freshet.system.amqp;

import static io.freshet.system.amqp.Amqp.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.server.FreshetServer;
import io.freshet.system.fixture.Certified;
import io.freshet.system.fixture.Client;
import io.freshet.system.fixture.ConfiguredBroker;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.Session;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.buffer.impl.ProtonByteArrayBuffer;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.security.SaslChallenge;
import org.apache.qpid.protonj2.types.security.SaslCode;
import org.apache.qpid.protonj2.types.security.SaslInit;
import org.apache.qpid.protonj2.types.security.SaslMechanisms;
import org.apache.qpid.protonj2.types.security.SaslOutcome;
import org.apache.qpid.protonj2.types.security.SaslResponse;
import org.apache.qpid.protonj2.types.transport.Begin;
import org.apache.qpid.protonj2.types.transport.Open;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** SASL and rights, on a broker with authorization and a TLS port. */
class AmqpLoginTest extends WithAmqp {
  private static final Certified AUTHORITY = Certified.root("Authority");
  private static final String ANN = "jms.username=ann&jms.password=secret";

  private Path folder;

  @Override
  void configure(Path scratch) {
    folder = scratch;
    broker.set("authorization", "enabled");
    broker.file("users.conf", "ann:secret:", "bob:secret:");
    broker.file("queues.conf", "> secure");
    broker.file("topics.conf", "> secure");
    broker.file("acl.conf", "QUEUE=ann.> USER=ann PERM=all", "QUEUE=> USER=bob PERM=all");
  }

  @Override
  Client connectOwn() throws JMSException {
    return broker.logIn("bob", "secret");
  }

  private FrameSocket sasl() throws IOException {
    FrameSocket socket = socket();
    socket.writeBytes(FrameSocket.SASL_HEADER);
    assertThat(socket.readHeader()).isEqualTo(FrameSocket.SASL_HEADER);
    assertThat(socket.expect(SaslMechanisms.class).getSaslServerMechanisms())
        .containsExactly(Symbol.valueOf("PLAIN"), Symbol.valueOf("ANONYMOUS"));
    return socket;
  }

  private static ProtonBuffer response(String text) {
    return new ProtonByteArrayBuffer().writeBytes(text.replace('/', '\0').getBytes(UTF_8));
  }

  private static SaslInit init(String mechanism) {
    return new SaslInit().setMechanism(Symbol.valueOf(mechanism));
  }

  @Test
  void qpidIsRefusedWhereTheAclSaysSo() throws Exception {
    Client ann = qpid(ANN, Session.AUTO_ACKNOWLEDGE);
    assertThatThrownBy(() -> ann.send(queue, "no")).isInstanceOf(JMSSecurityException.class);
    assertThatThrownBy(() -> ann.send(topic, "no")).isInstanceOf(JMSSecurityException.class);
    assertThatThrownBy(() -> ann.consumer(queue)).isInstanceOf(JMSSecurityException.class);
    assertThatThrownBy(() -> ann.consumer(topic)).isInstanceOf(JMSSecurityException.class);
    assertThatThrownBy(() -> ann.browse(queue)).isInstanceOf(JMSSecurityException.class);
    assertThatThrownBy(
            () -> ann.session().createProducer(ann.destination(queue)).send(ann.message("no")))
        .isInstanceOf(JMSSecurityException.class);
    ann.send("queue:ann.q", "yes");
    assertThat(own.drain("queue:ann.q")).containsExactly("yes");
    assertThat(own.drain(queue)).isEmpty();
  }

  @Test
  void qpidCannotLogInWithAWrongPassword() {
    assertThatThrownBy(() -> qpid(ANN + "x", Session.AUTO_ACKNOWLEDGE))
        .isInstanceOf(JMSSecurityException.class);
  }

  @Test
  void plainWithNoInitialResponseIsChallenged() throws Exception {
    FrameSocket socket = sasl();
    socket.write(init("PLAIN"));
    socket.expect(SaslChallenge.class);
    socket.write(new SaslResponse().setResponse(response("ann/ann/secret")));
    assertThat(socket.expect(SaslOutcome.class).getCode()).isEqualTo(SaslCode.OK);
    new RawSession(socket)
        .open(new Open().setContainerId(name))
        .sender("ann.c")
        .sendAccepted(text("a"));
  }

  @Test
  void theOpenMayFollowTheLoginAtOnce() throws Exception {
    FrameSocket socket = sasl();
    socket.gather();
    socket.write(init("PLAIN").setInitialResponse(response("/ann/secret")));
    socket.writeBytes(FrameSocket.HEADER);
    socket.write(new Open().setContainerId(name));
    socket.write(RawSession.begin(1));
    socket.flush();
    assertThat(socket.expect(SaslOutcome.class).getCode()).isEqualTo(SaslCode.OK);
    assertThat(socket.readHeader()).isEqualTo(FrameSocket.HEADER);
    socket.expect(Begin.class);
  }

  @ParameterizedTest
  @CsvSource({
    "PLAIN, bob/ann/secret",
    "PLAIN, ann",
    "ANONYMOUS, a",
    "EXTERNAL, ann",
    "CRAM-MD5, a"
  })
  void otherLoginsAreRefused(String mechanism, String response) throws Exception {
    FrameSocket socket = sasl();
    socket.write(init(mechanism).setInitialResponse(response(response)));
    assertThat(socket.expect(SaslOutcome.class).getCode()).isEqualTo(SaslCode.AUTH);
    socket.expectHangUp();
  }

  @Test
  void skippingSaslIsNoWayIn() throws Exception {
    FrameSocket socket = socket();
    socket.gather();
    socket.writeBytes(FrameSocket.HEADER);
    socket.write(new Open().setContainerId(name));
    socket.write(RawSession.begin(1));
    socket.flush();
    socket.readHeader();
    assertThat(socket.expectFailure()).isEqualTo("amqp:unauthorized-access");
  }

  @Test
  void aCertificateLogsInByExternal() throws Exception {
    try (var secure = new ConfiguredBroker(folder.resolve("secure"))) {
      secure.file("users.conf", "ann::").file("queues.conf", "> secure");
      secure.file("acl.conf", "QUEUE=ann USER=ann PERM=all");
      secure.file(
          "freshet.conf",
          "authorization = enabled",
          "ssl_use_cert_username = yes",
          "ssl_server_trusted = " + AUTHORITY.certificateFile(folder),
          "ssl_server_identity = " + AUTHORITY.issue("broker").identityFile(folder));
      try (var server =
          FreshetServer.builder()
              .configFolder(secure.configFolder())
              .dataFolder(secure.dataFolder())
              .listen("ssl://127.0.0.1:0")
              .start()) {
        var factory =
            new JmsConnectionFactory(
                server.url().replace("ssl:", "amqps:") + "?amqp.saslMechanisms=EXTERNAL");
        factory.setSslContext(AUTHORITY.issue("ann").context(AUTHORITY));
        try (Client ann =
            Client.start(factory.createConnection(), null, Session.AUTO_ACKNOWLEDGE)) {
          ann.send("queue:ann", "a");
          assertThat(ann.drain("queue:ann")).containsExactly("a");
          assertThatThrownBy(() -> ann.send(queue, "no")).isInstanceOf(JMSSecurityException.class);
        }
      }
    }
  }
}
