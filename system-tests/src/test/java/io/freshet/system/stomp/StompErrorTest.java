package io.freshet.system.stomp;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Bad input ends its own connection, and no other. */
class StompErrorTest extends WithStomp {
  private static final String SEND = "SEND\ndestination:/queue/q\n";
  private static final String SUBSCRIBE = "SUBSCRIBE\nid:1\ndestination:/topic/t\n";

  private Stomp bystander;

  @BeforeEach
  void startWithABystander() throws IOException {
    broker.set("max_message_size", "1MB");
    broker.start();
    bystander = connect().subscribe("/queue/q");
  }

  @AfterEach
  void theBystanderGoesOn() throws IOException {
    assertThat(bystander.send("/queue/q", "only this").texts(1)).containsExactly("only this");
    awaitConnections(1);
  }

  private void refused(String frames, String code, String cause) throws IOException {
    connect().write(frames + "\0").error(code, cause);
  }

  @Test
  void aBadGreetingIsRefused() throws Exception {
    open().frame("CONNECT", "").error("PROTOCOL", "accept-version").has("version:1.1,1.2");
    open().frame("SEND", "", "destination:/queue/q").error("PROTOCOL", "first frame");
    open().hello("heart-beat:-1,0").error("PROTOCOL", "heart-beat");
    open().hello("x:" + "x".repeat(8192)).error("LIMIT", "8192");
    open().hello("client-id:").error("INVALID_CLIENT_ID", "");
    Frame error = open().frame("STOMP", "", "passcode:secret\\x").error("PROTOCOL", "backslash");
    assertThat(error.text()).doesNotContain("secret");
  }

  @Test
  void aMalformedFrameIsRefused() throws Exception {
    refused("send\n\n", "PROTOCOL", "no command");
    refused("MESSAGE\n\n", "PROTOCOL", "cannot send MESSAGE");
    refused(SEND + "no colon\n\n", "PROTOCOL", "NAME:VALUE");
    refused(SEND + "a:b\\\n\n", "PROTOCOL", "backslash");
    refused(SEND + "content-length:-1\n\n", "PROTOCOL", "content-length");
    refused(SEND + "content-length:1\n\nab", "PROTOCOL", "no NUL follows");
    refused(SEND, "PROTOCOL", "NUL before");
  }

  @Test
  void aSendThatMakesNoSenseIsRefused() throws Exception {
    refused("SEND\n\n", "PROTOCOL", "destination");
    for (String name :
        List.of(
            "q",
            "/queue/",
            "/topic/a.>",
            "/queue/" + "x".repeat(100_000),
            "/temp-queue/" + "x".repeat(300),
            "/queue/$TMP$.x")) {
      refused("SEND\ndestination:" + name + "\n\n", "INVALID_DESTINATION", "");
    }
    refused(SEND + "reply-to:r\n\n", "INVALID_DESTINATION", "no destination");
    refused(SEND + "priority:10\n\n", "PROTOCOL", "priority");
    refused(SEND + "ttl:soon\n\n", "PROTOCOL", "ttl");
    refused(SEND + "persistent:1\n\n", "PROTOCOL", "true or false");
    refused(SEND + "transaction:t\n\n", "PROTOCOL", "BEGIN");
    refused(SEND + "body-type:xml\n\n", "BAD_MESSAGE", "body-type");
    refused(SEND + "body-type:none\n\nx", "BAD_MESSAGE", "has a body");
    refused(SEND + "a:x\nproperty-types:a=int\n\n", "BAD_MESSAGE", "is no int");
    refused(SEND + "body-type:map\n\n{\"a\":[]}", "BAD_MESSAGE", "nested");
    refused("SEND\ndestination:/topic/live.fx.A\n\ntext", "BAD_MESSAGE", "JSON");
  }

  @Test
  void aRequestThatMakesNoSenseIsRefused() throws Exception {
    refused("SUBSCRIBE\ndestination:/queue/q\n\n", "PROTOCOL", "\"id\"");
    refused("SUBSCRIBE\nid:1\ndestination:/queue/\n\n", "INVALID_DESTINATION", "");
    refused("SUBSCRIBE\nid:1\ndestination:/queue/q\ndurable:true\n\n", "PROTOCOL", "Only a topic");
    refused(SUBSCRIBE + "\n\0" + SUBSCRIBE + "\n", "PROTOCOL", "id of its own");
    refused(SUBSCRIBE + "ack:never\n\n", "PROTOCOL", "\"ack\"");
    refused(SUBSCRIBE + "prefetch-count:100001\n\n", "PROTOCOL", "100000");
    refused(SUBSCRIBE + "selector:a = = 1\n\n", "INVALID_SELECTOR", "");
    refused(SUBSCRIBE + "durable:true\n\n", "ILLEGAL_STATE", "header client-id");
    refused(SUBSCRIBE + "browser:true\n\n", "PROTOCOL", "cannot browse");
    refused(SUBSCRIBE + "shared:true\nsubscription-name:\n\n", "INVALID_DESTINATION", "name");
    refused("UNSUBSCRIBE\nid:1\n\n", "PROTOCOL", "No subscription");
    refused("UNSUBSCRIBE\nid:1\ndurable:true\n\n", "INVALID_DESTINATION", "");
    refused("ACK\nid:ID\\c1\n\n", "PROTOCOL", "\"ack\"");
    refused("COMMIT\ntransaction:t\n\n", "PROTOCOL", "BEGIN");
    refused("BEGIN\ntransaction:t\n\n\0BEGIN\ntransaction:t\n\n", "PROTOCOL", "open already");
  }

  @Test
  void eachLimitHolds() throws Exception {
    connect()
        .write(SEND + "receipt:r\ncontent-length:1048577\n\n")
        .error("LIMIT", "max_message_size")
        .has("receipt-id:r");
    refused(SEND + "\n" + "x".repeat(1_100_000), "LIMIT", "max_message_size");
    refused(SEND + "\n" + "x".repeat(1 << 20), "LIMIT", "max_message_size");
    refused(SEND + "a:" + "x".repeat(256 * 1024) + "\n\n", "LIMIT", "262144");
    refused(SEND + "a:\n".repeat(2048) + "\n", "LIMIT", "2048");
    refused(SEND + numbered("p%d:\n", 1025) + "\n", "LIMIT", "max_properties");
    refused(SEND + "body-type:stream\n\n[" + "0,".repeat(65_536) + "0]", "LIMIT", "65536");
    refused(
        numbered("BEGIN\ntransaction:%d\n\n\0", 64) + "BEGIN\ntransaction:t\n\n", "LIMIT", "64");
    refused("BEGIN\ntransaction:" + "x".repeat(1025) + "\n\n", "LIMIT", "1024");
    refused("SUBSCRIBE\nid:" + "x".repeat(1025) + "\n\n", "PROTOCOL", "1024");
    connect().write(numbered("BEGIN\ntransaction:%d\n\n\0", 64)).disconnect();
  }

  private static String numbered(String format, int count) {
    return String.join("", IntStream.range(0, count).mapToObj(format::formatted).toList());
  }
}
