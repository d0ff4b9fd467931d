package cubind;

import static cubind.Cuda.check;
import static org.lwjgl.cuda.CU.CU_STREAM_CAPTURE_STATUS_ACTIVE;
import static org.lwjgl.cuda.CU.CU_USER_OBJECT_NO_DESTRUCTOR_SYNC;
import static org.lwjgl.cuda.CU.cuGraphRetainUserObject;
import static org.lwjgl.cuda.CU.cuUserObjectRelease;
import static org.lwjgl.cuda.CU.ncuLaunchHostFunc;
import static org.lwjgl.cuda.CU.ncuStreamAddCallback;
import static org.lwjgl.cuda.CU.ncuStreamGetCaptureInfo_v2;
import static org.lwjgl.cuda.CU.ncuUserObjectCreate;
import static org.lwjgl.system.MemoryUtil.NULL;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.lwjgl.PointerBuffer;
import org.lwjgl.cuda.CUhostFn;
import org.lwjgl.cuda.CUstreamCallback;
import org.lwjgl.system.MemoryStack;

/** Runs any number of {@link Runnable}s through three native callbacks, whose user data says which. */
final class Callbacks {
    private static final AtomicLong LAST_ID = new AtomicLong();
    private static final Map<Long, Runnable> PENDING = new ConcurrentHashMap<>();

    // The driver may call these at any time, so they are never freed.
    private static final CUstreamCallback RUN_ONCE =
            CUstreamCallback.create((stream, status, id) -> run(PENDING.remove(id)));
    private static final CUhostFn RUN = CUhostFn.create(id -> run(PENDING.get(id)));
    private static final CUhostFn FORGET = CUhostFn.create(PENDING::remove);

    private Callbacks() {}

    /** Returns the callback's number. The stream's context must be current. */
    static long add(long stream, Runnable callback) {
        long id = LAST_ID.incrementAndGet();
        PENDING.put(id, callback);
        try {
            long graph = capturingGraph(stream);
            if (graph == NULL) {
                // Unlike a host function, this runs after a fault too, so that nothing stays pending.
                check(ncuStreamAddCallback(stream, RUN_ONCE.address(), id, 0));
            } else {
                forgetWith(graph, id);
                check(ncuLaunchHostFunc(stream, RUN.address(), id));
            }
            return id;
        } catch (CudaException failure) {
            PENDING.remove(id);
            throw failure;
        }
    }

    private static long capturingGraph(long stream) {
        try (MemoryStack stack = MemoryStack.stackPush()) {
            PointerBuffer graph = stack.callocPointer(1);
            int status = Out.ofInt(out -> ncuStreamGetCaptureInfo_v2(stream, out, NULL, graph.address(), NULL, NULL));
            return status == CU_STREAM_CAPTURE_STATUS_ACTIVE ? graph.get(0) : NULL;
        }
    }

    /** The driver destroys a user object when the graph and all its clones and instances are gone. */
    private static void forgetWith(long graph, long id) {
        long object = Out.ofLong(out ->
                ncuUserObjectCreate(out, id, FORGET.address(), 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC));
        try {
            check(cuGraphRetainUserObject(graph, object, 1, 0));
        } finally {
            check(cuUserObjectRelease(object, 1));
        }
    }

    private static void run(Runnable callback) {
        Caller.current().runCallback(callback);
    }
}
