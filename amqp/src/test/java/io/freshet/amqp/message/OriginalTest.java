package io.freshet.amqp.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.adapter.Delivery;
import io.freshet.adapter.Draft;
import io.freshet.adapter.Venue;
import io.freshet.core.port.RefusedException;
import io.freshet.wire.Address;
import io.freshet.wire.MessageFormat;
import java.util.HexFormat;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class OriginalTest {
  private static final HexFormat HEX = HexFormat.of();
  private static final String TEXT = "30313233343536373839616263646566";

  /** With the annotation k=true. */
  private static final String ANNOTATIONS = "005372 c1 05 02 a3016b 41";

  /** An expiry time, a text of 16 bytes, and an empty footer. */
  private static final String BARE =
      "005373 c0 12 09 4040404040404040 83 0000000000001388 005377 a1 10"
          + TEXT
          + "005378 c1 01 00";

  /** Data folders hold this, so it must never change. */
  private static final String STORED =
      "01" // The version.
          + "02 04 a3016b 41" // The annotations.
          + "0f" // Where the expiry time is.
          + "1c 005373 c0 12 09 4040404040404040 83 0000000000001388 005377 a1 10  00 10"
          + "06 005378 c1 01 00  00 00";

  private final Venue venue =
      new Venue(new Venue.Terms(1 << 20, 1, 1, ""), () -> 1000, new Random(1));

  private static byte[] bytes(String hex) {
    return HEX.parseHex(hex.replace(" ", ""));
  }

  private byte[] toNative(byte[] amqp) throws RefusedException {
    return new Inbound(amqp, venue).toNative(Address.queue("q"));
  }

  private byte[] toAmqp(byte[] message) {
    return Outbound.encode(new Delivery(1, 1, 0, message), venue).toArray();
  }

  private byte[] stored(String header) throws RefusedException {
    Draft draft = new Draft(1000);
    draft.header(96, bytes(header));
    draft.setBody(MessageFormat.BODY_TEXT, bytes(TEXT), 0, 16);
    return draft.encode(Address.queue("q"), venue);
  }

  @Test
  void theStoredFormIsWrittenAsEver() throws Exception {
    byte[] message = toNative(bytes(ANNOTATIONS + BARE));
    assertThat(MessageFormat.header(message, 96)).isEqualTo(bytes(STORED));
  }

  @Test
  void theStoredFormIsReadAsEver() throws Exception {
    assertThat(toAmqp(stored(STORED)))
        .isEqualTo(bytes("005372 d1 00000008 00000002 a3016b 41" + BARE));
  }

  @Test
  void aLaterVersionGivesWayToTheNativeMessage() throws Exception {
    assertThat(new Sections(toAmqp(stored("02 ffff"))).value().text())
        .isEqualTo("0123456789abcdef");
  }

  @Property(seed = "1", tries = 300)
  void anyBareMessageComesBackByteForByte(@ForAll long seed) throws Exception {
    byte[] bare = randomBare(new Random(seed));
    byte[] message = toNative(bare);
    MessageFormat.check(message);
    assertThat(toAmqp(message)).isEqualTo(bare);
  }

  private static byte[] randomBare(Random random) {
    Encoder out = new Encoder(0);
    if (random.nextBoolean()) {
      out.section(Codes.APPLICATION_PROPERTIES);
      compound(out, random, true, 1);
    }
    int kind = Codes.DATA + random.nextInt(3);
    for (int left = kind == Codes.VALUE ? 1 : random.nextInt(4); left > 0; left--) {
      out.section(kind);
      switch (kind) {
        case Codes.DATA -> out.value(text(random).getBytes(UTF_8));
        case Codes.SEQUENCE -> compound(out, random, false, 1);
        default -> value(out, random, 2);
      }
    }
    if (random.nextBoolean()) {
      out.section(Codes.FOOTER);
      compound(out, random, true, 1);
    }
    return out.out.toArray();
  }

  private static void compound(Encoder out, Random random, boolean map, int depth) {
    int begun = out.begin(map ? Codes.MAP32 : Codes.LIST32);
    int count = random.nextInt(5);
    for (int i = 0; i < count; i++) {
      if (map) {
        out.value(text(random));
      }
      value(out, random, depth - random.nextInt(8));
    }
    out.end(begun, map ? 2 * count : count);
  }

  private static void value(Encoder out, Random random, int depth) {
    switch (random.nextInt(depth > 0 ? 10 : 6)) {
      case 0 -> out.value(null);
      case 1 -> out.value(random.nextInt());
      case 2 -> out.eightBytes(Codes.ULONG, random.nextLong());
      case 3 -> out.value(text(random));
      case 4 -> out.symbol(text(random));
      case 5 -> out.value(text(random).getBytes(UTF_8));
      default -> compound(out, random, random.nextBoolean(), depth - 1);
    }
  }

  /** On both sides of the length that is shared, and of the one that needs the wide form. */
  private static String text(Random random) {
    return Character.toString('a' + random.nextInt(26))
        .repeat(random.nextInt(random.nextBoolean() ? 32 : 400));
  }
}
