package io.freshet.server.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.core.rules.Access;
import io.freshet.core.rules.Declaration.User;
import io.freshet.core.rules.Right;
import io.freshet.core.rules.Role;
import io.freshet.server.internal.http.HttpError;
import io.freshet.server.internal.http.Request;
import io.freshet.server.internal.security.AuditLog;
import io.freshet.server.internal.security.Logins;
import io.freshet.wire.Address;
import java.time.Duration;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides who is calling, and whether they may. Any thread may call it, and it never waits. */
public final class Guard {
  /** Stands in the audit log for whoever has the token. */
  private static final String TOKEN_HOLDER = "admin.token";

  /**
   * Someone who has proved who they are.
   *
   * @param account as it was when its password was checked; null for the holder of the token
   */
  public record Caller(@Nullable User account, String peer) {
    public String name() {
      return account == null ? TOKEN_HOLDER : account.name();
    }
  }

  /** The challenge for a script. The other would make a browser ask for a password itself. */
  static final String BEARER = "Bearer realm=\"Freshet\"";

  private static final String BASIC = "Basic realm=\"Freshet\", charset=\"UTF-8\"";

  private final AdminToken token;
  private final Passes sessions = new Passes("session_", Duration.ofHours(12));
  private final Logins logins;
  private final Origins origins;
  private final AuditLog audit;
  private final Supplier<Access> access;

  Guard(AdminToken token, Logins logins, Origins origins, AuditLog audit, Supplier<Access> access) {
    this.token = token;
    this.logins = logins;
    this.origins = origins;
    this.audit = audit;
    this.access = access;
  }

  Passes sessions() {
    return sessions;
  }

  /** Refuses a request under a name that is not the broker's. {@link #identify} does so too. */
  public void checkHost(Request request) {
    origins.checkHost(request);
  }

  /** Refuses a change that another site's page could have sent. */
  public void refuseForeignPages(Request request) {
    origins.refuseForeignChanges(request);
  }

  public CompletableFuture<Caller> identify(Request request) {
    origins.checkHost(request);
    origins.refuseForeignLoads(request);
    String value = credential(request);
    return switch (authorization(request)[0].toLowerCase(Locale.ROOT)) {
      case "bearer" -> CompletableFuture.completedFuture(byToken(value, request));
      case "basic" -> byBasic(value, request);
      default ->
          throw unidentified(
              "This route needs a credential: a user and password, or the bearer token in the data folder's admin.token.",
              BASIC);
    };
  }

  private static String[] authorization(Request request) {
    return request.headers().get("Authorization", "").strip().split(" +", 2);
  }

  /** What follows the scheme in the request's Authorization. */
  static String credential(Request request) {
    String[] schemeAndValue = authorization(request);
    return schemeAndValue.length == 2 ? schemeAndValue[1] : "";
  }

  private Caller byToken(String offered, Request request) {
    String peer = AuditLog.peer(request.peer());
    if (token.matches(offered)) {
      return new Caller(null, peer);
    }
    if (sessions.looksLikeOne(offered)) {
      return holder(sessions.find(offered), request)
          .orElseThrow(() -> unidentified("The session has ended. Sign in again.", BEARER));
    }
    audit.record(TOKEN_HOLDER, peer, AuditLog.LOGIN_REFUSED, "The token is wrong.");
    throw unidentified(
        "The token is wrong. Take it from admin.token in this broker's data folder.", BEARER);
  }

  /** A pass ends with its account, and with the password that it stands in for. */
  Optional<Caller> holder(Optional<Passes.Pass> pass, Request request) {
    return pass.filter(found -> found.account() == null || isCurrent(found.account()))
        .map(found -> new Caller(found.account(), AuditLog.peer(request.peer())));
  }

  private boolean isCurrent(User account) {
    return access
        .get()
        .user(account.name())
        .filter(user -> user.secret().equals(account.secret()))
        .isPresent();
  }

  private CompletableFuture<Caller> byBasic(String encoded, Request request) {
    String[] userAndPassword = decode(encoded).split(":", 2);
    if (userAndPassword.length < 2) {
      throw unidentified("A Basic credential is USER:PASSWORD in Base64.", BASIC);
    }
    return byPassword(userAndPassword[0], userAndPassword[1], request, BASIC);
  }

  CompletableFuture<Caller> byPassword(
      String user, String password, Request request, String challenge) {
    Access now = access.get();
    User account = now.user(user).orElse(null);
    return logins
        .verify(now, user, password, request.peer())
        .handle(
            (right, failure) -> {
              if (failure != null) {
                throw new HttpError(503, "The password cannot be checked now. Try again shortly.");
              }
              if (!right || account == null) {
                throw wrongPassword(challenge);
              }
              return new Caller(account, AuditLog.peer(request.peer()));
            });
  }

  Role role(Caller caller) {
    return caller.account == null ? Role.ADMINISTRATOR : access.get().role(caller.name());
  }

  private static String decode(String base64) {
    try {
      return new String(Base64.getDecoder().decode(base64), UTF_8);
    } catch (IllegalArgumentException e) {
      return "";
    }
  }

  /** Goes by the rules of this moment, which may be newer than the check of the password. */
  public void authorize(Caller caller, Role needed, String route) {
    User account = caller.account;
    if (account == null) {
      return;
    }
    if (!isCurrent(account)) {
      throw wrongPassword(BEARER);
    }
    Role role = role(caller);
    if (role.compareTo(needed) < 0) {
      String text =
          "User %s %s. %s needs a member of $admin, or the role %s."
              .formatted(
                  HttpError.quote(account.name()),
                  role == Role.NONE ? "has no admin role" : "may only view",
                  route,
                  Words.label(needed));
      audit.record(account.name(), caller.peer, AuditLog.DENIED, text);
      throw new HttpError(403, text);
    }
  }

  /** Lets in administrators, and users who may subscribe to a topic. */
  public void authorizeReading(Caller caller, Address topic) {
    authorize(caller, Role.NONE, "");
    Access now = access.get();
    if (caller.account != null
        && now.role(caller.name()) != Role.ADMINISTRATOR
        && !now.permits(caller.name(), Right.SUBSCRIBE, topic)) {
      String text =
          "User %s lacks the right subscribe on the topic %s."
              .formatted(HttpError.quote(caller.name()), HttpError.quote(topic.name()));
      audit.record(caller.name(), caller.peer, AuditLog.DENIED, text);
      throw new HttpError(403, text);
    }
  }

  private static HttpError wrongPassword(String challenge) {
    return unidentified("The user name or the password is wrong.", challenge);
  }

  static HttpError unidentified(String text, String challenge) {
    return new HttpError(401, text, Map.of("WWW-Authenticate", challenge));
  }

  /** Throws an {@link HttpError} unless this request may become a WebSocket. */
  public void checkWebSocket(Request request) {
    origins.checkWebSocket(request);
  }
}
