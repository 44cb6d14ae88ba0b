package io.freshet.fuzz;

import static io.freshet.fuzz.AmqpCaller.ABORTED;
import static io.freshet.fuzz.AmqpCaller.DRAIN;
import static io.freshet.fuzz.AmqpCaller.LINKS;
import static io.freshet.fuzz.AmqpCaller.MORE;
import static io.freshet.fuzz.AmqpCaller.NAMED;
import static io.freshet.fuzz.AmqpCaller.NARROW;
import static io.freshet.fuzz.AmqpCaller.SETTLED;
import static io.freshet.fuzz.AmqpCaller.Step.CLOSE;
import static io.freshet.fuzz.AmqpCaller.Step.COORDINATOR;
import static io.freshet.fuzz.AmqpCaller.Step.DECLARE;
import static io.freshet.fuzz.AmqpCaller.Step.DETACH;
import static io.freshet.fuzz.AmqpCaller.Step.DISCHARGE;
import static io.freshet.fuzz.AmqpCaller.Step.END;
import static io.freshet.fuzz.AmqpCaller.Step.FLOW;
import static io.freshet.fuzz.AmqpCaller.Step.RECEIVER;
import static io.freshet.fuzz.AmqpCaller.Step.SENDER;
import static io.freshet.fuzz.AmqpCaller.Step.SETTLE;
import static io.freshet.fuzz.AmqpCaller.TRANSACTED;
import static io.freshet.fuzz.AmqpParts.COMMON_NAME;
import static io.freshet.fuzz.AmqpParts.DURABLE;
import static io.freshet.fuzz.AmqpParts.LARGE;
import static io.freshet.fuzz.AmqpParts.NO_ADDRESS;
import static io.freshet.fuzz.AmqpParts.PERSISTENT;
import static io.freshet.fuzz.OpenConversationTarget.Step.CONNECT;
import static io.freshet.fuzz.OpenConversationTarget.Step.CRASH;
import static io.freshet.fuzz.OpenConversationTarget.Step.CUT;
import static io.freshet.fuzz.OpenConversationTarget.Step.TOGGLE_READING;
import static io.freshet.fuzz.OpenConversationTarget.Step.WAIT;
import static io.freshet.fuzz.StompCaller.Step.ABORT;
import static io.freshet.fuzz.StompCaller.Step.ACK;
import static io.freshet.fuzz.StompCaller.Step.COMMIT;
import static io.freshet.fuzz.StompCaller.Step.DISCONNECT;
import static io.freshet.fuzz.StompCaller.Step.NACK;
import static io.freshet.fuzz.StompCaller.Step.SUBSCRIBE;
import static io.freshet.fuzz.StompCaller.Step.UNSUBSCRIBE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.wire.ByteWriter;
import java.util.List;
import java.util.stream.Stream;

/** Writes the seeds of {@link OpenConversationTarget}. A step's arguments are as it reads them. */
final class OpenScripts {
  // Places in ConversationTarget.ADDRESSES.
  private static final int QUEUE = 0;
  private static final int SMALL = 1;
  private static final int TEMPORARY = 4;
  private static final int TOPIC = 6;
  private static final int ROW = 9;

  private final ByteWriter out = new ByteWriter(64);
  private int manner;

  private OpenScripts() {}

  static List<byte[]> amqp() {
    var send = AmqpCaller.Step.SEND;
    return bytes(
        amqpPair(QUEUE)
            .add(send, 0, 0, PERSISTENT, 0, 1)
            .add(send, 0, SETTLED, 0, 0, 1)
            .add(send, 0, MORE, 0, 0, 1)
            .add(AmqpCaller.Step.SEND_RAW, 0, ABORTED, "")
            .add(SETTLE, 1, SETTLED, 3, 0, 0)
            .add(SETTLE, 1, 0, 0, 1, 1)
            .add(FLOW, 1, DRAIN, 20)
            .add(DETACH, 1, 1)
            .add(END, 0)
            .add(CLOSE, 0),
        amqpPair(QUEUE)
            .add(AmqpCaller.Step.BEGIN, LINKS)
            .add(COORDINATOR, LINKS)
            .add(DECLARE, LINKS, 0)
            .add(send, 0, TRANSACTED, PERSISTENT, 0, 1)
            .add(DISCHARGE, LINKS, 0)
            .add(DECLARE, LINKS, 0)
            .add(SETTLE, 1, TRANSACTED, 0, 0, 0)
            .add(DISCHARGE, LINKS, ABORTED)
            .add(DECLARE, LINKS, 0)
            .add(SETTLE, 1, TRANSACTED | SETTLED, 0, 1, 0)
            .add(DISCHARGE, LINKS, 0),
        new OpenScripts()
            .add(CONNECT, NAMED | AmqpCaller.PLAIN)
            .add(RECEIVER, 1, DURABLE | COMMON_NAME, TOPIC, "a = 0")
            .add(DETACH, 1, 0)
            .add(SENDER, 0, 0, TOPIC)
            .add(send, 0, 0, PERSISTENT, 0, 1)
            .add(CRASH)
            .add(CONNECT, NAMED | AmqpCaller.NO_SASL)
            .add(RECEIVER, 1, NO_ADDRESS | COMMON_NAME, 0, "")
            .add(FLOW, 1, 0, 5)
            .add(DETACH, 1, 1),
        new OpenScripts()
            .add(RECEIVER, 1, 0, TEMPORARY, "")
            .add(FLOW, 1, 0, 5)
            .add(SENDER, 0, NO_ADDRESS, 0)
            .add(send, 0, 0, AmqpParts.DELAYED, TEMPORARY, 1)
            .add(WAIT, 8),
        amqpPair(ROW).add(send, 0, 0, AmqpParts.MAP, 0, 1).add(send, 0, 0, AmqpParts.MAP, 0, 2),
        amqpPair(SMALL)
            .hurry()
            .add(send, 0, 0, PERSISTENT, 0, 200)
            .add(send, 0, 0, PERSISTENT, 0, 200)
            .second()
            .add(RECEIVER, 0, AmqpParts.BROWSING, SMALL, "")
            .add(FLOW, 0, DRAIN, 5),
        amqpPair(QUEUE)
            .add(FLOW, 1, NARROW | 16, 9)
            .add(send, 0, 0, PERSISTENT, 0, LARGE)
            .add(TOGGLE_READING)
            .add(FLOW, 1, 0, 9)
            .add(TOGGLE_READING)
            .add(CUT));
  }

  /** A sender on link 0, and a receiver with credit on link 1. */
  private static OpenScripts amqpPair(int address) {
    return new OpenScripts()
        .add(SENDER, 0, 0, address)
        .add(RECEIVER, 1, 0, address, "")
        .add(FLOW, 1, 0, 9);
  }

  static List<byte[]> stomp() {
    var send = StompCaller.Step.SEND;
    var begin = StompCaller.Step.BEGIN;
    return bytes(
        stompReceiver(QUEUE)
            .add(send, 1, 0, QUEUE, "b:c", 0, "text")
            .add(NACK, 0, 0, 0)
            .add(ACK, 1, 0, 1)
            .add(UNSUBSCRIBE, 1, 0)
            .add(DISCONNECT, 1, 0),
        stompReceiver(QUEUE)
            .add(begin, 0, 1)
            .add(send, 3, 1, QUEUE, "", 0, "text")
            .add(COMMIT, 1, 1)
            .add(begin, 0, 2)
            .add(ACK, 2, 2, 0)
            .add(ABORT, 0, 2)
            .add(begin, 0, 2)
            .add(NACK, 6, 2, 1)
            .add(COMMIT, 1, 2),
        new OpenScripts()
            .add(CONNECT, 4)
            .add(SUBSCRIBE, 2, 0, TOPIC, 1, "a = 1")
            .add(UNSUBSCRIBE, 0, 0)
            .add(send, 128, 0, TOPIC, "", 0, "text")
            .add(CRASH)
            .add(CONNECT, 31)
            .add(SUBSCRIBE, 2, 0, TOPIC, 1, "a = 1")
            .add(ACK, 1, 0, 0)
            .add(UNSUBSCRIBE, 3, 0),
        stompReceiver(TEMPORARY).add(send, 48, 0, TEMPORARY, "", 0, "text").add(WAIT, 8),
        stompReceiver(ROW)
            .add(send, 0, 0, ROW, "", 0, "{\"a\":1}")
            .add(send, 1, 0, ROW, "JMS_METAFLUENT_MSG_TYPE:2", 0, "{\"b\":\"c\"}"),
        new OpenScripts()
            .hurry()
            .add(send, 1, 0, SMALL, "", 200, "")
            .add(send, 1, 0, SMALL, "", 200, "")
            .second()
            .add(SUBSCRIBE, 0, 0, SMALL, 0, ""),
        stompReceiver(QUEUE)
            .add(TOGGLE_READING)
            .add(send, 1, 0, QUEUE, "", LARGE, "")
            .add(TOGGLE_READING)
            .add(CUT));
  }

  private static OpenScripts stompReceiver(int address) {
    return new OpenScripts().add(SUBSCRIBE, 1, 0, address, 2, "");
  }

  private OpenScripts hurry() {
    manner = ConversationTarget.HURRIED;
    return this;
  }

  private OpenScripts second() {
    manner = ConversationTarget.SECOND_CLIENT;
    return this;
  }

  /** Takes numbers for bytes, and strings for pieces. */
  private OpenScripts add(Enum<?> step, Object... arguments) {
    int first = step instanceof OpenConversationTarget.Step ? 0 : OpenConversationTarget.OWN_STEPS;
    out.writeByte(
        manner | (first + List.of(step.getDeclaringClass().getEnumConstants()).indexOf(step)));
    for (Object argument : arguments) {
      if (argument instanceof String text) {
        out.writeByte(text.length());
        out.writeRaw(text.getBytes(UTF_8));
      } else {
        out.writeByte((Integer) argument);
      }
    }
    return this;
  }

  private static List<byte[]> bytes(OpenScripts... scripts) {
    return Stream.of(scripts).map(script -> script.out.toArray()).toList();
  }
}
