package io.freshet.livedata;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.core.live.Publisher;
import io.freshet.core.port.RefusedException;
import io.freshet.core.rules.LiveName;
import io.freshet.core.rules.Rulebook;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.Fields;
import io.freshet.wire.Live;
import io.freshet.wire.MalformedException;
import io.freshet.wire.MessageFormat;
import io.freshet.wire.Values;
import org.jspecify.annotations.Nullable;

/**
 * One publish, read from its message.
 *
 * @param plainUnder the rules that it was routed under, if they gave it no bridge and no stamp
 * @param type one of {@link Live}'s, or {@link #UNTYPED}
 * @param edit what it does to a chain, if it is for one and is no status
 */
@SuppressWarnings("ArrayRecordComponent") // The message is shared, and never changed.
record Publication(
    byte[] message,
    @Nullable LiveName name,
    @Nullable Rulebook plainUnder,
    int type,
    int state,
    String text,
    boolean keep,
    @Nullable ChainEdit edit)
    implements Publisher.Change {
  static final int UNTYPED = 0;

  private static final int MAX_TEXT_CHARACTERS = 1024;
  private static final byte[] TYPE = Live.TYPE_PROPERTY.getBytes(UTF_8);
  private static final byte[] STATE = Live.STATE_PROPERTY.getBytes(UTF_8);
  private static final byte[] TEXT = Live.TEXT_PROPERTY.getBytes(UTF_8);
  private static final byte[] KEEP = Live.KEEP_PROPERTY.getBytes(UTF_8);

  /** The name is null for a row that is known already. */
  static Publication read(byte[] message, @Nullable LiveName name, @Nullable Rulebook plainUnder)
      throws RefusedException {
    int type = code(message, TYPE, UNTYPED, Live.RESET);
    if (type == Live.STREAM_UPDATE) {
      throw bad("Only the broker sends STREAM_UPDATE. Publish to a chain to set an order.");
    }
    LiveName.Kind kind = name == null ? LiveName.Kind.ROW : name.kind();
    if (kind == LiveName.Kind.TABLE && type != Live.STATUS) {
      throw bad("Only a STATUS can be sent to a table's name. Send fields to TABLE.KEY.");
    }
    if (type != Live.STATUS) {
      checkBody(message);
    }
    ChainEdit edit = null;
    if (name != null && kind == LiveName.Kind.CHAIN && type != Live.STATUS) {
      edit = ChainEdit.read(message, type, name.table());
      type = edit instanceof ChainEdit.Whole ? Live.IMAGE : Live.UPDATE;
    }
    if (type != UNTYPED && type != Live.IMAGE && type != Live.STATUS) {
      return new Publication(message, name, plainUnder, type, Live.OK, "", false, edit);
    }
    int state = code(message, STATE, Live.OK, Live.CLOSED);
    int keep = MessageFormat.findProperty(message, KEEP);
    return new Publication(
        message,
        name,
        plainUnder,
        Live.ends(state) ? Live.STATUS : type,
        state,
        text(message),
        keep != Fields.ABSENT
            && Boolean.parseBoolean(String.valueOf(Values.objectAt(message, keep))),
        edit);
  }

  /** The type that it has for a row that has an image, or has none. */
  int typeFor(boolean hasImage) {
    return type != UNTYPED ? type : hasImage ? Live.UPDATE : Live.IMAGE;
  }

  /** Takes a whole number of any width, or its digits, as JMS converts properties. */
  private static int code(byte[] message, byte[] property, int absent, int highest)
      throws RefusedException {
    int at = MessageFormat.findProperty(message, property);
    if (at == Fields.ABSENT) {
      return absent;
    }
    long code =
        switch (Values.type(message, at)) {
          case Values.BYTE, Values.SHORT, Values.INT, Values.LONG -> Values.longAt(message, at);
          case Values.STRING -> {
            String digit = Values.stringAt(message, at);
            yield digit.length() == 1 ? digit.charAt(0) - '0' : 0;
          }
          default -> 0;
        };
    if (code < 1 || code > highest) {
      throw bad(
          "%s has an unknown code. Set it to a byte from 1 to %d."
              .formatted(new String(property, UTF_8), highest));
    }
    return (int) code;
  }

  private static String text(byte[] message) {
    int at = MessageFormat.findProperty(message, TEXT);
    if (at == Fields.ABSENT || Values.type(message, at) != Values.STRING) {
      return "";
    }
    return shortened(Values.stringAt(message, at));
  }

  static String shortened(String text) {
    if (text.length() <= MAX_TEXT_CHARACTERS) {
      return text;
    }
    boolean splitsPair = Character.isHighSurrogate(text.charAt(MAX_TEXT_CHARACTERS - 1));
    return text.substring(0, MAX_TEXT_CHARACTERS - (splitsPair ? 1 : 0));
  }

  private static void checkBody(byte[] message) throws RefusedException {
    if (MessageFormat.bodyType(message) != MessageFormat.BODY_MAP) {
      throw bad("A live topic takes only a MapMessage: a map with text keys, and no nested value.");
    }
    if (MessageFormat.hasFlag(message, MessageFormat.FLAG_COMPRESSED)) {
      throw bad("A live topic takes no compressed message. Do not set JMS_TIBCO_COMPRESS.");
    }
    try {
      Fields.check(message, MessageFormat.bodyOffset(message), message.length);
    } catch (MalformedException e) {
      throw bad("The fields of the message are malformed: " + e.getMessage() + ".");
    }
    // A field takes two bytes at least, so a short message need not be counted.
    if (message.length > 2 * Merge.MAX_FIELDS && Maps.fieldCount(message) > Merge.MAX_FIELDS) {
      throw Quota.tooManyFields();
    }
  }

  static RefusedException bad(String text) {
    return new RefusedException(ErrorCode.BAD_MESSAGE, text);
  }
}
