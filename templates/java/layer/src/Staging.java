package cubind;

import static org.lwjgl.system.MemoryUtil.memAddress;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Copies between Java memory and one device, through a bounded number of pinned {@link Lane}s.
 *
 * <p>The sizes at which the method changes are where the next one became faster on an H200.
 */
final class Staging {
    /** Up to here the driver takes pageable memory faster than pinned memory. */
    private static final long MAX_PAGEABLE_UPLOAD = 32 << 10;
    /** Small enough to stay in the processor's cache between our copy and the driver's. */
    private static final int PAGEABLE_PIECE = 256 << 10;
    /** Up to here a download is not worth cutting into pieces. */
    private static final long MAX_WHOLE_DOWNLOAD = 512 << 10;
    /** Up to here waking other threads costs an upload more than they save. */
    private static final long MAX_LONE_UPLOAD = 1 << 20;
    /** Small enough that most of a lone upload has arrived when its last piece is queued. */
    private static final long LONE_PIECE = 128 << 10;
    private static final long MIN_PIECE = 256 << 10;
    private static final long SHARED_PIECES = 16;
    /** One large copy leaves a few for other threads. */
    private static final int MAX_LANES = Crew.MAX_THREADS + 4;

    private final CudaDevice device;
    /** The lane that was used last is used next, while it is in the processor's cache. */
    private final Deque<Lane> idle = new ConcurrentLinkedDeque<>();
    private final Semaphore unmade = new Semaphore(MAX_LANES);

    Staging(CudaDevice device) {
        this.device = device;
    }

    /** The device's context must be current. */
    void copy(boolean upload, JavaMemory memory, Place inJava, Place onDevice, Box box) {
        LongFunction<Transfer> inPiecesOf = size -> new Transfer(upload, memory, inJava, onDevice, box, size);
        long bytes = box.bytes();
        Caller caller = Caller.current();
        // Waiting for a lane would make this copy wait for whatever another thread's copy waits for.
        Lane lane = upload && bytes <= MAX_PAGEABLE_UPLOAD ? null : tryTake();
        if (lane == null) {
            long pageable = memAddress(caller.scratch((int) Math.min(bytes, PAGEABLE_PIECE)));
            inPiecesOf.apply(PAGEABLE_PIECE).moveThrough(pageable);
            return;
        }
        try {
            if (upload && bytes <= MAX_LONE_UPLOAD) {
                lane.uploadAfterEarlierWork(inPiecesOf.apply(LONE_PIECE), caller.defaultStream());
            } else if (!upload && bytes <= MAX_WHOLE_DOWNLOAD) {
                inPiecesOf.apply(Lane.SLOT_SIZE).moveThrough(lane.freeSlot());
            } else {
                long piece = Math.min(Lane.SLOT_SIZE, Math.max(MIN_PIECE, Long.highestOneBit(bytes / SHARED_PIECES)));
                lane.awaitWorkIn(caller.defaultStream());
                new Crew(device, inPiecesOf.apply(piece)).lead(lane);
            }
        } finally {
            giveBack(lane);
        }
    }

    /** Null if all lanes are in use, or no more memory can be pinned. */
    @Nullable Lane tryTake() {
        Lane lane = idle.pollFirst();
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

    void giveBack(Lane lane) {
        idle.addFirst(lane);
    }
}
