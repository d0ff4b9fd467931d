package deviceobjects;

import static cubind.Cuda.check;
import static deviceobjects.Checks.await;
import static deviceobjects.Checks.onThreads;
import static deviceobjects.Checks.onVirtualThreads;
import static deviceobjects.Checks.rejects;
import static org.junit.jupiter.api.Assertions.*;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.lwjgl.cuda.CU.*;

import cubind.*;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.cuda.CUDA_KERNEL_NODE_PARAMS;
import org.lwjgl.cuda.CUhostFnI;

/** Also runs with per-thread default streams. */
class CaptureTest extends OnDevice {
    private static final LaunchConfig ONE = LaunchConfig.of(1, 1);

    private final CudaFunction add = Kernels.ADD;
    private final CudaStream stream = keep(device.createStream(CU_STREAM_NON_BLOCKING, 0));

    /** Closes the memory once it is captured, and replays the graph. */
    private void assertLivesWithItsGraph(CudaMemory memory, Consumer<CudaMemory> use) {
        long address = memory.address();
        long graph = Raw.capture(stream, () -> use.accept(memory.slice(0, 4)));
        memory.close();
        rejects(IllegalStateException.class, memory::address, "closed");
        assertTrue(Raw.isAllocated(stream, address));
        Raw.play(stream, graph);
        Raw.destroy(stream, graph);
        await(() -> !Raw.isAllocated(stream, address));
    }

    @Test
    void closedMemoryLivesAsLongAsAGraphThatUsesIt() {
        DeviceBuffer other = upload(1);
        for (Consumer<CudaMemory> use : List.<Consumer<CudaMemory>>of(
                memory -> add.launch(ONE, stream, KernelArguments.of(memory, other, 1)),
                memory -> stream.copy(memory, other),
                memory -> stream.copy(other, memory),
                memory -> device.run(() -> check(cuMemcpyAsync(other.address(), memory.address(), 4, stream.handle()))),
                memory -> {
                    try (PackedArguments packed = KernelArguments.of(memory, other, 1).pack(add)) {
                        device.run(() -> check(cuLaunchKernel(add.handle(), 1, 1, 1, 1, 1, 1, 0, stream.handle(),
                                packed.kernelParams(), null)));
                    }
                })) {
            assertLivesWithItsGraph(device.allocate(4), use);
            assertLivesWithItsGraph(device.allocatePinned(4), use);
        }
    }

    @Test
    void aFillThatNamesTheStreamIsCaptured() {
        DeviceBuffer buffer = upload(1, 1);
        long graph = Raw.capture(stream, () -> buffer.fillLong(0x40000000_40400000L, stream));
        assertArrayEquals(new float[] {1, 1}, floats(buffer));
        Raw.play(stream, graph);
        Raw.destroy(stream, graph);
        assertArrayEquals(new float[] {3, 2}, floats(buffer));
        assertLivesWithItsGraph(device.allocate(4), memory -> ((DeviceBuffer) memory).fillByte((byte) 1, stream));
    }

    @Test
    void aClosedModuleLivesAsLongAsAGraphThatUsesIt() {
        DeviceBuffer sum = upload(1);
        CudaModule module = device.load(Kernels.PTX);
        CudaFunction own = module.function("add");
        long graph = Raw.capture(stream, () -> own.launch(ONE, stream, KernelArguments.of(sum, sum, 1)));
        long unloads = Fake.IN_USE ? Fake.calls("cuModuleUnload") : 0;
        module.close();
        Raw.play(stream, graph);
        assertArrayEquals(new float[] {2}, floats(sum));
        Raw.destroy(stream, graph);
        await(() -> !Fake.IN_USE || Fake.calls("cuModuleUnload") > unloads);
    }

    @Test
    void packedArgumentsCanBeLeftToAGraphThatIsBuiltByHand() {
        DeviceBuffer sum = upload(1);
        DeviceBuffer term = upload(10);
        long address = term.address();
        PointerBuffer graph = BufferUtils.createPointerBuffer(1);
        try (term; PackedArguments packed = KernelArguments.of(sum, term, 1).pack(add)) {
            device.run(() -> {
                check(cuGraphCreate(graph, 0));
                check(cuGraphAddKernelNode(BufferUtils.createPointerBuffer(1), graph.get(0), null,
                        CUDA_KERNEL_NODE_PARAMS.create().set(add.handle(), 1, 1, 1, 1, 1, 1, 0, packed.kernelParams(), null)));
            });
            packed.keepFor(graph.get(0));
        }
        long executable = Raw.instantiate(stream, graph.get(0));
        Raw.play(stream, executable);
        assertArrayEquals(new float[] {11}, floats(sum));
        Raw.destroy(stream, executable);
        await(() -> !Raw.isAllocated(stream, address));
    }

    private WeakReference<Object> launchLambda(AtomicInteger runs) {
        CUhostFnI lambda = data -> runs.incrementAndGet();
        device.run(() -> check(cuLaunchHostFunc(stream.handle(), lambda, 0)));
        return new WeakReference<>(lambda);
    }

    @Test
    void aRawLambdaRunsWithEachLaunchAndGoesWithItsGraph() {
        AtomicInteger runs = new AtomicInteger();
        List<WeakReference<Object>> lambda = new ArrayList<>();
        long graph = Raw.capture(stream, () -> lambda.add(launchLambda(runs)));
        Raw.play(stream, graph);
        launchLambda(new AtomicInteger());
        Raw.play(stream, graph);
        assertEquals(2, runs.get());
        Raw.destroy(stream, graph);
        await(() -> lambda.get(0).get() == null);
    }

    @Test
    void whatNamesNoStreamIsRefusedAndTheCaptureGoesOn() {
        DeviceBuffer buffer = upload(1);
        DeviceBuffer other = upload(5);
        PinnedBuffer pinned = keep(device.allocatePinned(4));
        KernelArguments arguments = KernelArguments.of(buffer, buffer, 1);
        long graph = Raw.capture(stream, () -> {
            for (Executable call : List.<Executable>of(() -> buffer.fillInt(0), () -> add.launch(1, 1, arguments),
                    () -> add.launch(ONE, arguments), () -> buffer.copyFrom(other), () -> buffer.copyFrom(new float[1]),
                    () -> buffer.copyTo(pinned), () -> floats(pinned), () -> device.addCallback(() -> {}),
                    device::synchronize)) {
                rejects(IllegalStateException.class, call, "capturing a stream");
            }
            add.launch(ONE, stream, arguments);
        });
        Raw.play(stream, graph);
        Raw.destroy(stream, graph);
        assertArrayEquals(new float[] {2}, floats(buffer));
    }

    @Test
    void aPerThreadDefaultStreamCapturesWhatNamesNoStream() {
        assumeTrue(Boolean.getBoolean("org.lwjgl.cuda.ptds"), "only a per-thread default stream can be captured");
        DeviceBuffer buffer = upload(0);
        long graph = Raw.capture(device.defaultStream(), () -> {
            buffer.fillFloat(2);
            add.launch(1, 1, KernelArguments.of(buffer, buffer, 1));
            rejects(IllegalStateException.class, () -> floats(buffer), "cannot be captured");
        });
        assertArrayEquals(new float[] {0}, floats(buffer));
        Raw.play(stream, graph);
        Raw.destroy(stream, graph);
        assertArrayEquals(new float[] {4}, floats(buffer));
    }

    @Test
    void anotherThreadsWorkSparesAGlobalCaptureAndLosesNoFree() throws Exception {
        for (CudaStream captured : List.of(stream, keep(device.createStream()))) {
            DeviceBuffer sum = upload(1);
            CudaModule module = device.load(Kernels.PTX);
            Raw.begin(captured, CU_STREAM_CAPTURE_MODE_GLOBAL);
            add.launch(ONE, captured, KernelArguments.of(sum, sum, 1));
            long graph;
            try {
                onThreads(1, index -> {
                    for (int size : new int[] {1000, 100_000, 5 << 20}) {
                        roundTripAndClose(size);
                    }
                    module.close();
                });
            } finally {
                graph = Raw.end(captured);
            }
            Raw.destroy(stream, Raw.instantiate(stream, graph));
        }
    }

    private void roundTripAndClose(int size) {
        long free = device.freeMemory();
        try (DeviceBuffer buffer = device.allocate(size); PinnedBuffer pinned = device.allocatePinned(size);
                CudaStream own = device.createStream(); CudaEvent event = device.createEvent()) {
            buffer.fillByte((byte) 0);
            buffer.copyFrom(randomBytes(size));
            buffer.copyTo(pinned);
            assertArrayEquals(randomBytes(size), bytes(pinned));
            assertArrayEquals(randomBytes(size), bytes(buffer));
            own.record(event);
            event.synchronize();
            own.synchronize();
        }
        assertTrue(!Fake.IN_USE || device.freeMemory() >= free);
    }

    @Test
    void theCollectorSparesACapture() {
        PinnedBuffer pinned = device.allocatePinned(4096);
        long address = pinned.address();
        Object[] garbage = {pinned.asByteBuffer(), device.allocate(4)};
        pinned.close();
        Raw.destroy(stream, Raw.capture(stream, () -> {
            Arrays.fill(garbage, null);
            for (int i = 0; i < 5; i++) {
                System.gc();
                LockSupport.parkNanos(20_000_000);
            }
        }));
        assertFalse(Raw.isAllocated(stream, address));
    }

    @Test
    void aVirtualThreadsCaptureStaysOnOneThreadWhileOthersCall() throws Exception {
        DeviceBuffer sum = upload(1);
        AtomicBoolean done = new AtomicBoolean();
        onVirtualThreads(9, index -> {
            if (index > 0) {
                while (!done.get()) {
                    device.allocate(4).close();
                }
                return;
            }
            try {
                for (int round = 0; round < 50; round++) {
                    Raw.destroy(stream, Raw.capture(stream, () -> {
                        add.launch(ONE, stream, KernelArguments.of(sum, sum, 1));
                        rejects(IllegalStateException.class, () -> sum.fillInt(0), "capturing");
                    }));
                }
            } finally {
                done.set(true);
            }
        });
    }
}
