package io.freshet.cluster;

import io.freshet.log.StorageException;
import io.freshet.log.journal.Journal;
import io.freshet.log.journal.JournalCopy;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Requests for a copy of the journal. Any thread makes them, and the owner serves them. */
final class WantedCopies {
  private final Queue<CompletableFuture<JournalCopy>> waiting = new ConcurrentLinkedQueue<>();

  CompletableFuture<JournalCopy> add() {
    CompletableFuture<JournalCopy> copy = new CompletableFuture<>();
    waiting.add(copy);
    return copy;
  }

  void serveFrom(Journal journal) {
    for (var copy = waiting.poll(); copy != null; copy = waiting.poll()) {
      relay(journal.copy(), copy);
    }
  }

  void refuseAll() {
    for (var copy = waiting.poll(); copy != null; copy = waiting.poll()) {
      copy.completeExceptionally(new StorageException("The journal is closed."));
    }
  }

  private static void relay(
      CompletableFuture<JournalCopy> made, CompletableFuture<JournalCopy> wanted) {
    CompletableFuture<?> unused =
        made.whenComplete(
            (copy, failure) -> {
              if (failure != null) {
                wanted.completeExceptionally(failure);
              } else if (!wanted.complete(copy)) {
                copy.close();
              }
            });
  }
}
