package cubind;

import static org.lwjgl.cuda.CU.cuEventDestroy;
import static org.lwjgl.cuda.CU.cuEventQuery;
import static org.lwjgl.cuda.CU.cuEventSynchronize;
import static org.lwjgl.cuda.CU.ncuEventCreate;
import static org.lwjgl.cuda.CU.ncuEventElapsedTime;

import java.util.function.LongConsumer;

/** A point in a stream's work, set by {@link CudaStream#record}, to wait for or to time. */
public final class CudaEvent implements AutoCloseable {
    private final CudaDevice device;
    private final long handle;
    private final Lifetime lifetime;

    CudaEvent(CudaDevice device, int flags) {
        long handle = device.callRelaxed(() -> Out.ofLong(out -> ncuEventCreate(out, flags)));
        this.device = device;
        this.handle = handle;
        lifetime = Lifetime.owning("event", device, () -> cuEventDestroy(handle));
    }

    /** {@return the {@code CUevent}} */
    public long handle() {
        lifetime.handOut();
        return handle;
    }

    /** {@return its device} */
    public CudaDevice device() {
        return device;
    }

    /** {@return whether the work that it stands for has finished} */
    public boolean isDone() {
        return lifetime.call(device, () -> Out.isDone(cuEventQuery(handle)));
    }

    /** Waits for the work that it stands for. */
    public void synchronize() {
        lifetime.run(device, () -> cuEventSynchronize(handle));
    }

    /**
     * Waits for both events, and measures the time between them.
     *
     * @param start the earlier event
     * @return milliseconds on the device
     */
    public float millisSince(CudaEvent start) {
        start.synchronize();
        synchronize();
        try (Holds holds = new Holds()) {
            holds.add(start.lifetime);
            return Float.intBitsToFloat(
                    lifetime.call(device, () -> Out.ofInt(out -> ncuEventElapsedTime(out, start.handle, handle))));
        }
    }

    /** Holds the event while {@code action} has its handle. */
    void use(LongConsumer action) {
        try (Holds holds = new Holds()) {
            holds.add(lifetime);
            action.accept(handle);
        }
    }

    @Override
    public void close() {
        lifetime.close();
    }
}
