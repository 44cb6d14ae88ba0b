package io.freshet.adapter;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ChunksTest {
  @Property(seed = "1", tries = 50)
  void theBytesComeOutAsTheyWentIn(@ForAll long seed) {
    Random random = new Random(seed);
    Chunks chunks = new Chunks();
    for (int message = 0; message < 3; message++) {
      var expected = new ByteArrayOutputStream();
      for (int left = random.nextInt(8); left > 0; left--) {
        byte[] piece = new byte[random.nextInt(random.nextBoolean() ? 3 : 50_000)];
        random.nextBytes(piece);
        expected.writeBytes(piece);
        chunks.add(piece);
      }
      assertThat(chunks.sizeBytes()).isEqualTo(expected.size());
      assertThat(Arrays.mismatch(chunks.take(), expected.toByteArray())).isEqualTo(-1);
    }
  }
}
