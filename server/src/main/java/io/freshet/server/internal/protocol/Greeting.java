package io.freshet.server.internal.protocol;

import io.freshet.core.rules.Access;
import io.freshet.core.rules.Declaration.User;
import io.freshet.core.rules.Login;
import io.freshet.core.rules.Rulebook;
import io.freshet.server.internal.config.Settings;
import io.freshet.server.internal.security.AuditLog;
import io.freshet.server.internal.security.Logins;
import io.freshet.server.internal.tls.Certificates;
import io.freshet.wire.ErrorCode;
import io.netty.channel.Channel;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds out whom a new socket acts for, on the owner thread. */
final class Greeting {
  /** It must not tell an unknown user from a locked account or a wrong password. */
  private static final String WRONG =
      "The user name or password is wrong. Correct them, or ask an administrator to set the password.";

  private static final String NO_USER =
      "The broker needs a login. Give a user name and a password.";
  private static final String BAD_NAME =
      "A user name has at most "
          + Logins.MAX_NAME_LENGTH
          + " characters, and no control character. Correct it.";
  private static final String NO_ACCOUNT =
      "The name in the client's certificate has no account. Ask an administrator to create it.";

  /** Hears one answer, which may come before {@link #begin} returns. */
  interface Listener {
    /** Whether the socket still wants the answer. */
    boolean isWaiting();

    void onAdmitted(Login login);

    void onRefused(ErrorCode code, String text);
  }

  private final Reception.Shared shared;
  private final Channel channel;
  private final InetSocketAddress peer;
  private final String givenUser;
  private final String password;
  private final Listener listener;

  Greeting(
      Reception.Shared shared,
      Channel channel,
      InetSocketAddress peer,
      @Nullable String user,
      @Nullable String password,
      Listener listener) {
    this.shared = shared;
    this.channel = channel;
    this.peer = peer;
    this.givenUser = Objects.requireNonNullElse(user, "");
    this.password = Objects.requireNonNullElse(password, "");
    this.listener = listener;
  }

  /** The user that the client's certificate names, if the broker goes by that. */
  static @Nullable String certifiedUser(Settings settings, Channel channel) {
    return settings.tls().useCertUsername() ? Certificates.userOf(channel) : null;
  }

  void begin() {
    Rulebook rules = shared.rules();
    String certified = certifiedUser(shared.settings(), channel);
    String user = certified != null ? certified : givenUser;
    if (!Logins.isValidName(user)) {
      refuse(user, BAD_NAME);
    } else if (!rules.switches().authorization()) {
      listener.onAdmitted(user.isEmpty() ? Login.ANONYMOUS : new Login(user, false));
    } else if (certified != null) {
      admit(rules.access(), new Login(user, true), "By certificate.", NO_ACCOUNT);
    } else if (user.isEmpty() || (user.equals(Login.ANONYMOUS.user()) && password.isEmpty())) {
      admit(rules.access(), Login.ANONYMOUS, "With no password.", NO_USER);
    } else {
      verify(rules.access(), user);
    }
  }

  private void admit(Access access, Login login, String how, String refusal) {
    if (access.admits(login)) {
      shared.audit().record(login.user(), AuditLog.peer(peer), AuditLog.LOGIN, how);
      listener.onAdmitted(login);
    } else {
      refuse(login.user(), refusal);
    }
  }

  private void refuse(String user, String text) {
    shared.audit().record(user, AuditLog.peer(peer), AuditLog.LOGIN_REFUSED, text);
    listener.onRefused(ErrorCode.NOT_AUTHORIZED, text);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Posting cannot fail.
  private void verify(Access access, String user) {
    Optional<String> secret = secretOf(access, user);
    shared
        .logins()
        .verify(access, user, password, peer)
        .whenComplete((right, busy) -> shared.owner().post(() -> onAnswer(user, secret, right)));
  }

  /** The answer is null if the password could not be checked for now. */
  private void onAnswer(String user, Optional<String> checkedSecret, @Nullable Boolean right) {
    if (!listener.isWaiting()) {
      return;
    }
    Rulebook rules = shared.rules();
    if (!rules.switches().authorization()
        || !secretOf(rules.access(), user).equals(checkedSecret)) {
      begin(); // The answer is about an account that has changed since.
    } else if (right == null) {
      listener.onRefused(ErrorCode.LIMIT, "Too many logins are waiting. Try again shortly.");
    } else if (right) {
      listener.onAdmitted(new Login(user, true));
    } else {
      listener.onRefused(ErrorCode.NOT_AUTHORIZED, WRONG);
    }
  }

  private static Optional<String> secretOf(Access access, String user) {
    return access.user(user).map(User::secret);
  }
}
