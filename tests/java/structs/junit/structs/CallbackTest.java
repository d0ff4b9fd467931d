package structs;

import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.cuda.CU.*;
import static org.lwjgl.cuda.NVRTC.*;
import static org.lwjgl.system.MemoryStack.stackPush;
import static org.lwjgl.system.MemoryUtil.NULL;

import java.lang.ref.WeakReference;
import java.nio.IntBuffer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.lwjgl.cuda.*;
import org.lwjgl.system.MemoryStack;
import support.ChildJvm;

/** The values that the callbacks get are those of {@code driver.c}. */
@Tag("callbacks")
class CallbackTest {
    private static final long HANDLE = 0x1234_5678_9ABCL;
    private static final long DATA = 0xFEDC_BA98_7654_3210L;

    private final List<Object> seen = new CopyOnWriteArrayList<>();
    private final List<Throwable> reported = new CopyOnWriteArrayList<>();
    private MemoryStack stack;

    @BeforeEach
    void listen() {
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> reported.add(thrown));
        stack = stackPush();
    }

    @AfterEach
    void nothingElseWasThrown() {
        stack.pop();
        Thread.setDefaultUncaughtExceptionHandler(null);
        assertEquals(List.of(), reported);
    }

    private void see(Object... values) {
        seen.addAll(List.of(values));
    }

    @Test
    void streamCallbackGetsItsArguments() {
        cuStreamAddCallback(HANDLE, this::see, DATA, 0);
        cuStreamSynchronize(HANDLE);
        assertEquals(List.of(HANDLE, CUDA_ERROR_LAUNCH_FAILED, DATA), seen);
    }

    @Test
    void sizeIsReturnedWithAllItsBits() {
        IntBuffer upper = stack.callocInt(1);
        IntBuffer lower = stack.callocInt(1);
        cuOccupancyMaxPotentialBlockSize(upper, lower, HANDLE, size -> ((long) size << 32) + size * 4L, 0, 256);
        assertEquals(List.of(256, 128), List.of(upper.get(0), lower.get(0)));
    }

    @Test
    void notificationPointsToItsStruct() {
        CUasyncCallbackI callback = (info, data, handle) ->
                see(CUasyncNotificationInfo.create(info).info_overBudget_bytesOverBudget(), data, handle);
        cuDeviceRegisterAsyncNotification(0, callback, DATA, stack.callocPointer(1));
        assertEquals(List.of(5L << 32, DATA, 0x77L), seen);
    }

    @Test
    void logMessageIsDecodedToItsLength() {
        CUlogsCallbackI callback =
                (data, level, message, length) -> see(data, level, CUlogsCallback.getMessage(message, length));
        cuLogsRegisterCallback(callback, DATA, stack.callocPointer(1));
        assertEquals(List.of(DATA, CU_LOG_LEVEL_WARNING, "out of luck"), seen);
    }

    @Test
    void negativeArgumentKeepsItsSign() {
        cuCoredumpRegisterStartCallback(this::see, DATA, stack.callocPointer(1));
        assertEquals(List.of(DATA, 4242, -2), seen);
    }

    @Test
    void resultCodeReachesTheDriver() {
        CUgraphRecaptureCallbackI callback = (data, node, before, after, status) -> {
            see(data, node, CUgraphNodeParams.create(before).kernel().gridDimX());
            see(CUgraphNodeParams.create(after).kernel().gridDimX(), status);
            return CUDA_ERROR_NOT_READY;
        };
        assertEquals(CUDA_ERROR_NOT_READY, cuStreamBeginRecaptureToGraph(HANDLE, 0, HANDLE, callback, DATA));
        assertEquals(List.of(DATA, 0x99L, 3, 4, CU_GRAPH_RECAPTURE_INELIGIBLE_FOR_UPDATE), seen);
    }

    @Test
    void typeWithoutTypedefTakesALambda() {
        assertEquals(NVRTC_ERROR_CANCELLED, nvrtcSetFlowCallback(HANDLE, (data, unused) -> data == DATA ? 1 : 0, DATA));
    }

    @Test
    void hostNodeRunsManyTimesOnOneDaemonThread() {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        var sum = new AtomicLong();
        CUDA_HOST_NODE_PARAMS params = CUDA_HOST_NODE_PARAMS.malloc(stack).set(data -> {
            threads.add(Thread.currentThread());
            sum.addAndGet(data);
        }, 3);
        cuGraphHostNodeSetParams(HANDLE, params);
        for (int launch = 0; launch < 1000; launch++) {
            cuGraphLaunch(HANDLE, NULL);
            if (launch == 500) {
                System.gc();
            }
        }
        cuStreamSynchronize(NULL);
        params.fn().free();

        assertEquals(3000, sum.get());
        assertEquals(1, threads.size(), "a thread that is attached again is a new Thread");
        assertFalse(threads.contains(Thread.currentThread()));
        assertTrue(threads.iterator().next().isDaemon());
    }

    @Test
    void callbackComesBackFromItsAddress() {
        CUhostFn subclass = new CUhostFn() {
            @Override
            public void invoke(long userData) {}
        };
        try (subclass; CUhostFn wrapped = CUhostFn.create(data -> see(data))) {
            cuGraphHostNodeSetParams(HANDLE, CUDA_HOST_NODE_PARAMS.calloc(stack).fn(subclass));
            CUDA_HOST_NODE_PARAMS read = CUDA_HOST_NODE_PARAMS.calloc(stack);
            cuGraphHostNodeGetParams(HANDLE, read);
            assertSame(subclass, read.fn());
            assertSame(wrapped, CUhostFn.create(wrapped));
            assertEquals(wrapped, CUhostFn.create(wrapped.address()));
            CUhostFn.create(wrapped.address()).invoke(7);
            assertEquals(List.of(7L), seen);
            assertNull(CUhostFn.createSafe(NULL));
        }
    }

    @Test
    void freeLetsGoOfTheLambda() throws InterruptedException {
        CUhostFnI lambda = data -> see(data);
        var reference = new WeakReference<>(lambda);
        CUhostFn.create(lambda).free();
        lambda = null;
        for (int round = 0; round < 100 && reference.get() != null; round++) {
            System.gc();
            Thread.sleep(10);
        }
        assertNull(reference.get());
    }

    @Test
    void exceptionOnTheDriversThreadIsReportedAndLaterCallbacksRun() {
        var thrown = new StackOverflowError();
        cuLaunchHostFunc(NULL, data -> { throw thrown; }, 0);
        cuLaunchHostFunc(NULL, data -> see(data), 1);
        cuStreamSynchronize(NULL);
        assertTrue(reported.remove(thrown));
        assertEquals(List.of(1L), seen);
    }

    @Test
    void exceptionOnTheCallersThreadIsReportedAndTheDriverGetsAValue() {
        var thrown = new IllegalStateException();
        IntBuffer upper = stack.ints(-1);
        IntBuffer lower = stack.ints(-1);
        assertEquals(0, cuOccupancyMaxPotentialBlockSize(upper, lower, HANDLE, size -> { throw thrown; }, 0, 256));
        assertEquals(List.of(0, 0), List.of(upper.get(0), lower.get(0)));

        CUgraphRecaptureCallbackI failing = (data, node, before, after, status) -> { throw thrown; };
        assertEquals(CUDA_ERROR_UNKNOWN, cuStreamBeginRecaptureToGraph(HANDLE, 0, HANDLE, failing, NULL));
        assertEquals(List.of(thrown, thrown, thrown), reported);
        reported.clear();
    }

    @Test
    void handlerThatThrowsDoesNoHarm() {
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> { throw new IllegalStateException(); });
        cuLaunchHostFunc(NULL, data -> { throw new IllegalStateException(); }, 0);
        cuLaunchHostFunc(NULL, data -> see(data), 1);
        cuStreamSynchronize(NULL);
        assertEquals(List.of(1L), seen);
    }

    @ParameterizedTest
    @ValueSource(strings = {"blocked", "busy"})
    @Tag("exit")
    void exceptionIsPrintedAndTheJvmExitsWithCallbacksPending(String state) {
        ChildJvm.Result result = ChildJvm.of(Exiting.class).run(state);
        assertEquals(0, result.status(), result.err());
        assertEquals("main is done", result.out().strip());
        assertTrue(result.err().contains("IllegalStateException: from a callback"), result.err());
    }

    /** Returns from {@code main} while the driver's thread is in a callback, or goes from one to the next. */
    static final class Exiting {
        public static void main(String[] arguments) throws InterruptedException {
            cuLaunchHostFunc(NULL, data -> { throw new IllegalStateException("from a callback"); }, 0);
            var running = new CountDownLatch(1);
            CUhostFn[] self = new CUhostFn[1];
            self[0] = CUhostFn.create(data -> {
                cuLaunchHostFunc(NULL, self[0], 0);
                running.countDown();
                if (arguments[0].equals("blocked")) {
                    new Semaphore(0).acquireUninterruptibly();
                }
            });
            cuLaunchHostFunc(NULL, self[0], 0);
            running.await();
            System.out.println("main is done");
        }
    }
}
