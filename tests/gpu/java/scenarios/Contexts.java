package scenarios;

import static org.lwjgl.cuda.CU.*;
import static org.lwjgl.system.MemoryUtil.*;
import static scenarios.Expect.*;
import static scenarios.Gpu.*;

import java.nio.IntBuffer;
import java.util.function.ToIntBiFunction;

import org.lwjgl.PointerBuffer;
import org.lwjgl.cuda.CU;
import org.lwjgl.cuda.CUctxCreateParams;
import org.lwjgl.system.MemoryStack;

/** {@code cuCtxCreate} as CUDA 12 and CUDA 13 mean it, in one program. */
final class Contexts {
    private Contexts() {
    }

    static void oldAndNew(Gpu gpu, MemoryStack stack) {
        require("cuCtxCreate_v4");
        int device = gpu.device();
        CUctxCreateParams params = CUctxCreateParams.calloc(stack);
        tryOut(gpu, stack, CU_CTX_SCHED_YIELD, (out, flags) -> cuCtxCreate(out, flags, device));
        tryOut(gpu, stack, CU_CTX_SCHED_SPIN, (out, flags) -> cuCtxCreate_v3(out, null, flags, device));
        tryOut(gpu, stack, CU_CTX_SCHED_BLOCKING_SYNC, (out, flags) -> cuCtxCreate(out, params, flags, device));
        tryOut(gpu, stack, CU_CTX_SCHED_YIELD, (out, flags) -> cuCtxCreate(out, null, flags, device));

        check(cuCtxSetCurrent(NULL));
        assertEquals(created(CU::cuCtxGetCurrent), NULL);
    }

    /** The new context must be current, have the scheduling that was asked for, and run a kernel. */
    private static void tryOut(
        Gpu gpu, MemoryStack stack, int scheduling, ToIntBiFunction<PointerBuffer, Integer> create
    ) {
        long context = created(out -> create.applyAsInt(out, scheduling));
        assertEquals(created(CU::cuCtxGetCurrent), context);
        assertTrue(context != gpu.context(), "got the primary context");
        IntBuffer flags = stack.mallocInt(1);
        check(cuCtxGetFlags(flags));
        assertEquals(flags.get(0) & CU_CTX_SCHED_MASK, scheduling);

        Gpu fresh = inContext(gpu.device(), context);
        long data = fresh.upload(ramp(COUNT, 1, 0));
        fresh.scale(NULL, data, 2, 3);
        assertSame(fresh.download(data, COUNT), ramp(COUNT, 2, 3));
        check(cuCtxDestroy(context));
    }
}
