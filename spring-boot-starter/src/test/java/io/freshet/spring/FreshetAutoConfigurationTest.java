package io.freshet.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.jms.FreshetConnectionFactory;
import io.freshet.jms.FreshetXAConnectionFactory;
import io.freshet.server.FreshetServer;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import jakarta.jms.TransactionRolledBackException;
import jakarta.jms.XAConnectionFactory;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.messaginghub.pooled.jms.JmsPoolConnectionFactory;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.jms.ConnectionFactoryUnwrapper;
import org.springframework.boot.jms.XAConnectionFactoryWrapper;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.jms.connection.CachingConnectionFactory;
import org.springframework.jms.connection.DelegatingConnectionFactory;
import org.springframework.jms.core.JmsTemplate;

class FreshetAutoConfigurationTest {
  private final ApplicationContextRunner runner =
      new ApplicationContextRunner()
          .withConfiguration(AutoConfigurations.of(FreshetAutoConfiguration.class));

  @Test
  void theUrlIsAllThatAnApplicationNeeds(@TempDir Path folder) {
    try (var server =
        FreshetServer.builder().dataFolder(folder).listen("tcp://127.0.0.1:0").start()) {
      new ApplicationContextRunner()
          .withUserConfiguration(Application.class)
          .withClassLoader(new FilteredClassLoader(JmsPoolConnectionFactory.class))
          .withPropertyValues("freshet.url=" + server.url())
          .run(
              context -> {
                JmsTemplate template = context.getBean(JmsTemplate.class);
                template.convertAndSend("orders", "two apples");

                assertThat(template.receiveAndConvert("orders")).isEqualTo("two apples");
              });
    }
  }

  @Test
  void theDefaultIsACachedFactoryForTheLocalBroker() {
    runner.run(
        context -> {
          assertThat(context).hasSingleBean(ConnectionFactory.class);
          assertThat(context.getBean("jmsConnectionFactory"))
              .isInstanceOf(CachingConnectionFactory.class);
          assertThat(client(context).getUrl()).isEqualTo(new FreshetConnectionFactory().getUrl());
        });
  }

  @Test
  void theCacheFollowsBootsProperties() {
    runner
        .withPropertyValues(
            "spring.jms.cache.consumers=true",
            "spring.jms.cache.producers=false",
            "spring.jms.cache.session-cache-size=7")
        .run(
            context -> {
              var cache = context.getBean(CachingConnectionFactory.class);
              assertThat(cache.isCacheConsumers()).isTrue();
              assertThat(cache.isCacheProducers()).isFalse();
              assertThat(cache.getSessionCacheSize()).isEqualTo(7);
            });
  }

  @Test
  void theCacheDropsItsConnectionOnlyWhenThatFails(@TempDir Path folder) {
    try (var server =
        FreshetServer.builder().dataFolder(folder).listen("tcp://127.0.0.1:0").start()) {
      runner
          .withPropertyValues("freshet.url=" + server.url() + "?reconnectTimeoutMs=0")
          .run(
              context -> {
                var cache = context.getBean(CachingConnectionFactory.class);
                var heard = new CompletableFuture<JMSException>();
                cache.setExceptionListener(heard::complete);
                Session session = cache.createConnection().createSession();

                cache.onException(new TransactionRolledBackException("Another connection's."));
                assertThat(cache.isRunning()).isTrue();
                assertThat(session.createTemporaryQueue()).isNotNull();

                server.close();
                assertThat(heard.get().getErrorCode()).isEqualTo("CONNECTION_LOST");
                assertThat(cache.isRunning()).isFalse();
              });
    }
  }

  @Test
  void theCacheCanBeTurnedOff() {
    runner
        .withPropertyValues("spring.jms.cache.enabled=false")
        .run(
            context ->
                assertThat(context.getBean(ConnectionFactory.class))
                    .isInstanceOf(FreshetConnectionFactory.class));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "spring.jms.cache.enabled=true",
        "spring.jms.cache.enabled=false",
        "freshet.pool.enabled=true"
      })
  void everyKindOfFactoryGetsTheUrlAndTheLogin(String kind) {
    runner
        .withPropertyValues(
            kind, "freshet.url=tcp://127.0.0.1:1", "freshet.user=ann", "freshet.password=secret")
        .run(
            context ->
                assertThat(client(context))
                    .usingRecursiveComparison()
                    .isEqualTo(factoryOf("tcp://127.0.0.1:1", "ann", "secret")));
  }

  @Test
  void anEmptyLoginLeavesTheUrlsAlone() {
    String url = "tcp://127.0.0.1:1?user=ann&password=secret";
    runner
        .withPropertyValues("freshet.url=" + url, "freshet.user=", "freshet.password=")
        .run(
            context ->
                assertThat(client(context))
                    .usingRecursiveComparison()
                    .isEqualTo(factoryOf(url, null, null)));
  }

  @Test
  void aPoolFollowsItsPropertiesAndStopsWithTheApplication() {
    List<JmsPoolConnectionFactory> pools = new ArrayList<>();
    runner
        .withPropertyValues("freshet.pool.enabled=true", "freshet.pool.max-connections=3")
        .run(
            context -> {
              assertThat(context).hasSingleBean(ConnectionFactory.class);
              pools.add(context.getBean(JmsPoolConnectionFactory.class));
              assertThat(pools.get(0).getMaxConnections()).isEqualTo(3);
              assertThat(pools.get(0)).extracting("stopped").hasToString("false");
            });

    assertThat(pools.get(0)).extracting("stopped").hasToString("true");
  }

  @Test
  void aPoolWithoutItsLibraryStopsTheStart() {
    runner
        .withClassLoader(new FilteredClassLoader(JmsPoolConnectionFactory.class))
        .withPropertyValues("freshet.pool.enabled=true")
        .run(
            context ->
                assertThat(context)
                    .getFailure()
                    .rootCause()
                    .hasMessageContainingAll("freshet.pool.enabled", "pooled-jms"));
  }

  @Test
  void aWrongUrlStopsTheStartAndShowsNoPassword() {
    runner
        .withPropertyValues("freshet.url=tcp://127.0.0.1:1?prefech=1&password=secret")
        .run(
            context -> {
              StringWriter trace = new StringWriter();
              context.getStartupFailure().printStackTrace(new PrintWriter(trace));
              assertThat(trace.toString())
                  .contains("freshet.url", "Did you mean prefetch?")
                  .doesNotContain("secret");
            });
  }

  @Test
  void theApplicationsOwnFactoryWins() {
    runner
        .withBean("own", ConnectionFactory.class, FreshetConnectionFactory::new)
        .withBean(XAConnectionFactoryWrapper.class, () -> Enlisting::new)
        .withPropertyValues("freshet.pool.enabled=true")
        .run(
            context ->
                assertThat(context).getBeanNames(ConnectionFactory.class).containsExactly("own"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTransactionManagersWrapperGetsTheXaFactory(boolean pooled) {
    runner
        .withBean(XAConnectionFactoryWrapper.class, () -> Enlisting::new)
        .withPropertyValues(
            "freshet.pool.enabled=" + pooled,
            "freshet.url=tcp://127.0.0.1:1",
            "freshet.user=ann",
            "freshet.password=secret")
        .run(
            context -> {
              var expected = new FreshetXAConnectionFactory("tcp://127.0.0.1:1");
              expected.setUser("ann");
              expected.setPassword("secret");
              var primary = (Enlisting) context.getBean(ConnectionFactory.class);

              assertThat(primary.wrapped).usingRecursiveComparison().isEqualTo(expected);
              assertThat(context.getBean("xaJmsConnectionFactory")).isSameAs(primary);
              assertThat(context.getBean("nonXaJmsConnectionFactory"))
                  .isExactlyInstanceOf(FreshetConnectionFactory.class);
              assertThat(context).getBeans(ConnectionFactory.class).hasSize(2);
            });
  }

  @Test
  void editorsAreToldOfThePropertiesWhoseNamesStay() throws IOException {
    Path metadata = Path.of("target/classes/META-INF/spring-configuration-metadata.json");
    Path pinned = Path.of("../system-tests/src/test/resources/surface/spring-properties.txt");
    String text = Files.readString(metadata, UTF_8);

    assertThat(text).contains("URL of the broker");
    assertThat(Pattern.compile("\"name\": \"(freshet\\..+?)\"").matcher(text).results())
        .map(name -> name.group(1))
        .hasSameElementsAs(Files.readAllLines(pinned));
  }

  private static FreshetConnectionFactory client(ApplicationContext context) {
    return (FreshetConnectionFactory)
        ConnectionFactoryUnwrapper.unwrap(context.getBean(ConnectionFactory.class));
  }

  private static FreshetConnectionFactory factoryOf(String url, String user, String password) {
    var factory = new FreshetConnectionFactory(url);
    factory.setUser(user);
    factory.setPassword(password);
    return factory;
  }

  @EnableAutoConfiguration
  static class Application {}

  /** Stands for a transaction manager's factory. */
  private static final class Enlisting extends DelegatingConnectionFactory {
    final XAConnectionFactory wrapped;

    Enlisting(XAConnectionFactory wrapped) {
      this.wrapped = wrapped;
      setTargetConnectionFactory(new FreshetConnectionFactory());
    }
  }
}
