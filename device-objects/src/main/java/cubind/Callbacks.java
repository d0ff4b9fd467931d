package cubind;

import static org.lwjgl.cuda.CU.cuLaunchHostFunc;
import static org.lwjgl.cuda.CU.cuStreamAddCallback;
import static org.lwjgl.system.MemoryUtil.NULL;

/** Queues the user's code. The raw bindings let go of a lambda once the driver can no longer call it. */
final class Callbacks {
    private Callbacks() {}

    /** Returns the driver's result. The stream's context must be current. */
    static int add(long stream, Runnable callback) {
        if (ThreadState.current().isTakenByCapture(stream)) {
            return cuLaunchHostFunc(stream, data -> ThreadState.current().runCallback(callback), NULL);
        }
        // Unlike a host function, this cannot be captured, but runs after a fault too, so that nothing stays pending.
        return cuStreamAddCallback(stream, (same, status, data) -> ThreadState.current().runCallback(callback), NULL, 0);
    }
}
