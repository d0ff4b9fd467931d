package deviceobjects;

import static cubind.Cuda.check;
import static deviceobjects.Checks.onThreads;
import static deviceobjects.Checks.rejects;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.lwjgl.cuda.CU.CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED;
import static org.lwjgl.cuda.CU.CUDA_ERROR_PEER_ACCESS_NOT_ENABLED;
import static org.lwjgl.cuda.CU.CU_EVENT_DISABLE_TIMING;
import static org.lwjgl.cuda.CU.CU_STREAM_NON_BLOCKING;
import static org.lwjgl.cuda.CU.cuCtxDestroy;
import static org.lwjgl.cuda.CU.cuCtxDisablePeerAccess;
import static org.lwjgl.cuda.CU.cuCtxEnablePeerAccess;
import static org.lwjgl.cuda.CU.cuMemFree;
import static org.lwjgl.cuda.CU.cuMemsetD32Async;
import static org.lwjgl.cuda.CU.ncuCtxCreate_v2;
import static org.lwjgl.cuda.CU.ncuCtxGetCurrent;
import static org.lwjgl.cuda.CU.ncuMemAlloc;

import cubind.CacheConfig;
import cubind.CudaDevice;
import cubind.CudaEvent;
import cubind.CudaException;
import cubind.CudaFunction;
import cubind.CudaStream;
import cubind.DeviceAttribute;
import cubind.DeviceBuffer;
import cubind.DeviceLimit;
import cubind.KernelArguments;
import cubind.LaunchConfig;
import cubind.PinnedBuffer;
import cubind.SharedMemoryConfig;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;

class DeviceTest extends OnDevice {
    @Test
    void describesItself() {
        assertSame(device, CudaDevice.get(0));
        assertFalse(device.name().isBlank());
        assertEquals(32, device.attribute(DeviceAttribute.WARP_SIZE));
        assertTrue(device.greatestStreamPriority() < device.leastStreamPriority());
        long free = device.freeMemory();
        assertTrue(free > Integer.MAX_VALUE && free <= device.totalMemory());
        keep(device.allocate(64 << 20));
        assertTrue(device.freeMemory() <= free - (64 << 20));
    }

    @Test
    void keepsItsSettings() {
        device.setLimit(DeviceLimit.STACK_SIZE, 2048);
        assertEquals(2048, device.limit(DeviceLimit.STACK_SIZE));
        device.setCacheConfig(CacheConfig.PREFER_L1);
        assertEquals(CacheConfig.PREFER_L1, device.cacheConfig());
        device.setCacheConfig(CacheConfig.PREFER_NONE);
        device.setSharedMemoryConfig(SharedMemoryConfig.FOUR_BYTE_BANK_SIZE);
        assertEquals(SharedMemoryConfig.FOUR_BYTE_BANK_SIZE, device.sharedMemoryConfig());
    }

    @Test
    void peerAccessIsSwitchedOnAndOff() {
        assertFalse(device.canAccessPeer(device));
        assumeTrue(CudaDevice.count() > 1 && device.canAccessPeer(CudaDevice.get(1)), "needs two devices");
        CudaDevice peer = CudaDevice.get(1);
        device.enablePeerAccess(peer);
        device.enablePeerAccess(peer);
        assertEquals(CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED,
                device.call(() -> cuCtxEnablePeerAccess(peer.context(), 0)));
        device.disablePeerAccess(peer);
        device.disablePeerAccess(peer);
        assertEquals(CUDA_ERROR_PEER_ACCESS_NOT_ENABLED, device.call(() -> cuCtxDisablePeerAccess(peer.context())));
    }

    private static long currentContext() {
        PointerBuffer context = BufferUtils.createPointerBuffer(1);
        check(ncuCtxGetCurrent(context.address()));
        return context.get(0);
    }

    @Test
    void theCallersOwnContextStaysCurrent() throws Exception {
        CudaFunction add = Kernels.ADD;
        onThreads(1, index -> {
            PointerBuffer own = BufferUtils.createPointerBuffer(1);
            check(ncuCtxCreate_v2(own.address(), 0, device.handle()));
            try (DeviceBuffer buffer = device.allocate(8)) {
                buffer.copyFrom(new float[] {1, 2});
                add.launch(1, 2, KernelArguments.of(buffer, buffer, 2));
                assertThrows(CudaException.class, () -> add.launch(1, 4096, KernelArguments.of(buffer, buffer, 2)));
                assertThrows(CudaException.class, () -> device.allocate(1L << 50));
                assertEquals(device.context(), device.call(DeviceTest::currentContext));
                assertArrayEquals(new float[] {2, 4}, floats(buffer));
            }
            assertEquals(own.get(0), currentContext());
            check(cuCtxDestroy(own.get(0)));
            assertEquals(0, currentContext());
        });
    }

    @Test
    void rawCallsWorkOnItsObjectsAndItsObjectsOnRawHandles() {
        PointerBuffer out = BufferUtils.createPointerBuffer(1);
        device.run(() -> check(ncuMemAlloc(out.address(), 8)));
        CudaStream stream = keep(device.createStream());
        try (DeviceBuffer wrapped = device.wrapBuffer(out.get(0), 8); CudaStream again =
                device.wrapStream(stream.handle())) {
            device.run(() -> check(cuMemsetD32Async(wrapped.address(), Float.floatToIntBits(3), 2, again.handle())));
            assertArrayEquals(new float[] {3, 3}, floats(wrapped));
        }
        stream.synchronize();
        device.run(() -> check(cuMemFree(out.get(0))));
    }

    @Test
    void streamsWaitForEvents() {
        int urgent = device.greatestStreamPriority();
        CudaStream first = keep(device.createStream(CU_STREAM_NON_BLOCKING, urgent));
        CudaStream second = keep(device.createStream(CU_STREAM_NON_BLOCKING, 0));
        CudaEvent start = keep(device.createEvent());
        CudaEvent end = keep(device.createEvent());
        DeviceBuffer buffer = upload(1, 2);
        PinnedBuffer result = keep(device.allocatePinned(8));
        CudaFunction add = Kernels.ADD;
        device.synchronize();
        assertEquals(urgent, first.priority());

        CountDownLatch gate = new CountDownLatch(1);
        first.record(start);
        first.addCallback(() -> CallbacksTest.pass(gate));
        add.launch(LaunchConfig.of(1, 2), first, KernelArguments.of(buffer, buffer, 2));
        first.record(end);
        second.waitFor(end);
        second.copy(result, buffer);
        boolean anyDone = end.isDone() || second.isDone();
        gate.countDown();
        assertFalse(anyDone);

        second.synchronize();
        assertTrue(end.isDone() && second.isDone());
        assertArrayEquals(new float[] {2, 4}, floats(result));
        assertTrue(end.millisSince(start) > 0);
    }

    @Test
    void timingWaitsForBothEventsAndNeedsThemTimed() {
        CudaEvent start = keep(device.createEvent());
        CudaEvent end = keep(device.createEvent());
        CudaEvent untimed = keep(device.createEvent(CU_EVENT_DISABLE_TIMING));
        device.defaultStream().record(start);
        delay(device.defaultStream());
        device.defaultStream().record(end);
        device.defaultStream().record(untimed);
        assertTrue(end.millisSince(start) >= 1);
        rejects(CudaException.class, () -> untimed.millisSince(start), "cuEventElapsedTime");
    }
}
