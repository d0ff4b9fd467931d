package scenarios;

import static org.lwjgl.cuda.CU.*;
import static scenarios.Expect.*;
import static scenarios.Gpu.*;

import java.nio.IntBuffer;

import org.lwjgl.PointerBuffer;
import org.lwjgl.cuda.CUDA_KERNEL_NODE_PARAMS;
import org.lwjgl.cuda.CUgraphNodeParams;
import org.lwjgl.system.MemoryStack;

/** Graphs, captured and built by hand. */
final class Graphs {
    private Graphs() {
    }

    /** Captures what {@code work} enqueues on the stream. */
    static long capture(MemoryStack stack, long stream, Runnable work) {
        IntBuffer status = stack.mallocInt(1);
        check(cuStreamBeginCapture_v2(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
        work.run();
        check(cuStreamIsCapturing(stream, status));
        assertEquals(status.get(0), CU_STREAM_CAPTURE_STATUS_ACTIVE);
        return created(out -> cuStreamEndCapture(stream, out));
    }

    /** Launches the graph a number of times, waits, and destroys it. */
    static void replay(long graph, long stream, int times) {
        long executable = created(out -> cuGraphInstantiateWithFlags(out, graph, 0));
        for (int i = 0; i < times; i++) {
            check(cuGraphLaunch(executable, stream));
        }
        check(cuStreamSynchronize(stream));
        check(cuGraphExecDestroy(executable));
        check(cuGraphDestroy(graph));
    }

    static void captured(Gpu gpu, MemoryStack stack) {
        long stream = gpu.stream();
        long data = gpu.upload(ramp(COUNT, 1, 0));
        long graph = capture(stack, stream, () -> {
            gpu.scale(stream, data, 2, 0);
            gpu.scale(stream, data, 1, 1);
        });
        assertSame(gpu.download(data, COUNT), ramp(COUNT, 1, 0));

        PointerBuffer count = stack.pointers(4);
        check(cuGraphGetNodes(graph, stack.mallocPointer(4), count));
        assertEquals(count.get(0), 2);

        replay(graph, stream, 3);
        assertSame(gpu.download(data, COUNT), ramp(COUNT, 8, 7));
    }

    /** A memset from the generic parameters, whose unused bytes must be zero, and then a kernel. */
    static void builtFromNodes(Gpu gpu, MemoryStack stack) {
        require("cuGraphAddNode");
        long data = gpu.upload(ramp(COUNT, 1, 0));
        CUgraphNodeParams fill = CUgraphNodeParams.calloc(stack)
            .type(CU_GRAPH_NODE_TYPE_MEMSET)
            .params_memset(it -> it
                .dst(data).value(Float.floatToIntBits(3)).elementSize(4).width(COUNT).height(1).ctx(gpu.context()));
        CUDA_KERNEL_NODE_PARAMS launch = CUDA_KERNEL_NODE_PARAMS.calloc(stack)
            .func(gpu.kernel("scale"))
            .gridDimX(GRID).gridDimY(1).gridDimZ(1)
            .blockDimX(BLOCK).blockDimY(1).blockDimZ(1)
            .kernelParams(scaleParams(stack, data, 2, 0.25));

        long graph = created(out -> cuGraphCreate(out, 0));
        long first = created(out -> cuGraphAddNode(out, graph, null, fill));
        long second = created(out -> cuGraphAddKernelNode(out, graph, stack.pointers(first), launch));
        CUDA_KERNEL_NODE_PARAMS stored = CUDA_KERNEL_NODE_PARAMS.malloc(stack);
        check(cuGraphKernelNodeGetParams(second, stored));
        assertEquals(stored.func(), launch.func());
        assertEquals(stored.gridDimX(), GRID);
        assertEquals(stored.blockDimX(), BLOCK);

        replay(graph, gpu.stream(), 2);
        assertSame(gpu.download(data, COUNT), ramp(COUNT, 0, 6.25f));
    }
}
