package cubind;

import static org.lwjgl.system.MemoryUtil.memAddress;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Semaphore;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Copies between Java memory and one device, through a bounded number of pinned {@link Lane}s.
 *
 * <p>The sizes at which the method changes are where the next one became faster on an H100 and an H200.
 */
final class Staging {
    /** A smaller upload is not worth cutting into pieces. */
    static final int MIN_SPLIT_UPLOAD = 256 << 10;
    /** Up to here the driver takes pinned memory no faster than pageable memory, and streamed data far slower. */
    static final long MAX_PAGEABLE_UPLOAD = 24 << 10;
    /** Small enough to stay in the processor's cache between our copy and the driver's. */
    private static final int PAGEABLE_PIECE = 256 << 10;
    private static final long MAX_WHOLE_DOWNLOAD = 512 << 10;
    /** Up to these sizes waking other threads costs more than they save. */
    private static final long MAX_LONE_CACHED_UPLOAD = 1 << 20;
    private static final long MAX_LONE_DOWNLOAD = 1536 << 10;
    /** Other threads save less where only one at a time may stream. */
    private static final long MAX_LONE_STREAMED_UPLOAD = CriticalRegions.RATIONED ? 3 << 20 : 2 << 20;
    private static final long MIN_SHARED_PIECE = 512 << 10;
    /** An older JVM copies no piece past the cache, so its pieces had better fit there. */
    private static final long MAX_SHARED_PIECE = Runtime.version().feature() >= 25 ? Lane.SLOT_SIZE : MIN_SHARED_PIECE;
    private static final long SHARED_PIECES = 16;
    private static final long PAGE = 4 << 10;
    /** One large copy leaves a few for other threads. */
    private static final int MAX_LANES = Crew.MAX_THREADS + 4;

    private final CudaDevice device;
    /** The lane that was used last is used next, while it is in the processor's cache. */
    private final Deque<Lane> idle = new ArrayDeque<>();
    private final Semaphore unmade = new Semaphore(MAX_LANES);

    Staging(CudaDevice device) {
        this.device = device;
    }

    /** The device's context must be current. */
    void copy(boolean upload, JavaMemory memory, Place inJava, Place onDevice, Box box) {
        LongFunction<Transfer> inPiecesOf = size -> new Transfer(upload, memory, inJava, onDevice, box, size);
        long bytes = box.bytes();
        // Waiting for a lane would make this copy wait for whatever another thread's copy waits for.
        Lane lane = upload && bytes <= MAX_PAGEABLE_UPLOAD ? null : tryTake();
        if (lane == null) {
            long pageable = memAddress(Caller.current().scratch((int) Math.min(bytes, PAGEABLE_PIECE)));
            inPiecesOf.apply(PAGEABLE_PIECE).moveThrough(pageable);
            return;
        }
        try {
            boolean streams = memory.streams(Math.min(box.width(), NativeCopy.MAX_SIZE));
            if (upload && bytes <= (streams ? MAX_LONE_STREAMED_UPLOAD : MAX_LONE_CACHED_UPLOAD)) {
                lane.uploadAfterEarlierWork(inPiecesOf.apply(loneUploadPiece(bytes, streams)), Caller.defaultStream());
            } else if (!upload && bytes <= MAX_WHOLE_DOWNLOAD) {
                inPiecesOf.apply(Lane.SLOT_SIZE).moveThrough(lane.freeSlot());
            } else if (!upload && bytes <= MAX_LONE_DOWNLOAD) {
                lane.downloadAfterEarlierWork(inPiecesOf.apply(loneDownloadPiece(bytes)), Caller.defaultStream());
            } else {
                lane.awaitEarlierWork(Caller.defaultStream());
                new Crew(device, inPiecesOf.apply(sharedPiece(bytes))).lead(lane);
            }
        } finally {
            giveBack(lane);
        }
    }

    /**
     * The device fetches streamed data three times as fast as a thread stages it, so three quarters arrive while
     * the rest is staged. Cached data it fetches only as fast as it is staged, so it needs many small pieces.
     */
    private static long loneUploadPiece(long bytes, boolean streams) {
        if (bytes < MIN_SPLIT_UPLOAD) {
            return MIN_SPLIT_UPLOAD;
        }
        return wholePages(streams
                ? Math.min(bytes / 4 * 3, NativeCopy.MAX_SIZE)
                : Transfer.steps(bytes, 2 * bytes / MIN_SPLIT_UPLOAD));
    }

    /** The fewest equal pieces that would each be moved whole. */
    private static long loneDownloadPiece(long bytes) {
        return wholePages(Transfer.steps(bytes, Transfer.steps(bytes, MAX_WHOLE_DOWNLOAD)));
    }

    private static long sharedPiece(long bytes) {
        return Math.min(MAX_SHARED_PIECE, Math.max(MIN_SHARED_PIECE, Long.highestOneBit(bytes / SHARED_PIECES)));
    }

    private static long wholePages(long bytes) {
        return Transfer.steps(bytes, PAGE) * PAGE;
    }

    /** Null if all lanes are in use, or no more memory can be pinned. */
    @Nullable Lane tryTake() {
        Lane lane = takeIdle();
        if (lane != null || !unmade.tryAcquire()) {
            return lane;
        }
        try {
            return new Lane(device);
        } catch (CudaException failure) {
            // The copy goes on without it, and meets the failure itself if it is the context's.
            unmade.release();
            return null;
        }
    }

    private synchronized @Nullable Lane takeIdle() {
        return idle.pollFirst();
    }

    synchronized void giveBack(Lane lane) {
        idle.addFirst(lane);
    }
}
