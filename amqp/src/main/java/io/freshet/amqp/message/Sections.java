package io.freshet.amqp.message;

import io.freshet.wire.MalformedException;

/** Where the sections of an AMQP message lie. Each missing one is a null value. */
public final class Sections {
  final byte[] bytes;
  Value header = Value.NULL;
  Value annotations = Value.NULL;
  Value properties = Value.NULL;
  Value applicationProperties = Value.NULL;

  /** Where the bare message starts. It runs to the end, with the footer. */
  int bareStart;

  /** The descriptor of the body's sections, or 0 if there is none. */
  int bodyKind;

  int bodyStart;
  int bodyEnd;

  /**
   * Checks a whole message.
   *
   * @throws MalformedException if it is not one
   */
  public Sections(byte[] bytes) {
    this.bytes = bytes;
    long last = 0;
    for (int at = 0, end; at < bytes.length; at = end) {
      end = Structure.check(bytes, at, bytes.length);
      Value section = new Value(bytes, at);
      long kind = section.descriptor();
      if (kind < Codes.HEADER || kind > Codes.FOOTER) {
        throw new MalformedException("it holds something that is no section");
      }
      boolean repeats = kind == last && (kind == Codes.DATA || kind == Codes.SEQUENCE);
      if (!repeats && (kind <= last || (bodyKind != 0 && kind != Codes.FOOTER))) {
        throw new MalformedException("its sections are repeated or out of order");
      }
      take((int) kind, section.described(), at, end);
      last = kind;
    }
  }

  private void take(int kind, Value content, int at, int end) {
    boolean fits =
        switch (kind) {
          case Codes.HEADER, Codes.PROPERTIES, Codes.SEQUENCE -> content.isList();
          case Codes.DATA -> content.isBinary();
          case Codes.VALUE -> true;
          default -> content.isMap();
        };
    if (!fits && !content.isNull()) {
      throw new MalformedException("its section 0x%x has the wrong type".formatted(kind));
    }
    if (kind <= Codes.ANNOTATIONS) {
      bareStart = end;
    }
    switch (kind) {
      case Codes.HEADER -> header = content;
      case Codes.ANNOTATIONS -> annotations = content;
      case Codes.PROPERTIES -> properties = content;
      case Codes.APPLICATION_PROPERTIES -> applicationProperties = content;
      case Codes.DATA, Codes.SEQUENCE, Codes.VALUE -> {
        bodyStart = bodyKind == 0 ? at : bodyStart;
        bodyKind = kind;
        bodyEnd = end;
      }
      default -> {} // Delivery annotations are for one hop, and a footer is only passed on.
    }
  }

  /** The content of an {@code amqp-value} body, or a null value. */
  public Value value() {
    return bodyKind == Codes.VALUE ? new Value(bytes, bodyStart).described() : Value.NULL;
  }

  Value annotation(String key) {
    Value next = annotations.count() == 0 ? Value.NULL : annotations.first();
    for (int i = 0; i < annotations.count(); i += 2, next = next.next().next()) {
      if (next.isText(key)) {
        return next.next();
      }
    }
    return Value.NULL;
  }
}
