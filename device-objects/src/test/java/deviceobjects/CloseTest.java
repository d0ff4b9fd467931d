package deviceobjects;

import static deviceobjects.Checks.await;
import static deviceobjects.Checks.onThreads;
import static deviceobjects.Checks.rejects;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import cubind.CudaEvent;
import cubind.CudaFunction;
import cubind.CudaLinker;
import cubind.CudaModule;
import cubind.CudaStream;
import cubind.DeviceBuffer;
import cubind.KernelArguments;
import cubind.LaunchConfig;
import cubind.PackedArguments;
import cubind.PinnedBuffer;
import cubind.Region;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class CloseTest extends OnDevice {
    private static void assertEnds(AutoCloseable resource, Executable... uses) throws Exception {
        resource.close();
        resource.close();
        for (Executable use : uses) {
            rejects(IllegalStateException.class, use, "is closed");
        }
    }

    @Test
    void useAfterCloseThrowsAndASecondCloseDoesNothing() throws Exception {
        DeviceBuffer open = upload(1);
        DeviceBuffer buffer = upload(1);
        DeviceBuffer slice = buffer.slice(0, 4).slice(0, 4);
        Region region = Region.of(buffer);
        KernelArguments arguments = KernelArguments.of(open, slice, 1);
        assertEnds(buffer, buffer::address, () -> buffer.fillInt(0), () -> buffer.slice(0, 0), () -> floats(slice),
                () -> open.copyFrom(buffer), () -> region.copyFrom(Region.of(open), 4, 1), arguments::pack);
        rejects(IllegalStateException.class, () -> Kernels.ADD.launch(1, 1, arguments), "argument 1", "closed");

        PinnedBuffer pinned = device.allocatePinned(4);
        assertEnds(pinned, pinned::asByteBuffer, () -> floats(pinned), () -> device.defaultStream().copy(open, pinned));

        CudaEvent event = device.createEvent();
        assertEnds(event, event::handle, event::isDone, event::synchronize, () -> device.defaultStream().record(event));

        KernelArguments valid = KernelArguments.of(open, open, 1);
        CudaStream stream = device.createStream();
        assertEnds(stream, stream::handle, stream::synchronize, () -> stream.addCallback(() -> {}),
                () -> Kernels.ADD.launch(LaunchConfig.of(1, 1), stream, valid));

        CudaModule module = device.load(Kernels.PTX);
        CudaFunction add = module.function("add");
        DeviceBuffer global = module.global("counter");
        assertEnds(module, module::handle, () -> module.function("add"), add::handle, () -> add.launch(1, 1, valid),
                () -> floats(global));

        CudaLinker linker = device.createLinker();
        assertEnds(linker, linker::handle, linker::complete, () -> linker.add("", "empty"));

        PackedArguments packed = valid.pack();
        rejects(IllegalStateException.class, () -> {
            packed.close();
            packed.close();
            packed.kernelParams();
        }, "closed");
    }

    @Test
    void closingWhatOwnsNothingFreesNothing() throws Exception {
        DeviceBuffer buffer = upload(1);
        DeviceBuffer slice = buffer.slice(0, 4);
        assertEnds(slice, slice::address);
        device.defaultStream().close();
        device.defaultStream().synchronize();
        assertArrayEquals(new float[] {1}, floats(buffer));
    }

    @Test
    void packedArgumentsPutOffFreeing() {
        Fake.require();
        DeviceBuffer buffer = device.allocate(4);
        PackedArguments packed = KernelArguments.of(buffer).pack();
        long frees = Fake.calls("cuMemFree_v2");
        buffer.close();
        assertEquals(frees, Fake.calls("cuMemFree_v2"));
        packed.close();
        assertEquals(frees + 1, Fake.calls("cuMemFree_v2"));
    }

    @Test
    void closeDoesNotWaitForACopyInProgressWhichStillFinishes() throws Exception {
        DeviceBuffer buffer = upload(1, 2);
        CountDownLatch copying = new CountDownLatch(1);
        CountDownLatch closed = new CountDownLatch(1);
        Fake.require();
        // The simulated driver runs the callback only when the copy waits for it.
        device.addCallback(() -> {
            copying.countDown();
            CallbacksTest.pass(closed);
        });
        onThreads(2, index -> {
            if (index == 0) {
                assertArrayEquals(new float[] {1, 2}, floats(buffer));
            } else {
                copying.await();
                buffer.close();
                closed.countDown();
            }
        });
    }

    @Test
    void aRepeatedLaunchNoticesEachClose() throws Exception {
        for (int closed = 0; closed < 4; closed++) {
            DeviceBuffer whole = upload(1, 2);
            DeviceBuffer slice = whole.slice(4, 4);
            CudaStream stream = keep(device.createStream());
            CudaModule module = keep(device.load(Kernels.PTX));
            CudaFunction add = module.function("add");
            KernelArguments arguments = KernelArguments.of(slice, slice, 1);
            add.launch(LaunchConfig.of(1, 1), stream, arguments);
            assertEnds(List.<AutoCloseable>of(whole, slice, stream, module).get(closed),
                    () -> add.launch(LaunchConfig.of(1, 1), stream, arguments));
        }
    }

    private static long frees() {
        return Fake.calls("cuMemFree_v2") + Fake.calls("cuStreamDestroy_v2") + Fake.calls("cuModuleUnload");
    }

    @Test
    void whatABlockedLaunchUsesIsFreedWhenItEndsAndAllElseAtOnce() throws Exception {
        Fake.require();
        int launches = 40;
        List<DeviceBuffer> own = Stream.generate(() -> upload(0, 1)).limit(launches).toList();
        DeviceBuffer earlier = upload(1);
        CudaStream stream = device.createStream();
        CudaModule module = device.load(Kernels.PTX);
        CudaFunction add = module.function("add");
        CountDownLatch launchedBefore = new CountDownLatch(launches);
        CountDownLatch full = new CountDownLatch(1);
        long before = frees();
        onThreads(launches + 1, index -> {
            if (index < launches) {
                add.launch(1, 1, KernelArguments.of(earlier.slice(0, 4), earlier.slice(0, 4), 0));
                launchedBefore.countDown();
                full.await();
                DeviceBuffer buffer = own.get(index);
                add.launch(LaunchConfig.of(1, 1), stream, KernelArguments.of(buffer.slice(4, 4), buffer, 1));
                return;
            }
            try {
                launchedBefore.await();
                Fake.setQueueFull(true);
                full.countDown();
                await(() -> Fake.blockedLaunches() == launches);
                own.forEach(DeviceBuffer::close);
                stream.close();
                module.close();
                assertEquals(before, frees());
                earlier.close();
                assertEquals(before + 1, frees());
            } finally {
                Fake.setQueueFull(false);
            }
        });
        await(() -> frees() == before + launches + 3);
    }

    @Test
    void launchesAndCopiesRaceWithClose() throws Exception {
        String ptx = Kernels.PTX;
        long free = device.freeMemory();
        for (int round = 0; round < 30; round++) {
            float[] values = new float[round % 3 == 0 ? 400_000 : 100];
            DeviceBuffer buffer = device.allocate(4L * values.length);
            PinnedBuffer pinned = device.allocatePinned(buffer.size());
            CudaStream stream = device.createStream();
            CudaModule module = device.load(ptx);
            CudaFunction add = module.function("add");
            KernelArguments arguments = KernelArguments.of(buffer, pinned, 100);
            List<Runnable> uses = List.of(
                    () -> add.launch(LaunchConfig.of(1, 100), stream, arguments),
                    () -> buffer.copyFrom(values),
                    () -> pinned.copyTo(values),
                    () -> stream.copy(pinned.slice(0, 400), buffer.slice(0, 400)));
            List<AutoCloseable> resources = new ArrayList<>(List.of(buffer, pinned, stream, module));
            Collections.shuffle(resources, new Random(round));
            CountDownLatch running = new CountDownLatch(uses.size());
            onThreads(uses.size() + 2, index -> {
                if (index >= uses.size()) {
                    running.await();
                    for (AutoCloseable resource : resources) {
                        resource.close();
                    }
                    return;
                }
                uses.get(index).run();
                running.countDown();
                rejects(IllegalStateException.class, () -> {
                    while (true) {
                        uses.get(index).run();
                        Thread.yield();
                    }
                }, "is closed");
            });
        }
        await(() -> !Fake.IN_USE || device.freeMemory() == free);
    }
}
