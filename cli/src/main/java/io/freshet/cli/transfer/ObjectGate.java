package io.freshet.cli.transfer;

import io.freshet.cli.Failure;
import io.freshet.jms.internal.message.TrustedPackages;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.ObjectMessage;
import java.io.ObjectInputFilter;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the body of another provider's {@link ObjectMessage}, which JMS gives only by deserializing
 * it. The provider makes the stream, so the filter has to be one for the whole process.
 */
public final class ObjectGate {
  private final @Nullable ObjectInputFilter trusted;

  /** The thread that is reading a body. Some providers also serialize their own protocol. */
  private volatile @Nullable Thread reader;

  private @Nullable String refused;

  private ObjectGate(@Nullable ObjectInputFilter trusted) {
    this.trusted = trusted;
  }

  /** With no package it deserializes nothing. With any, make it before the provider is loaded. */
  public static ObjectGate trusting(List<String> packages) {
    if (packages.isEmpty()) {
      return new ObjectGate(null);
    }
    var gate = new ObjectGate(TrustedPackages.filter(packages));
    try {
      // A factory, because a provider's filter for one stream would replace a plain global filter.
      ObjectInputFilter.Config.setSerialFilterFactory(
          (current, next) -> ObjectInputFilter.merge(gate::check, next));
    } catch (IllegalStateException e) {
      throw Failure.wrongUsage(
          "--trusted-packages needs to set Java's serial filter factory. Take jdk.serialFilterFactory and any"
              + " agent out of the JVM's flags.");
    }
    return gate;
  }

  @Nullable Serializable read(ObjectMessage message) throws JMSException {
    if (trusted == null) {
      throw new MessageFormatException(
          "It is an ObjectMessage, which can be read only by deserializing it. If you trust its"
              + " senders, name its packages with --trusted-packages, and its classes with --jar.");
    }
    refused = null;
    reader = Thread.currentThread();
    try {
      return message.getObject();
    } catch (JMSException | RuntimeException e) {
      throw new MessageFormatException(
          refused == null
              ? "Its object cannot be read: " + Provider.describe(e) + ". Is its jar in --jar?"
              : refused);
    } catch (StackOverflowError e) {
      throw new MessageFormatException("Its object is nested too deeply to be read.");
    } finally {
      reader = null;
    }
  }

  private ObjectInputFilter.Status check(ObjectInputFilter.FilterInfo info) {
    if (trusted == null || !Thread.currentThread().equals(reader)) {
      return ObjectInputFilter.Status.UNDECIDED;
    }
    ObjectInputFilter.Status status = trusted.checkInput(info);
    if (status == ObjectInputFilter.Status.REJECTED && refused == null) {
      Class<?> type = info.serialClass();
      boolean oversized =
          info.depth() > TrustedPackages.MAX_DEPTH
              || info.arrayLength() > TrustedPackages.MAX_ARRAY_LENGTH;
      refused =
          oversized || type == null
              ? "Its object is too deep or too large. Only --trusted-packages '*' lifts those limits."
              : "Its object holds a "
                  + type.getTypeName()
                  + ". If you trust its senders, add that package to --trusted-packages.";
    }
    return status;
  }
}
