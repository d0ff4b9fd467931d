package cubind;

import static cubind.Cuda.check;
import static org.lwjgl.cuda.CU.CU_STREAM_LEGACY;
import static org.lwjgl.cuda.CU.cuCtxPushCurrent;
import static org.lwjgl.cuda.CU.cuCtxSetCurrent;
import static org.lwjgl.cuda.CU.cuStreamSynchronize;
import static org.lwjgl.cuda.CU.ncuCtxGetCurrent;
import static org.lwjgl.cuda.CU.ncuCtxPopCurrent;
import static org.lwjgl.system.MemoryUtil.NULL;
import static org.lwjgl.system.MemoryUtil.memAddress;

import cubind.internal.StreamMode;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;
import org.lwjgl.BufferUtils;

/** What a thread needs to call the driver in a given context without allocating. */
final class Caller {
    private static final ThreadLocal<Caller> CURRENT = ThreadLocal.withInitial(Caller::new);
    private static final AtomicInteger IN_CALLBACK = new AtomicInteger();
    private static final boolean PER_THREAD_STREAMS = StreamMode.fixPerThread();

    /** The driver forbids calls from its callbacks, but may deadlock rather than refuse them. */
    private boolean inCallback;
    private ByteBuffer scratch = BufferUtils.createByteBuffer(Long.BYTES);

    private Caller() {}

    static Caller current() {
        return CURRENT.get();
    }

    /** Runs the user's code on a thread of the driver. */
    void runCallback(Runnable callback) {
        inCallback = true;
        IN_CALLBACK.incrementAndGet();
        try {
            callback.run();
        } finally {
            IN_CALLBACK.decrementAndGet();
            inCallback = false;
        }
    }

    /** If none is, a thread knows that it may call without looking up its own state. */
    static boolean isAnyInCallback() {
        return IN_CALLBACK.get() != 0;
    }

    static boolean isInCallback() {
        return isAnyInCallback() && current().inCallback;
    }

    void requireMayCall() {
        if (inCallback) {
            throw new IllegalStateException("a callback must not call CUDA; hand the work to another thread");
        }
    }

    /** Native memory of at least this size, which {@link #enter} and {@link #leave} also write to. */
    ByteBuffer scratch(int size) {
        if (scratch.capacity() < size) {
            scratch = BufferUtils.createByteBuffer(Integer.highestOneBit(size - 1) << 1);
        }
        return scratch;
    }

    /** A per-thread default stream would not keep a virtual thread's work in order, so it gets the legacy one. */
    private static boolean needsLegacyStream() {
        return PER_THREAD_STREAMS && Threads.isWandering();
    }

    static long defaultStream() {
        return needsLegacyStream() ? CU_STREAM_LEGACY : NULL;
    }

    /** Waits for a plain copy that the thread's later work would otherwise not be ordered after. */
    static void settlePlainCopy() {
        if (needsLegacyStream()) {
            check(cuStreamSynchronize(NULL));
        }
    }

    /**
     * Makes {@code context} current. A thread that had none keeps it, as under the CUDA runtime.
     *
     * @return whether it covers another context, which {@link #leave} must then uncover
     */
    boolean enter(long context) {
        requireMayCall();
        check(ncuCtxGetCurrent(memAddress(scratch)));
        long current = scratch.getLong(0);
        if (current == context) {
            return false;
        }
        check(current == NULL ? cuCtxSetCurrent(context) : cuCtxPushCurrent(context));
        return current != NULL;
    }

    void leave(boolean covered) {
        if (covered) {
            check(ncuCtxPopCurrent(memAddress(scratch)));
        }
    }
}
