package io.freshet.jms.internal.link;

import io.freshet.jms.internal.url.Endpoint;
import io.freshet.wire.BrokerFrame;
import io.freshet.wire.ByteReader;
import io.freshet.wire.ByteWriter;
import io.freshet.wire.Bytes;
import io.freshet.wire.ClientFrame;
import io.freshet.wire.ClusterFrame;
import io.freshet.wire.Frame;
import io.freshet.wire.MalformedException;
import io.freshet.wire.Protocol;
import io.freshet.wire.tls.Tls;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A socket on which a broker has welcomed this client. It is read and written through the pipe.
 *
 * @param members null unless the broker leads a cluster
 */
record Handshake(
    Endpoint endpoint,
    Socket socket,
    Pipe pipe,
    BrokerFrame.Welcome welcome,
    ClusterFrame.@Nullable Members members)
    implements Answer {

  /**
   * Connects and says hello, all within the timeout. Each socket is announced before its use.
   *
   * @param tls null for a plain endpoint
   */
  static Answer with(
      Endpoint endpoint,
      Origin origin,
      @Nullable TlsSetup tls,
      ClientFrame.Hello hello,
      int timeoutMs,
      Consumer<Socket> onSocket)
      throws JMSException {
    byte[] greeting = greeting(hello);
    Deadline deadline = new Deadline(timeoutMs);
    Socket socket = connect(endpoint, origin, deadline, onSocket);
    boolean welcomed = false;
    try {
      socket.setTcpNoDelay(true);
      Pipe pipe =
          tls == null ? new Pipe.Plain(socket) : TlsPipe.open(socket, tls.engine(), deadline);
      greet(pipe, greeting, deadline);
      readPreface(endpoint, origin, pipe, deadline);
      BrokerFrame first = readFrame(pipe, ClusterFrame.MAX_BYTES, deadline);
      if (first instanceof ClusterFrame.Redirect redirect) {
        return new Answer.Redirected(endpoint, socket.getInetAddress(), redirect);
      }
      BrokerFrame.Welcome welcome = asWelcome(endpoint, first);
      ClusterFrame.Members members =
          welcome.has(BrokerFrame.Welcome.CLUSTER) ? readMembers(pipe, deadline) : null;
      welcomed = true;
      return new Handshake(endpoint, socket, pipe, welcome, members);
    } catch (SocketTimeoutException e) {
      throw failure(
          "%s accepted the connection but did not answer within %s ms.%s Or raise connectTimeoutMs, and the time for all attempts if that ran out first."
              .formatted(endpoint, timeoutMs, origin.check()),
          e);
    } catch (IOException e) {
      JMSException explained = tls == null ? null : tls.explain(e);
      throw explained != null
          ? explained
          : failure(endpoint + " closed the connection without a welcome." + origin.check(), e);
    } catch (MalformedException e) {
      throw failure(
          endpoint + " sent a malformed welcome: " + e.getMessage() + "." + origin.check(), e);
    } finally {
      if (!welcomed) {
        discard(socket);
      }
    }
  }

  private static void greet(Pipe pipe, byte[] greeting, Deadline deadline) throws IOException {
    try {
      pipe.write(greeting, greeting.length);
    } catch (IOException e) {
      // In TLS 1.3 a broker refuses a certificate only now. Reading throws the alert that says so.
      deadline.read(pipe, 1);
      throw e;
    }
  }

  private static byte[] greeting(ClientFrame.Hello hello) throws JMSException {
    ByteWriter out = new ByteWriter(256);
    out.writeRaw(Protocol.preface());
    hello.write(out);
    if (out.size() > Protocol.MAX_HELLO_BYTES) {
      throw new JMSException(
          "The user name and password must fit in " + Protocol.MAX_HELLO_BYTES + " bytes.");
    }
    return out.toArray();
  }

  private static Socket connect(
      Endpoint endpoint, Origin origin, Deadline deadline, Consumer<Socket> onSocket)
      throws JMSException {
    InetAddress[] addresses;
    try {
      addresses = InetAddress.getAllByName(endpoint.host());
    } catch (UnknownHostException e) {
      throw failure("The host of " + endpoint + " is unknown" + origin.ifUnknown(), e);
    }
    for (int i = 0; ; i++) {
      Socket socket = new Socket();
      onSocket.accept(socket);
      try {
        // Each of a host's addresses gets a share of the time, so a silent one hides no other.
        int shareMs = Math.max(1, deadline.remainingMs() / (addresses.length - i));
        socket.connect(new InetSocketAddress(addresses[i], endpoint.port()), shareMs);
        return socket;
      } catch (IOException e) {
        discard(socket);
        if (i == addresses.length - 1) {
          throw failure(
              "No broker answers at %s (%s)%s"
                  .formatted(endpoint, e.getMessage(), origin.ifAbsent()),
              e);
        }
      }
    }
  }

  private static void readPreface(Endpoint endpoint, Origin origin, Pipe pipe, Deadline deadline)
      throws IOException, JMSException {
    byte[] first = deadline.read(pipe, 1);
    if (first[0] == Tls.ALERT && !endpoint.secure()) {
      throw new JMSException(
          endpoint + " speaks TLS." + origin.ifOtherScheme("ssl", "tcp"), TlsSetup.ERROR_CODE);
    }
    byte[] preface = Arrays.copyOf(first, Protocol.PREFACE_BYTES);
    if (Protocol.couldBePreface(first, 1)) {
      System.arraycopy(deadline.read(pipe, preface.length - 1), 0, preface, 1, preface.length - 1);
    }
    if (!Protocol.couldBePreface(preface, preface.length)) {
      throw new JMSException(
          endpoint + " is not a Freshet broker's messaging port." + origin.check());
    }
    if (Protocol.commonVersion(preface) == 0) {
      throw new JMSException(
          ("The broker at %s speaks protocol versions %s to %s, and this client %s to %s."
                  + " Upgrade the older of the two.")
              .formatted(
                  endpoint,
                  Short.toUnsignedInt(Bytes.getShort(preface, 4)),
                  Short.toUnsignedInt(Bytes.getShort(preface, 6)),
                  Protocol.OLDEST_VERSION,
                  Protocol.VERSION));
    }
  }

  private static BrokerFrame.Welcome asWelcome(Endpoint endpoint, BrokerFrame frame)
      throws JMSException {
    if (frame instanceof BrokerFrame.Goodbye goodbye) {
      throw Failures.of(
          goodbye.code(),
          "The broker at " + endpoint + " refused the connection: " + goodbye.text());
    }
    if (frame instanceof BrokerFrame.Welcome welcome && welcome.heartbeatMs() > 0) {
      return welcome;
    }
    throw new MalformedException("it is some other frame, or gives no heartbeat period");
  }

  private static ClusterFrame.Members readMembers(Pipe pipe, Deadline deadline) throws IOException {
    if (readFrame(pipe, ClusterFrame.MAX_BYTES, deadline) instanceof ClusterFrame.Members members) {
      return members;
    }
    throw new MalformedException("the cluster's members do not follow it");
  }

  static BrokerFrame readFrame(Pipe pipe, int maxBytes, Deadline deadline) throws IOException {
    int length = Bytes.getInt(deadline.read(pipe, Frame.LENGTH_BYTES), 0);
    if (length < 1 || length > maxBytes) {
      throw new MalformedException("its length is " + length);
    }
    return BrokerFrame.read(new ByteReader(ByteBuffer.wrap(deadline.read(pipe, length))));
  }

  private static JMSException failure(String text, Exception cause) {
    return Failures.because(new JMSException(text), cause);
  }

  static void discard(Socket socket) {
    try {
      socket.close();
    } catch (IOException e) {
      // Nothing more was wanted from this socket.
    }
  }
}
