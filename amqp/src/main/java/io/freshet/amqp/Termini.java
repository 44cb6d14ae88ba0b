package io.freshet.amqp;

import static java.util.Objects.requireNonNullElse;

import io.freshet.wire.Address;
import io.freshet.wire.Source;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.qpid.protonj2.types.DescribedType;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnknownDescribedType;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.messaging.TerminusDurability;
import org.apache.qpid.protonj2.types.messaging.TerminusExpiryPolicy;
import org.jspecify.annotations.Nullable;

/** Reads what a link's source and target ask for, by the JMS mapping. */
final class Termini {
  static final Symbol SHARED_SUBSCRIPTIONS = Symbol.valueOf("SHARED-SUBS");

  private static final Symbol TOPIC = Symbol.valueOf("topic");
  private static final Symbol TEMPORARY_TOPIC = Symbol.valueOf("temporary-topic");
  private static final Symbol SHARED = Symbol.valueOf("shared");
  private static final Symbol GLOBAL = Symbol.valueOf("global");
  private static final Symbol COPY = Symbol.valueOf("copy");

  // Each filter has a symbol and a number.
  private static final List<Object> SELECTOR =
      List.of(
          Symbol.valueOf("apache.org:selector-filter:string"),
          UnsignedLong.valueOf(0x468C00000004L));
  private static final List<Object> NO_LOCAL =
      List.of(
          Symbol.valueOf("apache.org:no-local-filter:list"), UnsignedLong.valueOf(0x468C00000003L));

  private Termini() {}

  static boolean has(Symbol @Nullable [] capabilities, Symbol wanted) {
    return capabilities != null && Arrays.asList(capabilities).contains(wanted);
  }

  static boolean isTopic(Symbol @Nullable [] capabilities) {
    return has(capabilities, TOPIC) || has(capabilities, TEMPORARY_TOPIC);
  }

  /** Whether a subscription's name is outside the connection's client id. */
  static boolean isGlobal(Symbol @Nullable [] capabilities) {
    return has(capabilities, GLOBAL);
  }

  /** The links of a shared subscription add a bar and something of their own to its name. */
  static String sharedName(String linkName) {
    int bar = linkName.indexOf('|');
    return bar < 0 ? linkName : linkName.substring(0, bar);
  }

  /** What a source reads. Takes out of it the filters that the broker does not apply. */
  static Source read(
      org.apache.qpid.protonj2.types.messaging.Source terminus, Address address, String linkName) {
    String selector = null;
    boolean noLocal = false;
    Map<Symbol, Object> applied = new LinkedHashMap<>();
    Map<?, ?> filters = requireNonNullElse(terminus.getFilter(), Map.of());
    for (var filter : filters.entrySet()) {
      // The engine does not check that a key is a symbol.
      Symbol key = Symbol.valueOf(String.valueOf(filter.getKey()));
      if (!(filter.getValue() instanceof DescribedType described)
          || described.getDescriptor() == null) {
        continue;
      }
      if (selector == null
          && SELECTOR.contains(described.getDescriptor())
          && described.getDescribed() instanceof String text) {
        selector = text;
        applied.put(key, described);
      } else if (NO_LOCAL.contains(described.getDescriptor())) {
        noLocal = true;
        applied.put(key, described);
      }
    }
    terminus.setFilter(applied.isEmpty() ? null : applied);
    Source.Mode mode = modeOf(terminus, address);
    String name = mode.isShared() ? sharedName(linkName) : mode.isDurable() ? linkName : "";
    return new Source(address, mode, name, selector, noLocal);
  }

  private static Source.Mode modeOf(
      org.apache.qpid.protonj2.types.messaging.Source terminus, Address address) {
    if (address.isQueue()) {
      return COPY.equals(terminus.getDistributionMode()) ? Source.Mode.BROWSE : Source.Mode.PLAIN;
    }
    boolean durable =
        terminus.getDurable() != null && terminus.getDurable() != TerminusDurability.NONE;
    if (has(terminus.getCapabilities(), SHARED)) {
      return durable ? Source.Mode.SHARED_DURABLE : Source.Mode.SHARED;
    }
    return durable ? Source.Mode.DURABLE : Source.Mode.PLAIN;
  }

  /** The terminus of a durable subscription, for a client that has asked by its name alone. */
  static org.apache.qpid.protonj2.types.messaging.Source describe(Source source, boolean global) {
    Map<Symbol, Object> filters = new LinkedHashMap<>();
    if (source.selector() != null) {
      filters.put(
          Symbol.valueOf("jms-selector"),
          new UnknownDescribedType(SELECTOR.get(1), source.selector()));
    }
    if (source.noLocal()) {
      filters.put(Symbol.valueOf("no-local"), new UnknownDescribedType(NO_LOCAL.get(1), List.of()));
    }
    Symbol[] capabilities =
        Stream.of(TOPIC, source.mode().isShared() ? SHARED : null, global ? GLOBAL : null)
            .filter(Objects::nonNull)
            .toArray(Symbol[]::new);
    return new org.apache.qpid.protonj2.types.messaging.Source()
        .setAddress(source.address().toString())
        .setDurable(TerminusDurability.UNSETTLED_STATE)
        .setExpiryPolicy(TerminusExpiryPolicy.NEVER)
        .setFilter(filters.isEmpty() ? null : filters)
        .setCapabilities(capabilities);
  }
}
