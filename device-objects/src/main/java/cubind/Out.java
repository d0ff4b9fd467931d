package cubind;

import static cubind.Cuda.check;
import static org.lwjgl.cuda.CU.CUDA_ERROR_NOT_READY;
import static org.lwjgl.system.MemoryUtil.memGetLong;

import java.util.function.LongToIntFunction;
import org.lwjgl.system.MemoryStack;

/** Makes a raw call that answers through a pointer, checks it, and returns the answer. */
final class Out {
    private Out() {}

    /** For a handle, an address or a {@code size_t}. */
    static long ofLong(LongToIntFunction call) {
        ThreadState.current().requireMayCall();
        try (MemoryStack stack = ThreadState.stackPush()) {
            long out = stack.ncalloc(Long.BYTES, 1, Long.BYTES);
            check(call.applyAsInt(out));
            return memGetLong(out);
        }
    }

    /** Every platform that CUDA runs on is little-endian. */
    static int ofInt(LongToIntFunction call) {
        return (int) ofLong(call);
    }

    /** For the calls that ask whether work has finished. */
    static boolean isDone(int result) {
        if (result == CUDA_ERROR_NOT_READY) {
            return false;
        }
        check(result);
        return true;
    }
}
