package cubind;

import static org.lwjgl.cuda.CU.CU_MEMHOSTALLOC_DEVICEMAP;
import static org.lwjgl.cuda.CU.CU_MEMHOSTALLOC_PORTABLE;
import static org.lwjgl.cuda.CU.ncuMemFreeHost;
import static org.lwjgl.cuda.CU.ncuMemHostAlloc;
import static org.lwjgl.system.MemoryUtil.memByteBuffer;

import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Host memory that every device can reach directly, as asynchronous copies need. Kernels can use it too. */
public final class PinnedBuffer extends CudaMemory {
    private static final long MAX_LINGERING = 256 << 20;
    /** The bytes that were closed, but kept for their views, since the collector was last asked to run. */
    private static final AtomicLong LINGERING = new AtomicLong();

    /** Shared with its slices. */
    private final AtomicInteger views;
    private final AtomicLong unclosedBytes;

    private PinnedBuffer(CudaDevice device, Lifetime lifetime, long address, long size, AtomicInteger views,
            long owned) {
        super(device, lifetime, address, size);
        this.views = views;
        unclosedBytes = new AtomicLong(owned);
    }

    static PinnedBuffer allocate(CudaDevice device, long size) {
        long allocated = Math.max(1, Box.requireSize(size, "size"));
        if (LINGERING.get() > MAX_LINGERING) {
            // The views are too small for the collector to notice; the JDK does this for direct buffers.
            LINGERING.set(0);
            System.gc();
        }
        int flags = CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP;
        long address = device.call(() -> Out.ofLong(out -> ncuMemHostAlloc(out, allocated, flags)));
        Lifetime lifetime = Lifetime.owning("pinned buffer", device, () -> ncuMemFreeHost(address));
        return new PinnedBuffer(device, lifetime, address, size, new AtomicInteger(), size);
    }

    @Override
    public PinnedBuffer slice(long offset, long size) {
        return new PinnedBuffer(device, lifetime.part("slice"), sliceAddress(offset, size), size, views, 0);
    }

    /**
     * {@return a view of this memory, in the platform's byte order}
     *
     * <p>A view cannot be revoked. So that using one after {@link #close} cannot crash the JVM, the
     * memory is only freed once the garbage collector has found all views of it unreachable.
     *
     * @throws IllegalStateException if it has 2 GiB or more; view a {@link #slice} then
     */
    public ByteBuffer asByteBuffer() {
        if (size() > Integer.MAX_VALUE) {
            throw new IllegalStateException("a ByteBuffer cannot span " + size() + " bytes; view a slice");
        }
        lifetime.hold();
        views.incrementAndGet();
        ByteBuffer view = memByteBuffer(address, (int) size());
        Views.CLEANER.register(view, () -> {
            views.decrementAndGet();
            lifetime.release();
        });
        return view;
    }

    @Override
    public void close() {
        long bytes = unclosedBytes.getAndSet(0);
        if (views.get() > 0) {
            LINGERING.addAndGet(bytes);
        }
        super.close();
    }

    @Override
    public String toString() {
        return "PinnedBuffer[" + size() + " bytes at 0x" + Long.toHexString(address) + "]";
    }

    /** Starts the cleaner's thread only if there is a view. */
    private static final class Views {
        static final Cleaner CLEANER = Cleaner.create();
    }
}
