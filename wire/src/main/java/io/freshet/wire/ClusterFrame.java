package io.freshet.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;

/** What only a node of a cluster sends. */
public sealed interface ClusterFrame extends BrokerFrame {
  /** The most URLs in one list. */
  int MAX_URLS = 32;

  int MAX_URL_BYTES = 300;

  /** No frame of these is longer. */
  int MAX_BYTES = 20 * 1024;

  /**
   * Answers a {@link ClientFrame.Hello} on a node that does not serve, which then closes.
   *
   * @param leader empty if the node knows of none that serves
   */
  record Redirect(List<String> leader, List<String> members) implements ClusterFrame {
    static final int TYPE = 86;

    static Redirect read(ByteReader in) {
      return new Redirect(readUrls(in), readUrls(in));
    }

    @Override
    public void writeFields(ByteWriter out) {
      out.writeByte(TYPE);
      writeUrls(leader, out);
      writeUrls(members, out);
    }
  }

  /**
   * Follows a welcome that has {@link BrokerFrame.Welcome#CLUSTER}, and comes again when the URLs
   * change.
   *
   * @param term higher for each later leader of the cluster with this id
   */
  record Members(long clusterId, long term, List<String> urls) implements ClusterFrame {
    static final int TYPE = 87;

    static Members read(ByteReader in) {
      return new Members(in.readLong(), in.readVarLong(), readUrls(in));
    }

    @Override
    public void writeFields(ByteWriter out) {
      out.writeByte(TYPE);
      out.writeLong(clusterId);
      out.writeVarLong(term);
      writeUrls(urls, out);
    }
  }

  /** As many of the URLs as a frame may hold. */
  static List<String> fitting(List<String> urls) {
    return urls.stream().filter(ClusterFrame::fits).distinct().limit(MAX_URLS).toList();
  }

  private static boolean fits(String url) {
    return url.getBytes(UTF_8).length <= MAX_URL_BYTES;
  }

  private static List<String> readUrls(ByteReader in) {
    int count = in.readCount();
    if (count > MAX_URLS) {
      throw new MalformedException("a list has " + count + " URLs, and the limit is " + MAX_URLS);
    }
    List<String> urls = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      String url = in.readString();
      if (!fits(url)) {
        throw new MalformedException("a URL is over the limit of " + MAX_URL_BYTES + " bytes");
      }
      urls.add(url);
    }
    return List.copyOf(urls);
  }

  private static void writeUrls(List<String> urls, ByteWriter out) {
    out.writeVarLong(urls.size());
    urls.forEach(out::writeString);
  }
}
