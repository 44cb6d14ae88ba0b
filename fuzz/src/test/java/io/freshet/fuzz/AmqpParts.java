package io.freshet.fuzz;

import static io.freshet.fuzz.Caller.has;
import static io.freshet.fuzz.Caller.pick;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.wire.Address;
import io.freshet.wire.Protocol;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnknownDescribedType;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.ApplicationProperties;
import org.apache.qpid.protonj2.types.messaging.Header;
import org.apache.qpid.protonj2.types.messaging.MessageAnnotations;
import org.apache.qpid.protonj2.types.messaging.Properties;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.messaging.TerminusDurability;
import org.apache.qpid.protonj2.types.transactions.Coordinator;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.ReceiverSettleMode;
import org.apache.qpid.protonj2.types.transport.Role;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;

/** Spells the attaches and messages of an {@link AmqpCaller}. */
final class AmqpParts {
  // The flags of any link.
  static final int SETTLED = 1;
  static final int COMMON_NAME = 2;
  static final int NO_ADDRESS = 4;

  // Those of a receiver.
  static final int DURABLE = 8;
  static final int SHARED = 16;
  static final int BROWSING = 32;
  static final int NO_LOCAL = 64;
  static final int FUSSY = 128;

  // Those of a message.
  static final int PERSISTENT = 1;
  static final int EXPIRING = 2;
  static final int DELAYED = 4;
  static final int GROUPED = 8;
  static final int MAP = 16;

  /** As a message's padding. */
  static final int LARGE = 255;

  private AmqpParts() {}

  /** The anonymous relay, a receiver on the first address, or a coordinator. */
  static Attach usual(AmqpCaller.Step kind, int handle) {
    return switch (kind) {
      case SENDER -> sender(handle, new Input(new byte[] {NO_ADDRESS}));
      case RECEIVER -> receiver(handle, new Input(Samples.NOTHING));
      default -> coordinator(handle);
    };
  }

  static Attach coordinator(int handle) {
    return attach(handle, Role.SENDER, 0).setSource(new Source()).setTarget(new Coordinator());
  }

  static Attach sender(int handle, Input in) {
    int flags = in.next();
    Address address = address(in);
    var target = new Target();
    if (address.isTemporary()) {
      target.setDynamic(true).setCapabilities(Symbol.valueOf(temporaryKind(address)));
    } else if (!has(flags, NO_ADDRESS)) {
      target.setAddress(address.toString());
    }
    return attach(handle, Role.SENDER, flags).setSource(new Source()).setTarget(target);
  }

  static Attach receiver(int handle, Input in) {
    int flags = in.next();
    Source source = source(flags, address(in), new String(in.piece(), UTF_8));
    Attach attach = attach(handle, Role.RECEIVER, flags).setTarget(new Target());
    if (has(flags, FUSSY)) {
      attach.setMaxMessageSize(400).setReceiverSettleMode(ReceiverSettleMode.SECOND);
    }
    return has(flags, NO_ADDRESS) ? attach : attach.setSource(source);
  }

  private static Attach attach(int handle, Role role, int flags) {
    return new Attach()
        .setName(has(flags, COMMON_NAME) ? "s" : "s|" + handle)
        .setHandle(handle)
        .setRole(role)
        .setInitialDeliveryCount(0)
        .setSenderSettleMode(
            has(flags, SETTLED) ? SenderSettleMode.SETTLED : SenderSettleMode.MIXED);
  }

  private static Source source(int flags, Address address, String selector) {
    var source = new Source();
    if (address.isTemporary()) {
      source.setDynamic(true).setCapabilities(Symbol.valueOf(temporaryKind(address)));
    } else {
      source.setAddress(address.toString());
    }
    if (has(flags, DURABLE)) {
      source.setDurable(TerminusDurability.UNSETTLED_STATE);
    }
    if (has(flags, SHARED)) {
      source.setCapabilities(Symbol.valueOf("shared"), Symbol.valueOf("global"));
    }
    if (has(flags, BROWSING)) {
      source.setDistributionMode(Symbol.valueOf("copy"));
    }
    Map<Symbol, Object> filters = new LinkedHashMap<>();
    if (!selector.isEmpty()) {
      addFilter(filters, "apache.org:selector-filter:string", selector);
    }
    if (has(flags, NO_LOCAL)) {
      addFilter(filters, "apache.org:no-local-filter:list", List.of());
    }
    return source.setFilter(filters);
  }

  private static void addFilter(Map<Symbol, Object> filters, String name, Object value) {
    filters.put(Symbol.valueOf(name), new UnknownDescribedType(Symbol.valueOf(name), value));
  }

  private static String temporaryKind(Address address) {
    return address.isQueue() ? "temporary-queue" : "temporary-topic";
  }

  /** In place of a temporary address, it goes to the dynamic node that is given. */
  static byte[] message(Input in, String node) {
    int flags = in.next();
    Address to = address(in);
    int padding = in.next();
    String text = "x".repeat(padding == LARGE ? Protocol.PART_BYTES : 8 * padding);
    List<Object> sections = new ArrayList<>();
    sections.add(
        new Header()
            .setDurable(has(flags, PERSISTENT))
            .setTimeToLive(has(flags, EXPIRING) ? 100 : 0));
    if (has(flags, DELAYED)) {
      sections.add(new MessageAnnotations(Map.of(Symbol.valueOf("x-opt-delivery-delay"), 100L)));
    }
    sections.add(
        new Properties()
            .setTo(to.isTemporary() ? node : to.toString())
            .setGroupId(has(flags, GROUPED) ? "g" : null));
    sections.add(new ApplicationProperties(Map.of("a", flags >> 5)));
    sections.add(new AmqpValue<Object>(has(flags, MAP) ? Map.of("b", text) : text));
    return AmqpCodec.encode(sections.toArray());
  }

  private static Address address(Input in) {
    return pick(ConversationTarget.ADDRESSES, in.next());
  }
}
