package scenarios;

import static org.lwjgl.cuda.CU.*;
import static org.lwjgl.system.MemoryUtil.*;
import static scenarios.Expect.*;
import static scenarios.Gpu.*;

import java.nio.ByteBuffer;

import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;

/** The driver agrees with the pointer rules where they go beyond what the header states. */
final class PointerRules {
    private PointerRules() {
    }

    static void run(Gpu gpu, MemoryStack stack) {
        require("cuModuleEnumerateFunctions");
        takesNull(gpu, stack);
        staysWithinBuffers(gpu, stack);
    }

    private static void takesNull(Gpu gpu, MemoryStack stack) {
        check(cuMemFreeHost(null));
        check(cuLinkDestroy(created(out -> cuLinkCreate(null, null, out))));

        long stream = gpu.stream();
        long data = gpu.upload(ramp(COUNT, 1, 0));
        long graph = created(out -> cuGraphCreate(out, 0));
        check(cuStreamBeginCaptureToGraph(stream, graph, null, null, CU_STREAM_CAPTURE_MODE_GLOBAL));
        check(cuStreamGetCaptureInfo(stream, stack.mallocInt(1), null));
        check(cuStreamUpdateCaptureDependencies(stream, null, CU_STREAM_SET_CAPTURE_DEPENDENCIES));
        gpu.scale(stream, data, 2, 0);
        check(cuStreamEndCapture(stream, null));
        check(cuGraphAddDependencies(graph, null, null));
        assertEquals(created(count -> cuGraphGetNodes(graph, null, count)), 1);
        check(cuGraphLaunch(created(out -> cuGraphInstantiate(out, graph, null, null)), stream));
        assertSame(gpu.download(data, COUNT), ramp(COUNT, 2, 0));
    }

    private static void staysWithinBuffers(Gpu gpu, MemoryStack stack) {
        ByteBuffer name = stack.calloc(64);
        check(cuDeviceGetName(name.limit(4), gpu.device()));
        assertTrue(name.get(0) != 0 && name.clear().get(4) == 0, "the name is empty or overran");

        PointerBuffer functions = stack.callocPointer(3);
        check(cuModuleEnumerateFunctions(functions, gpu.module()));
        assertTrue(functions.get(2) != NULL, "the module has three kernels");
    }
}
