package cubind;

import java.nio.ByteBuffer;

/** Host memory that every device can reach directly, as asynchronous copies need. Kernels can use it too. */
public final class PinnedBuffer extends CudaMemory {
    /** Shared with its slices. */
    private final PinnedViews views;

    private PinnedBuffer(CudaDevice device, Lifetime lifetime, long address, long size, PinnedViews views) {
        super(device, lifetime, address, size);
        this.views = views;
    }

    static PinnedBuffer allocate(CudaDevice device, long size) {
        Extent.requireSize(size, "size");
        HostMemory memory = device.callRelaxed(() -> Reclaimer.allocate(() -> new HostMemory(device, size)));
        Lifetime lifetime = Lifetime.owning("pinned buffer", memory::unpin);
        return new PinnedBuffer(device, lifetime, memory.address, size, new PinnedViews(memory, size, lifetime));
    }

    @Override
    public PinnedBuffer slice(long offset, long size) {
        return new PinnedBuffer(device, lifetime.part("slice"), sliceAddress(offset, size), size, views);
    }

    /**
     * {@return a view of this memory, in the platform's byte order}
     *
     * <p>A view cannot be revoked. After {@link #close} it keeps its contents, as an ordinary direct buffer that the
     * garbage collector frees.
     *
     * @throws IllegalStateException if it has 2 GiB or more; view a {@link #slice} then
     */
    public ByteBuffer asByteBuffer() {
        if (size() > Integer.MAX_VALUE) {
            throw new IllegalStateException("a ByteBuffer cannot span " + size() + " bytes; view a slice");
        }
        lifetime.hold();
        try {
            return views.of(address, (int) size());
        } finally {
            lifetime.release();
        }
    }

    @Override
    public void close() {
        if (lifetime.isWhole()) {
            views.close();
        }
        super.close();
    }

    @Override
    public String toString() {
        return "PinnedBuffer[" + size() + " bytes at 0x" + Long.toHexString(address) + "]";
    }
}
