package io.freshet.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.wire.Address;
import io.freshet.wire.Protocol;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Spells STOMP frames, in turn or not. Each bit of a step's flags adds a header. */
final class StompCaller extends Caller {
  enum Step {
    SEND,
    SUBSCRIBE,
    UNSUBSCRIBE,
    ACK,
    NACK,
    BEGIN,
    COMMIT,
    ABORT,
    DISCONNECT
  }

  private static final int LARGE = 255;
  private static final int IN_TRANSACTION = 2;
  private static final String RECEIPT = "receipt:r";
  private static final List<String> ACK_MODES = List.of("auto", "client", "client-individual");

  private final List<HeardFrame> messages = new ArrayList<>();

  /** The headers that name its subscriptions and transactions. */
  private final Set<String> open = new HashSet<>();

  StompCaller(Stage stage) {
    super(stage);
  }

  @Override
  void greet(int manner) {
    messages.clear();
    open.clear();
    write(
        has(manner, 1) ? "STOMP" : "CONNECT",
        "accept-version:"
            + (has(manner, 2) ? "1.1" : "1.2")
            + "\n"
            + headers(manner >> 2, "client-id:c", "heart-beat:100,100", "login:u\npasscode:p"),
        "");
  }

  @Override
  void speak(int number, Input in) {
    Step step = pick(List.of(Step.values()), number);
    int flags = in.next();
    int place = in.next();
    String id = "id:" + place % 4 + "\n";
    String transaction = "transaction:" + place % 4;
    if (!has(place, OUT_OF_TURN)) {
      prepare(step, has(flags, IN_TRANSACTION), id, transaction + "\n");
    }
    String headers =
        switch (step) {
          case SEND ->
              destination(in)
                  + headers(
                      flags,
                      RECEIPT,
                      transaction,
                      "persistent:false",
                      "ttl:100",
                      "delay:100",
                      "reply-to:/temp-queue/a",
                      "JMSXGroupID:g",
                      "a:1\nproperty-types:a=int")
                  + line("", in.piece());
          case SUBSCRIBE ->
              id
                  + destination(in)
                  + "ack:"
                  + pick(ACK_MODES, in.next())
                  + "\n"
                  + headers(
                      flags,
                      RECEIPT,
                      "durable:true",
                      "shared:true",
                      "subscription-name:s",
                      "no-local:true",
                      "prefetch-count:1")
                  + line("selector:", in.piece());
          case UNSUBSCRIBE -> id + headers(flags, RECEIPT, "durable:true", "subscription-name:s");
          case ACK, NACK -> message(in) + headers(flags, RECEIPT, transaction, "requeue:false");
          case BEGIN, COMMIT, ABORT -> transaction + "\n" + headers(flags, RECEIPT);
          case DISCONNECT -> headers(flags, RECEIPT);
        };
    write(step.name(), headers, step == Step.SEND ? body(in) : "");
  }

  /** Writes the frames without which a step would only end the connection. */
  private void prepare(Step step, boolean transacted, String id, String transaction) {
    switch (step) {
      case SEND, ACK, NACK -> writeIf(transacted && open.add(transaction), "BEGIN", transaction);
      case SUBSCRIBE -> writeIf(!open.add(id), "UNSUBSCRIBE", id);
      case UNSUBSCRIBE -> writeIf(!open.remove(id), "SUBSCRIBE", id + "destination:/queue/q\n");
      case BEGIN -> writeIf(!open.add(transaction), "ABORT", transaction);
      case COMMIT, ABORT -> writeIf(!open.remove(transaction), "BEGIN", transaction);
      case DISCONNECT -> {}
    }
  }

  private void writeIf(boolean needed, String command, String headers) {
    if (needed) {
      write(command, headers, "");
    }
  }

  private static String destination(Input in) {
    Address address = pick(ConversationTarget.ADDRESSES, in.next());
    String prefix = address.isQueue() ? "/queue/" : "/topic/";
    return "destination:"
        + (address.isTemporary() ? "/temp-queue/a" : prefix + address.name())
        + "\n";
  }

  /** Names one that has arrived, by the headers of both versions. */
  private String message(Input in) {
    int number = in.next();
    if (messages.isEmpty()) {
      return "id:" + number + "\n";
    }
    var headers = pick(messages, number).headers();
    return "id:%s\nmessage-id:%s\nsubscription:%s\n"
        .formatted(headers.get("ack"), headers.get("message-id"), headers.get("subscription"));
  }

  private static String body(Input in) {
    int padding = in.next();
    return new String(in.piece(), UTF_8)
        + " ".repeat(padding == LARGE ? Protocol.PART_BYTES : 8 * padding);
  }

  private static String line(String start, byte[] rest) {
    return rest.length == 0 ? "" : start + new String(rest, UTF_8) + "\n";
  }

  private static String headers(int flags, String... choices) {
    var lines = new StringBuilder();
    for (int i = 0; i < choices.length; i++) {
      lines.append(has(flags, 1 << i) ? choices[i] + "\n" : "");
    }
    return lines.toString();
  }

  private void write(String command, String headers, String body) {
    write((command + "\n" + headers + "\n" + body + "\0").getBytes(UTF_8));
  }

  @Override
  boolean hear(ByteBuffer bytes) {
    if (bytes.get(bytes.position()) == '\n') {
      bytes.get();
      return true;
    }
    HeardFrame frame = HeardFrame.read(bytes);
    if (frame == null) {
      return false;
    }
    if (frame.command().equals("MESSAGE")) {
      messages.add(frame);
      deliveries++;
    }
    refused |= frame.command().equals("ERROR");
    return true;
  }
}
