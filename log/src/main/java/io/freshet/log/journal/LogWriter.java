package io.freshet.log.journal;

import static io.freshet.log.disk.Disk.BLOCK_BYTES;

import io.freshet.log.StorageException;
import io.freshet.log.disk.Disk;
import io.freshet.log.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Group commit: packs the parcels that wait into one batch, writes it, syncs it, and goes straight
 * on to those that came meanwhile. The writer lane owns it, the open segment and the manifest.
 *
 * <p>When the disk is too full for a step, the parcels stay where they are, and the step is tried
 * again once a second. Nothing is confirmed meanwhile. Any other failure is fatal.
 */
final class LogWriter {
  /**
   * Beside batches this large a sync's metadata is cheap, and zero-filling only doubles the I/O.
   */
  private static final int LARGE_BATCH_BYTES = 128 << 10;

  /** Hears of a synced batch, on the owner thread. */
  interface Listener {
    void onSynced(Parcel first, Segment segment, int batchBytes);
  }

  private record Installation(Checkpoint checkpoint, long afterPosition, Runnable installed) {}

  /** The segment being written. */
  private static final class Head {
    final Segment segment;
    final DiskFile file;
    final int writtenAheadBytes;
    int offset = BLOCK_BYTES;
    int batches;
    boolean spareOrdered;

    Head(Segment segment, DiskFile file) {
      this.segment = segment;
      this.file = file;
      this.writtenAheadBytes = (int) segment.fileBytes;
    }

    /** If so it grows to its full size, which lets it come back as a spare. */
    boolean hasLargeBatches() {
      return batches > 0 && offset / batches >= LARGE_BATCH_BYTES;
    }
  }

  private final Context context;
  private final Folder folder;
  private final Lane lane;
  private final SegmentSupply supply;
  private final Listener listener;
  private final Queue<Parcel> waiting = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean scheduled = new AtomicBoolean();
  private final AtomicBoolean awaitingRoom = new AtomicBoolean();
  private final Runnable drain = this::drain;
  private final Blocks blocks = new Blocks();
  private final Checksum checksum = new Checksum();
  private volatile @Nullable Installation installation;
  private @Nullable Head head;

  /** The next head. Once the manifest may have sealed the old one, that takes no more. */
  private @Nullable Segment successor;

  private SyncListener syncListener = SyncListener.NONE;
  private Manifest manifest;
  private long writtenBytes;
  private boolean blocked;
  private long syncedPosition;
  private int unmeasuredBytes;

  LogWriter(
      Context context,
      Lane lane,
      SegmentSupply supply,
      Manifest manifest,
      long syncedPosition,
      Listener listener) {
    this.context = context;
    this.folder = supply.roomMakingFolder();
    this.lane = lane;
    this.supply = supply;
    this.manifest = manifest;
    this.syncedPosition = syncedPosition;
    this.listener = listener;
    supply.whenRoomChecked(this::tryAgain);
  }

  /** Called by the owner, before it submits anything. */
  void listen(SyncListener newListener) {
    syncListener = newListener;
  }

  /** Called by the owner. */
  void submit(Parcel parcel) {
    waiting.add(parcel);
    schedule();
  }

  /** Called by the owner, who has already submitted the records up to the position. */
  void install(Checkpoint checkpoint, long afterPosition, Runnable installed) {
    installation = new Installation(checkpoint, afterPosition, installed);
    schedule();
  }

  private void schedule() {
    if (scheduled.compareAndSet(false, true)) {
      lane.submit(drain);
    }
  }

  private void drain() {
    do {
      while (hasWork()) {
        if (lane.isStopped() || !stepUnlessFull()) {
          return;
        }
      }
      scheduled.set(false);
    } while (hasWork() && scheduled.compareAndSet(false, true));
  }

  private boolean stepUnlessFull() {
    try {
      step();
    } catch (StorageException e) {
      // A broker that has written nothing yet has not started, and should say so and exit.
      if (!(e.getCause() instanceof DiskFullException full) || writtenBytes == 0) {
        throw e;
      }
      awaitingRoom.set(true);
      setBlocked(
          true,
          "has no space left for the log ("
              + full.getMessage()
              + "). Sends are refused, and commits wait. Free some space.");
      return false;
    }
    if (blocked && !hasWork()) {
      setBlocked(false, "has space for the log again.");
      supply.prepare(); // The spares and the ballast have gone.
    }
    return true;
  }

  private void setBlocked(boolean nowBlocked, String news) {
    if (blocked != nowBlocked) {
      blocked = nowBlocked;
      context.room().setBlocked(nowBlocked);
      folder.warn("The disk of " + folder.describe("") + " " + news);
    }
  }

  private void tryAgain() {
    if (awaitingRoom.compareAndSet(true, false)) {
      lane.submit(drain);
    }
  }

  boolean hasWork() {
    return !waiting.isEmpty() || installation != null;
  }

  /** A checkpoint that is due goes first, since it frees space. */
  void step() {
    Installation due = installation;
    Parcel first = waiting.peek();
    if (due != null && due.afterPosition <= syncedPosition) {
      store(manifest.with(due.checkpoint));
      installation = null;
      context.mailbox().post(due.installed);
    } else if (first != null) {
      commit(first, headFor(first));
    }
  }

  private Head headFor(Parcel parcel) {
    Head old = head;
    if (old != null && successor == null && takes(old, parcel)) {
      return old;
    }
    Segment segment = successor == null ? supply.take(blocks) : successor;
    successor = segment;
    Manifest sealed = old == null ? manifest : manifest.sealedAt(old.offset);
    store(sealed.withOpenSegment(segment.generation, (int) segment.fileBytes));
    successor = null;
    closeFile();
    try {
      Head opened = new Head(segment, folder.disk().open(segment.name, Disk.Access.DIRECT));
      head = opened;
      return opened;
    } catch (IOException e) {
      throw folder.failure("open", segment.name, e);
    }
  }

  private boolean takes(Head current, Parcel parcel) {
    boolean growing = current.offset >= current.writtenAheadBytes;
    // Only a segment that has ended can be reclaimed, so on a full disk they end early.
    boolean endsEarly =
        !context.room().hasRoom()
            && current.batches > 0
            && current.offset >= context.segmentBytes() / 4;
    return current.offset + BatchHeader.BYTES + parcel.sizeBytes() <= context.segmentBytes()
        && !(growing && ((supply.hasSpare() && !current.hasLargeBatches()) || endsEarly));
  }

  private void commit(Parcel first, Head into) {
    int roomBytes = Math.min(BatchHeader.MAX_BATCH_BYTES, context.segmentBytes() - into.offset);
    int bytes = BatchHeader.BYTES + first.sizeBytes();
    Parcel last = first;
    Iterator<Parcel> queued = waiting.iterator();
    queued.next();
    while (queued.hasNext()) {
      Parcel more = queued.next();
      if (bytes + more.sizeBytes() > roomBytes) {
        break;
      }
      bytes += more.sizeBytes();
      last.next = more;
      last = more;
    }
    last.next = null; // A try that failed may have taken more.
    Segment segment = into.segment;
    ByteBuffer batch = encode(first, bytes, segment.key, into.offset);
    int batchBytes = batch.limit();
    syncListener.onSyncBegun();
    try {
      into.file.write(batch, into.offset);
      folder.sync(into.file, segment.name);
    } catch (IOException e) {
      throw folder.failure("write", segment.name, e);
    } finally {
      syncListener.onSyncEnded();
    }
    for (Parcel parcel = first; parcel != null; parcel = parcel.next) {
      waiting.remove();
    }
    syncedPosition = last.position;
    writtenBytes += batchBytes;
    into.offset += batchBytes;
    into.batches++;
    context.mailbox().post(() -> listener.onSynced(first, segment, batchBytes));
    lookAhead(into, batchBytes);
  }

  private ByteBuffer encode(Parcel first, int bytes, long key, int offset) {
    ByteBuffer batch = blocks.take(bytes).position(BatchHeader.BYTES);
    for (Parcel parcel = first; parcel != null; parcel = parcel.next) {
      parcel.records.putInto(batch);
    }
    int recordsEnd = batch.position();
    for (Parcel parcel = first; parcel != null; parcel = parcel.next) {
      parcel.bodyOffset = offset + batch.position();
      parcel.bodies.putFrames(batch, checksum, key);
    }
    int recordsChecksum = checksum.of(key, batch, BatchHeader.BYTES, recordsEnd);
    new BatchHeader(
            syncedPosition, recordsEnd - BatchHeader.BYTES, bytes - recordsEnd, recordsChecksum)
        .put(batch, checksum, key);
    return Blocks.pad(batch).flip();
  }

  /** Measures the disk now and then, and orders a spare in time if small batches will need it. */
  private void lookAhead(Head current, int batchBytes) {
    unmeasuredBytes += batchBytes;
    if (unmeasuredBytes >= context.segmentBytes() / 128) {
      unmeasuredBytes = 0;
      context.room().refresh();
      if (writtenBytes >= context.segmentBytes() / 4) {
        supply.ballast().onInUse();
      }
      supply.ballast().refill();
    }
    if (!current.spareOrdered
        && current.offset >= current.writtenAheadBytes / 2
        && current.batches >= Math.min(64, context.segmentBytes() / BLOCK_BYTES / 4)
        && !current.hasLargeBatches()
        && !supply.hasSpare()) {
      current.spareOrdered = true;
      supply.prepare();
    }
  }

  /** Marks the stop as clean. Called once the lane has stopped and all is synced. */
  void seal() {
    if (head != null) {
      store(manifest.sealedAt(head.offset));
    }
  }

  void closeFile() {
    Head old = head;
    head = null;
    if (old != null) {
      try {
        old.file.close();
      } catch (IOException e) {
        // Whatever was confirmed has been synced, so nothing depends on it.
        folder.warn("Cannot close " + folder.describe(old.segment.name) + " (" + e + ").");
      }
    }
  }

  private void store(Manifest changed) {
    changed.store(folder);
    manifest = changed;
  }
}
