package io.freshet.server.internal.config;

import io.freshet.core.rules.Access;
import io.freshet.core.rules.Declaration;
import io.freshet.core.rules.Declaration.Bridge;
import io.freshet.core.rules.Declaration.Destination;
import io.freshet.core.rules.Declaration.Durable;
import io.freshet.core.rules.Declaration.Grant;
import io.freshet.core.rules.Declaration.Grantee;
import io.freshet.core.rules.Declaration.Group;
import io.freshet.core.rules.Declaration.Member;
import io.freshet.core.rules.Declaration.RoleGrant;
import io.freshet.core.rules.Declaration.User;
import io.freshet.core.rules.LiveName;
import io.freshet.core.rules.Login;
import io.freshet.core.rules.Names;
import io.freshet.core.rules.Properties;
import io.freshet.core.rules.Property;
import io.freshet.core.rules.Rulebook;
import io.freshet.core.rules.Switches;
import io.freshet.wire.Address;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Holds declarations against each other. Only what would strand messages is wrong. */
final class CrossChecks {
  private final Switches switches;
  private final List<Declared> declarations;
  private final Rulebook rules;
  private final Set<Grantee> known = new HashSet<>();
  private final Findings findings = new Findings();

  CrossChecks(Switches switches, List<Declared> declarations) {
    this.switches = switches;
    this.declarations = declarations;
    this.rules = new Rulebook(switches, declarations.stream().map(Declared::what).toList());
    known.add(new Grantee(true, Access.ALL));
    known.add(new Grantee(true, Access.ADMINS));
    known.add(new Grantee(false, Login.ANONYMOUS.user()));
    rules.all(User.class).forEach(user -> known.add(new Grantee(false, user.name())));
    rules.all(Group.class).forEach(group -> known.add(new Grantee(true, group.name())));
  }

  List<Finding> findings() {
    declarations.forEach(this::check);
    if (!switches.authorization()) {
      warnOnce(Property.SECURE, "authorization");
    } else if (!switches.allowAnonymous() && rules.all(User.class).isEmpty()) {
      findings.warning(
          "",
          "authorization",
          "Nobody can log in, since no user is defined. Add one to users.conf, or with freshet admin.");
    }
    if (switches.authorization()
        && !switches.declaredQueuesOnly()
        && !switches.declaredTopicsOnly()
        && !rules.all(Grant.class).isEmpty()
        && rules.all(Destination.class).stream()
            .noneMatch(entry -> entry.properties().get(Property.SECURE, 0) != 0)) {
      findings.warning(
          "",
          "authorization",
          "Rights are granted, but no destination is secure, so every user may use all of them."
              + " Check that queues.conf and topics.conf are there.");
    }
    if (!switches.flowControl()) {
      warnOnce(Property.FLOW_CONTROL, "flow_control");
    }
    return findings.inOrder();
  }

  private void check(Declared declared) {
    Declaration what = declared.what();
    if (what instanceof Destination destination) {
      String deadLetter = destination.properties().deadLetter();
      if (deadLetter != null && !deadLetter.equals(Properties.NO_DEAD_LETTER)) {
        mustBeAllowed(declared, Address.queue(deadLetter));
      }
      if (destination.properties().get(Property.LIVE, 0) != 0) {
        shouldMakeATable(declared, destination.address());
      }
    } else if (what instanceof Bridge bridge) {
      mustBeAllowed(declared, bridge.target());
      mustNotBeLive(declared, bridge.target(), "no bridge can lead to it. Name another target.");
      if (!rules.allows(bridge.source())) {
        findings.warning(declared.origin(), what.key(), notAllowed(bridge.source()));
      } else if (bridge.source().equals(bridge.target())) {
        findings.warning(declared.origin(), what.key(), "Nothing is ever bridged to itself.");
      }
    } else if (what instanceof Durable durable) {
      mustBeAllowed(declared, durable.source().address());
      mustNotBeLive(
          declared,
          durable.source().address(),
          "it cannot have a durable subscription. To keep its ticks, bridge it to a queue.");
    } else if (what instanceof Member member) {
      shouldExist(declared, new Grantee(false, member.user()));
      shouldExist(declared, new Grantee(true, member.group()));
    } else if (what instanceof Grant grant) {
      shouldExist(declared, grant.grantee());
    } else if (what instanceof RoleGrant role) {
      shouldExist(declared, role.grantee());
    }
  }

  private void mustBeAllowed(Declared declared, Address address) {
    if (!rules.allows(address)) {
      findings.wrong(declared.origin(), declared.what().key(), notAllowed(address));
    }
  }

  private void mustNotBeLive(Declared declared, Address address, String consequence) {
    if (rules.liveNames().resolve(address) != null) {
      findings.wrong(
          declared.origin(),
          declared.what().key(),
          "The topic " + Texts.quoted(address.name()) + " is live, so " + consequence);
    }
  }

  private void shouldMakeATable(Declared declared, Address entry) {
    LiveName name = rules.liveNames().resolve(entry);
    if (name != null && !name.rest().equals(Names.REST)) {
      findings.warning(
          declared.origin(),
          declared.what().key(),
          "It makes no table of its own: the widest live entry does, so these are rows of "
              + Texts.quoted(name.table())
              + ". Take live away from one of the two.");
    }
  }

  private static String notAllowed(Address address) {
    String kind = Texts.lower(address.kind().name());
    String name = Texts.quoted(address.name());
    return "No entry allows the "
        + kind
        + " "
        + name
        + ". Add that name to "
        + kind
        + "s.conf, or remove what refers to it.";
  }

  private void shouldExist(Declared declared, Grantee grantee) {
    if (!known.contains(grantee)) {
      String file = grantee.group() ? "groups.conf" : "users.conf";
      findings.warning(
          declared.origin(),
          grantee.toString(),
          grantee + " is not defined. Check the name, or add it to " + file + ".");
    }
  }

  /** One warning serves for all the entries that a switch leaves without effect. */
  private void warnOnce(Property property, String key) {
    for (Declared declared : declarations) {
      if (declared.what() instanceof Destination entry
          && entry.properties().get(property, 0) != 0) {
        findings.warning(
            declared.origin(),
            entry.key(),
            property.label() + " has no effect on any entry until " + key + " = enabled.");
        return;
      }
    }
  }
}
