package cubind;

import static cubind.Cuda.check;
import static org.lwjgl.cuda.CU.cuStreamSynchronize;
import static org.lwjgl.system.MemoryUtil.nmemAllocChecked;
import static org.lwjgl.system.MemoryUtil.nmemFree;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Copies between Java memory and one device, through a bounded number of pinned {@link Lane}s. */
final class Staging {
    /** Up to here the driver takes pageable memory as fast as pinned memory. */
    private static final long MAX_PLAIN_UPLOAD = 64 << 10;
    /** Up to here a download is not worth cutting into pieces. */
    private static final long MAX_PLAIN_DOWNLOAD = 128 << 10;
    private static final long MIN_PIECE = 128 << 10;
    private static final long PIECES_WANTED = 16;
    /** From here on more threads save more time than waking them takes. */
    private static final long MIN_PARALLEL = 1 << 20;
    private static final int MAX_LANES = 2 * Crew.MAX_THREADS;

    private final CudaDevice device;
    /** The lane that was used last is used next, while it is in the processor's cache. */
    private final Deque<Lane> idle = new ConcurrentLinkedDeque<>();
    private final Semaphore unmade = new Semaphore(MAX_LANES);

    Staging(CudaDevice device) {
        this.device = device;
    }

    /** The device's context must be current. */
    void copy(boolean upload, JavaMemory memory, Place inJava, Place onDevice, Box box) {
        long bytes = box.bytes();
        boolean plain = bytes <= (upload ? MAX_PLAIN_UPLOAD : MAX_PLAIN_DOWNLOAD);
        // Waiting for a lane would make this copy wait for whatever another thread's copy waits for.
        Lane lane = plain && upload ? null : tryTake();
        long pieceSize = plain || lane == null
                ? Lane.SLOT_SIZE
                : Math.min(Lane.SLOT_SIZE, Math.max(MIN_PIECE, Long.highestOneBit(bytes / PIECES_WANTED)));
        Transfer transfer = new Transfer(upload, memory, inJava, onDevice, box, pieceSize);
        if (lane == null) {
            throughPageable(transfer, Math.min(bytes, pieceSize));
            return;
        }
        try {
            long defaultStream = Caller.current().defaultStream();
            if (plain) {
                transfer.moveThrough(lane.freeSlot());
            } else if (bytes >= MIN_PARALLEL) {
                lane.awaitWorkIn(defaultStream);
                new Crew(device, transfer).lead(lane);
            } else {
                if (upload) {
                    // As cuMemcpy does, so that it never returns with the copy stuck behind a kernel.
                    check(cuStreamSynchronize(defaultStream));
                }
                lane.move(transfer, defaultStream);
            }
        } finally {
            giveBack(lane);
        }
    }

    private static void throughPageable(Transfer transfer, long size) {
        long address = nmemAllocChecked(size);
        try {
            transfer.moveThrough(address);
        } finally {
            nmemFree(address);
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
