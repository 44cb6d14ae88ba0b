package io.freshet.system.access;

import static io.freshet.system.access.Site.assertDenied;
import static io.freshet.system.fixture.Messages.drain;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.jms.FreshetXAConnectionFactory;
import io.freshet.system.fixture.Client;
import io.freshet.system.fixture.RawClient;
import io.freshet.wire.Address;
import io.freshet.wire.BrokerFrame;
import io.freshet.wire.ClientFrame;
import jakarta.jms.JMSException;
import jakarta.jms.XAConnection;
import jakarta.jms.XASession;
import java.io.IOException;
import java.util.List;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One user cannot take over what is another's. */
class OwnershipTest extends WithSite {
  private static final String AS_C = "clientId=c";
  private static final long KEY = 42;
  private static final Address TEMPORARY = Address.queue("$TMP$.2a.1");

  @ParameterizedTest
  @ValueSource(strings = {"s.a", "open"})
  void aDurableSubscriptionStaysWithItsUserThroughARestart(String topic) throws JMSException {
    start("TOPIC=> GROUP=all PERM=all");
    site.as("ann", AS_C).durable(topic, "d", null).close();
    site.as("root").send("topic:" + topic, "ann's");
    site.restart();

    try (Client bob = site.as("bob", AS_C)) {
      assertDenied(() -> bob.durable(topic, "d", null));
      assertDenied(() -> bob.durable("other", "d", null));
      assertDenied(() -> bob.session().unsubscribe("d"));
    }
    assertThat(drain(site.as("ann", AS_C).durable(topic, "d", null))).containsExactly("ann's");
  }

  @ParameterizedTest
  @ValueSource(strings = {"an administrator", "a broker without authorization", "durables.conf"})
  void aDurableSubscriptionWithNoUserGoesToTheFirstWhoOpensIt(String maker) throws JMSException {
    switch (maker) {
      case "durables.conf" -> site.write("durables.conf", "s.a d clientid=c");
      case "a broker without authorization" -> site.write("freshet.conf", "authorization = off");
      default -> {}
    }
    start("TOPIC=s.a GROUP=all PERM=use_durable");
    switch (maker) {
      case "an administrator" ->
          site.broker.admin().post("/durables", "{`name`:`d`,`clientId`:`c`,`topic`:`s.a`}").ok();
      case "a broker without authorization" -> site.as("bob", AS_C).durable("s.a", "d", null);
      default -> {}
    }
    site.write("freshet.conf", "authorization = enabled");
    site.restart();
    site.as("root").send("topic:s.a", "m");
    assertThat(drain(site.as("ann", AS_C).durable("s.a", "d", null))).containsExactly("m");

    site.restart();
    assertDenied(() -> site.as("bob", AS_C).durable("s.a", "d", null));
  }

  @Test
  void useDurableNeitherCreatesNorChangesNorDeletes() throws JMSException {
    start("TOPIC=s.> USER=ann PERM=durable");
    Client ann = site.as("ann", AS_C);
    ann.durable("s.a", "d", "x = 1").close();
    ann.durable("s.a", "d", null).close();
    site.as("root").send("topic:s.a", "kept");

    site.regrant("TOPIC=s.> USER=ann PERM=use_durable");
    assertDenied(() -> ann.durable("s.a", "new", null));
    assertDenied(() -> ann.durable("s.a", "d", "x = 2"));
    assertDenied(() -> ann.durable("open", "d", null));
    assertDenied(() -> ann.session().unsubscribe("d"));
    assertThat(drain(ann.durable("s.a", "d", null))).containsExactly("kept");
  }

  @Test
  void anAdministratorMayDeleteAnyDurableSubscription() throws JMSException {
    start();
    try (Client ann = site.as("ann", AS_C)) {
      ann.durable("open", "d", null).close();
      ann.send("topic:open", "m");
    }
    site.broker.admin().as("root", Site.password("root")).delete("/durables/d?clientId=c").ok();
    assertThat(drain(site.as("bob", AS_C).durable("open", "d", null))).isEmpty();
  }

  @Test
  void onlyItsOwnUserResumesAConnection() throws IOException {
    start();
    try (RawClient ann = greet("ann", 1)) {
      ann.request(new ClientFrame.CreateTemporary(1, TEMPORARY));
      try (RawClient bob = greet("bob", 2)) {
        assertHasNoTemporary(bob);
      }
      ann.request(new ClientFrame.Sync(1, true));
      try (RawClient resumed = greet("ann", 2)) {
        ann.expect(BrokerFrame.Goodbye.class);
        resumed.request(new ClientFrame.DeleteTemporary(1, TEMPORARY));
      }
    }
  }

  @Test
  void aConnectionWhoseLinkIsDownIsStillItsUsers() throws IOException {
    start();
    try (RawClient ann = greet("ann", 1)) {
      ann.request(new ClientFrame.CreateTemporary(1, TEMPORARY));
      ann.write(new byte[4]); // The broker drops the link, and we hear when it has.
      ann.readUntilClosed();
    }
    try (RawClient bob = greet("bob", 2)) {
      assertHasNoTemporary(bob);
    }
  }

  @Test
  void anotherUsersSessionKeyCannotMakeItsSendsLookRepeated() throws IOException, JMSException {
    start();
    for (String user : List.of("bob", "ann")) {
      try (RawClient client = greet(user, 1)) {
        client.request(new ClientFrame.OpenSession(1, 1, KEY));
        byte[] message = RawClient.message(Address.queue("open"), user, 0, 0);
        client.write(new ClientFrame.Send(1, 1, true, false, message));
        client.expect(BrokerFrame.Confirm.class);
      }
      site.restart();
    }
    assertThat(site.as("root").drain("queue:open")).containsExactly("bob", "ann");
  }

  private static void assertHasNoTemporary(RawClient client) throws IOException {
    client.write(new ClientFrame.DeleteTemporary(1, TEMPORARY));
    client.expect(BrokerFrame.Failure.class);
  }

  private RawClient greet(String user, int epoch) throws IOException {
    RawClient client = new RawClient(site.broker).exchangePrefaces();
    client.write(new ClientFrame.Hello(KEY, epoch, user, Site.password(user), "raw client"));
    client.expect(BrokerFrame.Welcome.class);
    return client;
  }

  @ParameterizedTest
  @ValueSource(strings = {"ann", "root"})
  void aPreparedBranchIsSeenAndFinishedOnlyByItsUserAndAdministrators(String finisher)
      throws JMSException, XAException {
    start();
    Xid xid = new NamedXid("ann's");
    Client ann = xa("ann");
    resource(ann).start(xid, XAResource.TMNOFLAGS);
    ann.send("queue:open", "m");
    resource(ann).end(xid, XAResource.TMSUCCESS);
    XAResource early = resource(xa("bob"));
    assertThatThrownBy(() -> early.start(xid, XAResource.TMJOIN)).isInstanceOf(XAException.class);
    assertThatThrownBy(() -> early.rollback(xid)).isInstanceOf(XAException.class);
    resource(ann).prepare(xid);
    site.restart();

    XAResource bob = resource(xa("bob"));
    assertThat(recover(bob)).isEmpty();
    assertThatThrownBy(() -> bob.rollback(xid)).isInstanceOf(XAException.class);
    assertThatThrownBy(() -> bob.commit(xid, false))
        .as("a code that does not say that the branch has ended")
        .hasFieldOrPropertyWithValue("errorCode", XAException.XAER_RMFAIL);
    assertThat(site.as("bob").drain("queue:open")).isEmpty();

    XAResource rightful = resource(xa(finisher));
    assertThat(recover(rightful)).hasSize(1);
    rightful.commit(xid, false);
    assertThat(site.as("bob").drain("queue:open")).containsExactly("m");
  }

  private Client xa(String user) throws JMSException {
    XAConnection connection =
        new FreshetXAConnectionFactory(site.broker.url())
            .createXAConnection(user, Site.password(user));
    return site.keep(connection, connection.createXASession());
  }

  private static XAResource resource(Client client) {
    return ((XASession) client.session()).getXAResource();
  }

  private static List<Xid> recover(XAResource resource) throws XAException {
    return List.of(resource.recover(XAResource.TMSTARTRSCAN | XAResource.TMENDRSCAN));
  }

  private record NamedXid(String name) implements Xid {
    @Override
    public int getFormatId() {
      return 1;
    }

    @Override
    public byte[] getGlobalTransactionId() {
      return name.getBytes(UTF_8);
    }

    @Override
    public byte[] getBranchQualifier() {
      return new byte[] {1};
    }
  }
}
