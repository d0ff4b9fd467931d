package deviceobjects;

import static cubind.Cuda.check;
import static deviceobjects.Checks.assertContains;
import static deviceobjects.Checks.onThreads;
import static deviceobjects.Checks.onVirtualThreads;
import static deviceobjects.Checks.rejects;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.lwjgl.cuda.CU.cuMemAlloc;
import static org.lwjgl.cuda.CU.ncuCtxGetCurrent;

import cubind.CudaDevice;
import cubind.CudaException;
import cubind.CudaFunction;
import cubind.CudaStream;
import cubind.DeviceBuffer;
import cubind.KernelArguments;
import cubind.LaunchConfig;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;

/** Also runs with per-thread default streams. */
class ThreadsTest extends OnDevice {
    /** Uses each device in turn, and lets a virtual thread change its carrier between any two steps. */
    static void compute(int index) throws InterruptedException {
        CudaDevice device = CudaDevice.get(index % CudaDevice.count());
        float[] values = new float[index % 16 == 0 ? 300_000 : index % 4 == 1 ? 40_000 : 8];
        Arrays.fill(values, index);
        try (DeviceBuffer a = device.allocate(4L * values.length); DeviceBuffer b = device.allocate(a.size())) {
            a.copyFrom(values);
            Thread.sleep(1);
            b.fillFloat(1);
            Thread.yield();
            Adds.ON_DEVICE.get(device.ordinal()).launch(LaunchConfig.covering(values.length, 256),
                    KernelArguments.of(a, b, values.length));
            Thread.sleep(1);
            Arrays.fill(values, index + 1);
            assertArrayEquals(values, floats(a));
        }
    }

    private static final class Adds {
        static final List<CudaFunction> ON_DEVICE =
                IntStream.range(0, CudaDevice.count()).mapToObj(ordinal ->
                        CudaDevice.get(ordinal).load(Kernels.PTX).function("add")).toList();
    }

    @Test
    void aSecondThreadUsesAndClosesWhatTheFirstMade() throws Exception {
        DeviceBuffer buffer = upload(1, 2);
        CudaFunction add = Kernels.ADD;
        onThreads(1, index -> {
            add.launch(1, 2, KernelArguments.of(buffer, buffer, 2));
            assertArrayEquals(new float[] {2, 4}, floats(buffer));
            buffer.close();
        });
    }

    @Test
    void uploadsOfOtherThreadsLeaveAPendingOneItsStagingSlot() throws Exception {
        List<DeviceBuffer> buffers = IntStream.range(0, 4).mapToObj(i -> keep(device.allocate(100_000 + i))).toList();
        for (DeviceBuffer buffer : buffers) {
            onThreads(1, index -> buffer.copyFrom(randomBytes((int) buffer.size())));
        }
        device.synchronize();
        for (DeviceBuffer buffer : buffers) {
            assertArrayEquals(randomBytes((int) buffer.size()), bytes(buffer));
        }
    }

    @Test
    void platformThreads() throws Exception {
        onThreads(17, ThreadsTest::compute);
    }

    @Test
    void virtualThreads() throws Exception {
        compute(0);
        onVirtualThreads(200, ThreadsTest::compute);
    }

    @Test
    void aVirtualThreadsRawCallsKeepTheirContextWhileItBlocks() throws Exception {
        onVirtualThreads(40, index -> {
            CudaDevice own = CudaDevice.get(index % CudaDevice.count());
            PointerBuffer current = BufferUtils.createPointerBuffer(1);
            own.run(() -> {
                LockSupport.parkNanos(2_000_000);
                check(ncuCtxGetCurrent(current.address()));
            });
            assertEquals(own.context(), current.get(0));
        });
    }

    @Test
    void aVirtualThreadGetsItsExceptionAndKeepsItsInterrupt() throws Exception {
        onVirtualThreads(1, index -> {
            Thread.currentThread().interrupt();
            CudaException failure = rejects(CudaException.class, () -> device.allocate(1L << 50), "cuMemAlloc");
            assertTrue(Thread.interrupted());
            assertContains(Arrays.toString(failure.getStackTrace()), "ThreadsTest");
        });
    }

    @Test
    void aVirtualThreadLearnsWhichOfItsRawCallsFailed() throws Exception {
        onVirtualThreads(1, index -> {
            int result = device.call(() -> cuMemAlloc(BufferUtils.createPointerBuffer(1), 0));
            rejects(CudaException.class, () -> check(result), "cuMemAlloc", "CUDA_ERROR_INVALID_VALUE");
        });
    }

    @Test
    void anyNumberOfVirtualThreadsThatWaitForTheDeviceLeaveTheOthersFree() throws Exception {
        int waiters = 300;
        CountDownLatch waiting = new CountDownLatch(waiters);
        CountDownLatch gate = new CountDownLatch(1);
        assumeTrue(Runtime.version().feature() >= 21, "needs virtual threads");
        CudaStream stream = keep(device.createStream());
        stream.addCallback(() -> CallbacksTest.pass(gate));
        onVirtualThreads(waiters + 1, index -> {
            if (index < waiters) {
                waiting.countDown();
                stream.synchronize();
            } else {
                waiting.await();
                Thread.sleep(200);
                device.leastStreamPriority();
                gate.countDown();
            }
        });
    }
}
