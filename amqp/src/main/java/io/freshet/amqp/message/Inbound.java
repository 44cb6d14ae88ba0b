package io.freshet.amqp.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.adapter.Body;
import io.freshet.adapter.Draft;
import io.freshet.adapter.Venue;
import io.freshet.core.port.RefusedException;
import io.freshet.wire.Address;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.MessageFormat;
import io.freshet.wire.Protocol;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes a native message of an AMQP one, from which {@link Outbound} can rebuild that. */
public final class Inbound {
  // The fields of the properties section.
  private static final int MESSAGE_ID = 0;
  private static final int USER_ID = 1;
  private static final int TO = 2;
  private static final int SUBJECT = 3;
  private static final int REPLY_TO = 4;
  private static final int CORRELATION_ID = 5;
  private static final int CONTENT_TYPE = 6;
  private static final int CONTENT_ENCODING = 7;
  private static final int EXPIRY_TIME = 8;
  private static final int CREATION_TIME = 9;
  private static final int GROUP_ID = 10;
  private static final int GROUP_SEQUENCE = 11;
  private static final int REPLY_GROUP_ID = 12;
  static final int FIELDS = 13;

  private final Sections sections;
  private final Value[] fields;
  private final Venue venue;
  private final long sentAtMs;
  private final Draft draft;
  private final Set<String> names = new HashSet<>(4);

  /**
   * Checks a message.
   *
   * @throws MalformedException if it is not one
   */
  public Inbound(byte[] encoded, Venue venue) {
    this.sections = new Sections(encoded);
    this.fields = sections.properties.fields(FIELDS);
    this.venue = venue;
    long createdAtMs = fields[CREATION_TIME].number(0);
    this.sentAtMs = createdAtMs > 0 ? createdAtMs : venue.nowMs();
    this.draft = new Draft(sentAtMs);
    draft.flag(createdAtMs > 0 ? 0 : MessageFormat.FLAG_NO_TIMESTAMP);
  }

  /** Where its sender wants it to go, or null. */
  public @Nullable Address to() throws RefusedException {
    String to = fields[TO].textOrNull();
    return to == null || to.isEmpty()
        ? null
        : Addresses.ofNode(to, Addresses.isTopic(sections.annotation(Codes.DESTINATION_TYPE)));
  }

  /** To be called once. */
  public byte[] toNative(Address destination) throws RefusedException {
    readHeader();
    readIdentity();
    Original original = new Original(sections, fields[EXPIRY_TIME]);
    String contentType = fields[CONTENT_TYPE].textOrNull();
    put(Body.FAULT_PROPERTY, new InboundBody(sections, draft, original).read(contentType));
    if (!Body.BYTES_TYPE.equals(contentType) && !Body.OBJECT_TYPE.equals(contentType)) {
      put(Body.CONTENT_TYPE_PROPERTY, contentType);
    }
    readProperties();
    readApplicationProperties();
    draft.header(MessageFormat.HEADER_AMQP, original.finish());
    return draft.encode(destination, venue);
  }

  /** Times count from the sender's own timestamp, so that its clock may be wrong. */
  private void readHeader() {
    Value[] header = sections.header.fields(3);
    draft.setPersistent(header[0].isTrue());
    draft.setPriority((int) (header[1].number(Draft.USUAL_PRIORITY) & 0xFF));
    long expiresAtMs = fields[EXPIRY_TIME].number(0);
    long timeToLiveMs = header[2].number(0);
    if (timeToLiveMs <= 0 && expiresAtMs > 0) {
      timeToLiveMs = Math.max(1, expiresAtMs - sentAtMs);
    }
    draft.span(MessageFormat.HEADER_TIME_TO_LIVE, timeToLiveMs);
    long dueAtMs = sections.annotation(Codes.DELIVERY_TIME).number(0);
    draft.span(
        MessageFormat.HEADER_DELIVERY_DELAY,
        dueAtMs > 0 ? dueAtMs - sentAtMs : sections.annotation(Codes.DELIVERY_DELAY).number(0));
  }

  private void readIdentity() {
    draft.flag(MessageFormat.FLAG_NO_ID);
    draft.header(MessageFormat.HEADER_MESSAGE_ID, Ids.messageId(fields[MESSAGE_ID]));
    draft.header(MessageFormat.HEADER_CORRELATION_ID, Ids.correlationId(fields[CORRELATION_ID]));
    draft.header(MessageFormat.HEADER_TYPE, fields[SUBJECT].textOrNull());
    if (!fields[REPLY_TO].isNull()) {
      Address replyTo = Addresses.read(fields[REPLY_TO], sections.annotation(Codes.REPLY_TYPE));
      if (replyTo != null) {
        draft.setReplyTo(replyTo);
      }
    }
  }

  private void readProperties() {
    byte[] user = fields[USER_ID].binary();
    put(Codes.USER_PROPERTY, user.length == 0 ? null : new String(user, UTF_8));
    put(Codes.CONTENT_ENCODING_PROPERTY, fields[CONTENT_ENCODING].textOrNull());
    String group = fields[GROUP_ID].textOrNull();
    put(MessageFormat.GROUP_PROPERTY, group);
    long place = fields[GROUP_SEQUENCE].number(-1);
    // Some clients write 0 for a message that is in no group.
    put(
        MessageFormat.GROUP_SEQUENCE_PROPERTY,
        place > 0 || (place == 0 && group != null) ? (int) place : null);
    put(Codes.REPLY_GROUP_PROPERTY, fields[REPLY_GROUP_ID].textOrNull());
  }

  private void readApplicationProperties() throws RefusedException {
    Value map = sections.applicationProperties;
    if (map.end() - map.at() > Protocol.PART_BYTES) {
      throw new RefusedException(
          ErrorCode.LIMIT,
          "The application properties take over %d bytes. Move some into the body."
              .formatted(Protocol.PART_BYTES));
    }
    Value key = map.count() == 0 ? Value.NULL : map.first();
    for (int i = 0; i < map.count(); i += 2, key = key.next().next()) {
      Object value = key.next().toJms();
      String name = key.textOrNull();
      if (name != null && value != Value.UNFIT && !(value instanceof byte[]) && names.add(name)) {
        draft.property(name, value instanceof Character ? value.toString() : value);
      }
    }
  }

  private void put(String name, @Nullable Object value) {
    if (value != null && names.add(name)) {
      draft.property(name, value);
    }
  }
}
