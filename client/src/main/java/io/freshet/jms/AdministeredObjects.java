package io.freshet.jms;

import io.freshet.jms.internal.jndi.BrokerNames;
import io.freshet.jms.internal.jndi.Directory;
import io.freshet.jms.internal.jndi.Entries;
import io.freshet.jms.internal.jndi.Entries.Entry;
import io.freshet.jms.internal.jndi.Entries.Kind;
import io.freshet.jms.internal.url.BrokerUrl;
import io.freshet.jms.internal.url.Option;
import io.freshet.jms.internal.url.Spelling;
import io.freshet.wire.EditDistance;
import jakarta.jms.InvalidDestinationRuntimeException;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.naming.Context;
import javax.naming.InvalidNameException;
import javax.naming.NameNotFoundException;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/** The factories and destinations that a JNDI environment declares, and then its broker. */
final class AdministeredObjects implements Directory {
  private static final String DYNAMIC_QUEUES = "dynamicQueues";
  private static final String DYNAMIC_TOPICS = "dynamicTopics";

  private static final Map<String, Kind> DEFAULT_FACTORIES =
      Map.of(
          "ConnectionFactory", Kind.CONNECTION_FACTORY,
          "QueueConnectionFactory", Kind.CONNECTION_FACTORY,
          "TopicConnectionFactory", Kind.CONNECTION_FACTORY,
          "XAConnectionFactory", Kind.XA_CONNECTION_FACTORY);

  /** EMS's ways to say which of two destinations with one name is meant. */
  private static final Pattern QUALIFIED = Pattern.compile("(?s)\\$(queue|topic)s?[.:](.+)");

  private final Entries entries;
  private final Map<String, Entry> bound = new TreeMap<>();

  /** Null if there is no provider URL. */
  private final @Nullable BrokerNames broker;

  /** The names inside each folder. */
  private final Map<String, SortedSet<String>> folders = new HashMap<>();

  /** Checks every entry now, so that a mistake shows when the application starts. */
  AdministeredObjects(Map<?, ?> environment) throws NamingException {
    entries = new Entries(environment);
    folders.put("", new TreeSet<>(Set.of(DYNAMIC_QUEUES, DYNAMIC_TOPICS)));
    folders.put(DYNAMIC_QUEUES, new TreeSet<>());
    folders.put(DYNAMIC_TOPICS, new TreeSet<>());
    for (Entry entry : entries.bindings()) {
      bind(entry);
    }
    String url = entries.providerUrl();
    if (url != null) {
      for (Map.Entry<String, Kind> factory : DEFAULT_FACTORIES.entrySet()) {
        String name = factory.getKey();
        if (!bound.containsKey(name) && !folders.containsKey(name)) {
          bind(new Entry(factory.getValue(), Context.PROVIDER_URL, name, url));
        }
      }
    }
    for (Entry entry : bound.values()) {
      check(entry);
    }
    try {
      broker = url == null ? null : new BrokerNames(url, entries.user(), entries.password());
    } catch (IllegalArgumentException e) {
      throw Entries.fault(Context.PROVIDER_URL, "is wrong. " + e.getMessage());
    }
  }

  private void bind(Entry entry) throws NamingException {
    Entry earlier = bound.put(entry.name(), entry);
    if (earlier != null) {
      throw Entries.fault(
          entry.key(),
          "binds the same name as " + Spelling.quoted(earlier.key()) + ". Rename one.");
    }
    String folder = "";
    for (String part : entry.name().split("/", -1)) {
      if (folder.equals(DYNAMIC_QUEUES) || folder.equals(DYNAMIC_TOPICS)) {
        throw Entries.fault(entry.key(), "is inside " + folder + ", which needs no entries.");
      }
      folders.computeIfAbsent(folder, unused -> new TreeSet<>()).add(part);
      folder = folder.isEmpty() ? part : folder + "/" + part;
    }
  }

  private void check(Entry entry) throws NamingException {
    if (folders.containsKey(entry.name())) {
      throw Entries.fault(entry.key(), "binds a name that other names lie inside. Rename it.");
    }
    try {
      create(entry);
    } catch (IllegalArgumentException | InvalidDestinationRuntimeException e) {
      throw Entries.fault(entry.key(), "is wrong. " + e.getMessage());
    }
  }

  /** A factory has setters, so each lookup gets its own. */
  private Object create(Entry entry) {
    return switch (entry.kind()) {
      case QUEUE -> Freshet.queue(entry.value());
      case TOPIC -> Freshet.topic(entry.value());
      case CONNECTION_FACTORY -> withLogin(new FreshetConnectionFactory(entry.value()));
      case XA_CONNECTION_FACTORY -> withLogin(new FreshetXAConnectionFactory(entry.value()));
    };
  }

  /** A URL that names a user keeps its own login. */
  private FreshetConnectionFactory withLogin(FreshetConnectionFactory factory) {
    if (BrokerUrl.parse(factory.getUrl()).get(Option.USER).isEmpty()) {
      factory.setUser(entries.user());
      factory.setPassword(entries.password());
    }
    return factory;
  }

  @Override
  public @Nullable Object find(String path) throws NamingException {
    if (folders.containsKey(path)) {
      return null;
    }
    String[] parts = path.split("/", 2);
    try {
      Entry entry =
          switch (parts[0]) {
            case DYNAMIC_QUEUES -> new Entry(Kind.QUEUE, path, path, parts[1]);
            case DYNAMIC_TOPICS -> new Entry(Kind.TOPIC, path, path, parts[1]);
            default -> declared(path);
          };
      if (entry == null) {
        throw new NameNotFoundException(
            "Nothing is bound to " + Spelling.quoted(path) + ". " + remedy(path, parts[0]));
      }
      return create(entry);
    } catch (InvalidDestinationRuntimeException e) {
      throw new InvalidNameException(e.getMessage());
    }
  }

  private @Nullable Entry declared(String path) throws NamingException {
    Entry own = bound.get(path);
    if (own != null) {
      // An application that comes from EMS expects the broker's QueueConnectionFactory.
      boolean isStandIn = entries.isInEmsForm() && own.key().equals(Context.PROVIDER_URL);
      Entry brokers = isStandIn && broker != null ? broker.find(path, null) : null;
      return brokers != null ? brokers : own;
    }
    Matcher qualified = QUALIFIED.matcher(path);
    if (!qualified.matches()) {
      return broker == null ? null : broker.find(path, null);
    }
    Kind kind = qualified.group(1).equals("queue") ? Kind.QUEUE : Kind.TOPIC;
    own = bound.get(qualified.group(2));
    if (own != null && own.kind() == kind) {
      return own;
    }
    return broker == null ? null : broker.find(qualified.group(2), kind);
  }

  private String remedy(String path, String firstPart) {
    if (DEFAULT_FACTORIES.containsKey(path)) {
      return "Set " + Context.PROVIDER_URL + " to the broker's URL.";
    }
    Map<String, Integer> distances = new TreeMap<>();
    bound.keySet().forEach(name -> distances.put(name, EditDistance.between(path, name)));
    for (String folder : Set.of(DYNAMIC_QUEUES, DYNAMIC_TOPICS)) {
      distances.put(
          folder + path.substring(firstPart.length()), EditDistance.between(firstPart, folder));
    }
    Map.Entry<String, Integer> nearest =
        Collections.min(distances.entrySet(), Comparator.comparing(Map.Entry::getValue));
    return nearest.getValue() <= 2
        ? "Did you mean " + Spelling.quoted(nearest.getKey()) + "?"
        : "Declare it as queue.NAME, topic.NAME or connectionFactory.NAME,"
            + (broker == null
                ? ""
                : " or in the broker's queues.conf, topics.conf or factories.conf,")
            + " or look up dynamicQueues/NAME or dynamicTopics/NAME.";
  }

  @Override
  public SortedSet<String> children(String folder) {
    return Collections.unmodifiableSortedSet(folders.getOrDefault(folder, new TreeSet<>()));
  }
}
