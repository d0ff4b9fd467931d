package scenarios;

import static org.lwjgl.cuda.CU.*;
import static org.lwjgl.system.MemoryUtil.*;
import static scenarios.Expect.*;
import static scenarios.Gpu.*;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;

import org.lwjgl.cuda.CUhostFn;
import org.lwjgl.cuda.CUstreamCallback;
import org.lwjgl.system.MemoryStack;

/** Java code that the driver calls. */
final class Callbacks {
    private Callbacks() {
    }

    /** Notes, at each call, the first float of a device buffer as the stream last copied it. */
    private static final class Observer {
        final FloatBuffer seen = FloatBuffer.allocate(1000);
        final Set<Thread> threads = ConcurrentHashMap.newKeySet();
        private final FloatBuffer copy = pinned(1);

        /** Enqueues a kernel that adds one to the data, and a copy of the result. */
        void countUp(Gpu gpu, long stream, long data) {
            gpu.scale(stream, data, 1, 1);
            check(cuMemcpyDtoHAsync(copy, data, stream));
        }

        synchronized void observe() {
            seen.put(copy.get(0));
            threads.add(Thread.currentThread());
        }

        synchronized void assertCountedTo(int last) {
            assertSame(seen.flip(), ramp(last, 1, 1));
            assertTrue(threads.stream().allMatch(Thread::isDaemon), "ran on " + threads);
        }
    }

    static void inStreamOrder(Gpu gpu, MemoryStack stack) {
        long stream = gpu.stream();
        long data = gpu.upload(ramp(COUNT, 0, 0));
        Observer observer = new Observer();
        List<Long> arguments = new CopyOnWriteArrayList<>();
        try (
            CUhostFn first = CUhostFn.create(userData -> {
                arguments.add(userData);
                observer.observe();
            });
            CUstreamCallback second = CUstreamCallback.create((hStream, status, userData) -> {
                arguments.addAll(List.of(hStream, (long) status, userData));
                observer.observe();
            })
        ) {
            observer.countUp(gpu, stream, data);
            check(cuLaunchHostFunc(stream, first, 1L << 40));
            observer.countUp(gpu, stream, data);
            check(cuStreamAddCallback(stream, second, 42, 0));
            check(cuStreamSynchronize(stream));
        }
        observer.assertCountedTo(2);
        assertTrue(arguments.equals(List.of(1L << 40, stream, 0L, 42L)), "got " + arguments);
    }

    /** A bare lambda, which must survive collections, on a thread that is attached only once. */
    static void inAGraph(Gpu gpu, MemoryStack stack) {
        long stream = gpu.stream();
        long data = gpu.upload(ramp(COUNT, 0, 0));
        Observer observer = new Observer();
        long graph = Graphs.capture(stack, stream, () -> {
            observer.countUp(gpu, stream, data);
            check(cuLaunchHostFunc(stream, userData -> observer.observe(), NULL));
        });
        System.gc();
        Graphs.replay(graph, stream, 1000);
        observer.assertCountedTo(1000);
        assertTrue(observer.threads.size() < 10, observer.threads.size() + " threads were attached");
    }

    /** The exception is reported, and the stream goes on. */
    static void throwing(Gpu gpu, MemoryStack stack) {
        long stream = gpu.stream();
        long data = gpu.upload(ramp(COUNT, 0, 0));
        Observer observer = new Observer();
        ByteArrayOutputStream report = new ByteArrayOutputStream();
        PrintStream standardError = System.err;
        System.setErr(new PrintStream(report, true));
        try {
            check(cuLaunchHostFunc(stream, userData -> {
                throw new IllegalStateException("thrown on purpose");
            }, NULL));
            observer.countUp(gpu, stream, data);
            check(cuLaunchHostFunc(stream, userData -> observer.observe(), NULL));
            check(cuStreamSynchronize(stream));
        } finally {
            System.setErr(standardError);
        }
        observer.assertCountedTo(1);
        assertTrue(report.toString().contains("thrown on purpose"), "reported: " + report);
    }

    /** Returns from {@code main} with callbacks still queued. It passes if the JVM then exits cleanly. */
    static void pendingAtExit(Gpu gpu, MemoryStack stack) {
        long stream = gpu.stream();
        Semaphore started = new Semaphore(0);
        check(cuLaunchHostFunc(stream, userData -> {
            started.release();
            new Semaphore(0).acquireUninterruptibly();
        }, NULL));
        check(cuLaunchHostFunc(stream, userData -> started.release(), NULL));
        started.acquireUninterruptibly();
        assertEquals(cuStreamQuery(stream), CUDA_ERROR_NOT_READY);
    }
}
