package scenarios;

import static org.lwjgl.cuda.CU.*;
import static org.lwjgl.system.MemoryUtil.*;
import static scenarios.Expect.*;
import static scenarios.Gpu.*;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;

import org.lwjgl.PointerBuffer;
import org.lwjgl.cuda.CUlaunchAttribute;
import org.lwjgl.cuda.CUlaunchConfig;
import org.lwjgl.system.MemoryStack;

/** The three ways to launch a kernel, and events around one. */
final class Launches {
    private Launches() {
    }

    static void byKernelParams(Gpu gpu, MemoryStack stack) {
        long data = gpu.upload(ramp(COUNT + 1, 1, 0));
        gpu.scale(NULL, data, 3, 0.5);
        assertSame(gpu.download(data, COUNT + 1), ramp(COUNT + 1, 3, 0.5f).put(COUNT, COUNT));
    }

    static void byExtra(Gpu gpu, MemoryStack stack) {
        long data = gpu.upload(ramp(COUNT, 1, 0));
        ByteBuffer arguments = stack.calloc(8, 32).putInt(0, COUNT).putLong(8, data).putFloat(16, 5).putDouble(24, -2);
        PointerBuffer extra = stack.pointers(
            CU_LAUNCH_PARAM_BUFFER_POINTER, memAddress(arguments),
            CU_LAUNCH_PARAM_BUFFER_SIZE, memAddress(stack.longs(arguments.remaining())),
            CU_LAUNCH_PARAM_END);
        check(cuLaunchKernel(gpu.kernel("scale"), GRID, 1, 1, BLOCK, 1, 1, 0, NULL, null, extra));
        assertSame(gpu.download(data, COUNT), ramp(COUNT, 5, -2));
    }

    private static CUlaunchConfig config(MemoryStack stack, long stream, CUlaunchAttribute.Buffer attributes) {
        return CUlaunchConfig.calloc(stack)
            .gridDimX(GRID).gridDimY(1).gridDimZ(1)
            .blockDimX(BLOCK).blockDimY(1).blockDimZ(1)
            .hStream(stream).attrs(attributes);
    }

    static void byConfig(Gpu gpu, MemoryStack stack) {
        require("cuLaunchKernelEx");
        long data = gpu.upload(ramp(COUNT, 1, 0));
        CUlaunchAttribute.Buffer attributes = CUlaunchAttribute.calloc(1, stack)
            .id(CU_LAUNCH_ATTRIBUTE_COOPERATIVE).value(it -> it.cooperative(1));
        CUlaunchConfig config = config(stack, gpu.stream(), attributes);
        check(cuLaunchKernelEx(config, gpu.kernel("scale"), scaleParams(stack, data, 0.5f, 4), null));
        assertSame(gpu.download(data, COUNT), ramp(COUNT, 0.5f, 4));
    }

    /** The kernel itself tells whether the attribute arrived, which is the second of two. */
    static void inClusters(Gpu gpu, MemoryStack stack) {
        long kernel = gpu.hopperKernel("cluster_size");
        long out = gpu.upload(stack.floats(0));
        CUlaunchAttribute.Buffer attributes = CUlaunchAttribute.calloc(2, stack);
        attributes.get(0).id(CU_LAUNCH_ATTRIBUTE_IGNORE);
        attributes.get(1).id(CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION)
            .value(it -> it.clusterDim_x(4).clusterDim_y(1).clusterDim_z(1));
        CUlaunchConfig config = config(stack, gpu.stream(), attributes);
        check(cuLaunchKernelEx(config, kernel, stack.pointers(stack.longs(out)), null));
        assertEquals(Float.floatToRawIntBits(gpu.download(out, 1).get(0)), 4);
    }

    /** Times a kernel that the host holds up, while a second stream waits for it. */
    static void betweenEvents(Gpu gpu, MemoryStack stack) {
        long stream = gpu.stream();
        long follower = gpu.stream();
        long start = created(out -> cuEventCreate(out, CU_EVENT_DEFAULT));
        long end = created(out -> cuEventCreate(out, CU_EVENT_BLOCKING_SYNC));
        Gate gate = new Gate(gpu);
        long clock = System.nanoTime();
        check(cuEventRecord(start, stream));
        check(cuEventSynchronize(start));
        gate.holdUp(stream);
        check(cuEventRecord(end, stream));
        check(cuStreamWaitEvent(follower, end, 0));

        assertTrue(!Gate.completes(end, 100), "the gate did not hold");
        assertEquals(cuStreamQuery(follower), CUDA_ERROR_NOT_READY);
        gate.open();
        check(cuStreamSynchronize(follower));
        FloatBuffer milliseconds = stack.floats(Float.NaN);
        check(cuEventElapsedTime(milliseconds, start, end));
        double atMost = (System.nanoTime() - clock) * 1.1e-6;
        assertTrue(milliseconds.get(0) >= 90 && milliseconds.get(0) < atMost, milliseconds.get(0) + " ms");
        check(cuEventDestroy(start));
        check(cuEventDestroy(end));
    }
}
