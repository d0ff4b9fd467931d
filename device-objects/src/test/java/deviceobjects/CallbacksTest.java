package deviceobjects;

import static cubind.Cuda.check;
import static deviceobjects.Checks.assertContains;
import static deviceobjects.Checks.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.lwjgl.cuda.CU.CU_STREAM_CAPTURE_MODE_THREAD_LOCAL;
import static org.lwjgl.cuda.CU.cuCtxSetCurrent;
import static org.lwjgl.cuda.CU.cuGraphDestroy;
import static org.lwjgl.cuda.CU.cuGraphExecDestroy;
import static org.lwjgl.cuda.CU.cuGraphInstantiateWithFlags;
import static org.lwjgl.cuda.CU.cuGraphLaunch;
import static org.lwjgl.cuda.CU.cuStreamBeginCapture_v2;
import static org.lwjgl.cuda.CU.cuStreamEndCapture;

import cubind.CudaDevice;
import cubind.CudaFunction;
import cubind.CudaStream;
import cubind.DeviceBuffer;
import cubind.KernelArguments;
import cubind.PinnedBuffer;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import support.ChildJvm;

class CallbacksTest extends OnDevice {
    static void pass(CountDownLatch gate) {
        try {
            gate.await();
        } catch (InterruptedException interrupted) {
            throw new AssertionError(interrupted);
        }
    }

    static void launchTwiceAndDestroy(long graph, CudaStream stream) {
        PointerBuffer instance = BufferUtils.createPointerBuffer(1);
        check(cuGraphInstantiateWithFlags(instance, graph, 0));
        check(cuGraphDestroy(graph));
        check(cuGraphLaunch(instance.get(0), stream.handle()));
        check(cuGraphLaunch(instance.get(0), stream.handle()));
        stream.synchronize();
        check(cuGraphExecDestroy(instance.get(0)));
    }

    /** Adds a callback that nothing else refers to. */
    private static WeakReference<Runnable> addCounting(CudaStream stream, AtomicInteger runs) {
        Runnable callback = runs::incrementAndGet;
        stream.addCallback(callback);
        return new WeakReference<>(callback);
    }

    @Test
    void runInOrderOnADaemonThreadAfterEarlierWork() {
        PinnedBuffer pinned = keep(device.allocatePinned(4));
        List<Object> seen = new CopyOnWriteArrayList<>();
        device.defaultStream().copy(pinned, upload(7));
        device.addCallback(() -> seen.add(floats(pinned)[0]));
        device.addCallback(() -> seen.add(Thread.currentThread().isDaemon()));
        device.synchronize();
        assertEquals(List.of(7f, true), seen);
    }

    @Test
    void areForgottenOnceTheyHaveRun() {
        AtomicInteger runs = new AtomicInteger();
        WeakReference<Runnable> callback = addCounting(device.defaultStream(), runs);
        device.synchronize();
        assertEquals(1, runs.get());
        await(() -> callback.get() == null);
    }

    @Test
    void aCapturedOneRunsWithEachLaunchAndGoesWithItsGraph() {
        CudaStream stream = keep(device.createStream());
        AtomicInteger runs = new AtomicInteger();
        WeakReference<Runnable> callback = device.call(() -> {
            PointerBuffer graph = BufferUtils.createPointerBuffer(1);
            check(cuStreamBeginCapture_v2(stream.handle(), CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
            WeakReference<Runnable> added = addCounting(stream, runs);
            check(cuStreamEndCapture(stream.handle(), graph));
            launchTwiceAndDestroy(graph.get(0), stream);
            return added;
        });
        assertEquals(2, runs.get());
        await(() -> callback.get() == null);
    }

    @Test
    void cannotCallCudaButCanClose() {
        long free = device.freeMemory();
        DeviceBuffer buffer = device.allocate(64 << 20);
        AtomicReference<Throwable> refusal = new AtomicReference<>();
        CudaFunction add = Kernels.ADD;
        KernelArguments arguments = KernelArguments.of(buffer, buffer, 1);
        device.addCallback(() -> {
            if (Fake.IN_USE) {
                // A driver's thread may have the context.
                check(cuCtxSetCurrent(device.context()));
            }
            assertThrows(IllegalStateException.class, device::totalMemory);
            assertThrows(IllegalStateException.class, () -> add.launch(1, 1, arguments));
            assertThrows(IllegalStateException.class, () -> buffer.copyFrom(new float[1]));
            refusal.set(assertThrows(IllegalStateException.class, () -> buffer.fillInt(0)));
            buffer.close();
        });
        device.synchronize();
        assertContains(refusal.get().getMessage(), "callback");
        await(() -> device.freeMemory() > free - (32 << 20));
    }

    @Test
    void oneThatAllocatesDoesNotDeadlockACopyThatWaitsForIt() {
        float[] values = new float[1 << 20];
        DeviceBuffer buffer = upload(values);
        AtomicInteger runs = new AtomicInteger();
        for (int length : new int[] {4, values.length}) {
            device.addCallback(() -> {
                System.gc();
                runs.addAndGet(new byte[32 << 20].length >> 25);
            });
            buffer.copyTo(values, 0, length);
        }
        assertEquals(2, runs.get());
    }

    static class ThrowsAndLeavesOnePending {
        public static void main(String[] arguments) {
            CudaDevice device = CudaDevice.get(0);
            device.addCallback(() -> {
                throw new ArithmeticException("from the callback");
            });
            device.addCallback(() -> System.out.print("survived"));
            device.synchronize();

            CountDownLatch running = new CountDownLatch(1);
            device.addCallback(() -> {
                running.countDown();
                LockSupport.parkNanos(500_000_000);
            });
            device.addCallback(() -> {});
            Thread waiter = new Thread(device::synchronize);
            waiter.setDaemon(true);
            waiter.start();
            pass(running);
        }
    }

    @Test
    @Tag("once")
    void anExceptionIsReportedAndTheJvmExitsWithOnePending() {
        ChildJvm.Result result = ChildJvm.of(ThrowsAndLeavesOnePending.class).run();
        assertEquals(0, result.status(), result.err());
        assertEquals("survived", result.out());
        assertContains(result.err(), "ArithmeticException: from the callback");
    }

    static class Million {
        public static void main(String[] arguments) throws IOException {
            CudaStream stream = CudaDevice.get(0).createStream();
            AtomicLong runs = new AtomicLong();
            long[] warm = {};
            for (int added = 1; added <= 1_000_000; added++) {
                stream.addCallback(runs::incrementAndGet);
                // If each pending callback had its own native function, all would become hot after the warm-up.
                if (added % 4_000 == 0) {
                    stream.synchronize();
                }
                if (added == 200_000) {
                    warm = usage();
                }
            }
            long[] last = usage();
            System.out.print(runs + " " + (last[0] - warm[0]) + " " + (last[1] - warm[1]));
        }

        /** The bytes of the heap in use, and those of the process in RAM. */
        private static long[] usage() throws IOException {
            System.gc();
            long heap = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
            String pages = Files.readString(Path.of("/proc/self/statm")).split(" ")[1];
            return new long[] {heap, 4096 * Long.parseLong(pages)};
        }
    }

    @Test
    void aMillionLeaveTheHeapAndNativeMemoryFlat() {
        assumeTrue(Files.exists(Path.of("/proc/self/statm")), "needs Linux");
        ChildJvm.Result result = ChildJvm.of(Million.class)
                .option("-Xms32m").option("-Xmx32m").option("-XX:+AlwaysPreTouch").run();
        assertEquals(0, result.status(), result.err());
        long[] numbers = Stream.of(result.out().split(" ")).mapToLong(Long::parseLong).toArray();
        assertEquals(1_000_000, numbers[0]);
        // The smallest leak, 16 bytes for each of the last 800,000, would be over 12 MB.
        assertTrue(numbers[1] < 1 << 20 && numbers[2] < 8 << 20, result.out());
    }
}
