package io.freshet.fuzz;

import io.freshet.core.port.RefusedException;
import io.freshet.stomp.StompForms;
import io.freshet.wire.MalformedException;
import io.freshet.wire.MessageFormat;
import java.util.List;

/**
 * A SEND becomes a message that a native client could have sent, and that every client can read.
 */
final class StompSendTarget implements Target {
  private final StompForms stomp = new StompForms(OpenMessageTarget.venue());
  private final MessageTarget nativeReceiver = new MessageTarget();
  private final OpenMessageTarget openReceivers = new OpenMessageTarget();

  @Override
  public List<byte[]> seeds() {
    String send = "SEND\ndestination:/queue/q\n";
    return Samples.texts(
        send + "persistent:false\npriority:9\nttl:5\ndelay:7\ntype:t\ncorrelation-id:c\n\nté\0",
        send + "expires:1800000000000\nreply-to:/topic/r\nJMSXGroupID:g\nJMSXGroupSeq:1\n\n\0",
        send + "content-type:image/png\ncontent-length:3\na\\cb:c\\nd\\\\\n\na\0b\0",
        send + "a:1\nb:true\nc:2.5\nd:-1\nproperty-types:a=long,b=boolean,c=float,d=byte\n\n\0",
        send + "body-type:stream\nfield-types:0=short,1=char\n\n[1,\"x\",null,1e3,false]\0",
        send + "body-type:object\n\nx\0",
        send + "body-type:none\n\n\0",
        "SEND\r\ndestination:/topic/L.A\r\nfield-types:a=double,b=bytes\r\n\r\n"
            + "{\"a\":1,\"b\":\"AAE=\",\"c\":\"\\u00e9\\n\",\"d\":12345678901}\0");
  }

  @Override
  public boolean accepts(byte[] input) throws Exception {
    byte[] message;
    try {
      message = stomp.toNative(input);
    } catch (MalformedException | RefusedException e) {
      return false;
    }
    if (message == null) {
      return false;
    }
    MessageFormat.checkSent(message);
    openReceivers.check(message);
    return nativeReceiver.accepts(message);
  }
}
