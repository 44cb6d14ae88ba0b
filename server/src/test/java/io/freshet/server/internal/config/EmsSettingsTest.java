package io.freshet.server.internal.config;

import static io.freshet.server.internal.config.Verdict.APPLIED;
import static io.freshet.server.internal.config.Verdict.IGNORED;
import static io.freshet.server.internal.config.Verdict.WARNING;
import static io.freshet.server.internal.config.Verdict.WRONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.core.rules.Switches;
import io.freshet.server.ConfigurationException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EmsSettingsTest extends WithFolder {
  @Test
  void anEmptyFolderHasTheSwitchesOfABrokerWithNone() {
    assertThat(read().switches()).isEqualTo(Switches.DEFAULTS);
    assertThat(read().findings()).isEmpty();
  }

  @Test
  void underTibemsdConfTheDefaultsAreThoseOfEms() {
    write("tibemsd.conf", "; nothing", "flow_control =");
    assertThat(read().switches().flowControl()).isFalse();
    assertThat(read().switches().emsPrefetch()).isTrue();
    assertThat(read().findings()).isEmpty();
  }

  @Test
  void freshetConfBeatsTibemsdConfKeyByKey() {
    write("tibemsd.conf", "listen = tcp://7222", "listen = tcp://7224", "allow_anonymous = on");
    assertThat(read().settings().listen()).extracting(Endpoint::port).containsExactly(7222, 7224);
    write("freshet.conf", "listen = tcp://localhost:7300");
    assertThat(read().settings().listen()).extracting(Endpoint::port).containsExactly(7300);
    assertThat(read().switches().allowAnonymous()).isTrue();
    assertThat(found(IGNORED))
        .containsExactly(
            "tibemsd.conf:1: listen: freshet.conf:1 takes its place.",
            "tibemsd.conf:2: listen: freshet.conf:1 takes its place.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"enabled", "Enable", "YES", "true", "on", "\"enabled\" # why"})
  void aSwitchHasManySpellings(String on) {
    write("tibemsd.conf", "Authorization\t= " + on, "authorization =");
    assertThat(read().switches().authorization()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "'', off, false, false",
    "'', on, true, true",
    "always, off, true, true",
    "never, on, false, false",
    "temp_dest, on, false, true",
    "auth, off, false, false",
    "TEMP_AUTH, off, false, true",
    "temp_auth, on, true, true"
  })
  void theCheckModeSaysWhichSendsWait(String mode, String auth, boolean all, boolean temporary) {
    write("tibemsd.conf", "npsend_check_mode = " + mode, "authorization = " + auth);
    assertThat(read().switches().checksSends()).isEqualTo(all);
    assertThat(read().switches().checksTemporarySends()).isEqualTo(temporary);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "100000GB"})
  void aValueThatWasRightForEmsIsBroughtIntoRange(String memory) {
    write("tibemsd.conf", "max_msg_memory = " + memory, "handshake_timeout = 7200");
    assertThat(read().settings().handshakeTimeoutMs()).isEqualTo(3_600_000);
    long mostMib = Runtime.getRuntime().maxMemory() / (4 << 20);
    assertThat(found(WARNING)).hasSize(2).first().asString().contains("as " + mostMib + "MB");
    write("freshet.conf", "max_msg_memory = " + memory);
    assertOne(WRONG, "freshet.conf:1: ", "is out of range");
  }

  @Test
  void noLimitOnConnectionsKeepsTheOneThatFitsTheMachine() {
    write("tibemsd.conf");
    int fitting = read().settings().limits().ceilings().connections();
    write("tibemsd.conf", "max_connections = 0");
    assertThat(read().settings().limits().ceilings().connections()).isEqualTo(fitting);
    assertOne(WARNING, "tibemsd.conf:1: ", "counts as " + fitting + ",");
  }

  @Test
  void eachSettingIsListedInTheOrderOfItsFile() {
    write("tibemsd.conf", "server = A", "heartbeat = soon", "io_threads = 2", "routing = off");
    assertThat(Configuration.inspect(sources).findings())
        .extracting(finding -> finding.verdict() + " " + finding.subject())
        .containsExactly(
            "IGNORED server", "WRONG heartbeat", "APPLIED io_threads", "APPLIED routing");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "user_auth = local,LDAP | user_auth = local",
        "user_auth = jaas | user_auth = local",
        "ldap_url = ldap://directory | users.conf",
        "jaas_config_file = jaas.txt | users.conf",
        "jaci_class = a.B | acl.conf",
        "ft_active = tcp://7224 | both brokers",
        "authorisation = enabled | Did you mean authorization?",
        "colour = blue | is not a setting"
      })
  void whatCouldOpenTheBrokerOrLoseMessagesStopsTheStart(String line, String remedy) {
    write("tibemsd.conf", "server = A", line);
    assertOne(WRONG, "tibemsd.conf:2: ", remedy);
  }

  @Test
  void directorySettingsAreHarmlessOnceLoginsAreLocal() {
    write("tibemsd.conf", "user_auth = ldap", "ldap_url = ldap://directory");
    write("freshet.conf", "user_auth = LOCAL");
    assertThat(found(WRONG)).isEmpty();
    assertThat(found(IGNORED)).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({"routes, routing", "transports, tibrv_transports", "transports, tibftl_transports"})
  void routesAndTransportsStopTheStartOnlyWhenTheyAreOn(String kind, String key) {
    write("links.conf", "# One", "[OTHER]", "  url = tcp://7022");
    write("tibemsd.conf", kind + " = links.conf", key + " =");
    assertThat(found(WRONG)).isEmpty();
    write("tibemsd.conf", kind + " = links.conf", key + " = enabled");
    assertThat(found(WRONG))
        .anyMatch(line -> line.startsWith("links.conf:2: "))
        .allMatch(line -> line.contains(key + " = disabled"));
    assertThat(found(APPLIED)).noneMatch(line -> line.contains(key));
    write("links.conf", "# None");
    assertThat(found(WRONG)).isEmpty();
    assertOne(WARNING, "tibemsd.conf:2: ", "No " + kind);
  }

  @Test
  void withNoTibemsdConfARouteMayHaveBeenOn() {
    write("routes.conf", "[OTHER]");
    assertOne(WRONG, "routes.conf:1: ", "routing = disabled");
    write("freshet.conf", "routing = disabled");
    assertThat(found(WRONG)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"tibemsd-prod.conf", "tibemsd.json"})
  void aMainFileUnderAnotherNameIsNotPassedOver(String name) {
    write(name, "authorization = enabled");
    assertOne(WRONG, name + ": ", "tibemsd.conf");
  }

  @Test
  void theStoreIsNeverTheDataFolder() {
    write("tibemsd.conf", "store = datastore");
    assertThat(read().settings().dataFolder().toString()).endsWith("freshet-data");
    assertOne(IGNORED, "tibemsd.conf:1: store", "never touches");
    write("freshet.conf", "data = ./datastore");
    assertOne(WRONG, "tibemsd.conf:1: store", "Name another");
    assertThat(folder.resolve("datastore")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"shared files/q.conf", "\"shared files\\q.conf\""})
  void aFileKeyTakesThePlaceOfTheUsualName(String path) {
    write("shared files/q.conf", "named");
    write("queues.conf", "usual");
    write("tibemsd.conf", "queues = " + path);
    assertThat(declared()).extracting(what -> what.key()).containsExactly("queue \"named\"");
    assertThat(read().switches().declaredQueuesOnly()).isTrue();
    assertThat(read().switches().declaredTopicsOnly()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"/no/such/tibco/acl.conf", "\"C:\\tibco\\ems data\\acl.conf\""})
  void aNamedFileMustBeThere(String path) {
    write("tibemsd.conf", "acl_list = " + path);
    assertOne(WRONG, "tibemsd.conf:1: ", "Copy it into the configuration folder");
    write("acl.conf");
    assertOne(WRONG, "tibemsd.conf:1: ", "is meant, write acl_list = acl.conf");
    write("freshet.conf", "acl_list = acl.conf");
    assertThat(found(WRONG)).isEmpty();
  }

  @Test
  void aFileIsFoundInAnyLetterCase() {
    write("TIBEMSD.CONF", "authorization = on");
    assertThat(read().switches().authorization()).isTrue();
  }

  @Test
  void aFileThatIsNotTextIsOneFault() throws IOException {
    Files.createDirectory(folder.resolve("acl.conf"));
    Files.writeString(folder.resolve("queues.conf"), "a\nb\n", StandardCharsets.UTF_16LE);
    Files.write(folder.resolve("topics.conf"), new byte[(16 << 20) + 1]);
    assertThat(found(WRONG))
        .satisfiesExactly(
            line -> assertThat(line).contains("queues.conf is not text in UTF-8"),
            line -> assertThat(line).contains("topics.conf is larger than 16 MiB"),
            line -> assertThat(line).contains("acl.conf is not a file"));
  }

  @Test
  void theFaultsOfAllFilesAreThrownTogether() {
    write("tibemsd.conf", "ft_active = tcp://7224");
    write("queues.conf", "a", "b colour");
    write("acl.conf", "QUEUE=a");
    assertThatThrownBy(this::read)
        .isInstanceOf(ConfigurationException.class)
        .hasMessageContainingAll("tibemsd.conf:1: ", "queues.conf:2: ", "acl.conf:1: ");
  }

  @Test
  void tlsSettingsAreNotLookedAtWithoutATlsAddress() {
    write("tibemsd.conf", "ssl_server_identity = gone.pem", "ssl_password = $man$abc");
    assertThat(read().settings().tls().identity()).isNull();
    assertThat(found(IGNORED)).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"listen = ssl://7243", "http = https://localhost:7280"})
  void aTlsAddressNeedsACertificateThatCanBeUsed(String address) {
    write("freshet.conf", address);
    assertOne(WRONG, "ssl_server_identity is not set", "Name a certificate");
    write("freshet.conf", address, "ssl_server_identity = id.pem");
    assertOne(WRONG, "freshet.conf:2: ", "is not there. Put it at");
    write("id.pem", "This is no certificate.");
    assertOne(WRONG, "freshet.conf:2: ", "id.pem");
  }

  @Test
  void tlsFilesAddUpAndRevocationListsAreNotPassedOver() {
    write("a.pem");
    write("b.pem");
    write(
        "tibemsd.conf",
        "listen = ssl://7243",
        "ssl_server_identity = a.pem",
        "ssl_server_trusted = a.pem",
        "ssl_server_trusted = b.pem",
        "ssl_require_client_cert = yes",
        "ssl_password = $man$abc",
        "ssl_crl_path = crls");
    TlsSettings tls = Configuration.inspect(sources).settings().tls();
    assertThat(tls.trusted()).containsExactly(folder.resolve("a.pem"), folder.resolve("b.pem"));
    assertThat(tls.requireClientCert()).isTrue();
    assertThat(found(WRONG))
        .satisfiesExactly(
            line -> assertThat(line).startsWith("tibemsd.conf:6: ssl_password is mangled"),
            line -> assertThat(line).startsWith("tibemsd.conf:7: ssl_crl_path"));
  }

  @Test
  void noSecretIsShown() {
    write("id.pem");
    write(
        "tibemsd.conf",
        "listen = ssl://7243",
        "ssl_server_identity = id.pem",
        "ssl_password = hunter2",
        "password = hunter2",
        "ldap_credential = hunter2",
        "pasword = hunter2",
        "ssl_password hunter2=");
    write("users.conf", "ann:hunter2:Ann", "bob hunter2", "cy:$1$hunter2:", "di:hunter2\u0007:");
    write(
        "factories.conf",
        "[A]",
        "url = tcp://7222?password=hunter2",
        "[B]",
        "url = tcp://ann:hunter2@host:7222",
        "[C]",
        "url = ssl://7243",
        "ssl_password = hunter2");
    Configuration configuration = Configuration.inspect(sources);
    assertThat(configuration.settings().tls().password()).isEqualTo("hunter2");
    assertThat(configuration.toString()).contains("users.conf:2").doesNotContain("hunter2");
  }
}
