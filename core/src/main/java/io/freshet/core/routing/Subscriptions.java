package io.freshet.core.routing;

import io.freshet.core.backlog.Backlog;
import io.freshet.core.backlog.Costs;
import io.freshet.core.backlog.Services;
import io.freshet.core.ledger.Definition;
import io.freshet.core.port.RefusedException;
import io.freshet.core.rules.Declaration;
import io.freshet.core.rules.Names;
import io.freshet.core.rules.Right;
import io.freshet.expression.Selector;
import io.freshet.wire.Address;
import io.freshet.wire.ErrorCode;
import io.freshet.wire.Source;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes, finds and ends subscriptions, by the JMS rules for durable and shared ones. */
final class Subscriptions {
  /** Durable subscriptions, shared or not, have one set of names; the other shared ones another. */
  private record Name(String clientId, String subscription, boolean durable) {
    static Name of(Definition definition) {
      return new Name(
          definition.clientId(), definition.source().subscription(), definition.isDurable());
    }
  }

  final TopicTree tree = new TopicTree();

  private final Services services;
  private final Map<Name, Subscription> named = new HashMap<>();
  private final Map<Backlog, Subscription> all = new LinkedHashMap<>();

  Subscriptions(Services services) {
    this.services = services;
  }

  List<Backlog> backlogs() {
    return List.copyOf(all.keySet());
  }

  /** The backlog that a new consumer of a topic should read. */
  Backlog open(Source source, @Nullable Selector selector, Identity who) throws RefusedException {
    Definition definition = new Definition(source, who.clientId());
    if (source.mode() != Source.Mode.PLAIN) {
      Names.checkLabel("subscription name", source.subscription(), ErrorCode.INVALID_DESTINATION);
      if (source.mode() == Source.Mode.DURABLE && who.clientId().isEmpty()) {
        throw illegal("A durable subscription that is not shared needs a client id. Set one.");
      }
      Subscription existing = named.get(Name.of(definition));
      if (existing != null) {
        checkOwner(existing.backlog, who);
        if (canJoin(existing.backlog, source)) {
          return claim(existing.backlog, who);
        }
        checkMayChange(existing.backlog, who);
      }
      if (definition.isDurable() && !who.isOwn()) {
        services.authority().require(who.user(), Right.DURABLE, source.address());
      }
      if (existing != null) {
        // What replaces it takes its place in the count, and a refusal must leave it as it is.
        long growthBytes =
            Costs.ofBacklog(definition) - Costs.ofBacklog(existing.backlog.definition());
        if (growthBytes > 0) {
          services.capacity().checkMemory(growthBytes);
        }
        end(existing);
        return claim(create(definition, selector, who), who);
      }
    }
    if (!who.isOwn()) {
      services.capacity().checkDestination(Costs.ofBacklog(definition));
    }
    return claim(create(definition, selector, who), who);
  }

  private Backlog create(Definition definition, @Nullable Selector selector, Identity who) {
    Backlog backlog = add(definition, selector, who);
    if (definition.isDurable()) {
      backlog.durability().define();
    }
    return backlog;
  }

  /** Makes a subscription that belongs to nobody yet, and returns false if the name is taken. */
  boolean createDurable(Declaration.Durable durable, @Nullable Selector selector) {
    Definition definition = new Definition(durable.source(), durable.clientId());
    Identity nobody = new Identity(0, durable.clientId(), "");
    if (named.containsKey(Name.of(definition)) || nobody.isOwn()) {
      return false;
    }
    create(definition, selector, nobody);
    return true;
  }

  /** A name that nobody has proved gives no lasting claim. */
  private Backlog claim(Backlog backlog, Identity who) {
    if (backlog.owner().isEmpty()
        && !who.isOwn()
        && (services.authority().isOn() || !backlog.definition().isDurable())) {
      backlog.setOwner(who.user());
    }
    return backlog;
  }

  private void checkOwner(Backlog backlog, Identity who) throws RefusedException {
    String owner = backlog.owner();
    if (services.authority().isOn() && !owner.isEmpty() && !owner.equals(who.user())) {
      throw services
          .authority()
          .deny(who.user(), "may not use " + backlog.definition() + ", which is another user's");
    }
  }

  /** Checks that a client may replace or delete a subscription. */
  private void checkMayChange(Backlog backlog, Identity who) throws RefusedException {
    Definition definition = backlog.definition();
    Address topic = definition.source().address();
    if (definition.isDurable() && services.rules().allows(topic)) {
      services.authority().require(who.user(), Right.DURABLE, topic);
    }
    if (services.rules().all(Declaration.Durable.class).stream()
        .map(declared -> new Definition(declared.source(), declared.clientId()))
        .anyMatch(declared -> declared.equals(definition))) {
      throw illegal(
          "The "
              + definition
              + " is declared in durables.conf. Use it as it is, or change that file.");
    }
  }

  Subscription durable(String clientId, String name) throws RefusedException {
    Names.checkLabel("subscription name", name, ErrorCode.INVALID_DESTINATION);
    Subscription subscription = named.get(new Name(clientId, name, true));
    if (subscription == null) {
      throw new RefusedException(
          ErrorCode.INVALID_DESTINATION,
          "There is no durable subscription \"%s\" %s."
              .formatted(
                  name,
                  clientId.isEmpty()
                      ? "without a client id"
                      : "under the client id \"" + clientId + '"'));
    }
    return subscription;
  }

  /** Returns false if the subscription must be replaced, because its topic or selector changed. */
  private static boolean canJoin(Backlog existing, Source wanted) throws RefusedException {
    Source source = existing.definition().source();
    String subject = "The " + existing.definition();
    if (source.mode() != wanted.mode()) {
      throw illegal(
          subject
              + (source.mode().isShared() ? " is shared" : " is not shared")
              + ". Use another name, or unsubscribe first.");
    }
    if (existing.hasConsumers() && !source.mode().isShared()) {
      throw illegal(subject + " has a consumer already. Close it, or use a shared subscription.");
    }
    if (existing.hasConsumers() && !source.equals(wanted)) {
      throw illegal(subject + " is in use with another topic or selector.");
    }
    return source.equals(wanted);
  }

  Backlog add(Definition definition, @Nullable Selector selector, Identity who) {
    Backlog backlog = new Backlog(definition, services);
    Subscription subscription = new Subscription(backlog, who);
    tree.add(Names.split(definition.source().address().name()), subscription, selector);
    all.put(backlog, subscription);
    if (definition.source().mode() != Source.Mode.PLAIN) {
      named.put(Name.of(definition), subscription);
    }
    if (!definition.isDurable()) {
      backlog.whenLastConsumerGoes(() -> end(subscription));
    }
    return backlog;
  }

  Subscription ownDurable(String name, Identity who) throws RefusedException {
    Subscription subscription = durable(who.clientId(), name);
    checkOwner(subscription.backlog, who);
    return subscription;
  }

  void unsubscribe(String name, Identity who) throws RefusedException {
    Subscription subscription = ownDurable(name, who);
    if (subscription.backlog.hasConsumers()) {
      throw illegal(
          "The " + subscription.backlog.definition() + " has a consumer. Close it first.");
    }
    checkMayChange(subscription.backlog, who);
    end(subscription);
  }

  void end(Backlog backlog) {
    end(Objects.requireNonNull(all.get(backlog)));
  }

  private void end(Subscription subscription) {
    Definition definition = subscription.backlog.definition();
    tree.remove(Names.split(definition.source().address().name()), subscription);
    all.remove(subscription.backlog);
    named.remove(Name.of(definition), subscription);
    subscription.backlog.close(ErrorCode.INVALID_DESTINATION, "The subscription was deleted.");
  }

  private static RefusedException illegal(String text) {
    return new RefusedException(ErrorCode.ILLEGAL_STATE, text);
  }
}
