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

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.lwjgl.BufferUtils;

/** What a thread needs to call the driver in a given context without allocating. */
final class Caller {
    private static final ThreadLocal<Caller> CURRENT = ThreadLocal.withInitial(Caller::new);

    /** The driver forbids calls from its callbacks, but may deadlock rather than refuse them. */
    boolean inCallback;

    private final boolean wandering = Threads.isWandering();
    private ByteBuffer scratch = BufferUtils.createByteBuffer(Long.BYTES);
    private @Nullable Launcher launcher;

    private Caller() {}

    static Caller current() {
        return CURRENT.get();
    }

    Launcher launcher() {
        if (launcher == null) {
            launcher = new Launcher();
        }
        return launcher;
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
    long defaultStream() {
        return wandering ? CU_STREAM_LEGACY : NULL;
    }

    /** Waits for a plain copy that the thread's later work would otherwise not be ordered after. */
    void settlePlainCopy() {
        if (wandering) {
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
