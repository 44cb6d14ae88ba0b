package io.freshet.server;

import io.freshet.server.internal.config.Sources;
import io.freshet.server.internal.runtime.Node;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A running broker.
 *
 * <pre>{@code
 * try (var server = FreshetServer.builder().dataFolder(folder).listen("tcp://127.0.0.1:0").start()) {
 *   var factory = new FreshetConnectionFactory(server.url());
 * }
 * }</pre>
 */
public final class FreshetServer implements AutoCloseable {
  private final Node node;

  private FreshetServer(Node node) {
    this.node = node;
  }

  /**
   * Starts from the defaults: {@code tcp://127.0.0.1:7222}, {@code ./freshet-data}, and no HTTP.
   */
  public static Builder builder() {
    return new Builder();
  }

  /** The URLs where it accepts clients, each with the port that it got. */
  public List<String> urls() {
    return node.urls();
  }

  /** The first of its {@link #urls}. */
  public String url() {
    return urls().get(0);
  }

  /** Where its HTTP routes are, such as {@code http://127.0.0.1:7280}, unless they are off. */
  public Optional<String> httpUrl() {
    return Optional.ofNullable(node.httpUrl());
  }

  /** Where it takes syslog, in the order of {@code syslog_listen}, each with its port. */
  public List<String> syslogUrls() {
    return node.syslogUrls();
  }

  /** The full path of its data folder. */
  public Path dataFolder() {
    return node.dataFolder();
  }

  /**
   * Reads the configuration folder and the certificates anew, and returns when they are in force.
   *
   * @return the keys of the changed settings that take effect only at a restart
   * @throws ConfigurationException if anything is wrong, in which case nothing has changed
   * @throws FreshetServerException if the broker has stopped
   */
  public List<String> reload() {
    return node.reload();
  }

  /**
   * Waits until the broker has stopped.
   *
   * @throws FreshetServerException if it stopped because it failed, as it does when a sync fails
   */
  public void awaitStop() throws InterruptedException {
    node.awaitStop();
  }

  /** Stops the broker cleanly, and returns when its ports and data folder are free. */
  @Override
  public void close() {
    node.stop();
  }

  /** Gathers settings. One that is set here beats the file. */
  public static final class Builder {
    private final Sources sources = new Sources();

    private Builder() {}

    /** Reads {@code freshet.conf}, {@code queues.conf} and the rest from this folder. */
    public Builder configFolder(Path folder) {
      sources.useFolder(folder);
      return this;
    }

    /** Keeps the broker's data in this folder, which is made if need be. */
    public Builder dataFolder(Path folder) {
      return set("data", folder.toString());
    }

    /** Adds a URL to listen on, such as {@code tcp://127.0.0.1:7222}. Port 0 takes a free port. */
    public Builder listen(String url) {
      return set("listen", url);
    }

    /** Gives any setting, as {@code freshet.conf} would. */
    public Builder set(String key, String value) {
      sources.set(key, value);
      return this;
    }

    /**
     * Starts the broker, and returns when it accepts connections.
     *
     * @throws ConfigurationException if a setting is wrong
     * @throws FreshetServerException if a port or the data folder cannot be used
     */
    public FreshetServer start() {
      return new FreshetServer(Node.start(sources));
    }
  }
}
