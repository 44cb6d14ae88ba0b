package io.freshet.adapter;

import io.freshet.wire.Address;
import io.freshet.wire.ByteWriter;
import io.freshet.wire.Fields;
import io.freshet.wire.Live;
import io.freshet.wire.LiveFrame;
import io.freshet.wire.MessageEdits;
import io.freshet.wire.MessageFormat;
import io.freshet.wire.MessageWriter;
import io.freshet.wire.Values;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** Turns one subscriber's live frames into the map messages that a JMS application would see. */
final class LiveMessages {
  private static final int PRIORITY = 4;

  private final Address topic;

  /** Of a single stream's row; null for a collection. */
  private final @Nullable String key;

  private final Long2ObjectHashMap<String> keys = new Long2ObjectHashMap<>();

  LiveMessages(Address topic, @Nullable String key) {
    this.topic = topic;
    this.key = key;
  }

  byte[] of(LiveFrame frame) {
    byte[] payload = frame.payload();
    ByteWriter out = new ByteWriter(payload.length + topic.name().length() + 256);
    writeHead(out, payload);
    if (frame instanceof LiveFrame.Update update) {
      writeType(out, update.type(), update.stream());
      put(out, Live.CONFLATED_PROPERTY, update.conflated() ? true : null);
    } else if (frame instanceof LiveFrame.Image image) {
      writeType(out, Live.IMAGE, image.stream());
      put(out, Live.KEY_PROPERTY, key == null ? keys.get(image.stream()) : key);
      writeState(out, image.state(), image.text());
    } else if (frame instanceof LiveFrame.Place place) {
      writePlace(out, place);
    } else if (frame instanceof LiveFrame.Status status) {
      writeType(out, Live.STATUS, status.stream());
      writeState(out, status.state(), status.text());
      put(out, Live.SYNC_PROPERTY, status.sync() ? true : null);
      if (status.state() == Live.CLOSED) {
        keys.remove(status.stream());
      }
    }
    MessageWriter.beginBody(out, 0);
    if (payload.length > 0) {
      int body = MessageFormat.bodyOffset(payload);
      out.writeRaw(payload, body, payload.length - body);
    }
    return out.toArray();
  }

  /** Writes what the publisher gave, but for what has no meaning to a subscriber. */
  private void writeHead(ByteWriter out, byte[] payload) {
    int anonymous = MessageFormat.FLAG_NO_ID | MessageFormat.FLAG_NO_TIMESTAMP;
    MessageWriter.begin(
        out, MessageFormat.BODY_MAP, MessageFormat.NON_PERSISTENT, PRIORITY, anonymous, 0, 0, 0);
    topic.write(out);
    if (payload.length == 0) {
      MessageWriter.beginProperties(out, 0);
      return;
    }
    MessageEdits.copyIdentity(payload, out.array());
    int properties = MessageFormat.propertiesOffset(payload);
    for (int at = MessageFormat.destinationEnd(payload), end; at < properties; at = end) {
      end = Values.end(payload, at + 1);
      int header = payload[at];
      if (header != MessageFormat.HEADER_AMQP
          && header != MessageFormat.HEADER_TIME_TO_LIVE
          && header != MessageFormat.HEADER_DELIVERY_DELAY) {
        out.writeRaw(payload, at, end - at);
      }
    }
    MessageWriter.beginProperties(out, 0);
    for (int at = properties, end; at < MessageFormat.bodyOffset(payload); at = end) {
      end = Fields.next(payload, at);
      if (!Live.PROPERTIES.contains(Fields.name(payload, at))) {
        out.writeRaw(payload, at, end - at);
      }
    }
  }

  private void writePlace(ByteWriter out, LiveFrame.Place place) {
    if (place.key() != null) {
      keys.put(place.stream(), place.key());
    }
    writeType(out, Live.STREAM_UPDATE, place.stream());
    put(
        out,
        Live.PREV_ID_PROPERTY,
        place.previous() == Live.NO_STREAM ? Live.END : place.previous());
    put(out, Live.NEXT_ID_PROPERTY, place.next() == Live.NO_STREAM ? Live.END : place.next());
    put(out, Live.KEY_PROPERTY, keys.get(place.stream()));
  }

  private void writeType(ByteWriter out, int type, long stream) {
    put(out, Live.TYPE_PROPERTY, (byte) type);
    put(out, Live.ID_PROPERTY, key != null || stream == Live.NO_STREAM ? null : stream);
  }

  private static void writeState(ByteWriter out, int state, String text) {
    put(out, Live.STATE_PROPERTY, (byte) state);
    put(out, Live.TEXT_PROPERTY, text);
  }

  private static void put(ByteWriter out, String name, @Nullable Object value) {
    if (value != null) {
      out.writeString(name);
      Values.write(out, value);
    }
  }
}
