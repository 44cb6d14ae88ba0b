package io.freshet.server.internal.admin;

import io.freshet.server.ConfigurationException;
import io.freshet.server.internal.config.Configuration;
import io.freshet.server.internal.config.Sources;
import io.freshet.server.internal.security.AuditLog;
import io.freshet.server.internal.security.Logins;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The administration of a node of a cluster while none of its brokers serves, and the configuration
 * that the next one will start with. Any thread may call it.
 */
public final class Standby {
  private static final Logger LOG = LoggerFactory.getLogger(Standby.class);

  private final Sources sources;
  private final Configuration atStart;
  private final AuditLog audit;
  private volatile Configuration files;
  private volatile Map<String, String> definitions = Map.of();
  private volatile @Nullable Joined joined;

  private record Joined(Map<String, String> definitions, Catalog catalog) {}

  public Standby(Sources sources, Configuration atStart, AuditLog audit) {
    this.sources = sources;
    this.atStart = atStart;
    this.audit = audit;
    this.files = atStart;
  }

  /** The latest that a reload has put in force. */
  public Configuration files() {
    return files;
  }

  public void use(Configuration latest) {
    files = latest;
  }

  /** Takes the run-time definitions from a follower's log, so that their users are known here. */
  public void follow(Map<String, String> logged) {
    if (!logged.equals(definitions)) {
      definitions = Map.copyOf(logged);
    }
  }

  /** Joins the two only when a request needs them. */
  @SuppressWarnings("ReferenceEquality") // Each change brings a new object.
  Catalog catalog() {
    Joined last = joined;
    Map<String, String> logged = definitions;
    if (last == null || last.definitions != logged || last.catalog.files() != files) {
      last = new Joined(logged, Catalog.of(files, logged));
      joined = last;
    }
    return last.catalog;
  }

  public Guard guard(AdminToken token, Logins logins) {
    Origins origins = new Origins(() -> files.settings(), audit);
    return new Guard(token, logins, origins, audit, () -> catalog().rules().access());
  }

  /**
   * Reads the files for a reload, and changes nothing.
   *
   * @throws ConfigurationException if they have faults
   */
  public Configuration read() {
    try {
      Configuration read = Configuration.read(sources);
      Reloader.checkNoneHasVanished(files);
      return read;
    } catch (ConfigurationException e) {
      audit.record("", "", Api.CHANGE, Reloader.REFUSED);
      throw e;
    }
  }

  /** Tells the operator of a reload, and returns the changed settings that need a restart. */
  public List<String> onReloaded() {
    audit.record("", "", Api.CHANGE, Reloader.RELOADED);
    logWarnings();
    return Reloader.logOutcome(atStart, files);
  }

  /** Logs those of the files alone. The leader's also cover what is defined at run time. */
  public void logWarnings() {
    catalog().warnings(Set.of()).forEach(warning -> LOG.warn("{}", warning));
  }
}
