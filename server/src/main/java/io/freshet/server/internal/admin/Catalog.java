package io.freshet.server.internal.admin;

import io.freshet.core.rules.Access;
import io.freshet.core.rules.Declaration;
import io.freshet.core.rules.Declaration.Grantee;
import io.freshet.core.rules.Declaration.Group;
import io.freshet.core.rules.Login;
import io.freshet.core.rules.Rulebook;
import io.freshet.events.flow.Flow;
import io.freshet.livedata.SavedViews;
import io.freshet.server.internal.config.Configuration;
import io.freshet.server.internal.config.DeclarationChecks;
import io.freshet.server.internal.config.Declared;
import io.freshet.server.internal.config.Finding;
import io.freshet.server.internal.config.Verdict;
import io.freshet.server.internal.http.JsonObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the files and the log declare at one moment, and where. It is immutable. */
public final class Catalog {
  /** The origin of a definition in the log. */
  static final String RUN_TIME = "run time";

  private final Configuration files;
  private final NavigableMap<String, Declaration> logged;
  private final Map<String, Declared> inForce = new LinkedHashMap<>();
  private final List<Declared> shadowing = new ArrayList<>();
  private final Rulebook rules;
  private @Nullable List<Finding> findings;

  /** Takes over the map, whose keys are its declarations'. */
  Catalog(Configuration files, NavigableMap<String, Declaration> logged) {
    this.files = files;
    this.logged = Collections.unmodifiableNavigableMap(logged);
    files.declarations().forEach(declared -> inForce.put(declared.what().key(), declared));
    logged.forEach(
        (key, declaration) -> {
          Declared filed = inForce.putIfAbsent(key, new Declared(declaration, RUN_TIME));
          if (filed != null) {
            shadowing.add(filed);
          }
        });
    rules = new Rulebook(files.switches(), inForce.values().stream().map(Declared::what).toList());
  }

  /** Joins the files with the definitions as the log holds them. */
  public static Catalog of(Configuration files, Map<String, String> definitions) {
    NavigableMap<String, Declaration> logged = new TreeMap<>();
    definitions.forEach(
        (key, value) -> {
          if (!key.startsWith(Flow.PREFIX) && !key.startsWith(SavedViews.PREFIX)) {
            logged.put(key, DeclarationJson.fromLogged(key, value));
          }
        });
    return new Catalog(files, logged);
  }

  public Rulebook rules() {
    return rules;
  }

  public Configuration files() {
    return files;
  }

  /** The run-time definitions by key, with those that a file overrules. */
  NavigableMap<String, Declaration> logged() {
    return logged;
  }

  /** What is in force for the same thing as this declaration. */
  @Nullable Declared find(Declaration like) {
    return inForce.get(like.key());
  }

  @Nullable String originOf(Declaration like) {
    Declared declared = find(like);
    return declared == null ? null : declared.origin();
  }

  /** A declaration that holds no secret, as a list shows it. */
  JsonObject item(Declaration declaration) {
    return DeclarationJson.write(declaration).put("origin", originOf(declaration));
  }

  boolean knows(Grantee grantee) {
    return isBuiltIn(grantee)
        || (grantee.group()
            ? find(new Group(grantee.name(), "")) != null
            : rules.access().user(grantee.name()).isPresent());
  }

  /** Whether it can hold rights without being declared. */
  static boolean isBuiltIn(Grantee grantee) {
    return grantee.group()
        ? grantee.name().equals(Access.ALL) || grantee.name().equals(Access.ADMINS)
        : grantee.name().equals(Login.ANONYMOUS.user());
  }

  /** What only the whole set shows, such as a grant to nobody. */
  synchronized List<Finding> findings() {
    if (findings == null) {
      findings = DeclarationChecks.across(files.switches(), List.copyOf(inForce.values()));
    }
    return findings;
  }

  /**
   * What an operator should hear at a start or a reload. A fault of a run-time definition is among
   * them: only a broker that runs can mend it.
   *
   * @param heard findings of which the operator has been told. Ignored ones are not told twice
   */
  List<String> warnings(Set<Finding> heard) {
    Set<Finding> all = new LinkedHashSet<>(files.findings());
    if (!logged.isEmpty()) {
      // What the files lack by themselves, the log may supply.
      all.removeAll(
          new HashSet<>(DeclarationChecks.across(files.switches(), files.declarations())));
      all.addAll(findings());
    }
    List<String> warnings = new ArrayList<>();
    List<Finding> ignored = new ArrayList<>();
    for (Finding finding : all) {
      if (finding.verdict() == Verdict.IGNORED) {
        ignored.add(finding);
      } else if (finding.verdict() != Verdict.APPLIED) {
        warnings.add(finding.toString());
      }
    }
    ignored.removeAll(heard);
    warnings.addAll(IgnoredSettings.lines(ignored));
    for (Declared filed : shadowing) {
      warnings.add(
          "%s: %s is also defined at run time. The file wins while it has this line."
              .formatted(filed.origin(), filed.what().key()));
    }
    return warnings;
  }
}
