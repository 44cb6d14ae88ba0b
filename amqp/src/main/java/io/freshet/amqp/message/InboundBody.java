package io.freshet.amqp.message;

import io.freshet.adapter.Body;
import io.freshet.adapter.Draft;
import io.freshet.adapter.Utf8;
import io.freshet.wire.ByteWriter;
import io.freshet.wire.Bytes;
import io.freshet.wire.MessageFormat;
import io.freshet.wire.Values;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives a draft the body of an AMQP message, as the nearest of the JMS types. */
final class InboundBody {
  /** What may be kept of a map's or list's encoding, so that the rest of the head has room. */
  static final int MOST_ORIGINAL_BYTES = 192 * 1024;

  private final Sections sections;
  private final Draft draft;
  private final Original original;
  private final ByteWriter out = new ByteWriter(0);
  private @Nullable String fault;

  InboundBody(Sections sections, Draft draft, Original original) {
    this.sections = sections;
    this.draft = draft;
    this.original = original;
  }

  /** Returns null, or why the body is left as the bytes of its sections. */
  @Nullable String read(@Nullable String contentType) {
    long hint = sections.annotation(Codes.MESSAGE_TYPE).number(-1);
    int type = hint >= 0 && hint < Codes.BODY_TYPES.size() ? Codes.BODY_TYPES.get((int) hint) : -1;
    switch (sections.bodyKind) {
      case Codes.DATA -> readData(typeOfData(type, contentType));
      case Codes.SEQUENCE -> readSequences();
      default -> readValue(sections.value(), type);
    }
    if (fault != null) {
      original.restart();
      take(MessageFormat.BODY_BYTES, sections.bodyStart, sections.bodyEnd);
    }
    return fault;
  }

  private static int typeOfData(int hinted, @Nullable String contentType) {
    if (Body.OBJECT_TYPE.equals(contentType)) {
      return MessageFormat.BODY_OBJECT;
    }
    boolean isText =
        hinted < 0
            ? contentType != null && Body.isText(contentType)
            : hinted == MessageFormat.BODY_TEXT;
    return isText ? MessageFormat.BODY_TEXT : MessageFormat.BODY_BYTES;
  }

  private void readData(int type) {
    Value first = new Value(sections.bytes, sections.bodyStart);
    if (first.end() == sections.bodyEnd && first.described().isBinary()) {
      take(type, first.described().contentStart(), first.end());
      return;
    }
    for (Value each = first; each.at() < sections.bodyEnd && fits(each); each = each.next()) {
      Value data = each.described();
      if (data.isBinary()) {
        copy(data);
      }
    }
    draft.setBody(checked(type, out.array(), 0, out.size()), out.array(), 0, out.size());
  }

  private void readSequences() {
    Value each = new Value(sections.bytes, sections.bodyStart);
    for (; each.at() < sections.bodyEnd && fits(each); each = each.next()) {
      readItems(each.described());
    }
    draft.setBody(MessageFormat.BODY_STREAM, out.array(), 0, out.size());
  }

  private void readValue(Value value, int hinted) {
    if (value.isNull()) {
      readNothing(hinted);
    } else if (value.isText() || value.isBinary()) {
      int type = value.isText() ? MessageFormat.BODY_TEXT : MessageFormat.BODY_BYTES;
      take(type, value.contentStart(), value.end());
    } else {
      if (value.isMap() || value.isList()) {
        readItems(value);
      } else {
        readScalar(value);
      }
      int type = value.isMap() ? MessageFormat.BODY_MAP : MessageFormat.BODY_STREAM;
      draft.setBody(type, out.array(), 0, out.size());
    }
  }

  private void readNothing(int hinted) {
    switch (hinted) {
      case MessageFormat.BODY_TEXT, MessageFormat.BODY_OBJECT -> draft.setNullBody(hinted);
      case MessageFormat.BODY_BYTES, MessageFormat.BODY_MAP, MessageFormat.BODY_STREAM ->
          draft.setBody(hinted, Bytes.EMPTY, 0, 0);
      default -> {}
    }
  }

  private void readItems(Value compound) {
    Set<String> keys = new HashSet<>();
    Value item = compound.count() == 0 ? Value.NULL : compound.first();
    for (int i = 0; i < compound.count() && fits(item); i++, item = item.next()) {
      if (!compound.isMap() || i % 2 == 1) {
        readScalar(item);
      } else if (item.isText() && item.end() > item.contentStart() && keys.add(item.text())) {
        out.writeVarLong(item.end() - item.contentStart());
        copy(item);
      } else {
        fault = "The AMQP map has a key that is empty, repeated or not text.";
      }
    }
  }

  private void readScalar(Value value) {
    if (value.isText() || value.isBinary()) {
      out.writeByte(value.isText() ? Values.STRING : Values.BYTES);
      out.writeVarLong(value.end() - value.contentStart());
      copy(value);
      return;
    }
    Object converted = value.toJms();
    if (converted == Value.UNFIT) {
      fault = "The AMQP body has a nested, described or decimal value, which JMS has no type for.";
    } else {
      Values.write(out, converted);
    }
  }

  /** Whether to go on with a value, as all before it has been converted and can be kept. */
  private boolean fits(Value next) {
    if (fault == null && original.sizeUpTo(next.at()) > MOST_ORIGINAL_BYTES) {
      fault = "The AMQP body has too many values to convert.";
    }
    return fault == null;
  }

  private void copy(Value sized) {
    original.share(sized.contentStart(), sized.end(), out.size());
    out.writeRaw(sections.bytes, sized.contentStart(), sized.end() - sized.contentStart());
  }

  private void take(int type, int from, int to) {
    original.share(from, to, 0);
    draft.setBody(checked(type, sections.bytes, from, to), sections.bytes, from, to - from);
  }

  private static int checked(int type, byte[] bytes, int from, int to) {
    return type == MessageFormat.BODY_TEXT && !Utf8.isValid(bytes, from, to)
        ? MessageFormat.BODY_BYTES
        : type;
  }
}
