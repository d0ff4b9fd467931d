package cubind;

import static org.lwjgl.system.MemoryUtil.nmemAllocChecked;
import static org.lwjgl.system.MemoryUtil.nmemFree;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Semaphore;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Copies between Java memory and one device, through a bounded number of {@link StagingBuffer}s.
 *
 * <p>A copy takes one only after the earlier work has finished. So whoever has one waits for nothing but its own
 * pieces, and it is safe to wait for one.
 */
final class Staging {
    /** Up to these sizes the driver is about as fast with pageable memory as with pinned memory. */
    private static final int MAX_PAGEABLE = 64 << 10;
    private static final int MAX_PAGEABLE_DOWNLOAD = 8 << 10;
    private static final long MIN_PIECE = 256 << 10;
    /** An older JVM copies no piece past the cache, so its pieces had better fit there. */
    private static final long MAX_PIECE = Runtime.version().feature() >= 25 ? StagingBuffer.SLOT_SIZE : 512 << 10;
    private static final long PIECES = 16;
    /** One large copy leaves a few for other threads. */
    private static final int MAX_BUFFERS = ParallelCopy.MAX_THREADS + 4;

    private final CudaDevice device;
    /** The one that was used last is used next, while it is in the processor's cache. */
    private final Deque<StagingBuffer> idle = new ArrayDeque<>(MAX_BUFFERS);
    private final Semaphore available = new Semaphore(MAX_BUFFERS, true);

    Staging(CudaDevice device) {
        this.device = device;
    }

    /** The device's context must be current. */
    void copy(boolean upload, JavaMemory memory, PitchedAddress inJava, PitchedAddress onDevice, Extent extent) {
        long bytes = extent.bytes();
        LongFunction<Transfer> inPiecesOf = size -> new Transfer(upload, memory, inJava, onDevice, extent, size);
        if (bytes <= (upload ? MAX_PAGEABLE : MAX_PAGEABLE_DOWNLOAD) || !staged(inPiecesOf.apply(pieceSize(bytes)))) {
            long pageable = nmemAllocChecked(Math.min(bytes, MAX_PAGEABLE));
            try {
                inPiecesOf.apply(MAX_PAGEABLE).moveThrough(pageable, device.order.afterEarlierWork());
            } finally {
                nmemFree(pageable);
            }
        }
    }

    private static long pieceSize(long bytes) {
        return Math.min(MAX_PIECE, Math.max(MIN_PIECE, Long.highestOneBit(bytes / PIECES)));
    }

    /** False, with nothing copied, if no memory can be pinned. */
    private boolean staged(Transfer transfer) {
        ParallelCopy copy = new ParallelCopy(device, transfer);
        device.order.awaitEarlierWork();
        available.acquireUninterruptibly();
        StagingBuffer buffer = takeAcquired();
        if (buffer != null) {
            try {
                copy.lead(buffer);
            } finally {
                giveBack(buffer);
            }
        }
        return buffer != null;
    }

    /** For a helper, which neither waits for one nor keeps another copy waiting. */
    @Nullable StagingBuffer tryTake() {
        return !available.hasQueuedThreads() && available.tryAcquire() ? takeAcquired() : null;
    }

    private @Nullable StagingBuffer takeAcquired() {
        StagingBuffer buffer;
        synchronized (idle) {
            buffer = idle.pollFirst();
        }
        try {
            buffer = buffer != null ? buffer : new StagingBuffer();
        } catch (CudaException failure) {
            // The copy goes on without it, and meets the failure itself if it is the context's.
        } finally {
            if (buffer == null) {
                available.release();
            }
        }
        return buffer;
    }

    void giveBack(StagingBuffer buffer) {
        synchronized (idle) {
            idle.addFirst(buffer);
        }
        available.release();
    }
}
