package io.freshet.jms.internal.url;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.freshet.wire.EditDistance;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The brokers to try, in order, and the options. No error or text from here shows a password. */
public final class BrokerUrl {
  private static final int MAX_CHARS = 16 * 1024;

  private final List<Endpoint> endpoints;
  private final Map<Option<?>, String> values;

  private BrokerUrl(List<Endpoint> endpoints, Map<Option<?>, String> values) {
    this.endpoints = List.copyOf(endpoints);
    this.values = Map.copyOf(values);
  }

  /**
   * Reads {@code tcp://host:port,tcp://host:port?name=value&name=value}.
   *
   * @throws IllegalArgumentException with a sentence for the user
   */
  public static BrokerUrl parse(String url) {
    if (url.length() > MAX_CHARS) {
      throw new IllegalArgumentException(
          "The broker URL is longer than the limit of " + MAX_CHARS + " characters.");
    }
    String[] halves = url.strip().split("\\?", 2);
    if (halves[0].contains("@")) {
      throw new IllegalArgumentException(
          "A broker URL takes no login before the host."
              + " Write tcp://host:port?user=NAME&password=SECRET.");
    }
    List<Endpoint> endpoints = new ArrayList<>();
    for (String address : halves[0].split(",", -1)) {
      endpoints.add(Endpoint.parse(address, endpoints.size() + 1));
    }
    var parsed = new BrokerUrl(endpoints, halves.length == 1 ? Map.of() : parseOptions(halves[1]));
    if (parsed.values.containsKey(Option.RECONNECT_MIN_DELAY_MS)
        && parsed.values.containsKey(Option.RECONNECT_MAX_DELAY_MS)
        && parsed.get(Option.RECONNECT_MIN_DELAY_MS) > parsed.get(Option.RECONNECT_MAX_DELAY_MS)) {
      throw new IllegalArgumentException(
          "The URL option reconnectMinDelayMs is above reconnectMaxDelayMs. Swap them.");
    }
    return parsed;
  }

  private static Map<Option<?>, String> parseOptions(String query) {
    Map<Option<?>, String> values = new HashMap<>();
    boolean afterPassword = false;
    for (String setting : query.split("&", -1)) {
      if (setting.isEmpty()) {
        continue;
      }
      String[] sides = setting.split("=", 2);
      Option<?> option = optionNamed(sides[0], afterPassword);
      if (sides.length == 1) {
        throw new IllegalArgumentException(
            "The URL option " + option.name() + " has no value. Write " + option.name() + "=…");
      }
      String value = decode(option, sides[1]);
      option.parse(value);
      if (values.put(option, value) != null) {
        throw new IllegalArgumentException(
            "The URL option " + option.name() + " is given twice. Remove one.");
      }
      afterPassword = option == Option.PASSWORD || option == Option.IDENTITY_PASSWORD;
    }
    return values;
  }

  private static String decode(Option<?> option, String value) {
    try {
      return URLDecoder.decode(value.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException quotesTheValue) {
      throw new IllegalArgumentException(
          "The URL option " + option.name() + " has a stray percent sign. Write it as %25.");
    }
  }

  private static Option<?> optionNamed(String name, boolean afterPassword) {
    for (Option<?> option : Option.ALL) {
      if (option.name().equals(name)) {
        return option;
      }
    }
    String suggestion = suggestionFor(name);
    if (afterPassword) {
      // What looks like a name may be the rest of the password.
      throw new IllegalArgumentException(
          "The URL option after the password is unknown. "
              + suggestion
              + " Within a password, write & as %26.");
    }
    String shown = name.replaceFirst("(?s)[^\\w.-].*", "…");
    throw new IllegalArgumentException(
        "The URL option \"" + shown + "\" is unknown. " + suggestion);
  }

  private static String suggestionFor(String name) {
    List<String> names = Option.ALL.stream().map(Option::name).toList();
    String nearest =
        Collections.min(names, Comparator.comparingInt(each -> EditDistance.between(name, each)));
    if (EditDistance.between(name, nearest) <= nearest.length() / 3) {
      return "Did you mean " + nearest + "?";
    }
    String part = name.toLowerCase(Locale.ROOT);
    List<String> longer =
        names.stream().filter(each -> each.toLowerCase(Locale.ROOT).contains(part)).toList();
    return longer.isEmpty()
        ? "The options are " + String.join(", ", names) + "."
        : "Did you mean " + String.join(" or ", longer) + "?";
  }

  public List<Endpoint> endpoints() {
    return endpoints;
  }

  public <T> T get(Option<T> option) {
    String value = values.get(option);
    return value == null ? option.defaultValue() : option.parse(value);
  }

  /** The same URL with one option replaced, unless the new value is null. */
  public BrokerUrl with(Option<String> option, @Nullable String value) {
    if (value == null) {
      return this;
    }
    Map<Option<?>, String> changed = new HashMap<>(values);
    changed.put(option, value);
    return new BrokerUrl(endpoints, changed);
  }

  /** The addresses alone. */
  @Override
  public String toString() {
    return endpoints.stream().map(Endpoint::toString).collect(joining(","));
  }
}
