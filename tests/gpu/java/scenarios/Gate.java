package scenarios;

import static org.lwjgl.cuda.CU.*;
import static org.lwjgl.system.MemoryUtil.*;
import static scenarios.Expect.*;
import static scenarios.Gpu.*;

import java.nio.FloatBuffer;
import java.util.concurrent.locks.LockSupport;

import org.lwjgl.system.MemoryStack;

/** A kernel that runs until the host lets it go. */
final class Gate {
    private final long kernel;
    private final FloatBuffer word;
    private final long onDevice;

    Gate(Gpu gpu) {
        kernel = gpu.kernel("wait_at");
        word = memFloatBuffer(created(out -> cuMemHostAlloc(out, 4, CU_MEMHOSTALLOC_DEVICEMAP)), 1).put(0, 0);
        onDevice = created(out -> cuMemHostGetDevicePointer(out, memByteBuffer(word), 0));
    }

    void holdUp(long stream) {
        try (MemoryStack stack = MemoryStack.stackPush()) {
            check(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, stream, stack.pointers(stack.longs(onDevice)), null));
        }
    }

    void open() {
        word.put(0, 1);
    }

    /** Whether the event completes within the time given. */
    static boolean completes(long event, long milliseconds) {
        long start = System.nanoTime();
        int result;
        while ((result = cuEventQuery(event)) == CUDA_ERROR_NOT_READY) {
            if (System.nanoTime() - start > milliseconds * 1_000_000) {
                return false;
            }
            LockSupport.parkNanos(1_000_000);
        }
        check(result);
        return true;
    }
}
