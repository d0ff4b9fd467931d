package bench;

import static bench.Results.check;
import static org.lwjgl.system.MemoryUtil.NULL;
import static org.lwjgl.system.MemoryUtil.memAddress;
import static org.lwjgl.system.MemoryUtil.memAllocInt;
import static org.lwjgl.system.MemoryUtil.memAllocPointer;
import static org.lwjgl.system.MemoryUtil.memUTF8;

import org.lwjgl.PointerBuffer;
import org.lwjgl.cuda.CU;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** Runs on our jar or on LWJGL's, whichever is on the class path. */
public class RawLaunches extends Launches {
    final PointerBuffer arguments = memAllocPointer(3);
    long function;

    @Override
    protected void load(String ptx, String kernel) {
        PointerBuffer out = memAllocPointer(1);
        check(CU.cuInit(0));
        check(CU.cuDevicePrimaryCtxRetain(out, 0));
        check(CU.cuCtxSetCurrent(out.get(0)));
        check(CU.cuModuleLoadData(out, memUTF8(ptx)));
        check(CU.cuModuleGetFunction(out, out.get(0), kernel));
        function = out.get(0);
        for (int i = 0; i < 2; i++) {
            PointerBuffer memory = memAllocPointer(1);
            check(CU.cuMemAlloc(memory, 4));
            arguments.put(i, memory.address());
        }
        arguments.put(2, memAddress(memAllocInt(1).put(0, 1)));
    }

    @Override
    protected void awaitGpu() {
        check(CU.cuStreamSynchronize(NULL));
    }

    @Override
    @Benchmark
    @OperationsPerInvocation(BATCH)
    public void launch() {
        for (int i = 0; i < BATCH; i++) {
            check(CU.cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, null));
        }
    }
}
