package io.freshet.events.index;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.lucene.index.ConcurrentMergeScheduler;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.MergeScheduler;
import org.apache.lucene.store.Directory;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** The files, writer and reader of an index that is in use. Its tenant's lock guards it. */
final class OpenIndex {
  /** Each fresh view cuts a segment, so searches that come in a rush share one. */
  private static final long LEAST_VIEW_AGE_NS = 250_000_000;

  private final Directory directory;
  private final long memoryBytes;
  private volatile @Nullable IndexWriter writer;

  /** Kept apart, since a writer that another thread has closed refuses to tell its settings. */
  private volatile @Nullable MergeScheduler scheduler;

  private @Nullable DirectoryReader view;
  private long viewedAtNs;
  private boolean viewIsDue;

  OpenIndex(Path folder, long memoryBytes) throws IOException {
    directory = Commits.directory(folder);
    this.memoryBytes = memoryBytes;
  }

  IndexWriter writer() throws IOException {
    IndexWriter open = writer;
    if (open == null) {
      IndexWriterConfig config = IndexTuning.config(memoryBytes);
      open = new IndexWriter(directory, config);
      scheduler = config.getMergeScheduler();
      writer = open;
      dropView();
    }
    return open;
  }

  /** Commits what was added, deleted or merged, if anything was. */
  void commit(long mark) throws IOException {
    IndexWriter open = writer;
    if (open != null && (!open.isOpen() || open.hasUncommittedChanges())) {
      Commits.write(open, mark);
      viewIsDue = true;
    }
  }

  /** Has all that is committed, and nearly all that was added. Others must take a reference. */
  DirectoryReader view() throws IOException {
    IndexWriter open = writer;
    DirectoryReader old = view;
    if (old != null && !viewIsDue && System.nanoTime() - viewedAtNs < LEAST_VIEW_AGE_NS) {
      return old;
    }
    DirectoryReader fresh;
    if (old == null) {
      fresh = open == null ? DirectoryReader.open(directory) : DirectoryReader.open(open);
    } else {
      fresh = open == null ? null : DirectoryReader.openIfChanged(old, open);
    }
    if (fresh != null) {
      dropView();
      view = fresh;
    }
    viewedAtNs = System.nanoTime();
    viewIsDue = false;
    return Objects.requireNonNull(view);
  }

  /** Any thread may call this. */
  boolean isMerging() {
    IndexWriter open = writer;
    return open != null
        && open.isOpen()
        && scheduler instanceof ConcurrentMergeScheduler merges
        && merges.mergeThreadCount() > 0;
  }

  /** Lets merges end, since an index that is closed again and again would otherwise get none. */
  void finish() throws IOException {
    IndexWriter open = writer;
    if (open != null) {
      open.close();
    }
  }

  /** Forgets what is not committed. Searches under way keep their files, and so the directory. */
  void abandon() {
    IndexWriter open = writer;
    writer = null;
    IOUtils.closeWhileHandlingException(this::dropView, open == null ? null : open::rollback);
  }

  private void dropView() throws IOException {
    DirectoryReader old = view;
    view = null;
    if (old != null) {
      old.decRef();
    }
  }
}
