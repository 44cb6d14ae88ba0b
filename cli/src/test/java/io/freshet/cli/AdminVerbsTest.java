package io.freshet.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.jms.FreshetConnectionFactory;
import io.freshet.jms.FreshetXAConnectionFactory;
import jakarta.jms.Connection;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.XAJMSContext;
import java.nio.file.Files;
import java.util.Map;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.Test;

class AdminVerbsTest extends WithAdmin {
  @Test
  void aQueueIsCreatedChangedShownPurgedAndDeleted() {
    assertThat(admin("create", "queue", "orders.>", "maxmsgs=100").succeeds())
        .isEqualTo("Created queue 'orders.>'.\n");
    script(
            """
            create queue orders.eu secure, exclusive
            addprop queue orders.eu prefetch=3
            removeprop queue orders.eu secure
            """)
        .endsWith(0);
    client("send", "queue:orders.eu", "one", "two").succeeds();
    client("send", "queue:other", "three").succeeds();

    assertThat(show("show queues orders.* static"))
        .startsWith("NAME KIND CONSUMERS MESSAGES SIZE OLDEST IN FORCE\n")
        .containsPattern(
            "orders.eu static 0 2 \\d+ B 0d 00:\\d\\d:\\d\\d exclusive,maxmsgs=100,prefetch=3\n");
    assertThat(show("show queues dynamic")).contains("other").doesNotContain("orders");
    assertThat(show("show queue orders.eu"))
        .contains("messages 2\n", "maxmsgs=100 orders.> run time");
    admin("setprop queue orders.eu secure").endsWith(0);
    assertThat(show("show queue orders.eu")).contains("properties secure\n");
    assertThat(show("purge queue orders.eu"))
        .isEqualTo("Purged 2 messages from queue 'orders.eu'.\n");
    admin("delete queue orders.eu").succeeds();
    assertThat(admin("show queue orders.eu").failsWith(1)).contains("orders.eu");
    assertThat(show("show server")).contains("messages 1\n", "purged 2\n");
  }

  @Test
  void syslogsCountsDoNotPassForTheBrokersTotals() {
    assertThat(show("show server")).containsOnlyOnce("\nconnections ").doesNotContain("\nstored ");
  }

  @Test
  void theServerShowsItsLimitsAndThoseThatWereHit() {
    assertThat(show("show server")).contains("max connections ").doesNotContain("limit hit");
    client("browse", "queue:q", "--selector", "NOT ".repeat(101) + "a").failsWith(2);
    assertThat(show("show server"))
        .containsOnlyOnce("limit hit")
        .contains("limit hit: selector 1\n");
  }

  @Test
  void aNameMayHoldWhatAUrlCannot() {
    String name = "a b/ü+%?#&\"x";
    admin("create", "topic", name).succeeds();
    assertThat(admin("show topic \"a b/ü+%?#&\"\"x\" ", "--json").succeeds())
        .startsWith("{\"name\":\"a b/ü+%?#&\\\"x\"");
    assertThat(admin("delete", "topic", name).succeeds()).contains(name);
  }

  @Test
  void aBridgeCopiesUntilItIsDeleted() {
    admin(
            "create bridge source=topic:news target=queue:inbox selector=\"kind = 'a b'\" onFull=drop")
        .succeeds();
    assertThat(show("show bridge topic news"))
        .contains("topic:news queue:inbox drop run time kind = 'a b'");
    assertThat(show("show bridges type=queue")).isEmpty();
    client("send", "topic:news", "kept", "--property", "kind=a b").succeeds();
    client("send", "topic:news", "unselected").succeeds();
    admin("delete bridge target=queue:inbox source=TOPIC:news").succeeds();
    client("send", "topic:news", "late", "--property", "kind=a b").succeeds();
    assertThat(client("browse", "queue:inbox").succeeds()).isEqualTo("kept\n");
  }

  @Test
  void aDurableIsMadeInEmsGrammarAndItsMessagesAreMovedAndPurged() {
    admin("create durable prices audit clientid=app,nolocal,selector=\"k IN ('a','b')\"")
        .succeeds();
    client("send", "topic:prices", "1", "2", "3", "--property", "k=b").succeeds();
    assertThat(show("show durables")).contains("audit app prices no 0 3 ", "k IN ('a','b')");
    assertThat(show("show durable audit")).contains("no local yes");
    assertThat(show("move durable audit app target=spare limit=1")).isEqualTo("Moved 1 message.\n");
    assertThat(client("browse", "queue:spare").succeeds()).isEqualTo("1\n");
    assertThat(show("purge durable audit clientid=app")).startsWith("Purged 2 messages");
    script("create durable prices second\ndelete durable audit app").succeeds();
    assertThat(show("delete all durables prices")).isEqualTo("Deleted 1 durable.\n");
    assertThat(admin("show durables", "--json").succeeds()).isEqualTo("[]\n");
  }

  @Test
  void deadLettersOutliveAPurgeOfAllAndGoBack() {
    admin("create queue work maxRedelivery=2").succeeds();
    client("send", "queue:work", "poison").succeeds();
    client("send", "queue:chaff", "x").succeeds();
    try (JMSContext context =
        new FreshetConnectionFactory(server.url()).createContext(JMSContext.SESSION_TRANSACTED)) {
      var consumer = context.createConsumer(context.createQueue("work"));
      for (int i = 0; i < 2; i++) {
        assertThat(consumer.receive(30_000)).isNotNull();
        context.rollback();
      }
      assertThat(context.createConsumer(context.createQueue("$sys.undelivered")).receive(30_000))
          .isNotNull();
    }
    assertThat(show("purge all queues")).isEqualTo("Purged 1 message from 1 queue.\n");
    assertThat(show("move queue $sys.undelivered")).isEqualTo("Moved 1 message.\n");
    assertThat(client("browse", "queue:work").succeeds()).isEqualTo("poison\n");
  }

  /** All other JSON of these commands is a route's answer. */
  @Test
  void theJsonThatTheCommandMakesItselfKeepsItsNames() {
    assertThat(JsonNames.of(admin("purge all queues", "--json").succeeds()))
        .contains("purged", "queues");
    assertThat(JsonNames.of(admin("purge all topics", "--json").succeeds()))
        .contains("purged", "topics");
    assertThat(JsonNames.of(admin("delete all durables", "--json").succeeds()))
        .contains("deleted", "warnings");
    admin("create user ann").endsWith(0);
    admin("create group staff").endsWith(0);
    admin("add member staff ann").endsWith(0);
    assertThat(admin("show members staff", "--json").succeeds())
        .isEqualTo("[{\"user\":\"ann\"}]\n");
  }

  @Test
  void aMoveThatLeavesMessagesFails() {
    admin("create queue tiny maxmsgs=1").succeeds();
    client("send", "queue:q", "1", "2").succeeds();
    Invocation move = admin("move queue q target=queue:tiny");
    assertThat(move.failsWith(1)).contains("1 message stayed", "maxmsgs");
    assertThat(move.stdout()).isEqualTo("Moved 1 message.\n");
  }

  @Test
  void rightsTakeEffectForClientsThatLogIn() throws Exception {
    script(
            """
            create user ann "Ann Lee" password=first
            create group clerks
            add member clerks ann
            create queue orders secure
            grant queue orders group=clerks send, browse
            """)
        .endsWith(0);
    admin("set password ann").reading("sécond\r\n".getBytes(UTF_8)).succeeds();
    Files.writeString(config.resolve("freshet.conf"), "authorization = enabled");
    admin("reload").endsWith(0);
    Map<String, String> login = Map.of("FRESHET_PASSWORD", "sécond");

    client("send", "queue:orders", "x", "--user", "ann").withEnvironment(login).succeeds();
    assertThat(client("browse", "queue:orders", "--user", "ann").withEnvironment(login).succeeds())
        .isEqualTo("x\n");
    assertThat(
            client("receive", "queue:orders", "--user", "ann").withEnvironment(login).failsWith(1))
        .contains("ann", "receive");
    assertThat(client("send", "queue:orders", "x").failsWith(1)).contains("--user");
    assertThat(client("send", "queue:orders", "x", "--user", "ann").failsWith(2))
        .contains("FRESHET_PASSWORD");
    assertThat(show("show users")).contains("ann hashed none ", "clerks", "Ann Lee");
    assertThat(show("show members clerks")).isEqualTo("USER\nann\n");
    assertThat(show("showacl user ann")).contains("queue:orders clerks browse,send run time");

    admin("revoke queue orders group=clerks send").succeeds();
    assertThat(
            client("send", "queue:orders", "x", "--user", "ann")
                .withEnvironment(login)
                .failsWith(1))
        .contains("lacks the right send");
    admin("remove member clerks ann").succeeds();
    assertThat(show("showacl user ann")).isEmpty();
    assertThat(show("showacl queue orders")).contains("clerks browse");
    assertThat(show("delete all groups")).isEqualTo("Deleted 1 group.\n");
  }

  @Test
  void deleteAllLeavesWhatAFileDeclares() throws Exception {
    Files.writeString(config.resolve("queues.conf"), "filed\n");
    script("reload\ncreate queue made").succeeds();
    assertThat(admin("delete queue filed").failsWith(1)).contains("queues.conf:1");
    Invocation sweep = admin("delete all queues").endsWith(0);
    assertThat(sweep.stdout()).isEqualTo("Deleted 1 queue.\n");
    assertThat(sweep.stderr()).contains("'filed' stays", "queues.conf:1");
  }

  @Test
  void aFactoryIsMadeAndDeleted() {
    admin("create factory Main xaqueue URL=tcp://mq:7222 clientID=app").succeeds();
    assertThat(show("show factories")).contains("Main yes app tcp://mq:7222");
    admin("delete factory Main").succeeds();
    admin("show factory Main").failsWith(1);
  }

  @Test
  void consumersAndConnectionsAreListedAndClosed() throws JMSException {
    var factory = new FreshetConnectionFactory(server.url() + "?clientId=app&reconnectTimeoutMs=0");
    try (Connection connection = factory.createConnection()) {
      Session session = connection.createSession();
      MessageConsumer consumer = session.createConsumer(session.createQueue("q"), "n = 1");
      connection.start();
      assertThat(show("show consumers topic=q")).isEmpty();
      String id = firstId("show consumers queue=q");
      assertThat(show("show consumer " + id)).contains("destination queue:q", "selector n = 1");
      admin("delete consumer " + id).succeeds();
      assertThatThrownBy(() -> consumer.receive(30_000)).isInstanceOf(JMSException.class);
      assertThat(show("show connections")).contains(" app ");
      admin("delete connection " + firstId("show connections")).succeeds();
      assertThatThrownBy(session::createTemporaryQueue).isInstanceOf(JMSException.class);
    }
  }

  @Test
  void preparedBranchesAreListedAndDecided() throws Exception {
    try (XAJMSContext context = new FreshetXAConnectionFactory(server.url()).createXAContext()) {
      for (byte number = 1; number <= 2; number++) {
        Xid xid = new Branch(number);
        context.getXAResource().start(xid, XAResource.TMNOFLAGS);
        context.createProducer().send(context.createQueue("q"), "branch " + number);
        context.getXAResource().end(xid, XAResource.TMSUCCESS);
        context.getXAResource().prepare(xid);
      }
    }
    assertThat(show("show transactions")).contains("7:01:01", "7:02:02");
    script("transaction rollback 7:01:01\ntransaction commit 7:02:02").succeeds();
    assertThat(client("browse", "queue:q").succeeds()).isEqualTo("branch 2\n");
  }

  private String firstId(String list) {
    return show(list).lines().toList().get(1).split(" ", -1)[0];
  }

  private record Branch(byte number) implements Xid {
    @Override
    public int getFormatId() {
      return 7;
    }

    @Override
    public byte[] getGlobalTransactionId() {
      return new byte[] {number};
    }

    @Override
    public byte[] getBranchQualifier() {
      return new byte[] {number};
    }
  }
}
