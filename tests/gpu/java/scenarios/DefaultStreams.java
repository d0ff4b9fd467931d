package scenarios;

import static org.lwjgl.cuda.CU.*;
import static org.lwjgl.system.MemoryUtil.*;
import static scenarios.Expect.*;
import static scenarios.Gpu.*;

import java.util.concurrent.CompletableFuture;

import org.lwjgl.system.MemoryStack;

/** Two threads use the null stream. In legacy mode the second waits for the first, and in per-thread mode not. */
final class DefaultStreams {
    private DefaultStreams() {
    }

    static void legacy(Gpu gpu, MemoryStack stack) {
        assertTrue(!secondThreadOvertakes(gpu), "the second thread did not wait");
    }

    static void perThread(Gpu gpu, MemoryStack stack) {
        assertTrue(secondThreadOvertakes(gpu), "the second thread waited");
    }

    private static boolean secondThreadOvertakes(Gpu gpu) {
        Gate gate = new Gate(gpu);
        gate.holdUp(NULL);
        long behindGate = markNullStream();
        boolean overtook = CompletableFuture.supplyAsync(() -> {
            check(cuCtxSetCurrent(gpu.context()));
            return Gate.completes(markNullStream(), 1000);
        }, task -> new Thread(task).start()).join();
        assertEquals(cuEventQuery(behindGate), CUDA_ERROR_NOT_READY);
        gate.open();
        check(cuEventSynchronize(behindGate));
        return overtook;
    }

    private static long markNullStream() {
        long event = created(out -> cuEventCreate(out, 0));
        check(cuEventRecord(event, NULL));
        return event;
    }
}
