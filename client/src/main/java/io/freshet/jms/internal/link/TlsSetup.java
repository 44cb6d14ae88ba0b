package io.freshet.jms.internal.link;

import io.freshet.jms.internal.url.BrokerUrl;
import io.freshet.jms.internal.url.Endpoint;
import io.freshet.jms.internal.url.Option;
import io.freshet.wire.Protocol;
import io.freshet.wire.tls.Identity;
import io.freshet.wire.tls.KeyFile;
import io.freshet.wire.tls.KeyFileException;
import io.freshet.wire.tls.Password;
import io.freshet.wire.tls.Presenter;
import io.freshet.wire.tls.Rejection;
import io.freshet.wire.tls.Tls;
import io.freshet.wire.tls.Verifier;
import io.freshet.wire.tls.Wording;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * One attempt's TLS: the engine that the URL's files make, and what its failure means. The files
 * are read for each attempt, so a connection that reconnects finds renewed ones.
 */
final class TlsSetup {
  /** The error code of a failure that the same files and the same URL would only repeat. */
  static final String ERROR_CODE = "TLS";

  private final Endpoint endpoint;
  private final Origin origin;
  private final @Nullable Identity identity;
  private final Presenter presenter;
  private final SSLEngine engine;

  TlsSetup(BrokerUrl url, Endpoint endpoint, Origin origin) throws JMSException {
    this.origin = origin;
    this.endpoint = endpoint;
    try {
      this.identity = identityOf(url);
      this.presenter = new Presenter(identity);
      Verifier verifier =
          Verifier.trusting(KeyFile.certificatesIn(files(url, Option.TRUSTED_CERTIFICATE)));
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(new KeyManager[] {presenter}, new TrustManager[] {verifier}, null);
      this.engine = context.createSSLEngine(endpoint.host(), endpoint.port());
    } catch (KeyFileException e) {
      throw refusal("The URL option " + e.getMessage(), e);
    } catch (GeneralSecurityException e) {
      throw refusal(
          "This JVM cannot set up TLS (%s). Check javax.net.ssl.trustStore and its password."
              .formatted(Wording.line(e.getMessage())),
          e);
    }
    engine.setUseClientMode(true);
    Tls.limitVersions(engine);
    if (url.get(Option.VERIFY_HOST_NAME)) {
      SSLParameters parameters = engine.getSSLParameters();
      parameters.setEndpointIdentificationAlgorithm("HTTPS");
      engine.setSSLParameters(parameters);
    }
  }

  private static @Nullable Identity identityOf(BrokerUrl url) throws KeyFileException {
    List<KeyFile> files = files(url, Option.IDENTITY);
    if (files.isEmpty()) {
      return null;
    }
    var password = new Password(Option.IDENTITY_PASSWORD.name(), url.get(Option.IDENTITY_PASSWORD));
    return Identity.read(files, password, List.of(), "Write identity=CERTIFICATE_FILE,KEY_FILE.");
  }

  private static List<KeyFile> files(BrokerUrl url, Option<List<Path>> option) {
    return url.get(option).stream().map(path -> new KeyFile(option.name(), path)).toList();
  }

  SSLEngine engine() {
    return engine;
  }

  /** What a failure before the broker's preface means, or null if TLS is not to blame. */
  @Nullable JMSException explain(IOException failure) {
    if (failure instanceof TlsPipe.NotTlsException plain) {
      String remedy =
          Protocol.couldBePreface(new byte[] {plain.firstByte}, 1)
              ? origin.ifOtherScheme("tcp", "ssl")
              : origin.check();
      return Failures.because(
          new JMSException(endpoint + " does not speak TLS." + remedy, ERROR_CODE), failure);
    }
    Rejection rejection = Rejection.behind(failure);
    if (rejection != null) {
      return refusal(
          "The client refuses %s: its certificate %s. %s"
              .formatted(endpoint, rejection.getMessage(), remedy(rejection.reason())),
          failure);
    }
    if (!(failure instanceof SSLException)) {
      return null;
    }
    String text = Wording.line(failure.getMessage());
    if (presenter.wasAsked() && text.contains("Received fatal alert")) {
      return refusal("The broker at " + endpoint + ownCertificateFault(), failure);
    }
    return Failures.because(
        new JMSException(
            "The TLS handshake with %s failed (%s).%s The broker's log may say more."
                .formatted(endpoint, text, origin.check())),
        failure);
  }

  private static String remedy(Rejection.Reason reason) {
    return switch (reason) {
      case OUT_OF_DATE -> "Renew the broker's certificate, or correct this machine's clock.";
      case UNTRUSTED -> "Give that issuer's certificate as the URL option trustedCertificate=FILE.";
      case WRONG_HOST -> "Use one of its names in the URL, or have this one added to it.";
      case UNFIT -> "The broker needs a new one.";
    };
  }

  private String ownCertificateFault() {
    if (identity == null) {
      return " requires a client certificate. Give one as the URL option identity=FILE.";
    }
    String outOfDate = Wording.outOfDate(identity.certificate(), Instant.now());
    return outOfDate != null
        ? " refused the client certificate, since " + outOfDate + ". Renew it."
        : " refused the client certificate %s. Use one from an issuer in its ssl_server_trusted."
            .formatted(identity);
  }

  private static JMSException refusal(String text, Exception cause) {
    return Failures.because(new JMSSecurityException(text, ERROR_CODE), cause);
  }
}
