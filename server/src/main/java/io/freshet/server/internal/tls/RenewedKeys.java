package io.freshet.server.internal.tls;

import io.freshet.wire.tls.Identity;
import io.freshet.wire.tls.KeyChooser;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Shows the latest identity. Each has an alias of its own, so that a handshake that spans a renewal
 * does not get one's key with the other's certificate.
 */
final class RenewedKeys extends KeyChooser {
  private record Edition(long number, Identity latest, Identity previous) {}

  private volatile Edition edition;

  RenewedKeys(Identity first) {
    edition = new Edition(0, first, first);
  }

  synchronized void renew(Identity next) {
    edition = new Edition(edition.number + 1, next, edition.latest);
  }

  @Override
  protected @Nullable String choose(String... keyTypes) {
    Edition now = edition;
    return Arrays.asList(keyTypes).contains(now.latest.key().getAlgorithm())
        ? Long.toString(now.number)
        : null;
  }

  private Identity of(String alias) {
    Edition now = edition;
    return alias.equals(Long.toString(now.number)) ? now.latest : now.previous;
  }

  @Override
  public X509Certificate[] getCertificateChain(String alias) {
    return of(alias).chain().toArray(X509Certificate[]::new);
  }

  @Override
  public PrivateKey getPrivateKey(String alias) {
    return of(alias).key();
  }
}
