package cubind;

import static org.lwjgl.cuda.CU.CU_STREAM_LEGACY;
import static org.lwjgl.cuda.CU.CU_STREAM_NON_BLOCKING;
import static org.lwjgl.cuda.CU.cuEventRecord;
import static org.lwjgl.cuda.CU.cuStreamDestroy;
import static org.lwjgl.cuda.CU.cuStreamQuery;
import static org.lwjgl.cuda.CU.cuStreamSynchronize;
import static org.lwjgl.cuda.CU.cuStreamWaitEvent;
import static org.lwjgl.cuda.CU.ncuStreamCreateWithPriority;
import static org.lwjgl.cuda.CU.ncuStreamGetPriority;
import static org.lwjgl.system.MemoryUtil.NULL;

import cubind.internal.Captures;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A queue of work on a device. Closing it does not cancel the work that it still holds.
 *
 * <p>If raw calls capture it into a graph, the memory and the modules that its work uses stay until the graph and its
 * executables are destroyed, even if they are closed before.
 */
public final class CudaStream implements AutoCloseable {
    final Lifetime lifetime;

    private final CudaDevice device;
    private final long handle;

    private CudaStream(CudaDevice device, long handle, Lifetime lifetime) {
        this.device = device;
        this.handle = handle;
        this.lifetime = lifetime;
    }

    static CudaStream defaultOf(CudaDevice device) {
        return wrap(device, NULL);
    }

    static CudaStream wrap(CudaDevice device, long handle) {
        return new CudaStream(device, handle, Lifetime.borrowed("stream"));
    }

    static CudaStream create(CudaDevice device, int flags, int priority) {
        long handle = device.callRelaxed(() -> Out.ofLong(out -> ncuStreamCreateWithPriority(out, flags, priority)));
        if ((flags & CU_STREAM_NON_BLOCKING) == 0) {
            device.order.add(handle);
        }
        return new CudaStream(device, handle, Lifetime.owning("stream", device, () -> {
            try {
                device.order.remove(handle);
            } catch (CudaException failure) {
                // The context has failed, which the next call says too.
            }
            return cuStreamDestroy(handle);
        }));
    }

    /** {@return the {@code CUstream}} */
    public long handle() {
        lifetime.handOut();
        return handle;
    }

    /**
     * What to pass to the driver from this thread, while the stream is held. A per-thread default stream would not keep
     * a virtual thread's work in order, so that gets the legacy one, unless a capture ties it to its stand-in.
     */
    long heldHandle() {
        boolean isLegacy = handle == NULL
                && (!DefaultOrder.PER_THREAD_STREAMS || StandIn.isCallerWandering() && !StandIn.isCallerCapturing());
        return isLegacy ? CU_STREAM_LEGACY : handle;
    }

    void requireOn(CudaDevice expected, Object user) {
        if (device != expected) {
            throw new IllegalArgumentException(user + " is on " + expected + ", but the stream is on " + device);
        }
    }

    /** Queues work that uses what is held. If it is captured, the graph holds that too. */
    void enqueue(Holds used, LongConsumer work) {
        lifetime.<@Nullable Void>call(device, () -> {
            GraphHolds.keep(heldHandle(), used);
            work.accept(heldHandle());
            return null;
        });
    }

    /** {@return its device} */
    public CudaDevice device() {
        return device;
    }

    /** {@return its priority, where lower numbers are more urgent} */
    public int priority() {
        return lifetime.call(device, () -> Out.ofInt(out -> ncuStreamGetPriority(heldHandle(), out)));
    }

    /** {@return whether all of its work has finished} */
    public boolean isDone() {
        return lifetime.call(device, () -> Out.isDone(cuStreamQuery(heldHandle())));
    }

    /** Waits for all of its work. */
    public void synchronize() {
        lifetime.run(device, () -> cuStreamSynchronize(heldHandle()));
    }

    /**
     * Makes an event stand for the work that is now in this stream.
     *
     * @param event one of the same device
     */
    public void record(CudaEvent event) {
        event.use(handle -> lifetime.run(device, () -> cuEventRecord(handle, heldHandle())));
    }

    /**
     * Makes later work in this stream wait for the work that an event now stands for.
     *
     * @param event one of any device
     */
    public void waitFor(CudaEvent event) {
        event.use(handle -> lifetime.run(device, () -> {
            if (!Captures.isAnyOpen()) {
                return cuStreamWaitEvent(heldHandle(), handle, 0);
            }
            // Waiting for a captured event makes this stream join that capture.
            synchronized (Captures.LOCK) {
                return cuStreamWaitEvent(heldHandle(), handle, 0);
            }
        }));
    }

    /**
     * Queues a copy of all of {@code source} to the start of {@code destination}, and does not wait for it.
     *
     * @param destination at least as large as the source
     * @param source what to copy
     */
    public void copy(CudaMemory destination, CudaMemory source) {
        copy(Region.of(destination), Region.of(source), source.size(), 1, 1);
    }

    /**
     * Queues a 2D or 3D copy, and does not wait for it.
     *
     * @param destination where to
     * @param source where from
     * @param width the bytes to copy of each row
     * @param height the rows to copy of each plane
     * @param depth the planes to copy; 1 for a 2D copy
     * @throws IllegalArgumentException if a region is not of {@link CudaMemory}, since the garbage
     *     collector could move or free any other memory during the copy
     */
    public void copy(Region destination, Region source, long width, long height, long depth) {
        new Copy(destination, source, new Extent(width, height, depth)).enqueue(this);
    }

    /**
     * Runs code on a thread of the driver once the work now in this stream has finished or failed.
     * Later work waits for it.
     *
     * <p>The code must not call CUDA, though it may close objects. What it throws is reported and
     * goes no further. It is forgotten once it has run. If the stream is being captured into a graph,
     * it runs with each launch of that graph, and is forgotten when the graph and its instances are.
     *
     * @param callback the code to run
     */
    public void addCallback(Runnable callback) {
        Objects.requireNonNull(callback, "callback");
        lifetime.run(device, () -> Callbacks.add(heldHandle(), callback));
    }

    @Override
    public void close() {
        if (this != device.defaultStream()) {
            lifetime.close();
        }
    }
}
