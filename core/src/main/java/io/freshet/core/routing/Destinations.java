package io.freshet.core.routing;

import io.freshet.core.backlog.Backlog;
import io.freshet.core.backlog.Consumer;
import io.freshet.core.backlog.Costs;
import io.freshet.core.backlog.Reader;
import io.freshet.core.backlog.Services;
import io.freshet.core.ids.IdSet;
import io.freshet.core.ledger.Definition;
import io.freshet.core.ledger.StoredBacklog;
import io.freshet.core.port.ConsumerLink;
import io.freshet.core.port.RefusedException;
import io.freshet.core.rules.Declaration;
import io.freshet.core.rules.LiveName;
import io.freshet.core.rules.Names;
import io.freshet.core.rules.Policy;
import io.freshet.core.rules.Right;
import io.freshet.expression.Selector;
import io.freshet.expression.SelectorException;
import io.freshet.wire.Address;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Every queue and subscription. A queue that is not declared exists from its first use until it is
 * empty and unused.
 */
public final class Destinations {
  final Subscriptions subscriptions;

  private final Services services;
  private final Temporaries temporaries;
  private final Map<String, Backlog> queues = new HashMap<>();
  private final Long2ObjectHashMap<Backlog> byKey = new Long2ObjectHashMap<>();

  public Destinations(Services services) {
    this.services = services;
    this.subscriptions = new Subscriptions(services);
    this.temporaries = new Temporaries(services);
  }

  public Temporaries temporaries() {
    return temporaries;
  }

  /** Takes up a backlog that an earlier run of the broker left. */
  public void restore(StoredBacklog stored, IdSet held) {
    Definition definition = stored.definition();
    Backlog backlog;
    if (definition.isQueue()) {
      backlog = new Backlog(definition, services);
      queues.put(definition.source().address().name(), backlog);
    } else {
      String selector = definition.source().selector();
      backlog =
          subscriptions.add(
              definition,
              selector == null ? null : Selector.parse(selector),
              new Identity(0, definition.clientId(), ""));
    }
    backlog.restore(stored, held);
    byKey.put(stored.key(), backlog);
  }

  /** The restored backlog that has this key in the log, unless it was dropped. */
  public Optional<Backlog> restored(long key) {
    return Optional.ofNullable(byKey.get(key));
  }

  /** Prepares a backlog for a message that is about to be logged, and returns its key. */
  public long expect(Backlog backlog, long id) {
    long key = backlog.expect(id);
    byKey.put(key, backlog);
    return key;
  }

  /** Hears that the log has added a message to a backlog, which may have ended since. */
  public void onStored(long key, long id) {
    Backlog backlog = byKey.get(key);
    if (backlog != null && !backlog.isClosed()) {
      backlog.addReserved(id);
    }
  }

  /** Checks that a user could send to an address, without creating anything. */
  public void check(Address address, Identity who) throws RefusedException {
    LiveName live = services.rules().liveNames().resolve(address);
    if (live != null) {
      checkPublish(address, live, who);
    } else if (Transfers.isTransfer(address)) {
      transferTarget(address, who);
    } else {
      checkSend(address, who);
    }
  }

  Policy checkSend(Address address, Identity who) throws RefusedException {
    if (!address.isQueue() || !queues.containsKey(address.name())) {
      Names.literal(address);
    }
    if (address.isTemporary()) {
      temporaries.find(address);
    }
    if (who.isOwn()) {
      return services.authority().admit(address);
    }
    if (services.rules().isReserved(address)) {
      throw services
          .authority()
          .deny(
              who.user(),
              "may not publish to the topic \"%s\", which only ingested events reach"
                  .formatted(address.name()));
    }
    return services.authority().require(who.user(), Right.toSendTo(address), address);
  }

  void checkPublish(Address address, LiveName name, Identity who) throws RefusedException {
    Names.literal(address);
    if (name.kind() == LiveName.Kind.TABLE) {
      return; // All that can be sent there is a status for the sender's own rows.
    }
    if (name.kind() != LiveName.Kind.ROW && name.kind() != LiveName.Kind.CHAIN) {
      throw Names.invalid(address, "is of live data, and is no row or chain that can be published");
    }
    if (!services.rules().permits(who.user(), Right.PUBLISH, address, name)) {
      throw services
          .authority()
          .deny(who.user(), "lacks the right publish on the topic \"" + address.name() + '"');
    }
  }

  /** The subscription that a name of {@link Transfers} leads to, if the user may fill it. */
  Backlog transferTarget(Address address, Identity who) throws RefusedException {
    Names.literal(address);
    Transfers.Target target = Transfers.target(address);
    Identity.checkNotOwn(target.clientId());
    Backlog backlog = subscriptions.durable(target.clientId(), target.subscription()).backlog;
    if (!services.authority().mayActFor(who.user(), backlog.owner())) {
      throw services.authority().deny(who.user(), "may not fill another user's subscription");
    }
    return backlog;
  }

  public Optional<Backlog> existingQueue(Address address) {
    return Optional.ofNullable(address.isQueue() ? queues.get(address.name()) : null);
  }

  /** The backlog of a queue whose name is valid. */
  public Backlog queue(Address address) throws RefusedException {
    if (address.isTemporary()) {
      return temporaries.find(address).backlogs().get(0);
    }
    if (!queues.containsKey(address.name()) && !services.rules().isDeclared(address)) {
      services.capacity().checkDestination(Costs.ofBacklog(Definition.ofQueue(address)));
    }
    return namedQueue(address);
  }

  /**
   * The backlog of a queue whose name is valid, and not that of a temporary one. No limit refuses
   * it.
   */
  public Backlog namedQueue(Address address) {
    return queues.computeIfAbsent(
        address.name(), name -> new Backlog(Definition.ofQueue(address), services));
  }

  /** Checks that a user may read a source. Whoever has made a temporary destination may. */
  public void checkRead(Source source, Identity who) throws RefusedException {
    if (services.rules().liveNames().resolve(source.address()) != null) {
      throw Names.invalid(
          source.address(),
          source.mode() == Source.Mode.PLAIN
              ? "has become live. Subscribe again"
              : "is live, so it can have no durable or shared subscription. Use a plain one, or a bridge to a queue");
    }
    if (!source.address().isTemporary() && !who.isOwn()) {
      services.authority().require(who.user(), Right.toRead(source), source.address());
    }
  }

  public Consumer subscribe(Source requested, Identity who, long sessionKey, ConsumerLink link)
      throws RefusedException {
    String text = requested.selector();
    Selector selector = parse(text);
    Address address = requested.address();
    Source.Mode mode = requested.mode();
    Temporaries.Temporary temporary =
        address.isTemporary() ? temporaries.owned(address, who) : null;
    if (address.isQueue()
        ? mode != Source.Mode.PLAIN && mode != Source.Mode.BROWSE
        : mode == Source.Mode.BROWSE) {
      throw Names.invalid(address, "does not fit: queues are browsed, and topics subscribed to");
    }
    long serial = services.serials().next();
    if (address.isQueue()) {
      Names.literal(address);
      checkRead(requested, who);
      return queue(address).open(new Reader(serial, requested, sessionKey), selector, link);
    }
    Names.pattern(address);
    checkRead(requested, who);
    if (temporary != null && mode.isDurable()) {
      throw Names.invalid(address, "is temporary, so it can have no durable subscription");
    }
    Source source =
        new Source(
            address,
            mode,
            mode == Source.Mode.PLAIN ? "" : requested.subscription(),
            selector == null ? null : text,
            requested.noLocal() && !mode.isShared());
    Backlog backlog = subscriptions.open(source, selector, who);
    if (temporary != null) {
      temporary.backlogs().removeIf(other -> other.isClosed() || other == backlog);
      temporary.backlogs().add(backlog);
    }
    return backlog.open(
        new Reader(serial, source, sessionKey), null, link); // Routing has selected.
  }

  public void unsubscribe(String name, Identity who) throws RefusedException {
    subscriptions.unsubscribe(name, who);
  }

  public Source findDurable(String name, Identity who) throws RefusedException {
    return subscriptions.ownDurable(name, who).backlog.definition().source();
  }

  /** Makes those of the declared durable subscriptions whose names are free. */
  public void createDeclaredDurables() {
    for (Declaration.Durable durable : services.rules().all(Declaration.Durable.class)) {
      String selector = durable.source().selector();
      subscriptions.createDurable(durable, selector == null ? null : Selector.parse(selector));
    }
  }

  public void createDurable(Declaration.Durable durable) throws RefusedException {
    Source source = durable.source();
    Identity.checkNotOwn(durable.clientId());
    Names.pattern(source.address());
    Names.checkLabel("subscription name", source.subscription(), ErrorCode.INVALID_DESTINATION);
    services.authority().admit(source.address());
    Selector selector = parse(source.selector());
    services
        .capacity()
        .checkDestination(Costs.ofBacklog(new Definition(source, durable.clientId())));
    if (!subscriptions.createDurable(durable, selector)) {
      throw new RefusedException(ErrorCode.ILLEGAL_STATE, "The " + durable.key() + " exists.");
    }
  }

  /** Ends a backlog with its messages and its consumers. */
  public void delete(Backlog backlog) {
    Address address = backlog.definition().source().address();
    if (!address.isQueue()) {
      subscriptions.end(backlog);
    } else if (address.isTemporary()) {
      temporaries.delete(address);
    } else {
      queues.remove(address.name());
      backlog.close(ErrorCode.INVALID_DESTINATION, "The queue was deleted.");
    }
  }

  /** Returns null for a selector that is missing or blank. */
  public @Nullable Selector parse(@Nullable String text) throws RefusedException {
    try {
      return text == null || text.isBlank() ? null : Selector.parse(text);
    } catch (SelectorException e) {
      throw services.capacity().refuse(e);
    }
  }

  /** Every backlog, in no order. */
  public List<Backlog> backlogs() {
    List<Backlog> all = new ArrayList<>(queues.values());
    all.addAll(temporaries.queues());
    all.addAll(subscriptions.backlogs());
    return all;
  }

  /** The backlog of a queue if it has one, or those of the subscriptions to exactly a topic. */
  public List<Backlog> backlogs(Address address) {
    if (address.isQueue()) {
      Backlog queue =
          address.isTemporary() ? temporaries.queue(address) : queues.get(address.name());
      return queue == null ? List.of() : List.of(queue);
    }
    return subscriptions.backlogs().stream()
        .filter(backlog -> backlog.definition().source().address().equals(address))
        .toList();
  }

  /** Lets go of a queue if it is empty and unused, and of any backlog that has closed. */
  public void dropIfUnused(Backlog backlog) {
    Address address = backlog.definition().source().address();
    if (backlog.depth() == 0
        && backlog.isIdle()
        && address.isQueue()
        && !services.rules().isDeclared(address)
        && queues.remove(address.name(), backlog)) {
      backlog.close(ErrorCode.INVALID_DESTINATION, "The queue was unused.");
    }
    if (backlog.isClosed()) {
      byKey.remove(backlog.durability().key());
    }
  }
}
