package cubind;

import static org.lwjgl.cuda.CU.CUDA_SUCCESS;
import static org.lwjgl.cuda.CU.cuLaunchHostFunc;
import static org.lwjgl.cuda.CU.cuStreamAddCallback;
import static org.lwjgl.system.MemoryUtil.NULL;

import cubind.internal.Graphs;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;
import org.lwjgl.cuda.CUstreamCallback;

/** Queues the user's code, and lets go of it once the driver can no longer call it. */
final class Callbacks {
    private static final AtomicLong TICKETS = new AtomicLong();
    private static final Map<Long, IntConsumer> PENDING = new ConcurrentHashMap<>();

    /** One native function serves all that wait. On LWJGL 3.4 and Java 25, each busy one takes about 15 KB. */
    private static final CUstreamCallback RUN_PENDING = CUstreamCallback.create((stream, status, ticket) ->
            ThreadState.current().runCallback(() -> PENDING.remove(ticket).accept(status)));

    private Callbacks() {}

    /** Returns the driver's result. The stream's context must be current. */
    static int add(long stream, Runnable callback) {
        if (ThreadState.current().isTakenByCapture(stream)) {
            return cuLaunchHostFunc(stream, data -> ThreadState.current().runCallback(callback), NULL);
        }
        return addWithStatus(stream, status -> callback.run());
    }

    /** Unlike a host function, this cannot be captured, but runs after a fault too, so that nothing stays pending. */
    static int addWithStatus(long stream, IntConsumer callback) {
        if (ThreadState.current().isTakenByCapture(stream) && Graphs.captureOf(stream) != null) {
            throw new IllegalStateException("the status of work cannot be awaited in a stream that is being captured");
        }
        long ticket = TICKETS.incrementAndGet();
        PENDING.put(ticket, callback);
        int result = cuStreamAddCallback(stream, RUN_PENDING, ticket, 0);
        if (result != CUDA_SUCCESS) {
            PENDING.remove(ticket);
        }
        return result;
    }
}
