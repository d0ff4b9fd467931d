package deviceobjects;

import static cubind.Cuda.check;
import static org.lwjgl.cuda.CU.*;

import cubind.CudaStream;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;

/** Captures and graphs by raw calls, each in a {@code run} of its own. */
final class Raw {
    private Raw() {}

    static void begin(CudaStream stream, int mode) {
        stream.device().run(() -> check(cuStreamBeginCapture_v2(stream.handle(), mode)));
    }

    static long end(CudaStream stream) {
        PointerBuffer graph = BufferUtils.createPointerBuffer(1);
        stream.device().run(() -> check(cuStreamEndCapture(stream.handle(), graph)));
        return graph.get(0);
    }

    /** Returns an executable, whose graph is destroyed already. */
    static long capture(CudaStream stream, Runnable body) {
        begin(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
        long graph;
        try {
            body.run();
        } finally {
            graph = end(stream);
        }
        return instantiate(stream, graph);
    }

    static long instantiate(CudaStream stream, long graph) {
        PointerBuffer executable = BufferUtils.createPointerBuffer(1);
        stream.device().run(() -> {
            check(cuGraphInstantiateWithFlags(executable, graph, 0));
            check(cuGraphDestroy(graph));
        });
        return executable.get(0);
    }

    static void play(CudaStream stream, long executable) {
        stream.device().run(() -> check(cuGraphLaunch(executable, stream.handle())));
        stream.synchronize();
    }

    static void destroy(CudaStream stream, long executable) {
        stream.device().run(() -> check(cuGraphExecDestroy(executable)));
    }

    /** Whether device memory or pinned memory is allocated there. */
    static boolean isAllocated(CudaStream stream, long address) {
        return Fake.IN_USE ? Fake.isAllocated(address) : stream.device().call(() ->
                cuPointerGetAttribute(BufferUtils.createIntBuffer(1), CU_POINTER_ATTRIBUTE_MEMORY_TYPE, address)) == CUDA_SUCCESS;
    }
}
