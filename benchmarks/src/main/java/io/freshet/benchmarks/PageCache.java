package io.freshet.benchmarks;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;

/** The operating system's copies of files. */
final class PageCache {
  private PageCache() {}

  /**
   * Drops a folder's files from it, with GNU dd and no privileges. False if any may still be there.
   * A broker may be deleting files meanwhile.
   */
  static boolean drop(Path folder) throws IOException, InterruptedException {
    boolean dropped = true;
    File[] entries = folder.toFile().listFiles();
    for (File entry : entries == null ? new File[0] : entries) {
      if (entry.isDirectory()) {
        dropped &= drop(entry.toPath());
      } else if (entry.isFile()) {
        dropped &= dropFile(entry) || !entry.exists();
      }
    }
    return dropped;
  }

  /** Only clean pages can be dropped, hence the sync. */
  private static boolean dropFile(File file) throws IOException, InterruptedException {
    var dd =
        new ProcessBuilder(
            "dd", "of=" + file, "oflag=nocache", "conv=nocreat,notrunc,fdatasync", "count=0");
    return dd.redirectError(Redirect.DISCARD).start().waitFor() == 0;
  }
}
