package io.freshet.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.log.Log;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every later build must read the committed folder of a member as the build that wrote it did. */
class StoredMemberTest {
  private static final Path SAMPLE =
      Path.of("../system-tests/src/test/resources/formats/data-1-member/cluster");

  @TempDir Path scratch;
  private Membership membership;
  private RaftFiles files;

  @BeforeEach
  void copySample() throws IOException {
    Path folder = scratch.resolve("cluster");
    try (Stream<Path> all = Files.walk(SAMPLE)) {
      for (Path path : all.toList()) {
        Files.copy(path, folder.resolve(SAMPLE.relativize(path)));
      }
    }
    membership = new MembershipFile(folder, "a").get();
    files = new RaftFiles(folder, membership.cluster());
  }

  @Test
  void itKnowsItsPlace() {
    assertThat(membership.standing()).isEqualTo(Membership.Standing.KEPT);
    assertThat(membership.roll().voters())
        .map(Voter::name)
        .containsExactlyInAnyOrder("a", "b", "c");
    assertThat(membership.roll().voters()).map(Voter::id).contains(membership.voterId());
  }

  @Test
  void raftsLogIsSoundAndItsEntriesHoldTheMessages() throws Exception {
    files.check(membership.base(), membership.base());

    List<String> bodies = new ArrayList<>();
    Log log = keeping(bodies);
    for (RaftSegment segment : files.segments()) {
      InputStream in = new ByteArrayInputStream(Files.readAllBytes(segment.file()));
      in.skipNBytes("RaftLog1".length());
      for (long left = segment.read(0).count(); left > 0; left--) {
        LogEntryProto entry = LogEntryProto.parseDelimitedFrom(in);
        in.skipNBytes(Integer.BYTES); // Its checksum.
        if (entry.hasStateMachineLogEntry()) {
          Entry.appendTo(log, entry.getStateMachineLogEntry().getLogData());
        }
      }
    }
    assertThat(bodies).anyMatch(body -> body.endsWith("first"));
    assertThat(bodies).last().asString().endsWith("second");
  }

  /** A log that can only be appended to. */
  private static Log keeping(List<String> bodies) {
    return (Log)
        Proxy.newProxyInstance(
            Log.class.getClassLoader(),
            new Class<?>[] {Log.class},
            (log, append, arguments) -> {
              if (arguments.length == 4) {
                bodies.add(new String((byte[]) arguments[3], UTF_8));
              }
              return 1L;
            });
  }
}
