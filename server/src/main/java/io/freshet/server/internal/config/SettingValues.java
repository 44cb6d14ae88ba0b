package io.freshet.server.internal.config;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * Finds the strongest source of a setting, and turns its text into a value. Each setting gets a
 * finding, and one that is wrong counts as not given, so that the reading goes on.
 *
 * <p>A parser's fault is an {@link IllegalArgumentException} whose message follows {@code
 * key=value}. The keys that are asked for are Freshet's settings; there is no other list of them.
 */
final class SettingValues {
  private final Folder folder;
  private final List<List<Given>> belowEnvironment;
  private final Map<String, String> environment;
  private final List<Given> direct;
  private final Findings findings;
  private final Set<String> asked = new LinkedHashSet<>();

  /** The weakest source comes first. */
  SettingValues(
      Folder folder,
      List<List<Given>> belowEnvironment,
      Map<String, String> environment,
      List<Given> direct,
      Findings findings) {
    this.folder = folder;
    this.belowEnvironment = belowEnvironment;
    this.environment = environment;
    this.direct = direct;
    this.findings = findings;
  }

  Folder folder() {
    return folder;
  }

  /** Whether EMS's defaults hold. */
  boolean isUnderEms() {
    return folder.find(Folder.EMS_SETTINGS) != null;
  }

  /** All that the strongest source says of a key. */
  List<Given> all(String key) {
    asked.add(key);
    List<List<Given>> sources = new ArrayList<>(belowEnvironment);
    sources.add(fromEnvironment(key));
    sources.add(direct);
    List<Given> strongest = List.of();
    for (List<Given> source : sources) {
      List<Given> said = new ArrayList<>();
      for (Given given : source) {
        if (given.key().equals(key)) {
          said.add(given);
        }
      }
      if (!said.isEmpty()) {
        overrule(strongest, said.get(0));
        strongest = said;
      }
    }
    return strongest;
  }

  /** Of a key that is repeated, the last value counts. */
  Optional<Given> last(String key) {
    List<Given> all = all(key);
    if (all.isEmpty()) {
      return Optional.empty();
    }
    Given last = all.get(all.size() - 1);
    overrule(all.subList(0, all.size() - 1), last);
    return Optional.of(last);
  }

  /** Other variables that start with FRESHET_ belong to others, such as the launcher. */
  private List<Given> fromEnvironment(String key) {
    String variable = "FRESHET_" + key.toUpperCase(Locale.ROOT);
    String value = environment.getOrDefault(variable, "").strip();
    return value.isEmpty()
        ? List.of()
        : List.of(new Given(key, value, variable, Path.of(""), false));
  }

  private void overrule(List<Given> losers, Given winner) {
    String where = winner.origin().isEmpty() ? "A value given directly" : winner.origin();
    for (Given loser : losers) {
      if (!loser.origin().isEmpty()) {
        findings.ignored(loser.origin(), loser.key(), where + " takes its place.");
      }
    }
  }

  <T> Optional<T> one(String key, Function<Given, T> parser) {
    return last(key).flatMap(given -> parse(given, parser));
  }

  <T> Optional<T> parse(Given given, Function<Given, T> parser) {
    try {
      T value = parser.apply(given);
      findings.applied(given.origin(), given.key(), given.shown());
      return Optional.of(value);
    } catch (IllegalArgumentException e) {
      findings.wrong(given.origin(), given.key(), given.shown() + " " + e.getMessage());
      return Optional.empty();
    }
  }

  boolean flag(String key, boolean usual) {
    return one(key, given -> Quantities.flag(given.value())).orElse(usual);
  }

  /** A value that was written for EMS is brought into the range, since it was right there. */
  long number(String key, ToLongFunction<String> unit, String usual, String least, String most) {
    return number(key, unit, usual, least, most, most);
  }

  /** As that, where EMS's 0 for no limit counts as {@code unlimited}. */
  long number(
      String key,
      ToLongFunction<String> unit,
      String usual,
      String least,
      String most,
      String unlimited) {
    Function<Given, Long> parser =
        given -> {
          long value = unit.applyAsLong(given.value());
          if (value >= unit.applyAsLong(least) && value <= unit.applyAsLong(most)) {
            return value;
          }
          String range = "from " + least + " to " + most;
          if (!given.forEms()) {
            throw new IllegalArgumentException("is out of range. Write a value " + range + ".");
          }
          String nearest = value == 0 ? unlimited : value < unit.applyAsLong(least) ? least : most;
          findings.warning(
              given.origin(),
              key,
              given.shown() + " counts as " + nearest + ", since its range here is " + range + ".");
          return unit.applyAsLong(nearest);
        };
    return one(key, parser).orElse(unit.applyAsLong(usual));
  }

  /** Freshet's own keys, once all of them have been asked for. */
  Set<String> asked() {
    return asked;
  }

  /** The value that counts for each key that nobody has asked for. */
  Map<String, Given> unasked() {
    Map<String, Given> rest = new LinkedHashMap<>();
    List<List<Given>> sources = new ArrayList<>(belowEnvironment);
    sources.add(direct);
    for (List<Given> source : sources) {
      for (Given given : source) {
        Given earlier = asked.contains(given.key()) ? null : rest.put(given.key(), given);
        if (earlier != null) {
          overrule(List.of(earlier), given);
        }
      }
    }
    return rest;
  }
}
