package io.freshet.jms.internal.receive;

import io.freshet.jms.internal.message.MessageContext;
import java.io.ObjectInputFilter;

/**
 * The context of a message that was handed over. It differs from its session's in acknowledging.
 */
interface Handed extends MessageContext {
  MessageContext session();

  @Override
  default ObjectInputFilter objectFilter() {
    return session().objectFilter();
  }

  @Override
  default int maxMessageBytes() {
    return session().maxMessageBytes();
  }
}
