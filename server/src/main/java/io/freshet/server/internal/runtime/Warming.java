package io.freshet.server.internal.runtime;

import io.freshet.server.internal.protocol.Reception;
import io.freshet.wire.BrokerFrame;
import io.freshet.wire.ClientFrame;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Loads and verifies the classes that only a broker that serves needs, so that a follower's first
 * clients do not wait for them. It initializes none, so it cannot deadlock with the owner.
 */
final class Warming {
  /**
   * The embedded index, the SQL parser and the metrics are large, and no reconnect waits for them.
   */
  private static final Pattern WANTED =
      Pattern.compile(
          "io\\.freshet\\.(core|wire|events\\.(flow|tenant)|server\\.internal\\.(runtime|protocol|admin|events))\\..*");

  private Warming() {}

  static void begin() {
    Thread thread = new Thread(Warming::load, "freshet-warming");
    thread.setDaemon(true);
    thread.start();
  }

  private static void load() {
    Set<Class<?>> seen = new HashSet<>();
    ArrayDeque<Class<?>> open =
        new ArrayDeque<>(
            List.of(Service.class, Reception.class, ClientFrame.class, BrokerFrame.class));
    for (Class<?> next = open.poll(); next != null; next = open.poll()) {
      if (WANTED.matcher(next.getName()).matches() && seen.add(next)) {
        open.addAll(List.of(next.getDeclaredClasses()));
        for (Field field : next.getDeclaredFields()) {
          open.add(field.getType());
        }
        for (Method method : next.getDeclaredMethods()) {
          open.add(method.getReturnType());
          open.addAll(List.of(method.getParameterTypes()));
        }
      }
    }
  }
}
